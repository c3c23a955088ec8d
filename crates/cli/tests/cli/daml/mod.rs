//! Daml, from source and from DARs.

mod dars;
mod ledger;
mod rules;
mod source;

use crate::workspace::*;

const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases");

fn with_module(text: &str) -> Workspace {
    Workspace::with(&[("Main.daml", text)])
}

fn example(rule: &str) -> &'static indenture::report::RulePage {
    indenture::rules().into_iter().find(|page| page.id == rule && is_daml(page)).unwrap()
}
