//! One compilation: choosing the compiler, trying again where that helps, and caching the result.

use std::collections::BTreeMap;
use std::time::Instant;

use indenture_evm::input::Bundle;
use indenture_toolchain::{Solc, Toolchain, solc_releases};
use semver::Version;
use serde_json::{Map, Value, json};

use crate::output::{Compiled, cached};
use crate::source::{Pragma, Requirement};
use crate::{LoadError, Place};

/// Before this release the IR pipeline is experimental or absent.
const FIRST_WITH_IR: Version = Version::new(0, 8, 13);

/// By the names that the compiler knows them by.
pub type Sources<'a> = BTreeMap<String, Source<'a>>;

pub struct Source<'a> {
    pub path: String,
    pub text: &'a str,
    pub auxiliary: bool,
}

pub struct Compilation<'a> {
    /// Where an error belongs when the compiler gives no place.
    pub subject: String,
    pub sources: Sources<'a>,
    /// Standard JSON's `settings`.
    pub settings: Map<String, Value>,
    pub pragmas: Vec<&'a Pragma>,
    /// What the project asks for, if the pragmas allow it.
    pub configured: Option<&'a Requirement>,
    /// A compiler that a trusted project names.
    pub executable: Option<&'a Solc>,
    pub deadline: Option<Instant>,
}

impl Compilation<'_> {
    /// A range of versions often promises more than the code keeps, so every candidate is tried. The error is the newest's.
    pub fn run(&self, toolchain: &Toolchain) -> Result<Bundle, LoadError> {
        let mut rejections = Vec::new();
        let mut tool_error = None;
        for solc in self.candidates(toolchain)? {
            match self.run_with(&solc, toolchain) {
                Ok(compiled) => match compiled.error(&self.sources, &self.subject, &format!("solc {}", solc.version)) {
                    Some(error) => rejections.push((solc.version, error)),
                    None => return compiled.into_bundle(&self.sources).map_err(|cause| self.malformed(&solc, cause)),
                },
                Err(error) if error.is_timeout() => return Err(error),
                Err(error) => tool_error = tool_error.or(Some(error)),
            }
        }
        let newest = rejections.into_iter().max_by(|(a, _), (b, _)| a.cmp(b)).map(|(_, error)| error);
        Err(newest.or(tool_error).unwrap_or_else(|| self.no_compiler()))
    }

    fn candidates(&self, toolchain: &Toolchain) -> Result<Vec<Solc>, LoadError> {
        if let Some(solc) = self.executable {
            return Ok(vec![solc.clone()]);
        }
        let allowed = |version: &Version| self.pragmas.iter().all(|pragma| pragma.requirement.allows(version));
        let configured =
            self.configured.map(|wanted| toolchain.solc_candidates(|version| allowed(version) && wanted.allows(version)));
        match configured {
            Some(Ok(candidates)) if !candidates.is_empty() => Ok(candidates),
            // INDENTURE_SOLC overrules the project, though not the pragmas.
            _ => Ok(toolchain.solc_candidates(allowed)?),
        }
    }

    /// The optimizer blurs the source map, so it is turned on only if the settings ask or the stack is too deep without it.
    fn run_with(&self, solc: &Solc, toolchain: &Toolchain) -> Result<Compiled, LoadError> {
        let mut settings = Value::Object(self.settings.clone());
        settings["outputSelection"] = output_selection();
        let contents: Map<_, _> =
            self.sources.iter().map(|(name, source)| (name.clone(), json!({"content": source.text}))).collect();
        let mut input = json!({"language": "Solidity", "sources": contents, "settings": settings});
        loop {
            let text = input.to_string();
            let mut compiled = cached(toolchain, &[&solc.version.to_string(), &text], || {
                tracing::debug!("compiling {} with solc {}", self.subject, solc.version);
                Compiled::read(&toolchain.compile(solc, &text, self.deadline)?).map_err(|cause| self.malformed(solc, cause))
            })?;
            compiled.note_settings(&input["settings"]);
            let Some(settings) = input["settings"].as_object_mut() else { return Ok(compiled) };
            let too_deep = compiled.complains_of("stack too deep") || compiled.complains_of("too deep in");
            if compiled.complains_of("invalid evm version") && settings.contains_key("evmVersion") {
                // The fork is younger than this compiler.
                settings.remove("evmVersion");
            } else if too_deep && settings.get("optimizer").is_none_or(|optimizer| optimizer["enabled"] != true) {
                settings.insert("optimizer".into(), json!({"enabled": true, "runs": 200}));
            } else if too_deep && solc.version >= FIRST_WITH_IR && settings.get("viaIR") != Some(&Value::Bool(true)) {
                settings.insert("viaIR".into(), true.into());
            } else {
                return Ok(compiled);
            }
        }
    }

    fn malformed(&self, solc: &Solc, cause: String) -> LoadError {
        let message = format!("the output of solc {} cannot be read: {cause}", solc.version);
        LoadError::Invalid { place: Place::file(&self.subject), message }
    }

    /// Names only the pragmas that take part in the conflict.
    fn no_compiler(&self) -> LoadError {
        let mut conflict = self.pragmas.clone();
        for index in (0..conflict.len()).rev() {
            let dropped = conflict.remove(index);
            if solc_releases().any(|version| conflict.iter().all(|pragma| pragma.requirement.allows(&version))) {
                conflict.insert(index, dropped);
            }
        }
        let described = conflict.iter().enumerate().map(|(index, Pragma { requirement, place })| match index {
            0 => format!("`pragma solidity {}`", requirement.text),
            _ => format!("`pragma solidity {}` of {place}", requirement.text),
        });
        let ends = solc_releases().next().into_iter().chain(solc_releases().next_back());
        LoadError::NoCompiler {
            place: conflict.first().map_or_else(|| Place::file(&self.subject), |pragma| pragma.place.clone()),
            pragmas: described.collect::<Vec<_>>().join(" together with "),
            supported: ends.map(|version| version.to_string()).collect::<Vec<_>>().join(" to "),
        }
    }
}

fn output_selection() -> Value {
    let of_code = |code| ["object", "sourceMap", "linkReferences"].map(|part| format!("evm.{code}.{part}"));
    let others = ["abi", "evm.deployedBytecode.immutableReferences"].map(String::from);
    let per_contract = [&others[..], &of_code("bytecode"), &of_code("deployedBytecode")].concat();
    json!({"*": {"": ["ast"], "*": per_contract}})
}
