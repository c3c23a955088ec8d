//! Tries the front end on public Daml: `cargo run -p indenture-daml-source --example corpus -- MODE PATH...`.
//!
//! - `parse` reads every file under the folders.
//! - `scripts` compiles each project and runs its scripts.
//! - `cases` takes the official compiler's test files, whose `@ERROR` comments say what must fail.
//! - `trees PROJECT DAR` compares the transactions of a project's scripts with those of its compiled form.

use anyhow::{Result, anyhow, bail};
use indenture_daml::eval::Machine;
use indenture_daml::ledger::tree_json;
use indenture_daml::lf::Program;
use indenture_daml::script::{run_script, script_name, scripts};
use indenture_daml_source::{compile, is_source, syntax::parse};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const TIME_PER_SCRIPT: Duration = Duration::from_secs(5);

struct Ran {
    name: String,
    line: u32,
    failure: Option<String>,
    trees: String,
}

fn run_all(program: &Program) -> Vec<Ran> {
    let mut machine = Machine::new(program, Default::default());
    let run = |script| {
        machine.budget = indenture_solver::Budget::new(Some(Instant::now() + TIME_PER_SCRIPT), None);
        let performance = run_script(&mut machine, script);
        let trees = performance.transactions.iter().map(|one| tree_json(program, &one.roots).to_string()).collect();
        let failure = performance
            .failure
            .map(|failure| format!("{} at {}", machine.explain(&failure), program.locate(performance.span, None)));
        Ran {
            name: script_name(program, script),
            line: program.locate(program[script].span, None).line.unwrap_or(0),
            failure,
            trees,
        }
    };
    scripts(program, program.main).into_iter().map(run).collect()
}

fn files(folder: &str) -> impl Iterator<Item = PathBuf> {
    walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| is_source(path) && path.is_file())
}

fn case(file: &Path) -> Result<(&'static str, String)> {
    let text = String::from_utf8_lossy(&std::fs::read(file)?).into_owned();
    let errors: Vec<&str> = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix("--")?.trim().strip_prefix('@')?.trim().strip_prefix("ERROR"))
        .collect();
    let lines: Vec<u32> =
        errors.iter().filter_map(|error| error.split_once("range=")?.1.split(':').next()?.parse().ok()).collect();
    let ran = match compile(file) {
        Ok(compiled) => run_all(&compiled.program),
        Err(failure) if errors.is_empty() => return Ok(("expects no error: REFUSED", failure.message)),
        Err(failure) => return Ok(("expects an error: refused", failure.message)),
    };
    let failures: Vec<String> = ran
        .iter()
        .filter(|one| !lines.contains(&one.line))
        .filter_map(|one| Some(format!("{}: {}", one.name, one.failure.as_ref()?)))
        .collect();
    Ok(match ran.iter().find(|one| one.failure.is_none() && lines.contains(&one.line)) {
        Some(passed) => ("expects an error: A SCRIPT PASSES THAT MUST FAIL", passed.name.clone()),
        None if errors.is_empty() && failures.is_empty() => ("expects no error: accepted", String::new()),
        None if errors.is_empty() => ("expects no error: accepted, but A SCRIPT FAILS", failures.join("\n")),
        None if ran.iter().any(|one| one.failure.is_some()) => ("expects an error: a script fails", failures.join("\n")),
        None => ("expects an error: ACCEPTED", errors.join("\n")),
    })
}

fn main() -> Result<()> {
    let (arguments, mut tally) = (Vec::from_iter(std::env::args().skip(1)), BTreeMap::<&str, usize>::new());
    let mut note = |subject: &str, outcome: &'static str, detail: &str| {
        *tally.entry(outcome).or_default() += 1;
        if !detail.is_empty() {
            println!("== {subject}: {outcome}\n{detail}");
        }
    };
    let built =
        |path: &str| compile(Path::new(path)).map(|compiled| compiled.program).map_err(|failure| anyhow!(failure.message));
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["parse", ref folders @ ..] => {
            for file in folders.iter().flat_map(|folder| files(folder)) {
                let text = String::from_utf8_lossy(&std::fs::read(&file)?).into_owned();
                let source = indenture_daml::lf::Source { path: file.display().to_string(), text };
                let error = parse(&source.text, &mut Program::default()).1.first().map(|error| error.render(&source));
                note(&source.path, if error.is_some() { "REFUSED" } else { "parsed" }, &error.unwrap_or_default());
            }
        }
        ["scripts", ref projects @ ..] => {
            for project in projects {
                match built(project) {
                    Ok(program) => run_all(&program).into_iter().for_each(|one| {
                        note(&one.name, if one.failure.is_some() { "FAILED" } else { "passed" }, &one.failure.unwrap_or_default())
                    }),
                    Err(error) => note(project, "REFUSED", &error.to_string()),
                }
            }
        }
        ["cases", folder] => {
            for file in files(folder) {
                case(&file).map(|(outcome, detail)| note(&file.display().to_string(), outcome, &detail))?;
            }
        }
        ["trees", project, dar] => {
            let compiled = indenture_daml::dar::read_dar(&std::fs::read(dar)?).map_err(|error| anyhow!(error))?;
            let ours = run_all(&built(project)?);
            for theirs in run_all(&compiled) {
                let own = ours.iter().find(|one| one.name == theirs.name);
                match own.filter(|own| own.trees == theirs.trees && own.failure.is_some() == theirs.failure.is_some()) {
                    Some(_) => note(&theirs.name, "equal", ""),
                    None => {
                        note(&theirs.name, "DIFFERENT", own.and_then(|own| own.failure.as_deref()).unwrap_or("the trees differ"))
                    }
                }
            }
        }
        _ => bail!("usage: corpus (parse FOLDER... | scripts PROJECT... | cases FOLDER | trees PROJECT DAR)"),
    }
    tally.iter().for_each(|(outcome, count)| println!("{count:6} {outcome}"));
    Ok(())
}
