//! A project's layout and compiler settings, read from its files. None of its code is ever run.

mod brownie;
mod foundry;
mod javascript;
mod layout;
mod profile;

use std::path::{Path, PathBuf};

use indenture_toolchain::Solc;

pub use layout::is_auxiliary;
use profile::Profile;

use crate::files::{self, Input, TEXT_LIMIT};
use crate::source::{Remapping, Resolver};
use crate::{LoadError, LoadOptions, Place};

type Reader = fn(&mut Project, &Path, &LoadOptions) -> Result<(), LoadError>;

/// Where several are present, all add their folders and remappings, and the first sets the compiler.
const CONFIGURATIONS: [(&str, Reader); 11] = [
    ("foundry.toml", foundry::read),
    ("hardhat.config.js", javascript::read),
    ("hardhat.config.ts", javascript::read),
    ("hardhat.config.cjs", javascript::read),
    ("hardhat.config.mjs", javascript::read),
    ("hardhat.config.cts", javascript::read),
    ("truffle-config.js", javascript::read),
    ("truffle.js", javascript::read),
    ("brownie-config.yaml", brownie::read),
    ("brownie-config.yml", brownie::read),
    ("remappings.txt", read_remappings),
];

#[derive(Debug, Default)]
pub struct Project {
    root: PathBuf,
    /// Empty where nothing is configured, and then the whole folder counts.
    source_folders: Vec<PathBuf>,
    /// Tests and scripts.
    auxiliary_folders: Vec<PathBuf>,
    /// Where each subfolder is a dependency.
    library_folders: Vec<PathBuf>,
    remappings: Vec<Remapping>,
    /// The same remappings, leading into one of `package_stores`.
    stored_remappings: Vec<Remapping>,
    /// Folders beyond the project in which its build tool keeps packages.
    package_stores: Vec<PathBuf>,
    /// Never empty.
    pub profiles: Vec<Profile>,
    pub executable: Option<Solc>,
    pub resolver: Resolver,
}

/// Whether the folder has a build tool's configuration, or Solidity in a `contracts` folder.
pub fn is_project(dir: &Path) -> bool {
    is_configured(dir) || layout::sources_below(&dir.join("contracts")).flatten().next().is_some()
}

fn is_configured(folder: &Path) -> bool {
    CONFIGURATIONS.iter().any(|(name, _)| folder.join(name).is_file())
}

impl Project {
    /// The project that the input is, or lies in. A lone file gets one with default settings.
    pub fn around(input: &Input, options: &LoadOptions) -> Result<Self, LoadError> {
        let mut project = Self { root: root_above(input.folder()).into(), ..Self::default() };
        project.library_folders.push(project.root.join("lib"));
        for (name, read) in CONFIGURATIONS {
            let path = project.root.join(name);
            if path.is_file() {
                read(&mut project, Path::new(&input.show(&path)), options)?;
            }
        }
        if project.profiles.is_empty() {
            project.profiles.push(Profile::default());
        }
        project.prepare_resolver(options)?;
        Ok(project)
    }

    fn prepare_resolver(&mut self, options: &LoadOptions) -> Result<(), LoadError> {
        let here = Path::new(".").canonicalize().unwrap_or_default();
        let parse = |text: &String| {
            Remapping::parse(text, &here)
                .map_err(|message| LoadError::Invalid { place: Place::file(format!("`{text}`")), message })
        };
        let given = options.remappings.iter().map(parse).collect::<Result<Vec<_>, _>>()?;

        // Packages of one repository import from one another.
        let repository = self.root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&self.root);
        let readable = given.iter().map(Remapping::target).chain(self.package_stores.clone()).chain([repository.into()]);
        self.resolver.boundary = (!options.trust_project).then(|| readable.filter_map(|path| path.canonicalize().ok()).collect());

        self.resolver.remappings = vec![given, self.remappings.clone(), self.stored_remappings.clone()];
        self.resolver.remappings.extend(foundry::dependency_remappings(&self.library_folders));
        self.resolver.include_paths.insert(0, self.root.clone());
        self.resolver.include_paths.extend(self.library_folders.iter().chain(&self.package_stores).cloned());
        Ok(())
    }

    fn add_remapping(&mut self, text: &str, place: Place) -> Result<(), LoadError> {
        self.remappings.push(Remapping::parse(text, &self.root).map_err(|message| LoadError::Invalid { place, message })?);
        Ok(())
    }
}

/// The nearest configured folder in this repository; failing that, the nearest that looks like a package's top.
fn root_above(folder: &Path) -> &Path {
    let beyond = folder.ancestors().position(|above| above.join(".git").exists()).map_or(usize::MAX, |top| top + 1);
    let ancestors = || folder.ancestors().take(beyond);
    let holds_sources = |above: &Path| {
        ["contracts", "src"]
            .iter()
            .any(|name| folder.starts_with(above.join(name)) || (above == folder && folder.join(name).is_dir()))
    };
    let is_top = |above: &&Path| holds_sources(above) || above.join("package.json").is_file() || above.join(".git").exists();
    ancestors().find(|above| is_configured(above)).or_else(|| ancestors().find(is_top)).unwrap_or(folder)
}

fn read_remappings(project: &mut Project, path: &Path, _: &LoadOptions) -> Result<(), LoadError> {
    let text = files::read(path, TEXT_LIMIT)?;
    for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#')) {
        project.add_remapping(line, Place { file: path.display().to_string(), position: Some((index + 1, 1)) })?;
    }
    Ok(())
}
