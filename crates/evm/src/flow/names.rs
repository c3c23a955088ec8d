//! Names for entry points and for places in the source.

use super::blocks::Instruction;
use crate::input::{Bundle, Contract, SourceFile, Span};
use alloy_primitives::Selector;
use evmole::{ContractInfoArgs, contract_info};
use std::collections::BTreeMap;

/// Each function's offset, with its signature from the ABI or else its selector.
pub(super) fn entry_points(contract: &Contract, code: &[u8]) -> BTreeMap<u32, String> {
    let signatures: BTreeMap<_, _> =
        contract.abi.iter().flat_map(|abi| abi.functions()).map(|function| (function.selector(), function.signature())).collect();
    let functions = contract_info(ContractInfoArgs::new(code).with_selectors()).functions.unwrap_or_default();
    let named = functions.iter().map(|function| {
        let selector = Selector::from(function.selector);
        (function.bytecode_offset as u32, signatures.get(&selector).cloned().unwrap_or_else(|| selector.to_string()))
    });
    named.collect()
}

pub(super) struct Origin<'a> {
    pub definition: &'a str,
    file: &'a SourceFile,
    offset: u32,
}

impl<'a> Origin<'a> {
    /// Of the block's narrowest span inside a function or a modifier.
    pub fn of(block: &[Instruction], source_map: &[Option<Span>], bundle: &'a Bundle) -> Option<Self> {
        let spans = block.iter().filter_map(|instruction| *source_map.get(instruction.index)?);
        let origins = spans.filter_map(|span| {
            let file = bundle.sources.get(span.source as usize)?;
            let definition =
                file.definitions.iter().rfind(|definition| definition.start <= span.start && span.end <= definition.end)?;
            Some((span.end.saturating_sub(span.start), Self { definition: &definition.name, file, offset: span.start }))
        });
        origins.min_by_key(|(width, _)| *width).map(|(_, origin)| origin)
    }

    pub fn place(&self) -> String {
        let line = self.file.text.bytes().take(self.offset as usize).filter(|&byte| byte == b'\n').count() + 1;
        format!("{}:{line}", self.file.path.rsplit(['/', '\\']).next().unwrap_or_default())
    }
}
