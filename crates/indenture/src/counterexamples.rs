//! Counterexamples and certificates on disk: saved, or written as Foundry tests.

use crate::Error;
use indenture_daml::{Saved, script_project};
use indenture_report::{Report, SubjectResult};
use indenture_toolchain::Toolchain;
use serde_json::Value;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// No cheatcode sets a block's gas limit, so the project has the one that a search prefers.
const FOUNDRY_TOML: &str = "[profile.default]\ntest = \"test\"\nblock_gas_limit = 60000000\n";
const LONGEST_WORD: usize = 48;

/// Writes each counterexample and certificate as a JSON file, and returns the files.
pub fn save(report: &Report, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let save =
        |(name, counterexample): (String, &Value)| write(folder, &format!("{name}.json"), &format!("{counterexample:#}\n"));
    named(evidence(report)).map(save).collect()
}

/// Writes a test for each counterexample, and returns the tests: a Foundry project for the EVM, and a Daml project for Daml.
/// A `foundry.toml` or a `daml.yaml` that is there stays.
pub fn emit(report: &Report, folder: &Path) -> Result<Vec<PathBuf>, Error> {
    emit_with(report, folder, true)
}

/// Unless it is `offline`, the official Daml compiler also builds the scripts, where it is installed. That may download an SDK.
pub fn emit_with(report: &Report, folder: &Path, offline: bool) -> Result<Vec<PathBuf>, Error> {
    let (scripts, tests): (Vec<_>, Vec<_>) = named(attacks(report)).partition(|(_, saved)| Saved::is_one(saved));
    let is_only_daml = !report.results.is_empty() && report.results.iter().all(SubjectResult::covers_templates);
    if !folder.join("foundry.toml").exists() && !is_only_daml {
        write(folder, "foundry.toml", FOUNDRY_TOML)?;
    }
    let emit = |(name, counterexample): (String, &Value)| {
        let test =
            indenture_evm::foundry_test(&name, counterexample).map_err(|error| Error::Fault(format!("{name}: {error}")))?;
        write(&folder.join("test"), &format!("{name}.t.sol"), &test)
    };
    Ok([tests.into_iter().map(emit).collect::<Result<_, _>>()?, emit_scripts(scripts, folder, offline)?].concat())
}

fn emit_scripts(attacks: Vec<(String, &Value)>, folder: &Path, offline: bool) -> Result<Vec<PathBuf>, Error> {
    let saved: Vec<(String, Saved)> = attacks
        .into_iter()
        .map(|(name, saved)| Ok((name, Saved::read(saved).map_err(Error::Fault)?)))
        .collect::<Result<_, Error>>()?;
    let Some(settings) = script_project(saved.iter().map(|(_, saved)| saved)) else { return Ok(Vec::new()) };
    if !folder.join("daml.yaml").exists() {
        write(folder, "daml.yaml", &settings)?;
    }
    let scripts = saved
        .iter()
        .map(|(name, saved)| write(&folder.join("daml"), &format!("{name}.daml"), &saved.module(name)))
        .collect::<Result<_, _>>()?;
    let is_built = |path: PathBuf| path.is_file() && !indenture_daml_source::is_source(&path);
    if !offline && saved.iter().all(|(_, saved)| is_built(saved.dependency())) {
        Toolchain::new(offline).build_daml(folder).map_err(Error::in_file(folder))?;
    }
    Ok(scripts)
}

fn write(folder: &Path, name: &str, text: &str) -> Result<PathBuf, Error> {
    let file = folder.join(name);
    // The folder may be the scanned project's, and a link planted there could point anywhere.
    if file.is_symlink() {
        return Err(Error::in_file(&file)("a link is in the way"));
    }
    fs::create_dir_all(folder).map_err(Error::in_file(folder))?;
    fs::write(&file, text).map_err(Error::in_file(&file))?;
    Ok(file)
}

/// Something to save, with the words of its file's name.
type Titled<'a> = ([Option<&'a str>; 3], &'a Value);

fn attacks(report: &Report) -> impl Iterator<Item = Titled<'_>> {
    report.results.iter().flat_map(|result| {
        result.findings.iter().filter_map(|finding| {
            let function = finding.location.function.as_deref().and_then(|function| function.split('(').next());
            Some(([Some(finding.rule.as_str()), Some(result.subject.as_str()), function], finding.counterexample.as_ref()?))
        })
    })
}

/// That of findings first, then that of properties and tests.
pub(crate) fn evidence(report: &Report) -> impl Iterator<Item = Titled<'_>> {
    let of_verdicts = report.results.iter().flat_map(|result| {
        let properties = result.properties.iter().map(|property| (property.name.as_str(), &property.grounds));
        let tests =
            result.tests.iter().map(|test| (test.name.split_once(':').map_or(&*test.name, |(_, name)| name), &test.grounds));
        properties.chain(tests).flat_map(move |(name, grounds)| {
            let kinds = [("counterexample", &grounds.counterexample), ("certificate", &grounds.certificate)];
            kinds.into_iter().filter_map(move |(kind, saved)| Some(([kind, &result.subject, name].map(Some), saved.as_ref()?)))
        })
    });
    attacks(report).chain(of_verdicts)
}

/// Each name is a Solidity identifier and a file name, and is unique where case is ignored too.
fn named<'a>(titled: impl Iterator<Item = Titled<'a>>) -> impl Iterator<Item = (String, &'a Value)> {
    let mut taken = HashSet::new();
    titled.map(move |(words, saved)| {
        let stem = words.into_iter().flatten().map(camel_case).collect::<Vec<_>>().join("_");
        let mut name = stem.clone();
        for number in 2.. {
            if taken.insert(name.to_lowercase()) {
                break;
            }
            name = format!("{stem}_{number}");
        }
        (name, saved)
    })
}

fn camel_case(text: &str) -> String {
    let words = text.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect();
    joined.chars().take(LONGEST_WORD).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn report_on(subjects: &[&str]) -> Report {
        let finding = json!({
            "rule": "ether-theft", "severity": "high", "evidence": "replayed", "message": "", "label": "", "witness": "", "help": "",
            "location": {"file": "a.sol", "function": "take(uint256)"}, "trace": [], "counterexample": {"version": 1},
        });
        let result = |subject| json!({"input": "a.sol", "subject": subject, "status": "complete", "findings": [finding]});
        serde_json::from_value(json!({"version": 1, "results": subjects.iter().map(result).collect::<Value>()})).unwrap()
    }

    #[test]
    fn saved_files_have_safe_and_distinct_names() {
        let folder = tempfile::tempdir().unwrap();
        let files = save(&report_on(&["Till", "TILL", "../../é etc"]), folder.path()).unwrap();
        let names = ["EtherTheft_Till_Take.json", "EtherTheft_TILL_Take_2.json", "EtherTheft_Etc_Take.json"];
        assert_eq!(files, names.map(|name| folder.path().join(name)));
        assert_eq!(fs::read_to_string(&files[0]).unwrap(), "{\n  \"version\": 1\n}\n");
    }

    #[test]
    fn a_verdict_is_saved_under_the_kind_of_its_evidence() {
        let result = json!({
            "input": "a.sol", "subject": "Till", "status": "complete",
            "properties": [
                {"name": "stays_solvent", "verdict": "proved", "location": {"file": "a.spec"}, "certificate": {}},
                {"name": "hard", "verdict": "unknown", "location": {"file": "a.spec"}},
            ],
            "tests": [{"name": "Till:check_sum", "outcome": "failed", "location": {"file": "a.sol"}, "counterexample": {}}],
        });
        let report = serde_json::from_value(json!({"version": 1, "results": [result]})).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let names = ["Certificate_Till_StaysSolvent.json", "Counterexample_Till_CheckSum.json"];
        assert_eq!(save(&report, folder.path()).unwrap(), names.map(|name| folder.path().join(name)));
    }

    #[test]
    fn a_projects_own_foundry_toml_stays() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("foundry.toml");
        emit(&report_on(&[]), folder.path()).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), FOUNDRY_TOML);
        fs::write(&file, "# mine").unwrap();
        emit(&report_on(&[]), folder.path()).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "# mine");
    }
}
