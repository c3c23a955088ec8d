//! From the paths given to the inputs in them: files and projects.

use crate::selection::Selection;
use indenture_report::SubjectResult;
use indenture_solidity::{is_project, recognises};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

const DEPENDENCY_AND_TEST_FOLDERS: [&str; 3] = ["node_modules", "test", "tests"];
const TEST_AND_SCRIPT_ENDINGS: [&str; 2] = [".t.sol", ".s.sol"];

#[derive(Default)]
pub(crate) struct Inputs {
    pub paths: Vec<PathBuf>,
    pub failures: Vec<SubjectResult>,
    canonical: HashSet<PathBuf>,
}

impl Inputs {
    pub fn discover(paths: &[PathBuf], selection: &Selection) -> Self {
        let mut inputs = Self::default();
        for path in paths.iter().filter(|path| !selection.excludes(path)) {
            if path.is_dir() { inputs.walk(path, selection) } else { inputs.add(path) }
        }
        inputs
    }

    /// Whether `file`, which `importer` brings in, has a turn of its own.
    pub fn has_own_turn(&self, file: &Path, importer: &Path) -> bool {
        file.canonicalize()
            .is_ok_and(|file| self.canonical.contains(&file) && importer.canonicalize().is_ok_and(|own| own != file))
    }

    fn add(&mut self, path: &Path) {
        match path.canonicalize() {
            Ok(canonical) => self.paths.extend(self.canonical.insert(canonical).then(|| path.into())),
            Err(error) => self.fail(path, error),
        }
    }

    fn fail(&mut self, path: &Path, error: impl ToString) {
        self.failures.push(SubjectResult::failed(&path.display().to_string(), "", error.to_string()));
    }

    fn walk(&mut self, folder: &Path, selection: &Selection) {
        let wanted = |entry: &DirEntry| entry.depth() == 0 || !(is_passed_over(entry) || selection.excludes(entry.path()));
        let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(wanted);
        while let Some(entry) = entries.next() {
            match entry {
                Err(error) => self.fail(error.path().unwrap_or(folder), &error),
                Ok(entry) if entry.path().is_dir() && is_project(entry.path()) => {
                    self.add(entry.path());
                    // A link to a folder isn't entered, so there is nothing to skip.
                    if entry.depth() == 0 || entry.file_type().is_dir() {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) if entry.path().is_file() && recognises(entry.path()) => self.add(entry.path()),
                Ok(_) => {}
            }
        }
    }
}

fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.')
        || DEPENDENCY_AND_TEST_FOLDERS.contains(&&*name)
        || TEST_AND_SCRIPT_ENDINGS.iter().any(|ending| name.ends_with(ending))
}
