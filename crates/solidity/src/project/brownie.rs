//! The few lines of Brownie's configuration that bear on compiling.

use std::path::Path;

use super::Project;
use super::profile::{DEFAULT_RUNS, Profile};
use crate::files::{self, TEXT_LIMIT};
use crate::source::{Remapping, Requirement};
use crate::{LoadError, LoadOptions, Place};

pub fn read(project: &mut Project, path: &Path, _: &LoadOptions) -> Result<(), LoadError> {
    let text = files::read(path, TEXT_LIMIT)?;
    let lines: Vec<&str> =
        text.lines().filter_map(|line| line.split('#').next()).filter(|line| !line.trim().is_empty()).collect();
    let solc = block(&lines, "solc");
    project.source_folders.push(project.root.join(value(block(&lines, "project_structure"), "contracts").unwrap_or("contracts")));
    // A remapping's target is in the project, or in Brownie's store of packages.
    let store = std::env::home_dir().map(|home| home.join(".brownie/packages"));
    for item in block(solc, "remappings").iter().filter_map(|line| line.trim().strip_prefix('-')).map(unquoted) {
        project.add_remapping(item, Place::file(path.display()))?;
        project.stored_remappings.extend(store.as_ref().and_then(|store| Remapping::parse(item, store).ok()));
    }
    project.package_stores.extend(store);
    if project.profiles.is_empty() {
        let runs = value(solc, "runs").and_then(|runs| runs.parse().ok()).unwrap_or(DEFAULT_RUNS);
        project.profiles.push(Profile {
            version: value(solc, "version").and_then(Requirement::parse),
            optimizer_runs: value(solc, "enabled").is_none_or(|enabled| !enabled.eq_ignore_ascii_case("false")).then_some(runs),
            ..Profile::default()
        });
    }
    Ok(())
}

/// The lines that belong under `key:`. A list's items may stand level with their key.
fn block<'a>(lines: &'a [&'a str], key: &str) -> &'a [&'a str] {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '-']).len();
    let Some(start) = lines.iter().position(|line| line.trim().strip_suffix(':') == Some(key)) else { return &[] };
    let rest = &lines[start + 1..];
    &rest[..rest.iter().take_while(|line| indent(line) > indent(lines[start])).count()]
}

fn value<'a>(lines: &[&'a str], key: &str) -> Option<&'a str> {
    lines.iter().find_map(|line| line.trim().strip_prefix(key)?.strip_prefix(':')).map(unquoted)
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}
