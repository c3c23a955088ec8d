//! The use cases of contracts-verification-benchmark: versions of a contract, and a label for each property of each.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::files::{entries, read, solidity_files, stem};
use crate::options::Picking;

/// The labels assume that an account with a key has no code, which EIP-7702 ends.
pub const FORK: [&str; 2] = ["--fork", "cancun"];

pub struct UseCase {
    pub name: String,
    pub folder: PathBuf,
    /// Those that `--only` takes, by version.
    pub labels: Vec<Label>,
}

pub struct Label {
    /// `USECASE/PROPERTY/VERSION`.
    pub task: String,
    pub property: String,
    pub version: String,
    pub holds: bool,
}

pub fn use_cases(options: &Picking) -> Result<Vec<UseCase>> {
    let mut use_cases = Vec::new();
    for folder in entries(&options.corpus.join("contracts"))? {
        let (name, truth) = (stem(&folder), folder.join("ground-truth.csv"));
        if name != "template" && truth.is_file() {
            let mut labels: Vec<_> = read(&truth)?.lines().filter_map(|line| label(&name, line)).collect();
            labels.retain(|label| options.takes(&label.task));
            labels.sort_by(|a, b| a.version.cmp(&b.version));
            use_cases.push(UseCase { name, folder, labels });
        }
    }
    Ok(use_cases)
}

/// `None` for the header, comments and blank lines.
fn label(use_case: &str, line: &str) -> Option<Label> {
    let mut cells = line.split(',').map(str::trim);
    let (property, version, truth) = (cells.next()?, cells.next()?, cells.next()?);
    (["0", "1"].contains(&truth) && !property.starts_with('#')).then(|| Label {
        task: format!("{use_case}/{property}/{version}"),
        property: property.into(),
        version: version.into(),
        holds: truth == "1",
    })
}

impl UseCase {
    pub fn source(&self, version: &str) -> Result<String> {
        let files = solidity_files(&self.folder.join("versions"))?;
        let file = files.iter().find(|file| stem(file).ends_with(&format!("_{version}")));
        read(file.with_context(|| format!("{} has no version {version}", self.name))?)
    }

    /// A temporary folder with the `lib` that the versions import from.
    pub fn workspace(&self, corpus: &Path) -> Result<TempDir> {
        let workspace = tempfile::tempdir()?;
        let lib = workspace.path().join("lib");
        std::fs::create_dir(&lib)?;
        for folder in [corpus.join("lib"), self.folder.join("solcmc/lib")].iter().filter(|folder| folder.is_dir()) {
            for file in solidity_files(folder)? {
                std::fs::write(lib.join(file.file_name().unwrap_or_default()), read(&file)?)?;
            }
        }
        Ok(workspace)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rows_with_a_truth_are_labels() {
        let rows = ["property,version,sat", "#", "#old,v1,1", "", "no-loss,v2,0,\"It can, alas\"", "kept,v1,1\r"];
        let labels: Vec<_> = rows.iter().filter_map(|row| label("till", row)).map(|label| (label.task, label.holds)).collect();
        assert_eq!(labels, [("till/no-loss/v2".into(), false), ("till/kept/v1".into(), true)]);
    }
}
