//! How a bundle is written to a file.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Bundle, Contract, SourceFile, Span};

#[derive(Deserialize)]
pub(super) struct UncheckedBundle {
    contracts: Vec<Contract>,
    sources: Vec<SourceFile>,
}

impl TryFrom<UncheckedBundle> for Bundle {
    type Error = String;

    fn try_from(UncheckedBundle { contracts, sources }: UncheckedBundle) -> Result<Self, String> {
        let bundle = Self { contracts, sources };
        bundle.check().map(|()| bundle)
    }
}

pub(super) mod bytes {
    use alloy_primitives::hex;

    use super::*;

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        hex::encode_prefixed(bytes).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        hex::decode(String::deserialize(deserializer)?).map_err(|cause| D::Error::custom(format!("in the bytecode: {cause}")))
    }
}

/// Entries joined by `;`. Each is `start:end:source`, or `-` for no span, or empty to repeat the one before.
pub(super) mod source_map {
    use super::*;

    pub fn serialize<S: Serializer>(map: &[Option<Span>], serializer: S) -> Result<S::Ok, S::Error> {
        let mut previous = None;
        let entries = map.iter().map(|entry| match entry {
            _ if previous.replace(entry) == Some(entry) => String::new(),
            Some(Span { source, start, end }) => format!("{start}:{end}:{source}"),
            None => "-".into(),
        });
        entries.collect::<Vec<_>>().join(";").serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Option<Span>>, D::Error> {
        let text = String::deserialize(deserializer)?;
        let malformed = |entry: &str| D::Error::custom(format!("`{entry:.40}` in the source map is not `start:end:source`"));
        let mut current = None;
        let entries = text.split(';').filter(|_| !text.is_empty()).map(|entry| {
            match entry {
                "" => {}
                "-" => current = None,
                _ => current = Some(span(entry).ok_or_else(|| malformed(entry))?),
            }
            Ok(current)
        });
        entries.collect()
    }

    fn span(entry: &str) -> Option<Span> {
        let (start, rest) = entry.split_once(':')?;
        let (end, source) = rest.split_once(':')?;
        Some(Span { source: source.parse().ok()?, start: start.parse().ok()?, end: end.parse().ok()? })
    }
}
