//! The scored tasks of contracts-verification-benchmark, from specifications in Indenture's language.

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::answer::Answer;
use crate::files::read;
use crate::options::Picking;
use crate::scoreboard::{self, Mark, Task};
use crate::spec_text::{keeping, properties};
use crate::table::{print_table, row};
use crate::use_case::{FORK, Label, UseCase, use_cases};

/// These have labels, but no part in the corpus's table of scores.
const UNSCORED: [&str; 5] = ["deposit_erc20", "lottery", "payment_splitter", "social_recovery_wallet", "tinyamm"];

#[derive(clap::Args)]
pub struct Options {
    /// Holds USECASE.spec, and USECASE.vN.spec with the properties that differ in one version.
    #[arg(long, value_name = "DIR")]
    specs: PathBuf,
    #[command(flatten)]
    picking: Picking,
}

/// Only proofs and replayed counterexamples are answers, so none takes the corpus's scores for unconfirmed ones.
fn points(mark: Mark) -> i64 {
    match mark {
        Mark::Right => 2,
        Mark::Undecided => 0,
        Mark::FalseViolation => -8,
        Mark::FalseProof => -16,
    }
}

pub fn run(options: &Options) -> Result<()> {
    ensure!(options.specs.is_dir(), "{} is not a folder", options.specs.display());
    let mut tasks = Vec::new();
    for use_case in use_cases(&options.picking)?.iter().filter(|use_case| !UNSCORED.contains(&use_case.name.as_str())) {
        for labels in use_case.labels.chunk_by(|a, b| a.version == b.version) {
            tasks.extend(prove_version(use_case, labels, options)?);
        }
    }
    scoreboard::print(&tasks)?;
    let score: i64 = tasks.iter().map(|task| points(task.mark())).sum();
    print_table(["Score", "Out of"], [row![score, points(Mark::Right) * tasks.len() as i64]]);
    Ok(())
}

fn property_name(label: &Label) -> String {
    label.property.replace('-', "_")
}

/// All the labels are of one version, which takes one process.
fn prove_version(use_case: &UseCase, labels: &[Label], Options { specs, picking }: &Options) -> Result<Vec<Task>> {
    let UseCase { name, .. } = use_case;
    let version = &labels[0].version;
    let workspace = use_case.workspace(&picking.corpus)?;
    let mut wanted: Vec<_> = labels.iter().map(property_name).collect();
    let mut arguments = Vec::from(FORK.map(PathBuf::from));
    for spec in [format!("{name}.{version}.spec"), format!("{name}.spec")].iter().filter(|spec| specs.join(spec).is_file()) {
        let text = keeping(&read(&specs.join(spec))?, |property| wanted.iter().any(|name| name == property))?;
        let given = properties(&text)?;
        wanted.retain(|name| given.iter().all(|property| property.name != *name));
        if !given.is_empty() {
            std::fs::write(workspace.path().join(spec), text)?;
            arguments.extend(["--spec".into(), workspace.path().join(spec)]);
        }
    }
    let specified = labels.len() - wanted.len();
    let file = workspace.path().join(format!("{name}_{version}.sol"));
    std::fs::write(&file, use_case.source(version)?)?;
    let prove = || {
        picking.scanner.compile(&file)?;
        picking.scanner.run("prove", &file, &arguments.iter().map(OsStr::new).collect::<Vec<_>>())
    };
    let run = (specified > 0).then(prove).transpose()?;
    let task = |label: &Label| {
        let name = property_name(label);
        let (answer, cpu_seconds) = match run.as_ref().filter(|_| !wanted.contains(&name)) {
            Some(run) => (Answer::of_properties(run, |property| property.name == name), run.usage.cpu_seconds / specified as f64),
            None => (Answer::unknown(format!("no specification has `{name}`")), 0.0),
        };
        Task { name: label.task.clone(), holds: label.holds, answer, cpu_seconds }
    };
    Ok(labels.iter().map(task).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_specifications_parse_and_give_no_hints() {
        let files = crate::files::entries(concat!(env!("CARGO_MANIFEST_DIR"), "/specs/fsainas").as_ref()).unwrap();
        assert!(!files.is_empty());
        for file in files {
            let spec = indenture_spec::parse(&read(&file).unwrap()).unwrap_or_else(|error| panic!("{file:?}: {error:?}"));
            assert!(spec.properties.iter().all(|property| property.hints.is_empty() && property.passed_over.is_empty()));
        }
    }
}
