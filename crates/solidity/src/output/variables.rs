//! Choosing where each contract's layout comes from.

use std::collections::BTreeMap;

use indenture_evm::input::{Bytecode, Layout};
use serde_json::value::RawValue;

use super::{Compiled, CompiledContract, CompiledFile};
use crate::layout::{Index, Reported};

const PUSH32: u8 = 0x7f;

pub(super) struct Layouts<'a> {
    files: &'a BTreeMap<String, CompiledFile>,
    index: Index<'a>,
}

impl<'a> Layouts<'a> {
    pub fn new(files: &'a BTreeMap<String, CompiledFile>) -> Self {
        Self { files, index: Index::new(files.values().map(|file| &file.outline.declarations)) }
    }

    /// The syntax trees come first, since they say more than solc's own layout.
    pub fn of(&self, file: &str, name: &str, contract: &CompiledContract, runtime: Option<&Bytecode>) -> Option<Layout> {
        self.derived(file, name, |id| immutable_offsets(contract, runtime?, id)).or_else(|| {
            let transient = contract.transient_storage_layout.as_deref().map(RawValue::get);
            let reported = Reported { storage: contract.storage_layout.as_ref()?.get(), transient }.layout();
            let layout = reported.inspect_err(|cause| tracing::debug!("the layout of {name} is left out: {cause}")).ok()?;
            Some(Layout { lineage: vec![name.into()], ..layout })
        })
    }

    fn derived(&self, file: &str, name: &str, immutable: impl Fn(u64) -> Option<Vec<usize>>) -> Option<Layout> {
        self.index.layout(&self.files.get(file)?.outline.declarations, name, immutable)
    }
}

/// `None` if the output doesn't say, or names a place that is not the operand of a `PUSH32`.
fn immutable_offsets(contract: &CompiledContract, runtime: &Bytecode, id: u64) -> Option<Vec<usize>> {
    let references = contract.evm.deployed_bytecode.as_ref()?.immutable_references.as_ref()?;
    let offsets = references.get(&id.to_string()).into_iter().flatten().map(|reference| {
        let push = runtime.bytes.get(reference.start.checked_sub(1)?..reference.start.checked_add(32)?)?;
        (push[0] == PUSH32).then_some(reference.start)
    });
    offsets.collect()
}

impl Compiled {
    /// solc repeats a base's layout in every heir, which would swell the cache.
    pub(super) fn drop_derivable_layouts(&mut self) {
        let layouts = Layouts::new(&self.files);
        for (file, contracts) in &mut self.contracts {
            for (name, contract) in contracts {
                if contract.storage_layout.is_some() && layouts.derived(file, name, |_| None).is_some() {
                    (contract.storage_layout, contract.transient_storage_layout) = (None, None);
                }
            }
        }
    }
}
