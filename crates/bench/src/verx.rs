//! The properties of verx-benchmarks, all labelled true, with their hints deleted.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};

use crate::answer::Answer;
use crate::files::{entries, read, solidity_files, stem};
use crate::options::Picking;
use crate::scoreboard::{self, Task};
use crate::spec_text::properties;

pub struct Claim {
    task: String,
    /// Unique in its process.
    property: String,
    formula: String,
}

/// A few properties speak of another deployment than `main.sol`'s.
pub fn main_file(task: &str) -> &'static str {
    match task {
        "vutoken/spec_01" => "main_presale.sol",
        "Zebi/spec_02" | "Zebi/spec_05" => "main2.sol",
        _ => "main.sol",
    }
}

pub fn run(options: &Picking) -> Result<()> {
    let mut tasks = Vec::new();
    for bundle in entries(&options.corpus)?.iter().filter(|bundle| bundle.join("spec").is_dir()) {
        for (main, claims) in claims_by_main_file(bundle, options)? {
            tasks.extend(prove(&bundle.join(main), claims, options)?);
        }
    }
    scoreboard::print(&tasks)
}

fn claims_by_main_file(bundle: &Path, options: &Picking) -> Result<BTreeMap<&'static str, Vec<Claim>>> {
    let mut by_main: BTreeMap<_, Vec<Claim>> = BTreeMap::new();
    for file in solidity_files(&bundle.join("spec"))? {
        let task = format!("{}/{}", stem(bundle), stem(&file));
        if options.takes(&task) {
            add_claims(by_main.entry(main_file(&task)).or_default(), &file, &task)?;
        }
    }
    Ok(by_main)
}

pub fn add_claims(claims: &mut Vec<Claim>, spec: &Path, task: &str) -> Result<()> {
    let text = read(spec)?;
    for found in properties(&text).with_context(|| task.to_owned())? {
        let mut property = found.name;
        while claims.iter().any(|claim| claim.property == property) {
            property += "_again";
        }
        claims.push(Claim { task: task.into(), property, formula: text[found.formula].into() });
    }
    Ok(())
}

pub fn prove(main: &Path, claims: Vec<Claim>, options: &Picking) -> Result<Vec<Task>> {
    let spec = tempfile::Builder::new().suffix(".spec").tempfile()?;
    let text: String = claims.iter().map(|claim| format!("property {} {{{};\n}}\n", claim.property, claim.formula)).collect();
    std::fs::write(&spec, text)?;
    options.scanner.compile(main)?;
    let run = options.scanner.run("prove", main, &["--spec".as_ref(), spec.path().as_os_str()])?;
    let cpu_seconds = run.usage.cpu_seconds / claims.len() as f64;
    let task = |claim: Claim| {
        let answer = Answer::of_properties(&run, |property| property.name == claim.property);
        Task { name: claim.task, holds: true, answer, cpu_seconds }
    };
    Ok(claims.into_iter().map(task).collect())
}
