//! Breaks real projects in small ways, and counts the breaks that a scan finds: `cargo run -p indenture-daml-source --example mutants -- PROJECT...`.
//!
//! It changes the projects' files in place and puts them back, so give it a copy.

use anyhow::{Result, anyhow};
use indenture_daml::lf::{DataId, Primitive, Program};
use indenture_daml::{DataModel, Policy, Settings, scan};
use indenture_daml_source::compile;
use indenture_report::Severity;
use indenture_solver::Workers;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const CONTROLLER: &str = "another controller";
const SIGNATORY: &str = "a dropped signatory";
const CHECK: &str = "a dropped check";

/// The line with the mutation, if it has one of a template with these fields for parties. `fetched` has the variables of the choice so far.
fn mutated(line: &str, parties: &[&str], fetched: &[String]) -> Option<(&'static str, String)> {
    let (code, indent) = (line.split("--").next()?.trim(), &line[..line.len() - line.trim_start().len()]);
    let words: Vec<&str> =
        code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty()).collect();
    match words[..] {
        ["controller", own] | ["controller", own, "can"] if parties.contains(&own) => Some((
            CONTROLLER,
            line.replacen(&format!(" {own}"), &format!(" {}", parties.iter().find(|&&other| other != own)?), 1),
        )),
        ["signatory", ..] => {
            Some((SIGNATORY, format!("{indent}{}", code.rsplit_once(',').filter(|_| !code.contains(['[', '(']))?.0)))
        }
        _ => {
            let is_check = matches!(words.first(), Some(&("assert" | "assertMsg" | "require"))) || code.contains(" === ");
            (is_check && code.contains("==") && words.iter().any(|word| fetched.iter().any(|known| known == word)))
                .then(|| (CHECK, format!("{indent}pure ()")))
        }
    }
}

/// The medium and high findings, each by its message.
fn alarms(program: &Program, template: &str, policy: &Policy, workers: &Workers) -> BTreeSet<String> {
    let templates = program.templates().filter(|&id| program.qualified(id) == template).collect();
    let findings = scan(program, &Settings { templates, policy: policy.clone(), ..Settings::default() }, workers).findings;
    findings.into_iter().filter(|finding| finding.severity >= Severity::Medium).map(|finding| finding.message).collect()
}

fn main() -> Result<()> {
    let (workers, mut tally) =
        (Workers::new(indenture_toolchain::Toolchain::new(false).z3()?), BTreeMap::<String, [usize; 2]>::new());
    for project in std::env::args().skip(1) {
        let program = compile(Path::new(&project)).map_err(|failure| anyhow!(failure.message))?.program;
        let templates: Vec<DataId> = program.templates().filter(|&id| program.package_of(id) == program.main).collect();
        let policy = Policy::parse(&DataModel::of(&program, &templates, &workers, Default::default()).policy())
            .map_err(|error| anyhow!(error))?;
        let policies = [("with the policy", policy), ("with none", Policy::default())];
        for id in templates {
            let (name, Some(source), Some(span)) = (program.qualified(id), &program[program[id].module].source, program[id].span)
            else {
                continue;
            };
            let is_party = |(_, of_type): &&(_, indenture_daml::lf::Type)| of_type.primitive() == Some(Primitive::Party);
            let parties: Vec<&str> = program[id].fields().iter().filter(is_party).map(|&(field, _)| &program[field]).collect();
            let (lines, mut fetched): (Vec<&str>, Vec<String>) = (source.text.lines().collect(), Vec::new());
            let before =
                std::cell::LazyCell::new(|| policies.each_ref().map(|(_, policy)| alarms(&program, &name, policy, &workers)));
            for (index, line) in lines
                .iter()
                .enumerate()
                .skip(program[span].start.0 as usize + 1)
                .take_while(|(_, line)| !line.starts_with(char::is_alphabetic))
            {
                fetched.extend(
                    line.split_once("<- fetch ").and_then(|(bound, _)| bound.split_whitespace().last()).map(str::to_owned),
                );
                let Some((kind, changed)) = mutated(line, &parties, &fetched) else { continue };
                std::fs::write(&source.path, [&lines[..index], &[&changed], &lines[index + 1..]].concat().join("\n"))?;
                let mutant = compile(Path::new(&project));
                std::fs::write(&source.path, &source.text)?;
                let Ok(mutant) = mutant else { continue };
                for ((label, policy), before) in policies.iter().zip(&*before).take(if kind == CHECK { 2 } else { 1 }) {
                    let is_caught = !alarms(&mutant.program, &name, policy, &workers).is_subset(before);
                    let [caught, all] = tally.entry(format!("{kind}, {label}")).or_default();
                    (*caught, *all) = (*caught + usize::from(is_caught), *all + 1);
                    if !is_caught {
                        println!("missed {label}: {}:{}: {}", source.path, index + 1, line.trim());
                    }
                }
            }
        }
    }
    tally.iter().for_each(|(kind, [caught, all])| println!("{caught} of {all}: {kind}"));
    Ok(())
}
