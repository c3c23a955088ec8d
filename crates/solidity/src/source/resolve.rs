//! From an import's path to a file, without leaving the project.

use std::path::{Path, PathBuf};

use crate::files::is_source;

#[derive(Clone, Debug)]
pub struct Remapping {
    /// The importer's path must start with this.
    context: String,
    prefix: String,
    target: String,
    /// What the context and the target are relative to.
    base: PathBuf,
}

impl Remapping {
    /// Reads `[context:]prefix=target`.
    pub fn parse(text: &str, base: &Path) -> Result<Self, String> {
        // The text isn't quoted: `remappings.txt` may be a link to any file.
        let malformed = || "the remapping is not of the form `prefix=target`".to_owned();
        let (left, target) = text.trim().split_once('=').ok_or_else(malformed)?;
        let (context, prefix) = left.split_once(':').unwrap_or(("", left));
        if prefix.is_empty() {
            return Err(malformed());
        }
        // Foundry adds the slash that the target lacks, and projects rely on that.
        let slash = if prefix.ends_with('/') && !target.is_empty() && !target.ends_with('/') { "/" } else { "" };
        Ok(Self { context: context.into(), prefix: prefix.into(), target: format!("{target}{slash}"), base: base.into() })
    }

    /// Restricts a dependency's own remapping to the dependency's files.
    pub fn within_base(mut self) -> Self {
        self.context.insert_str(0, "./");
        self
    }

    pub fn target(&self) -> PathBuf {
        self.base.join(&self.target)
    }

    fn apply(&self, importer: &Path, import: &str) -> Option<PathBuf> {
        let rest = import.strip_prefix(&self.prefix)?;
        let in_context = |relative: &Path| relative.to_string_lossy().starts_with(self.context.trim_start_matches("./"));
        (self.context.is_empty() || importer.strip_prefix(&self.base).is_ok_and(in_context))
            .then(|| self.base.join(format!("{}{rest}", self.target)))
    }
}

#[derive(Debug, Default)]
pub struct Resolver {
    /// Tiers, of which an earlier one wins if it leads to a file.
    pub remappings: Vec<Vec<Remapping>>,
    /// Where a path that isn't relative is looked for, before `node_modules`.
    pub include_paths: Vec<PathBuf>,
    /// Canonical folders that may be read, besides the `node_modules` above them. `None` allows all.
    pub boundary: Option<Vec<PathBuf>>,
}

impl Resolver {
    /// The canonical path of the imported file, or why there is none.
    pub fn resolve(&self, importer: &Path, import: &str) -> Result<PathBuf, String> {
        let folder = importer.parent().unwrap_or(importer);
        if is_relative(import) {
            return self.admit(existing(&folder.join(import)).ok_or("there is no such file")?);
        }
        if import.contains("://") && self.remapped(importer, import).next().is_none() {
            return Err("imports are not downloaded; save the file, and import that".into());
        }
        let included = self.include_paths.iter().map(|base| base.join(import));
        let packaged = folder.ancestors().map(|above| above.join("node_modules").join(import));
        let mut candidates = self.remapped(importer, import).chain(included).chain(packaged).chain([folder.join(import)]);
        let found = candidates.find_map(|path| existing(&path));
        self.admit(found.ok_or("there is no such file; install the project's dependencies, or add a remapping")?)
    }

    /// As in solc, the longest context wins, then the longest prefix, then the last.
    fn remapped(&self, importer: &Path, import: &str) -> impl Iterator<Item = PathBuf> {
        self.remappings.iter().filter_map(move |tier| {
            let applying = tier.iter().filter_map(|remapping| Some((remapping, remapping.apply(importer, import)?)));
            applying.max_by_key(|(remapping, _)| (remapping.context.len(), remapping.prefix.len())).map(|(_, path)| path)
        })
    }

    /// Compilers quote what they can't parse, so an import of any file at all would disclose that file.
    pub fn admit(&self, canonical: PathBuf) -> Result<PathBuf, String> {
        let Some(boundary) = &self.boundary else { return Ok(canonical) };
        let holds = |root: &PathBuf| {
            canonical.starts_with(root) || root.ancestors().any(|above| canonical.starts_with(above.join("node_modules")))
        };
        if !boundary.iter().any(holds) {
            return Err("it lies outside the project; add a remapping to its folder, or pass --trust-project".into());
        }
        if !is_source(&canonical) {
            return Err("it is not a .sol file; pass --trust-project to read it anyway".into());
        }
        Ok(canonical)
    }
}

pub fn is_relative(import: &str) -> bool {
    matches!(import.split('/').next(), Some("." | ".."))
}

fn existing(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|path| path.is_file())
}
