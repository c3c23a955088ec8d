//! Reading the index of smartbugs-curated.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indenture_solidity::LoadOptions;
use indenture_toolchain::Toolchain;
use serde::Deserialize;

use crate::category::Category;
use crate::labelled::Labelled;

pub struct Case {
    pub name: String,
    pub path: PathBuf,
    pub category: Category,
    lines: Vec<usize>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    path: PathBuf,
    vulnerabilities: Vec<Vulnerability>,
}

#[derive(Deserialize)]
struct Vulnerability {
    lines: Vec<usize>,
    category: Category,
}

/// The first case and every `every`th after it, in the index's order.
pub fn cases(corpus: &Path, every: NonZeroUsize) -> Result<Vec<Case>> {
    let index = corpus.join("vulnerabilities.json");
    let text = std::fs::read_to_string(&index).with_context(|| format!("cannot read {}", index.display()))?;
    let case = |Entry { name, path, vulnerabilities }| {
        let category = vulnerabilities.first().with_context(|| format!("{name} has no label"))?.category;
        ensure!(vulnerabilities.iter().all(|label| label.category == category), "{name} has labels of several categories");
        let lines = vulnerabilities.into_iter().flat_map(|label| label.lines).collect();
        Ok(Case { name, path: corpus.join(path), category, lines })
    };
    serde_json::from_str::<Vec<Entry>>(&text)?.into_iter().step_by(every.get()).map(case).collect()
}

impl Case {
    pub fn compile(&self) -> Result<Labelled> {
        let loaded = indenture_solidity::load(&self.path, &LoadOptions::default(), &Toolchain::new(false))?;
        let mut bundle = loaded.bundles.into_iter().next().context("nothing was compiled")?;
        let source = bundle.sources.pop().context("the compiler names no source")?;
        ensure!(bundle.sources.is_empty(), "labels are for a single file, and this one imports others");
        Ok(Labelled::new(&source, &self.lines, bundle.contracts))
    }
}
