//! Compiling a source that has no file and no imports.

use std::time::Instant;

use indenture_evm::input::Bundle;
use indenture_toolchain::Toolchain;
use serde_json::{Map, json};

use crate::LoadError;
use crate::compiler::{Compilation, Source};
use crate::source::Header;

/// The code runs on every fork from Byzantium on. `name` stands for the path, and the contracts count as auxiliary.
pub fn compile_text(name: &str, text: &str, deadline: Option<Instant>, toolchain: &Toolchain) -> Result<Bundle, LoadError> {
    let header = Header::read(name, text)?;
    let compilation = Compilation {
        subject: name.into(),
        sources: [(name.into(), Source { path: name.into(), text, auxiliary: true })].into(),
        settings: Map::from_iter([("evmVersion".into(), json!("byzantium")), ("optimizer".into(), json!({"enabled": false}))]),
        pragmas: header.pragmas.iter().collect(),
        configured: None,
        executable: None,
        deadline,
    };
    compilation.run(toolchain)
}
