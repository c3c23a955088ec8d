//! The compiler and settings that a project asks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use semver::Version;
use serde_json::{Map, Value, json};

use super::Project;
use crate::source::Requirement;

pub const DEFAULT_RUNS: u64 = 200;

#[derive(Debug, Default)]
pub struct Profile {
    pub version: Option<Requirement>,
    /// `None` turns the optimizer off.
    pub optimizer_runs: Option<u64>,
    pub via_ir: bool,
    pub evm_version: Option<String>,
    /// The one file that an override is for.
    pub only_for: Option<PathBuf>,
}

impl Profile {
    /// Standard JSON's `settings`. Compilers reject keys that are younger than they are, so defaults are left out.
    pub fn settings(&self, remappings: Vec<String>) -> Map<String, Value> {
        let optimizer = json!({"enabled": self.optimizer_runs.is_some(), "runs": self.optimizer_runs.unwrap_or(DEFAULT_RUNS)});
        let mut settings = Map::from_iter([("optimizer".into(), optimizer), ("remappings".into(), remappings.into())]);
        settings.extend(self.via_ir.then(|| ("viaIR".into(), true.into())));
        settings.extend(self.evm_version.as_deref().map(|fork| {
            ("evmVersion".into(), fork.to_lowercase().replace("whistle", "Whistle").replace("dragon", "Dragon").into())
        }));
        settings
    }
}

impl Project {
    /// The file's override, or else the profile with the newest compiler among those `allowed`; and the versions left.
    pub fn profile_for(&self, file: &Path, allowed: BTreeSet<Version>) -> (usize, BTreeSet<Version>) {
        let applicable =
            || self.profiles.iter().enumerate().filter(|(_, profile)| profile.only_for.as_ref().is_none_or(|only| only == file));
        let fitting = applicable().filter_map(|(index, profile)| {
            let wanted = |version: &&Version| profile.version.as_ref().is_none_or(|wanted| wanted.allows(version));
            let versions: BTreeSet<Version> = allowed.iter().filter(wanted).cloned().collect();
            Some(((profile.only_for.is_some(), versions.last()?.clone()), index, versions))
        });
        match fitting.max_by(|(a, ..), (b, ..)| a.cmp(b)) {
            Some((_, index, versions)) => (index, versions),
            None => (applicable().next().map_or(0, |(index, _)| index), allowed),
        }
    }
}
