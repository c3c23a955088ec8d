//! Hardhat's and Truffle's configurations. They are programs, so only what they state literally is read.

use std::path::Path;

use indenture_toolchain::solc_releases;

use super::Project;
use super::profile::{DEFAULT_RUNS, Profile};
use crate::files::{self, TEXT_LIMIT};
use crate::source::{Requirement, without_comments};
use crate::{LoadError, LoadOptions};

const QUOTES: [char; 3] = ['"', '\'', '`'];

pub fn read(project: &mut Project, path: &Path, _: &LoadOptions) -> Result<(), LoadError> {
    let code = without_comments(&files::read(path, TEXT_LIMIT)?);
    let sources = string(&code, "sources").or_else(|| string(&code, "contracts_directory"));
    project.source_folders.push(project.root.join(sources.unwrap_or("contracts")));
    if project.profiles.is_empty() {
        project.profiles = profiles(&code, &project.root);
    }
    Ok(())
}

/// One for each object with a `version` of solc.
fn profiles(code: &str, root: &Path) -> Vec<Profile> {
    let mut profiles = Vec::new();
    for (offset, value) in values(code, "version").chain(values(code, "solidity")) {
        // Vyper's versions stand in objects of the same shape.
        let is_solc = |range: &Requirement| solc_releases().any(|release| range.allows(&release));
        let Some(version) = quoted(value).and_then(Requirement::parse).filter(is_solc) else { continue };
        let (start, object) = enclosing_object(code, offset);
        let key = code[..start]
            .trim_end()
            .strip_suffix(':')
            .and_then(|before| before.trim_end().strip_suffix(QUOTES)?.rsplit(QUOTES).next());
        let only_for = key.filter(|key| key.ends_with(".sol")).map(|file| root.join(file));
        // Settings that several compilers share are often a variable, defined elsewhere in the file.
        let shared = object.contains("settings") && !object.contains("optimizer");
        profiles.push(Profile { version: Some(version), only_for, ..settings(if shared { code } else { object }) });
    }
    if profiles.iter().all(|profile| profile.only_for.is_some()) {
        profiles.push(settings(code));
    }
    profiles
}

fn settings(code: &str) -> Profile {
    let optimizer = values(code, "optimizer").next().map(|(_, value)| enclosing_object(value, 1).1).unwrap_or_default();
    let is_true = |code, key| values(code, key).next().is_some_and(|(_, value)| value.starts_with("true"));
    let runs = values(optimizer, "runs")
        .next()
        .and_then(|(_, value)| value.split([',', '}']).next()?.trim().replace('_', "").parse().ok());
    Profile {
        optimizer_runs: is_true(optimizer, "enabled").then_some(runs.unwrap_or(DEFAULT_RUNS)),
        via_ir: is_true(code, "viaIR"),
        evm_version: string(code, "evmVersion").map(Into::into),
        ..Profile::default()
    }
}

/// Wherever `key:` stands, its offset and all the text after it.
fn values<'a>(code: &'a str, key: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    code.match_indices(key).filter_map(move |(offset, _)| {
        let whole_word = !code[..offset].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let value = code[offset + key.len()..].trim_start_matches(QUOTES).trim_start().strip_prefix(':')?;
        whole_word.then_some((offset, value.trim_start()))
    })
}

fn string<'a>(code: &'a str, key: &'a str) -> Option<&'a str> {
    values(code, key).find_map(|(_, value)| quoted(value))
}

fn quoted(value: &str) -> Option<&str> {
    value.strip_prefix(QUOTES)?.split(QUOTES).next()
}

/// The innermost pair of braces round the offset: where it starts, and what it holds.
fn enclosing_object(code: &str, offset: usize) -> (usize, &str) {
    fn unmatched(mut bytes: impl Iterator<Item = u8>, opening: u8, closing: u8) -> Option<usize> {
        let mut depth = 0;
        bytes.position(|byte| {
            depth += i64::from(byte == opening) - i64::from(byte == closing);
            depth < 0
        })
    }
    let Some((before, after)) = code.split_at_checked(offset) else { return (0, "") };
    let start = unmatched(before.bytes().rev(), b'}', b'{').map_or(0, |back| offset - back - 1);
    let end = unmatched(after.bytes(), b'{', b'}').map_or(code.len(), |ahead| offset + ahead);
    (start, &code[start..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(code: &str) -> Vec<(String, Option<u64>, Option<String>)> {
        let summarise = |profile: Profile| {
            let version = profile.version.map(|version| version.text).unwrap_or_default();
            (version, profile.optimizer_runs, profile.only_for.map(|file| file.display().to_string()))
        };
        profiles(&without_comments(code), Path::new("")).into_iter().map(summarise).collect()
    }

    #[test]
    fn a_bare_version() {
        assert_eq!(
            summary("module.exports = { solidity: '0.7.6', gasReporter: { enabled: true } }"),
            [("0.7.6".into(), None, None)]
        );
    }

    #[test]
    fn each_compiler_and_override_keeps_its_own_settings() {
        let code = r#"export default { vyper: { version: "0.2.12" }, solidity: {
            compilers: [
                // { version: "0.5.0" },
                { settings: { optimizer: { runs: 1_000, enabled: true } }, version: "0.8.4" },
                { "version": "0.6.12", settings: { optimizer: { enabled: false, runs: 5 } } }],
            overrides: { "contracts/Big.sol": { version: "0.8.4", settings: { optimizer: { enabled: true } } } } } }"#;
        let big = Some("contracts/Big.sol".into());
        assert_eq!(
            summary(code),
            [("0.8.4".into(), Some(1000), None), ("0.6.12".into(), None, None), ("0.8.4".into(), Some(200), big)]
        );
    }

    #[test]
    fn computed_versions_are_left_to_the_pragmas() {
        let code =
            "const settings = { optimizer: { enabled: true, runs: 9 } }; module.exports = { solidity: { version, settings } }";
        assert_eq!(summary(code), [(String::new(), Some(9), None)]);
    }
}
