//! The labelled functions of a compiled file, and whether a finding is in one.

use std::ops::Range;

use indenture_evm::input::{Contract, ContractKind, SourceFile};
use indenture_report::Finding;

pub struct Labelled {
    places: Vec<Place>,
    contracts: Vec<Contract>,
}

/// A function or modifier that holds a labelled line, or the line itself if none does.
struct Place {
    function: Option<String>,
    bytes: Range<u32>,
}

impl Place {
    fn is_compiled_into(&self, contract: &Contract) -> bool {
        let codes = contract.creation.iter().chain(&contract.runtime);
        codes.flat_map(|code| code.source_map.iter().flatten()).any(|span| self.bytes.contains(&span.start))
    }
}

impl Labelled {
    /// Lines count from 1.
    pub fn new(source: &SourceFile, lines: &[usize], contracts: Vec<Contract>) -> Self {
        let mut places = Vec::new();
        let mut end = 0;
        for (text, number) in source.text.split_inclusive('\n').zip(1..) {
            let start = end;
            end += text.len() as u32;
            if lines.contains(&number) {
                places.push(match source.definitions.iter().find(|holder| holder.start < end && start < holder.end) {
                    Some(holder) => Place { function: Some(holder.name.clone()), bytes: holder.start..holder.end },
                    None => Place { function: None, bytes: start..end },
                });
            }
        }
        Self { places, contracts }
    }

    pub fn functions(&self) -> impl Iterator<Item = String> {
        self.places.iter().filter_map(|place| place.function.clone())
    }

    /// Whether a labelled function holds the finding's location, or is the one that its flagged transaction calls.
    pub fn holds(&self, subject: &str, finding: &Finding) -> bool {
        let subject = self.contracts.iter().find(|contract| contract.name == subject);
        self.places.iter().any(|place| {
            let is_located = finding.location.bytes.is_some_and(|(start, _)| place.bytes.contains(&start));
            let is_called = called_function(finding).is_some_and(|called| place.function.as_deref() == Some(called));
            // Another contract in the file may have a function of the same name.
            is_located || is_called && subject.is_some_and(|subject| place.is_compiled_into(subject))
        })
    }

    /// Of the contracts with labelled code, the largest: an heir rather than its base, and a library only for want of others.
    pub fn main_contract(&self) -> Option<&Contract> {
        let holders = self.contracts.iter().filter(|contract| self.places.iter().any(|place| place.is_compiled_into(contract)));
        holders.max_by_key(|holder| (holder.kind == ContractKind::Contract, holder.runtime.as_ref().map(|code| code.bytes.len())))
    }
}

/// A message opens with this name. The trace doesn't tell it, since the steps that show the harm may come later.
fn called_function(finding: &Finding) -> Option<&str> {
    let (name, _) = finding.message.strip_prefix('`')?.split_once('`')?;
    // Before Solidity 0.6 the fallback function takes plain payments too.
    Some(if name == "receive" { "fallback" } else { name })
}

#[cfg(test)]
mod tests {
    use indenture_evm::input::{Bytecode, Definition, Span};
    use serde_json::json;

    use super::*;

    const TEXT: &str = "uint seed = now;\nfunction pay() {\n  send();\n}\nfunction send() {}\n";
    const IN_SEED: u32 = 12;
    const IN_PAY: u32 = 36;
    const IN_SEND: u32 = 50;

    fn labelled(line: usize) -> Labelled {
        let definition = |name: &str, start, end| Definition { name: name.into(), contract: String::new(), start, end };
        let definitions = vec![definition("pay", 17, 45), definition("send", 46, 64)];
        let contract = |name: &str, size, start| {
            let source_map = vec![Some(Span { source: 0, start, end: start + 1 })];
            let runtime = Some(Bytecode { bytes: vec![0; size], source_map, ..Bytecode::default() });
            Contract { name: name.into(), runtime, ..Contract::default() }
        };
        let contracts = vec![contract("Heir", 2, IN_PAY), contract("Base", 1, IN_PAY), contract("Stranger", 9, IN_SEND)];
        Labelled::new(&SourceFile { text: TEXT.into(), definitions, ..SourceFile::default() }, &[line], contracts)
    }

    /// Its related label is always in `pay`.
    fn finding(called: &str, offset: u32) -> Finding {
        let at = |offset: u32| json!({"file": "Till.sol", "bytes": [offset, offset + 1]});
        serde_json::from_value(json!({
            "rule": "reentrancy", "severity": "high", "evidence": "replayed", "message": format!("`{called}` calls `pay`"),
            "location": at(offset), "related": [{"location": at(IN_PAY), "text": ""}],
            "label": "", "witness": "", "trace": [], "help": "",
        }))
        .unwrap()
    }

    #[test]
    fn any_line_of_the_labelled_function_counts() {
        assert!(labelled(2).holds("Heir", &finding("send", IN_PAY)));
    }

    #[test]
    fn a_related_label_does_not_count() {
        assert!(!labelled(3).holds("Heir", &finding("send", IN_SEND)));
    }

    #[test]
    fn the_called_function_counts_only_in_a_contract_that_has_its_code() {
        assert!(labelled(3).holds("Heir", &finding("pay", IN_SEND)));
        assert!(!labelled(3).holds("Stranger", &finding("pay", IN_SEND)));
    }

    #[test]
    fn a_line_outside_any_function_stands_for_itself() {
        assert!(labelled(1).holds("Heir", &finding("constructor", IN_SEED)));
        assert!(!labelled(1).holds("Heir", &finding("pay", IN_PAY)));
    }

    #[test]
    fn the_main_contract_is_the_largest_with_labelled_code() {
        assert_eq!(labelled(3).main_contract().unwrap().name, "Heir");
    }
}
