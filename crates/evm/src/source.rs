//! From places in code to places in source.

use crate::input::{Bundle, Bytecode, Contract, Span};
use crate::machine::{Code, CodeId, Site};
use indenture_report::Location;
use revm::bytecode::opcode as op;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The contract that some code was compiled from. Addresses, immutables and arguments are filled in afterwards,
/// where the compiler left zeros or nothing.
pub fn identify<'a>(bundle: &'a Bundle, code: &[u8], init: bool) -> Option<(&'a Contract, &'a Bytecode)> {
    let matches = |compiled: &Bytecode| {
        let fits = if init { compiled.bytes.len() <= code.len() } else { compiled.bytes.len() == code.len() };
        fits && !compiled.bytes.is_empty()
            && compiled.bytes.iter().zip(code).all(|(&expected, &actual)| expected == 0 || expected == actual)
    };
    let compiled =
        |contract: &'a Contract| Some((contract, if init { contract.creation.as_ref() } else { contract.runtime.as_ref() }?));
    bundle.contracts.iter().filter_map(compiled).find(|(_, compiled)| matches(compiled))
}

pub struct Sources<'a> {
    bundle: &'a Bundle,
    codes: &'a BTreeMap<CodeId, Arc<Code>>,
    /// For each code with source: the file of its contract, and each instruction's span by offset.
    spans: BTreeMap<CodeId, (Option<usize>, Vec<Option<Span>>)>,
}

impl<'a> Sources<'a> {
    pub fn new(bundle: &'a Bundle, codes: &'a BTreeMap<CodeId, Arc<Code>>) -> Self {
        let by_offset = |(&id, code): (&CodeId, &Arc<Code>)| {
            let (contract, compiled) =
                identify(bundle, &code.plain, id.init).filter(|(_, compiled)| !compiled.source_map.is_empty())?;
            let mut spans = vec![None; code.plain.len()];
            Code::instructions(&compiled.bytes).zip(&compiled.source_map).for_each(|((pc, _), &span)| spans[pc] = span);
            Some((id, (contract.source, spans)))
        };
        Self { bundle, codes, spans: codes.iter().filter_map(by_offset).collect() }
    }

    pub fn has_source(&self, code: CodeId) -> bool {
        self.spans.contains_key(&code)
    }

    pub fn span(&self, site: Site) -> Option<Span> {
        *self.spans.get(&site.code)?.1.get(site.pc as usize)?
    }

    pub fn text(&self, site: Site) -> Option<&'a str> {
        let span = self.span(site)?;
        self.bundle.sources.get(span.source as usize)?.text.get(span.start as usize..span.end as usize)
    }

    pub fn is_signed_arithmetic(&self, site: Site) -> bool {
        let Some(span) = self.span(site) else { return false };
        let sites = self.bundle.sources.get(span.source as usize).map_or(&[][..], |file| &file.arithmetic);
        sites.iter().any(|site| site.signed && (site.start, site.end) == (span.start, span.end))
    }

    /// The function or modifier whose text holds the instruction.
    pub fn definition(&self, site: Site) -> Option<&'a str> {
        let span = self.span(site)?;
        let definitions = &self.bundle.sources.get(span.source as usize)?.definitions;
        definitions
            .iter()
            .rfind(|definition| definition.start <= span.start && span.end <= definition.end)
            .map(|definition| &*definition.name)
    }

    /// The place to show for an instruction, given those run before it: the latest jump from its contract's own file, so
    /// that a finding points at the user's call and not into a library or a helper that the compiler wrote.
    pub fn own_place(&self, site: Site, before: &[Site]) -> Site {
        let own_file = self.spans.get(&site.code).and_then(|(file, _)| *file);
        let is_jump =
            |place: &Site| self.codes.get(&place.code).and_then(|code| code.plain.get(place.pc as usize)) == Some(&op::JUMP);
        let calls = || before.iter().rev().copied().filter(|earlier| earlier.code == site.code && is_jump(earlier));
        let candidates = || std::iter::once(site).chain(calls());
        let in_function = |place: &Site| self.definition(*place).is_some();
        let is_own =
            |place: &Site| in_function(place) && self.span(*place).is_some_and(|span| Some(span.source as usize) == own_file);
        candidates().find(is_own).or_else(|| candidates().find(in_function)).unwrap_or(site)
    }

    /// `function` is the one that the transaction called.
    pub fn location(&self, site: Site, function: &str) -> Location {
        let mut location = Location {
            function: Some(self.definition(site).unwrap_or(function).to_owned()),
            pc: Some(site.pc),
            ..Location::default()
        };
        let placed = self.span(site).and_then(|span| Some((span, self.bundle.sources.get(span.source as usize)?)));
        if let Some((span, file, before)) =
            placed.and_then(|(span, file)| Some((span, file, file.text.get(..span.start as usize)?)))
        {
            location.file = file.path.clone();
            location.line = Some(before.matches('\n').count() as u32 + 1);
            location.column = Some(before.chars().rev().take_while(|&character| character != '\n').count() as u32 + 1);
            location.bytes = Some((span.start, span.end));
        }
        location
    }
}
