//! The names of Ethereum's upgrades.

use revm::primitives::hardfork::SpecId;
use serde::Deserialize;
use std::str::FromStr;

/// The usual name comes first. An upgrade that left the machine as it was shares its predecessor's row.
const FORKS: &[(SpecId, &[&str])] = &[
    (SpecId::FRONTIER, &["frontier", "frontierthawing"]),
    (SpecId::HOMESTEAD, &["homestead", "dao", "daofork"]),
    (SpecId::TANGERINE, &["tangerine", "tangerinewhistle", "eip150"]),
    (SpecId::SPURIOUS_DRAGON, &["spurious", "spuriousdragon", "eip158"]),
    (SpecId::BYZANTIUM, &["byzantium"]),
    // Mainnet took Constantinople and Petersburg in the same block.
    (SpecId::PETERSBURG, &["petersburg", "constantinople", "constantinoplefix"]),
    (SpecId::ISTANBUL, &["istanbul", "muirglacier"]),
    (SpecId::BERLIN, &["berlin"]),
    (SpecId::LONDON, &["london", "arrowglacier", "grayglacier"]),
    (SpecId::MERGE, &["paris", "merge"]),
    (SpecId::SHANGHAI, &["shanghai", "shapella"]),
    (SpecId::CANCUN, &["cancun", "dencun"]),
    (SpecId::PRAGUE, &["prague", "pectra"]),
    (SpecId::OSAKA, &["osaka", "fusaka"]),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Fork(pub(crate) SpecId);

impl FromStr for Fork {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let plain = name.replace(['-', '_', ' '], "").to_lowercase();
        let known = FORKS.iter().find(|(_, names)| names.contains(&plain.as_str()));
        known.map(|&(spec, _)| Self(spec)).ok_or_else(|| {
            let usual: Vec<_> = FORKS.iter().map(|(_, names)| names[0]).collect();
            format!("there is no fork `{name}`; the forks are {}", usual.join(", "))
        })
    }
}

impl TryFrom<String> for Fork {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_any_spelling() {
        for name in ["Spurious Dragon", "spuriousDragon", "SPURIOUS_DRAGON", "eip-158"] {
            assert_eq!(name.parse(), Ok(Fork(SpecId::SPURIOUS_DRAGON)));
        }
        assert!("sepolia".parse::<Fork>().unwrap_err().contains("frontier, homestead"));
    }
}
