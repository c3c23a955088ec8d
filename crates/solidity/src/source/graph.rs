//! Source files and the imports among them, each file read once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::resolve::is_relative;
use super::{Header, Pragma, Resolver};
use crate::compiler::{Source, Sources};
use crate::files::{self, Input, MEGABYTE, TEXT_LIMIT};
use crate::{LoadError, Place};

const MOST_FILES: usize = 20_000;
const MOST_BYTES: u64 = 256 * MEGABYTE;

pub type FileId = usize;

pub struct Graph<'a> {
    input: &'a Input,
    resolver: &'a Resolver,
    ids: HashMap<PathBuf, FileId>,
    files: Vec<File>,
    bytes: u64,
}

pub struct File {
    pub path: PathBuf,
    pub shown: String,
    pub pragmas: Vec<Pragma>,
    text: String,
    /// Each path as written, and the file that it means.
    imports: Vec<(String, PathBuf)>,
}

impl<'a> Graph<'a> {
    pub fn new(input: &'a Input, resolver: &'a Resolver) -> Self {
        Self { input, resolver, ids: HashMap::new(), files: Vec::new(), bytes: 0 }
    }

    pub fn file(&self, id: FileId) -> &File {
        &self.files[id]
    }

    /// The file at a canonical path, and all that compiling it needs, itself included.
    pub fn closure(&mut self, path: &Path) -> Result<(FileId, BTreeSet<FileId>), LoadError> {
        let root = self.add(path)?;
        let (mut closure, mut pending) = (BTreeSet::from([root]), vec![root]);
        while let Some(importer) = pending.pop() {
            for (_, imported) in self.files[importer].imports.clone() {
                let id = self.add(&imported)?;
                if closure.insert(id) {
                    pending.push(id);
                }
            }
        }
        Ok((root, closure))
    }

    fn add(&mut self, path: &Path) -> Result<FileId, LoadError> {
        if let Some(id) = self.ids.get(path) {
            return Ok(*id);
        }
        if self.files.len() >= MOST_FILES || self.bytes > MOST_BYTES {
            let message = format!("the sources exceed the limit of {MOST_FILES} files or {} MB", MOST_BYTES / MEGABYTE);
            return Err(LoadError::invalid(&self.input.typed, message));
        }
        let shown = self.input.show(path);
        let text = files::read(Path::new(&shown), TEXT_LIMIT)?;
        let Header { imports, pragmas } = Header::read(&shown, &text)?;
        let imports = imports.into_iter().map(|(import, offset)| match self.resolver.resolve(path, &import) {
            Ok(imported) => Ok((import, imported)),
            Err(cause) => Err(LoadError::Import { place: Place::at(&shown, &text, offset), import, cause }),
        });
        let imports = imports.collect::<Result<_, _>>()?;
        self.bytes += text.len() as u64;
        self.ids.insert(path.into(), self.files.len());
        self.files.push(File { path: path.into(), shown, pragmas, text, imports });
        Ok(self.files.len() - 1)
    }

    /// The compiler's view of some files, and the remappings that lead each import to the file that was found for it.
    ///
    /// Files are named from their common folder, so that a file has one name however it is imported, and a moved project
    /// still hits the cache.
    pub fn for_compiler(&self, ids: &BTreeSet<FileId>, scanned: impl Fn(FileId) -> bool) -> (Sources<'_>, Vec<String>) {
        let first = ids.first().map_or(Path::new(""), |id| &self.files[*id].path);
        let common = first.ancestors().skip(1).find(|folder| ids.iter().all(|id| self.files[*id].path.starts_with(folder)));
        let name = |path: &Path| {
            let relative = path.strip_prefix(common.unwrap_or(Path::new(""))).unwrap_or(path);
            relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
        };
        let (mut sources, mut remappings) = (BTreeMap::new(), BTreeSet::new());
        for &id in ids {
            let file = &self.files[id];
            let importer = name(&file.path);
            for (import, imported) in &file.imports {
                let (sought, actual) = (name_sought(&importer, import), name(imported));
                if sought != actual {
                    remappings.insert(format!("{importer}:{sought}={actual}"));
                }
            }
            sources.insert(importer, Source { path: file.shown.clone(), text: &file.text, auxiliary: !scanned(id) });
        }
        (sources, remappings.into_iter().collect())
    }
}

/// The name under which solc looks for an import, before remapping.
fn name_sought(importer: &str, import: &str) -> String {
    if !is_relative(import) {
        return import.into();
    }
    let mut parts: Vec<&str> = importer.split('/').collect();
    parts.pop();
    for part in import.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
