//! Turns Solidity sources, projects and artifacts into EVM contracts.

mod build;
mod compiler;
mod error;
mod files;
mod hex;
mod json;
mod layout;
mod output;
mod project;
mod source;
mod text;

use std::path::Path;
use std::time::Instant;

use indenture_evm::input::Bundle;
use indenture_toolchain::Toolchain;

pub use error::{LoadError, Place};
pub use layout::read_layout;
pub use project::{is_auxiliary, is_project};
pub use text::compile_text;

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// Lets a project name the compiler's executable, and import from anywhere.
    pub trust_project: bool,
    /// `[context:]prefix=target`, with targets relative to the working folder. They win over the project's own.
    pub remappings: Vec<String>,
    pub deadline: Option<Instant>,
    /// Tests, scripts and mocks count as the project's own: they get all the time, and their errors are failures.
    pub with_tests: bool,
}

#[derive(Debug, Default)]
pub struct Loaded {
    /// One per run of a compiler: a project may need several versions.
    pub bundles: Vec<Bundle>,
    /// Why some of a project's files are in no bundle.
    pub failures: Vec<LoadError>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileKind {
    Source,
    Hex,
    Json,
}

impl FileKind {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "sol" => Some(Self::Source),
            "hex" | "bin" | "evm" | "bin-runtime" => Some(Self::Hex),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

/// Whether the path is a project folder, or a file of a form that [`load`] reads.
pub fn recognises(path: &Path) -> bool {
    if path.is_dir() {
        return is_project(path);
    }
    FileKind::of(path).is_some_and(|kind| kind != FileKind::Json || json::recognises(path))
}

/// Reads a file, a project or any other folder of sources. Fails only if nothing at all could be loaded.
pub fn load(path: &Path, options: &LoadOptions, toolchain: &Toolchain) -> Result<Loaded, LoadError> {
    let input = files::Input::new(path)?;
    let bundle = match FileKind::of(path) {
        _ if path.is_dir() => return build::build(&input, options, toolchain),
        Some(FileKind::Source) => return build::build(&input, options, toolchain),
        Some(FileKind::Hex) => hex::load(path)?,
        Some(FileKind::Json) => json::load(&input, options, toolchain)?,
        None => {
            return Err(LoadError::invalid(path, "expected a folder, or a .sol, .json, .hex, .bin, .bin-runtime or .evm file"));
        }
    };
    Ok(Loaded { bundles: vec![bundle], failures: Vec::new() })
}
