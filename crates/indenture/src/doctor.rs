//! Which outside programs are there.

use indenture_toolchain::{ProgramStatus, Toolchain};

/// Installs nothing.
pub fn doctor() -> Vec<ProgramStatus> {
    Toolchain::new(false).survey()
}
