//! `foundry.toml`, and the remappings that Foundry infers from `lib`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indenture_toolchain::Solc;
use serde::Deserialize;

use super::Project;
use super::profile::{DEFAULT_RUNS, Profile};
use crate::files::{self, TEXT_LIMIT};
use crate::source::{Remapping, Requirement};
use crate::{LoadError, LoadOptions, Place};

/// How far dependencies of dependencies are followed.
const DEEPEST_DEPENDENCY: usize = 4;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Manifest {
    profile: Profiles,
    /// Where the default profile stood before there was `profile`.
    default: Option<Settings>,
}

#[derive(Default, Deserialize)]
struct Profiles {
    default: Option<Settings>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Settings {
    src: Option<String>,
    test: Option<String>,
    script: Option<String>,
    libs: Vec<String>,
    include_paths: Vec<String>,
    remappings: Vec<String>,
    solc: Option<String>,
    #[serde(alias = "solc-version")]
    solc_version: Option<String>,
    optimizer: Option<bool>,
    #[serde(alias = "optimizer-runs")]
    optimizer_runs: Option<u64>,
    #[serde(alias = "via-ir")]
    via_ir: bool,
    #[serde(alias = "evm-version")]
    evm_version: Option<String>,
}

fn settings(path: &Path) -> Result<Settings, LoadError> {
    let text = files::read(path, TEXT_LIMIT)?;
    let manifest: Manifest = toml::from_str(&text).map_err(|error| LoadError::Invalid {
        place: Place::at(path.display(), &text, error.span().map_or(usize::MAX, |span| span.start)),
        message: error.message().into(),
    })?;
    Ok(manifest.profile.default.or(manifest.default).unwrap_or_default())
}

pub fn read(project: &mut Project, path: &Path, options: &LoadOptions) -> Result<(), LoadError> {
    let settings = settings(path)?;
    let root = project.root.clone();
    let default_sources = if !root.join("src").is_dir() && root.join("contracts").is_dir() { "contracts" } else { "src" };
    project.source_folders.push(root.join(settings.src.as_deref().unwrap_or(default_sources)));
    project.auxiliary_folders.push(root.join(settings.test.as_deref().unwrap_or("test")));
    project.auxiliary_folders.push(root.join(settings.script.as_deref().unwrap_or("script")));
    project.library_folders.extend(
        settings.libs.iter().filter(|name| !["lib", "node_modules"].contains(&name.as_str())).map(|name| root.join(name)),
    );
    project.resolver.include_paths.extend(settings.include_paths.iter().map(|folder| root.join(folder)));
    for remapping in &settings.remappings {
        project.add_remapping(remapping, Place::file(path.display()))?;
    }

    let compiler = settings.solc.or(settings.solc_version);
    let version = compiler.as_deref().and_then(|compiler| Requirement::parse(compiler.split('+').next()?));
    match compiler.filter(|_| version.is_none()) {
        Some(executable) if options.trust_project => project.executable = Some(Solc::at(&root.join(executable))?),
        Some(_) => {
            tracing::warn!("{} names a compiler, which runs only with --trust-project; going by the pragmas", path.display())
        }
        None => {}
    }
    // Asking for runs turns the optimizer on.
    let optimized = settings.optimizer.unwrap_or(settings.optimizer_runs.is_some_and(|runs| runs > 0));
    project.profiles.push(Profile {
        version,
        optimizer_runs: optimized.then_some(settings.optimizer_runs.unwrap_or(DEFAULT_RUNS)),
        via_ir: settings.via_ir,
        evm_version: settings.evm_version,
        only_for: None,
    });
    Ok(())
}

/// Tiers of remappings, best first: a dependency's own for its own files, then those of each level of dependencies for all.
pub fn dependency_remappings(library_folders: &[PathBuf]) -> Vec<Vec<Remapping>> {
    let mut tiers = vec![Vec::new()];
    let mut folders = library_folders.to_vec();
    for _ in 0..DEEPEST_DEPENDENCY {
        let dependencies: BTreeMap<PathBuf, String> = folders.iter().flat_map(|folder| subfolders(folder)).collect();
        let [mut declared, mut to_sources, mut to_top] = [const { Vec::new() }; 3];
        for (dependency, name) in &dependencies {
            declared.extend(declared_remappings(dependency));
            let sources = ["src", "contracts"].into_iter().find(|sources| dependency.join(sources).is_dir());
            to_sources.extend(sources.and_then(|sources| Remapping::parse(&format!("{name}/={sources}/"), dependency).ok()));
            to_top.extend(Remapping::parse(&format!("{name}/=./"), dependency));
        }
        tiers[0].extend(declared.iter().cloned().map(Remapping::within_base));
        tiers.extend([to_sources, to_top, declared]);
        folders = dependencies.keys().map(|dependency| dependency.join("lib")).collect();
    }
    tiers
}

fn subfolders(folder: &Path) -> impl Iterator<Item = (PathBuf, String)> + use<> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        Some((entry.path().canonicalize().ok().filter(|path| path.is_dir())?, entry.file_name().into_string().ok()?))
    })
}

/// A dependency's broken configuration is not the user's to mend, so what can't be read is passed over.
fn declared_remappings(dependency: &Path) -> Vec<Remapping> {
    let configured = settings(&dependency.join("foundry.toml")).unwrap_or_default().remappings;
    let listed = files::read(&dependency.join("remappings.txt"), TEXT_LIMIT).unwrap_or_default();
    configured
        .iter()
        .map(String::as_str)
        .chain(listed.lines())
        .filter_map(|text| Remapping::parse(text, dependency).ok())
        .collect()
}
