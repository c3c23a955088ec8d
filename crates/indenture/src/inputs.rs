//! From the paths given to the inputs in them: files and projects.

use crate::job::Job;
use crate::selection::Selection;
use indenture_report::SubjectResult;
use indenture_solidity::{is_project, recognises};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

#[derive(Default)]
pub(crate) struct Inputs {
    pub paths: Vec<PathBuf>,
    pub failures: Vec<SubjectResult>,
    canonical: HashSet<PathBuf>,
    /// Specifications may be named `*.sol` and lie among the sources.
    specs: HashSet<PathBuf>,
    with_tests: bool,
}

impl Inputs {
    pub fn discover(paths: &[PathBuf], selection: &Selection, job: &Job) -> Self {
        let specs = job.specs().iter().filter_map(|spec| Path::new(&spec.path).canonicalize().ok()).collect();
        let mut inputs = Self { specs, with_tests: job.is_test(), ..Self::default() };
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
            Ok(canonical) if self.specs.contains(&canonical) => {}
            Ok(canonical) => self.paths.extend(self.canonical.insert(canonical).then(|| path.into())),
            Err(error) => self.fail(path, error),
        }
    }

    fn fail(&mut self, path: &Path, error: impl ToString) {
        self.failures.push(SubjectResult::failed(&path.display().to_string(), "", error.to_string()));
    }

    fn walk(&mut self, folder: &Path, selection: &Selection) {
        let with_tests = self.with_tests;
        let wanted =
            |entry: &DirEntry| entry.depth() == 0 || !(is_passed_over(entry, with_tests) || selection.excludes(entry.path()));
        let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(wanted);
        while let Some(entry) = entries.next() {
            match entry {
                Err(error) => self.fail(error.path().unwrap_or(folder), &error),
                Ok(entry) if entry.path().is_dir() && (is_project(entry.path()) || crate::daml::recognises(entry.path())) => {
                    match indenture_daml_source::packages_in(entry.path()) {
                        Ok(packages) => {
                            packages.iter().filter(|package| !selection.excludes(package)).for_each(|package| self.add(package))
                        }
                        Err(error) => self.fail(entry.path(), error),
                    }
                    // A link to a folder isn't entered, so there is nothing to skip.
                    if entry.depth() == 0 || entry.file_type().is_dir() {
                        entries.skip_current_dir();
                    }
                }
                Ok(entry) if entry.path().is_file() && (recognises(entry.path()) || crate::daml::recognises(entry.path())) => {
                    self.add(entry.path())
                }
                Ok(_) => {}
            }
        }
    }
}

fn is_passed_over(entry: &DirEntry, with_tests: bool) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_test = name == "test" || name == "tests" || name.ends_with(".t.sol");
    name.starts_with('.') || name == "node_modules" || name.ends_with(".s.sol") || (is_test && !with_tests)
}
