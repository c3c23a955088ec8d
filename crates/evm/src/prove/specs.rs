//! Specification files, read.

use super::model::deploy::address_by_name;
use super::names::Reader;
use crate::cast;
use alloy_primitives::Address;
use indenture_spec::{Expr, Property, Spec, SpecError, SpecFile, Summary};
use indenture_term::Term;

const BUILT_IN: [(&str, &str); 4] = [
    ("erc20", include_str!("specs/erc20.spec")),
    ("erc721", include_str!("specs/erc721.spec")),
    ("erc4626", include_str!("specs/erc4626.spec")),
    ("ownable", include_str!("specs/ownable.spec")),
];
/// Each kind of summary, with the name and the source of the contract that stands in.
pub const STAND_INS: [(&str, &str, &str); 1] = [("erc20", "StandardToken", include_str!("specs/StandardToken.sol"))];

pub struct Specs<'s>(pub Vec<(&'s SpecFile, Spec)>);

pub fn built_in_spec(name: &str) -> Option<SpecFile> {
    BUILT_IN.into_iter().find(|&(known, _)| known == name).map(|(_, text)| SpecFile { path: name.into(), text: text.into() })
}

/// Checks the syntax alone.
pub fn check_spec(file: &SpecFile) -> Result<(), String> {
    Specs::read(std::slice::from_ref(file)).map(drop)
}

/// The names and sources of the contracts that the files' summaries need in the bundle.
pub fn stand_ins(files: &[SpecFile]) -> Vec<(&'static str, &'static str)> {
    let is_used = |kind: &str| Specs::read(files).is_ok_and(|specs| specs.summaries().any(|(_, summary)| summary.kind == kind));
    STAND_INS.into_iter().filter(|(kind, ..)| is_used(kind)).map(|(_, name, source)| (name, source)).collect()
}

impl<'s> Specs<'s> {
    pub fn read(files: &'s [SpecFile]) -> Result<Self, String> {
        let read = |file: &'s SpecFile| {
            let spec = indenture_spec::parse(&file.text).map_err(|error| file.complain(&error))?;
            match spec.summaries.iter().find(|summary| STAND_INS.iter().all(|(kind, ..)| *kind != summary.kind)) {
                Some(summary) => Err(file.complain(&SpecError {
                    span: summary.span,
                    message: format!("there is no summary `{}`; there is `erc20`", summary.kind),
                })),
                None => Ok((file, spec)),
            }
        };
        files.iter().map(read).collect::<Result<_, _>>().map(Self)
    }

    pub fn properties(&self) -> impl Iterator<Item = (&'s SpecFile, &Property)> {
        self.0.iter().flat_map(|(file, spec)| spec.properties.iter().map(|property| (*file, property)))
    }

    pub fn assumptions(&self) -> impl Iterator<Item = (&'s SpecFile, &Expr)> {
        self.0.iter().flat_map(|(file, spec)| spec.assumptions.iter().map(|formula| (*file, formula)))
    }

    pub fn summaries(&self) -> impl Iterator<Item = (&'s SpecFile, &Summary)> {
        self.0.iter().flat_map(|(file, spec)| spec.summaries.iter().map(|summary| (*file, summary)))
    }

    /// Where the nth summary's contract stands, and its name.
    pub fn stand_ins(&self) -> Vec<(Address, &'static str)> {
        let name =
            |summary: &Summary| STAND_INS.into_iter().find(|(kind, ..)| *kind == summary.kind).map_or("", |(_, name, _)| name);
        self.summaries()
            .enumerate()
            .map(|(nth, (_, summary))| (address_by_name(&format!("summary {nth}")), name(summary)))
            .collect()
    }

    /// That each summarised address is its stand-in's, unless it is plainly not set yet.
    pub fn summarised(&self, reader: &Reader) -> Result<Vec<Term>, String> {
        let terms = reader.terms;
        let condition = |((file, summary), (address, _)): ((&SpecFile, &Summary), (Address, _))| {
            let number = indenture_spec::number(terms, reader, &summary.subject).map_err(|error| file.complain(&error))?;
            let (account, is_first) = (number.to_word(terms), reader.moment.step().is_some_and(|step| step.is_first));
            let may_be_unset = terms.number((!is_first || terms.value(account).is_some()).into());
            Ok(terms.either(terms.eq(account, terms.constant(cast::word(address))), terms.both(may_be_unset, terms.not(account))))
        };
        self.summaries().zip(self.stand_ins()).map(condition).collect()
    }
}
