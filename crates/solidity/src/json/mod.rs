//! The JSON that compilers and build tools read and write, told apart by its top-level keys.

mod artifact;
mod metadata;
mod standard;

use std::collections::BTreeMap;
use std::path::Path;

use indenture_evm::input::Bundle;
use indenture_toolchain::Toolchain;
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::compiler::{Source, Sources};
use crate::files::{self, Input, JSON_LIMIT};
use crate::output::Compiled;
use crate::project::is_auxiliary;
use crate::{LoadError, LoadOptions};

enum Form {
    Artifact,
    BuildInfo,
    Combined,
    StandardInput,
    StandardOutput,
}

/// A JSON object whose values are parsed only when asked for.
struct Document<'a> {
    path: &'a Path,
    text: &'a str,
    fields: BTreeMap<String, &'a RawValue>,
}

impl<'a> Document<'a> {
    fn parse(path: &'a Path, text: &'a str) -> Result<Self, LoadError> {
        let fields =
            serde_json::from_str(text).map_err(|error| LoadError::invalid(path, format!("not a JSON object: {error}")))?;
        Ok(Self { path, text, fields })
    }

    /// `None` if the key is absent or null.
    fn field<T: Deserialize<'a>>(&self, key: &str) -> Result<Option<T>, LoadError> {
        let Some(value) = self.fields.get(key) else { return Ok(None) };
        serde_json::from_str(value.get()).map_err(|error| self.invalid(format!("`{key}` is malformed: {error}")))
    }

    fn invalid(&self, message: impl ToString) -> LoadError {
        LoadError::invalid(self.path, message)
    }

    fn form(&self) -> Option<Form> {
        let has = |key: &str| self.fields.contains_key(key);
        let has_object = |key: &str| self.fields.get(key).is_some_and(|value| value.get().starts_with('{'));
        let is_combined_json = has("sourceList") || has("version");
        let has_diagnostics = self.fields.get("errors").is_some_and(|errors| errors.get().contains("\"formattedMessage\""));
        if has("bytecode") || has("deployedBytecode") || has_object("evm") {
            Some(Form::Artifact)
        } else if has_object("input") && (has("solcVersion") || has_object("output")) {
            Some(Form::BuildInfo)
        } else if has("language") && has_object("sources") && !has("compiler") {
            Some(Form::StandardInput)
        } else if has_object("contracts") && is_combined_json {
            self.text.contains("\"bin").then_some(Form::Combined)
        } else if (has_object("contracts") && has_object("sources")) || has_diagnostics {
            Some(Form::StandardOutput)
        } else {
            None
        }
    }
}

/// A damaged file of ours counts too, so that loading it can say what is wrong.
pub fn recognises(path: &Path) -> bool {
    let Ok(text) = files::read(path, JSON_LIMIT) else { return false };
    match Document::parse(path, &text) {
        Ok(document) => document.form().is_some(),
        Err(_) => ["\"bytecode\"", "\"Solidity\""].iter().any(|key| text.contains(key)),
    }
}

pub fn load(input: &Input, options: &LoadOptions, toolchain: &Toolchain) -> Result<Bundle, LoadError> {
    let text = files::read(&input.typed, JSON_LIMIT)?;
    let document = Document::parse(&input.typed, &text)?;
    let reader = Reader { input, options, toolchain };
    match document.form() {
        Some(Form::Artifact) => reader.artifact(&document),
        Some(Form::BuildInfo) => reader.build_info(&document)?.into_bundle(&document),
        Some(Form::Combined) => reader.combined_output(&document)?.into_bundle(&document),
        Some(Form::StandardInput) => reader.standard_input(&document),
        Some(Form::StandardOutput) => reader.standard_output(&document)?.into_bundle(&document),
        None => Err(document.invalid("this is neither an artifact with bytecode, nor full build info, nor solc's standard JSON")),
    }
}

struct Reader<'a> {
    input: &'a Input,
    options: &'a LoadOptions,
    toolchain: &'a Toolchain,
}

/// A source's text, and the path to show for it, by the compiler's name for it.
type Texts = BTreeMap<String, (String, String)>;

fn as_sources(texts: &Texts) -> Sources<'_> {
    let mut sources: Sources = texts
        .iter()
        .map(|(name, (text, path))| (name.clone(), Source { path: path.clone(), text, auxiliary: is_auxiliary(name.as_ref()) }))
        .collect();
    // Then the library or the test is what the user came for.
    if sources.values().all(|source| source.auxiliary) {
        sources.values_mut().for_each(|source| source.auxiliary = false);
    }
    sources
}

/// Someone else's compilation, with those of its sources that could be found.
struct Prebuilt {
    compiled: Compiled,
    texts: Texts,
}

impl Prebuilt {
    fn into_bundle(self, document: &Document) -> Result<Bundle, LoadError> {
        let sources = as_sources(&self.texts);
        if let Some(error) = self.compiled.error(&sources, &document.path.display().to_string(), "as recorded in the output") {
            return Err(error);
        }
        self.compiled.into_bundle(&sources).map_err(|cause| document.invalid(cause))
    }
}
