//! The rules of every platform.

use crate::Error;
use indenture_report::RulePage;

pub fn rules() -> Vec<&'static RulePage> {
    indenture_evm::rule_pages()
}

pub fn rule(id: &str) -> Result<&'static RulePage, Error> {
    let page = rules().into_iter().find(|page| page.id == id);
    page.ok_or_else(|| Error::Usage(format!("there is no rule `{id}`; `indenture explain` lists the rules")))
}
