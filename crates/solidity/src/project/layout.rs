//! Which of a project's files are compiled, and which of those are its own contracts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::Project;
use crate::LoadError;
use crate::files::{Input, is_source};

const AUXILIARY_FOLDERS: [&str; 9] =
    ["test", "tests", "testing", "mock", "mocks", "script", "scripts", "echidna", "node_modules"];
/// At the top of a project these hold other people's code, or copies of its own.
const FOREIGN_FOLDERS: [&str; 6] = ["lib", "dependencies", "out", "cache", "artifacts", "build"];

impl Project {
    /// The canonical paths of the sources in the input folder, each with whether it is auxiliary.
    pub fn sources(&self, input: &Input) -> Result<Vec<(PathBuf, bool)>, LoadError> {
        let folder = &input.canonical;
        let at_root = *folder == self.root;
        let configured: Vec<_> = self.source_folders.iter().filter(|sources| sources.is_dir()).collect();
        let searched = match at_root && !configured.is_empty() {
            true => configured.into_iter().chain(self.auxiliary_folders.iter().filter(|tests| tests.is_dir())).collect(),
            false => vec![folder],
        };
        let is_foreign = |relative: &Path| {
            at_root
                && is_laid_out(self)
                && FOREIGN_FOLDERS
                    .iter()
                    .any(|name| relative.starts_with(name) && !self.source_folders.contains(&folder.join(name)))
        };

        let mut sources = BTreeMap::new();
        for top in searched {
            let refused = |cause| LoadError::invalid(&input.typed, format!("cannot use the folder {}: {cause}", top.display()));
            self.resolver
                .admit(top.canonicalize().map_err(|error| refused(error.to_string()))?.join("any.sol"))
                .map_err(refused)?;
            for path in sources_below(top) {
                let path = path.and_then(|path| path.canonicalize()).map_err(|error| LoadError::read(top, error))?;
                let relative = path.strip_prefix(folder).unwrap_or(&path);
                if is_foreign(relative) {
                    continue;
                }
                let in_tests = at_root
                    && self.auxiliary_folders.iter().any(|tests| path.starts_with(tests) && !self.source_folders.contains(tests));
                let auxiliary = in_tests || is_auxiliary(relative);
                match self.resolver.admit(path.clone()) {
                    Ok(path) => drop(sources.insert(path, auxiliary)),
                    Err(cause) => tracing::warn!("a link to {} is not followed: {cause}", path.display()),
                }
            }
        }
        if sources.is_empty() {
            return Err(LoadError::invalid(&input.typed, "the folder holds no Solidity sources"));
        }
        Ok(sources.into_iter().collect())
    }
}

/// In a folder with no recognisable layout, `lib` is as likely to be the author's as any other name.
fn is_laid_out(project: &Project) -> bool {
    super::is_configured(&project.root) || ["contracts", "src"].iter().any(|name| project.root.join(name).is_dir())
}

/// Hidden folders and `node_modules` are passed over.
pub fn sources_below(folder: &Path) -> impl Iterator<Item = std::io::Result<PathBuf>> + use<> {
    let skipped = |entry: &DirEntry| entry.file_name() == "node_modules" || entry.file_name().to_string_lossy().starts_with('.');
    let entries = WalkDir::new(folder).into_iter().filter_entry(move |entry| entry.depth() == 0 || !skipped(entry));
    let paths = entries.map(|entry| Ok(entry?.into_path()));
    paths.filter(|path: &std::io::Result<PathBuf>| path.as_ref().map_or(true, |path| is_source(path) && path.is_file()))
}

/// Whether a path from a project's top, or a compiler's name for a file, is that of a dependency, a test, a script or a mock.
pub fn is_auxiliary(relative: &Path) -> bool {
    let mut parts: Vec<_> = relative.iter().map(|part| part.to_string_lossy()).collect();
    let file = parts.pop().unwrap_or_default();
    let is_package = |top: &str| top.starts_with('@') || ["npm", "hardhat", "forge-std", "dependencies"].contains(&top);
    // A dependency has a folder of its own in `lib`.
    parts.first().is_some_and(|top| is_package(top) || (top == "lib" && parts.len() > 1))
        || parts.iter().any(|folder| AUXILIARY_FOLDERS.iter().any(|name| folder.eq_ignore_ascii_case(name)))
        || [".t.sol", ".s.sol", "Mock.sol"].iter().any(|ending| file.ends_with(ending))
        || file.strip_prefix("Mock").is_some_and(|rest| rest.starts_with(char::is_uppercase))
        || file == "Migrations.sol"
}
