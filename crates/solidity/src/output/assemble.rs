//! Joining a compiler's output with the text of its sources.

use std::collections::HashMap;

use indenture_evm::input::{Bundle, Bytecode, Contract, ContractKind, SourceFile, Span};

use super::variables::Layouts;
use super::{Code, Compiled, abi, source_map};
use crate::compiler::Sources;
use crate::project::is_auxiliary;

impl Compiled {
    /// A file that `sources` lacks gets no spans.
    pub fn into_bundle(self, sources: &Sources) -> Result<Bundle, String> {
        let mut bundle = Bundle::default();
        let (mut by_name, mut by_id) = (HashMap::new(), HashMap::new());
        let shadowing_assert = self.files.values().flat_map(|file| &file.outline.assertions.shadowing).copied().collect();
        for (name, source) in sources {
            let mut file = SourceFile { path: source.path.clone(), text: source.text.into(), ..SourceFile::default() };
            if let Some(compiled) = self.files.get(name) {
                compiled.outline.fill(&mut file, &shadowing_assert);
                by_id.extend(compiled.id.map(|id| (id, bundle.sources.len())));
            }
            by_name.insert(name, bundle.sources.len());
            bundle.sources.push(file);
        }
        let span = |id, start, end| {
            let index = *by_id.get(&id)?;
            bundle.sources[index].text.get(start as usize..end as usize).map(|_| Span { source: index as u32, start, end })
        };

        let layouts = Layouts::new(&self.files);
        for (file, contracts) in self.contracts {
            for (name, compiled) in contracts {
                let named = |cause| format!("{name}: {cause}");
                let creation = bytecode(compiled.evm.bytecode.as_ref(), span).map_err(named)?;
                let runtime = bytecode(compiled.evm.deployed_bytecode.as_ref(), span).map_err(named)?;
                if creation.is_none() && runtime.is_none() {
                    continue;
                }
                let declared_library = self.files.get(&file).is_some_and(|file| file.outline.libraries.contains(&name));
                bundle.contracts.push(Contract {
                    kind: if declared_library {
                        ContractKind::Library
                    } else {
                        runtime.as_ref().map(kind_of_code).unwrap_or_default()
                    },
                    source: by_name.get(&file).copied(),
                    auxiliary: sources.get(&file).map_or_else(|| is_auxiliary(file.as_ref()), |source| source.auxiliary),
                    layout: layouts.of(&file, &name, &compiled, runtime.as_ref()),
                    unoptimized: compiled.unoptimized,
                    abi: compiled.abi.map(abi::parse).transpose().map_err(named)?,
                    name,
                    creation,
                    runtime,
                });
            }
        }
        Ok(bundle)
    }
}

/// `None` for an interface or an abstract contract.
fn bytecode(code: Option<&Code>, span: impl Fn(u32, u32, u32) -> Option<Span>) -> Result<Option<Bytecode>, String> {
    let Some(code) = code else { return Ok(None) };
    let mut bytecode = Bytecode::from_hex(&code.object).map_err(|error| format!("in the bytecode, {error}"))?;
    for (library, references) in code.link_references.values().flatten() {
        for link in bytecode.links.iter_mut().filter(|link| references.iter().any(|reference| reference.start == link.offset)) {
            link.library.clone_from(library);
        }
    }
    bytecode.source_map = source_map::decode(code.source_map.as_deref().unwrap_or_default(), span)?;
    if bytecode.source_map.iter().all(Option::is_none) {
        bytecode.source_map.clear();
    }
    Ok(Some(bytecode).filter(|bytecode| !bytecode.bytes.is_empty()))
}

/// Since 0.4.20 a library's runtime code starts by comparing a constant with its own address.
pub fn kind_of_code(runtime: &Bytecode) -> ContractKind {
    const PUSH20: u8 = 0x73;
    const ADDRESS_EQ: [u8; 2] = [0x30, 0x14];
    match runtime.bytes.first() == Some(&PUSH20) && runtime.bytes.get(21..23) == Some(&ADDRESS_EQ) {
        true => ContractKind::Library,
        false => ContractKind::Contract,
    }
}
