//! Ranges of compiler versions, in the syntax that Solidity takes from npm.

use semver::{Comparator, Version, VersionReq};

use crate::Place;

#[derive(Clone, Debug)]
pub struct Pragma {
    pub requirement: Requirement,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    pub text: String,
    alternatives: Vec<VersionReq>,
}

impl Requirement {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let alternatives = text
            .replace(['"', '\''], "")
            .replace(". ", ".")
            .replace(" .", ".")
            .split("||")
            .map(conjunction)
            .collect::<Option<_>>()?;
        Some(Self { text, alternatives })
    }

    pub fn allows(&self, version: &Version) -> bool {
        self.alternatives.iter().any(|alternative| alternative.matches(version))
    }
}

fn conjunction(text: &str) -> Option<VersionReq> {
    if let Some((low, high)) = text.split_once('-') {
        return conjunction(&format!(">={low} <={high}"));
    }
    let mut comparators = Vec::new();
    let mut rest = Some(text.trim()).filter(|rest| !rest.is_empty())?;
    while !rest.is_empty() {
        let after_operator = rest.trim_start_matches(['<', '>', '=', '^', '~']);
        let operator = &rest[..rest.len() - after_operator.len()];
        let version = after_operator.trim_start();
        rest = version.trim_start_matches(|c: char| c.is_ascii_digit() || ".xX*".contains(c));
        let version = Some(&version[..version.len() - rest.len()]).filter(|version| !version.is_empty())?;
        rest = rest.trim_start();

        let levels = version.split('.').take_while(|level| !matches!(*level, "x" | "X" | "*"));
        let levels = levels.map(|level| Some(level.parse::<u64>().ok()?.to_string())).collect::<Option<Vec<_>>>()?;
        if !levels.is_empty() {
            // A bare version is exact here, whereas the semver crate would read it as `^`.
            let operator = if operator.is_empty() { "=" } else { operator };
            comparators.push(Comparator::parse(&format!("{operator}{}", levels.join("."))).ok()?);
        }
    }
    Some(VersionReq { comparators })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_allow_what_solc_allows() {
        for (range, inside, outside) in [
            ("0.4.24", "0.4.24", "0.4.25"),
            ("=0.5.16", "0.5.16", "0.5.17"),
            ("^0.4.11", "0.4.26", "0.5.0"),
            ("^ 0.4 .2", "0.4.2", "0.4.1"),
            ("^0.8.00", "0.8.0", "0.7.6"),
            ("~0.6.2", "0.6.12", "0.7.0"),
            (">=0.4.22<0.6.0", "0.5.17", "0.6.0"),
            (">= 0.6.0 <= 0.7", "0.7.6", "0.8.0"),
            (">0.7", "0.8.0", "0.7.6"),
            ("0.8.x", "0.8.20", "0.7.0"),
            ("0.8", "0.8.20", "0.9.0"),
            ("0.5.0 - 0.6.2", "0.6.2", "0.6.3"),
            ("^0.5.0 || ^0.7.0", "0.7.1", "0.6.0"),
            ("\"0.4.24\"", "0.4.24", "0.4.23"),
        ] {
            let requirement = Requirement::parse(range).unwrap();
            assert!(requirement.allows(&inside.parse().unwrap()), "{range}");
            assert!(!requirement.allows(&outside.parse().unwrap()), "{range}");
        }
        assert!(Requirement::parse("*").unwrap().allows(&Version::new(0, 8, 1)));
    }

    #[test]
    fn nonsense_is_no_range() {
        for range in ["", "latest", "^", "0.8.0.1", "0..8", "=>0.8.0", "0.8.0 ||", "1-2-3", "99999999999999999999"] {
            assert!(Requirement::parse(range).is_none(), "{range}");
        }
    }
}
