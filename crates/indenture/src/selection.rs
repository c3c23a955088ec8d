//! Which files and contracts the filters let through.

use crate::{Error, Filters};
use globset::{GlobBuilder, GlobSet};
use indenture_evm::input::{Contract, ContractKind};
use regex::Regex;
use std::path::{Component, Path, PathBuf};

pub(crate) struct Selection {
    pub names: Vec<String>,
    pattern: Option<Regex>,
    excluded: GlobSet,
}

impl Selection {
    pub fn new(filters: &Filters) -> Result<Self, Error> {
        let pattern = filters.matching.as_deref().map(Regex::new).transpose();
        let pattern = pattern.map_err(|error| Error::Usage(format!("--match: {error}")))?;
        let excluded = globs(&filters.exclude).map_err(|error| Error::Usage(format!("--exclude: {error}")))?;
        Ok(Self { names: filters.contracts.clone(), pattern, excluded })
    }

    /// The path, or a folder on the way to it, ends in a match.
    pub fn excludes(&self, path: &Path) -> bool {
        let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
        plain.ancestors().any(|part| self.excluded.is_match(part))
    }

    pub fn matches(&self, name: &str) -> bool {
        self.pattern.as_ref().is_none_or(|pattern| pattern.is_match(name))
    }

    /// `--match` aside.
    pub fn wants(&self, contract: &Contract) -> bool {
        if self.names.is_empty() {
            contract.kind == ContractKind::Contract && !contract.auxiliary
        } else {
            self.names.contains(&contract.name)
        }
    }
}

fn globs(patterns: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSet::builder();
    for pattern in patterns {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        let at_any_depth = if Path::new(pattern).is_absolute() { pattern.into() } else { format!("**/{pattern}") };
        set.add(GlobBuilder::new(&at_any_depth).literal_separator(true).build()?);
    }
    set.build()
}
