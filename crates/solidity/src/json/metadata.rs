//! Finding the sources that an artifact was built from.

use std::collections::BTreeMap;
use std::path::PathBuf;

use alloy_primitives::{B256, keccak256};
use serde::Deserialize;

use super::{Reader, Texts};
use crate::files::{self, TEXT_LIMIT, is_source};

/// The part of solc's contract metadata that identifies sources.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Metadata {
    pub settings: Settings,
    pub sources: BTreeMap<String, RecordedSource>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// The contract's file and name.
    pub compilation_target: BTreeMap<String, String>,
}

#[derive(Deserialize)]
pub struct RecordedSource {
    keccak256: B256,
    content: Option<String>,
}

impl Reader<'_> {
    /// A file that has changed since the build would put findings on the wrong lines, so its hash must match. That also
    /// keeps an artifact from disclosing a file that its author doesn't already have.
    pub(super) fn verified_texts(&self, recorded: BTreeMap<String, RecordedSource>) -> Texts {
        let verified = |(name, source): (String, RecordedSource)| {
            let on_disk = self.files_named(&name).find_map(|path| {
                let text = files::read(&path, TEXT_LIMIT).ok().filter(|text| keccak256(text) == source.keccak256)?;
                Some((text, self.input.show(&path)))
            });
            let found = on_disk.or_else(|| Some((source.content?, name.clone())))?;
            Some((name, found))
        };
        recorded.into_iter().filter_map(verified).collect()
    }

    /// The path to show for a source whose text came with the build.
    pub(super) fn path_of_embedded(&self, name: &str) -> String {
        self.files_named(name).next().map_or_else(|| name.into(), |path| self.input.show(&path))
    }

    /// Names are relative to the project's top, which is somewhere above the artifact. Hardhat 3 puts `project/` first.
    fn files_named(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        let name = name.strip_prefix("project/").unwrap_or(name);
        let candidates =
            self.input.folder().ancestors().flat_map(move |top| [top.join(name), top.join("node_modules").join(name)]);
        candidates.filter_map(|path| path.canonicalize().ok()).filter(|path| is_source(path))
    }
}
