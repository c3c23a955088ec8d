//! The rules of every platform.

use crate::Error;
use indenture_report::{Report, RulePage, SubjectResult};

/// Platforms may share an id, and each has its own page for it.
pub fn rules() -> Vec<&'static RulePage> {
    [indenture_evm::rule_pages(), daml_pages()].concat()
}

/// One page for each id, that of the platform which the report is about.
pub fn rules_of(report: &Report) -> Vec<&'static RulePage> {
    let is_daml = SubjectResult::covers_templates;
    let mut pages = if report.results.iter().all(is_daml) { Vec::new() } else { indenture_evm::rule_pages() };
    let others = daml_pages().into_iter().filter(|page| pages.iter().all(|known| known.id != page.id));
    pages.extend(others.filter(|_| report.results.iter().any(is_daml)).collect::<Vec<_>>());
    pages
}

/// At least one.
pub fn pages(id: &str) -> Result<Vec<&'static RulePage>, Error> {
    let pages: Vec<_> = rules().into_iter().filter(|page| page.id == id).collect();
    if pages.is_empty() {
        Err(Error::Usage(format!("there is no rule `{id}`; `indenture explain` lists the rules")))
    } else {
        Ok(pages)
    }
}

pub fn rule(id: &str) -> Result<&'static RulePage, Error> {
    pages(id).map(|pages| pages[0])
}

fn daml_pages() -> Vec<&'static RulePage> {
    [indenture_daml::rule_pages(), indenture_daml_source::rule_pages()].concat()
}
