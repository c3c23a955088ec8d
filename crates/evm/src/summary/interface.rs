//! A contract's functions: from its ABI, or else as its code gives them away.

use alloy_dyn_abi::{DynSolType, Specifier};
use alloy_json_abi::JsonAbi;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Signature {
    pub selector: u32,
    /// The selector in hexadecimal, where there is no ABI.
    pub name: String,
    /// Such as `(address,uint256)`.
    pub parameters: String,
    /// The types are a guess.
    #[serde(skip)]
    pub inferred: bool,
}

impl Signature {
    pub fn types(&self) -> Vec<DynSolType> {
        match self.parameters.parse() {
            Ok(DynSolType::Tuple(types)) => types,
            _ => Vec::new(),
        }
    }

    fn new(selector: [u8; 4], name: String, types: &[DynSolType], inferred: bool) -> Self {
        let names: Vec<_> = types.iter().map(DynSolType::sol_type_name).collect();
        Self { selector: u32::from_be_bytes(selector), name, parameters: format!("({})", names.join(",")), inferred }
    }
}

/// Functions that the ABI lacks or gives no usable types for are reached as the fallback.
pub fn signatures(abi: Option<&JsonAbi>, code: &[u8]) -> Vec<Signature> {
    let Some(abi) = abi else { return inferred(code) };
    let declared = |function: &alloy_json_abi::Function| {
        let types: Vec<DynSolType> = function.inputs.iter().map(|input| input.resolve().ok()).collect::<Option<_>>()?;
        Some(Signature::new(function.selector().0, function.name.clone(), &types, false))
    };
    abi.functions().filter_map(declared).collect()
}

fn inferred(code: &[u8]) -> Vec<Signature> {
    let found = evmole::contract_info(evmole::ContractInfoArgs::new(code).with_selectors().with_arguments());
    let signature = |function: evmole::Function| {
        let name = alloy_primitives::hex::encode_prefixed(function.selector);
        Signature::new(function.selector, name, &function.arguments.unwrap_or_default(), true)
    };
    found.functions.unwrap_or_default().into_iter().map(signature).collect()
}
