//! `indenture.toml`. It arrives with the code that is being checked, so it is trusted no more than that code.

use crate::{Engine, Error, Fork, Timeout};
use indenture_report::Severity;
use indenture_report::render::Format;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::{Component, Path, PathBuf};
use toml::Spanned;

const FILE_NAME: &str = "indenture.toml";

const COMMAND_LINE_ONLY: &[(&[&str], &str)] = &[
    (&["z3", "solver", "solc", "node", "forge", "anvil"], "names a program"),
    (&["rpc", "address", "listen"], "names an address"),
    (&["trust-project", "trust_project"], "grants trust"),
];

/// These are written to, apart from `spec` and `policy`, whose errors quote the file.
const CONFINED_PATHS: [&str; 6] = ["output", "save", "emit", "write-baseline", "spec", "policy"];

/// A verdict that may pass although it is no proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Accept {
    Bounded,
}

/// The keys are the command line's long options.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub format: Option<Format>,
    pub output: Option<PathBuf>,
    pub timeout: Option<Timeout>,
    pub budget: Option<u64>,
    pub depth: Option<NonZeroUsize>,
    pub effort: Option<NonZeroU32>,
    #[serde(deserialize_with = "one_or_many")]
    pub contract: Vec<String>,
    pub r#match: Option<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub rule: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub exclude: Vec<String>,
    #[serde(deserialize_with = "one_or_many")]
    pub remap: Vec<String>,
    pub fork: Option<Fork>,
    pub setup: Option<String>,
    pub state: Option<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    pub spec: Vec<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    pub engine: Vec<Engine>,
    pub accept: Option<Accept>,
    pub layout: Option<PathBuf>,
    pub fail_on: Option<Severity>,
    pub policy: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
    pub write_baseline: Option<PathBuf>,
    pub save: Option<PathBuf>,
    pub emit: Option<PathBuf>,
    pub jobs: Option<NonZeroUsize>,
    pub offline: bool,
    pub verbose: u8,
}

impl Config {
    /// The nearest file at or above the input; failing that, at or above the working folder.
    pub fn find(input: Option<&Path>) -> Result<Self, Error> {
        let starts = input.into_iter().chain([Path::new(".")]).filter_map(|start| start.canonicalize().ok());
        let mut found =
            starts.filter_map(|start| start.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file()));
        found.next().map_or_else(|| Ok(Self::default()), |file| Self::read(&file))
    }

    /// Paths in the file start at its folder.
    pub fn read(file: &Path) -> Result<Self, Error> {
        let text = std::fs::read_to_string(file).map_err(Error::in_file(file))?;
        let folder = file.parent().unwrap_or(file);
        let error_at = |offset: usize, message: &str| {
            let line = text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
            Error::Usage(format!("{}:{line}: {message}", file.display()))
        };
        let located = |error: toml::de::Error| error_at(error.span().map_or(0, |span| span.start), error.message());

        let keys: BTreeMap<Spanned<String>, toml::Value> = toml::from_str(&text).map_err(located)?;
        if let Some((key, objection)) = keys.iter().find_map(|(key, value)| Some((key, objection(key.get_ref(), value, folder)?)))
        {
            return Err(error_at(key.span().start, &objection));
        }
        let mut config: Self = toml::from_str(&text).map_err(located)?;
        let Self { output, state, layout, policy, baseline, write_baseline, save, emit, .. } = &mut config;
        for path in [output, state, layout, policy, baseline, write_baseline, save, emit].into_iter().flatten() {
            *path = folder.join(&path);
        }
        for spec in &mut config.spec {
            let file = folder.join(&spec);
            if file.is_file() || spec.to_str().and_then(indenture_evm::built_in_spec).is_none() {
                *spec = file;
            }
        }
        Ok(config)
    }
}

fn objection(key: &str, value: &toml::Value, folder: &Path) -> Option<String> {
    if let Some((_, why)) = COMMAND_LINE_ONLY.iter().find(|(keys, _)| keys.contains(&key)) {
        return Some(format!("`{key}` {why}, which a project's own file may not do"));
    }
    let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    let mut paths = values.iter().filter_map(toml::Value::as_str).map(Path::new);
    (CONFINED_PATHS.contains(&key) && paths.any(|path| escapes(path, folder)))
        .then(|| format!("`{key}` must be a path within this file's folder, through no link and outside `.git`"))
}

fn escapes(path: &Path, folder: &Path) -> bool {
    let leaves = path.components().any(|part| !matches!(part, Component::Normal(_) | Component::CurDir));
    let hidden =
        path.components().any(|part| matches!(part, Component::Normal(name) if name.as_encoded_bytes().starts_with(b".git")));
    let linked = path.ancestors().any(|part| !part.as_os_str().is_empty() && folder.join(part).is_symlink());
    leaves || hidden || linked
}

fn one_or_many<'de, D: serde::Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a list of strings")]
    enum Strings {
        One(String),
        Many(Vec<String>),
    }
    let strings = match Strings::deserialize(deserializer)? {
        Strings::One(one) => vec![one],
        Strings::Many(many) => many,
    };
    strings.into_iter().map(|string| T::deserialize(string.into_deserializer())).collect()
}
