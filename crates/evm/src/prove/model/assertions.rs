//! The `assert`s of a bundle, and the instructions that they were compiled to.

use crate::input::{Bundle, Contract, ContractKind, Definition, Span};
use crate::machine::{Code, CodeId};
use crate::source::identify;
use rustc_hash::FxHashMap;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;

pub struct Assertions<'a> {
    bundle: &'a Bundle,
    pub spans: Vec<Span>,
    /// For each, the function or modifier that it is in.
    homes: Vec<Span>,
    unmapped: OnceCell<BTreeSet<usize>>,
    by_code: RefCell<FxHashMap<(CodeId, usize), Rc<Compiled>>>,
}

#[derive(Default)]
pub struct Compiled {
    pub by_offset: FxHashMap<u32, usize>,
    pub has_source: bool,
    /// The optimizer may merge two assertions' code, or leave one with no instruction of its own.
    pub is_exact: bool,
    /// Where it isn't exact: the assertions whose function each other instruction belongs to.
    pub homes: FxHashMap<u32, Vec<usize>>,
    /// Those that may be in it though no instruction is their function's, so that any run may have come to them.
    traceless: Vec<usize>,
}

fn holds(outer: Span, inner: Span) -> bool {
    outer.source == inner.source && outer.start <= inner.start && inner.end <= outer.end
}

fn mapped(contract: &Contract) -> impl Iterator<Item = Span> {
    contract.creation.iter().chain(&contract.runtime).flat_map(|code| &code.source_map).flatten().copied()
}

impl<'a> Assertions<'a> {
    pub fn new(bundle: &'a Bundle) -> Self {
        let (mut spans, mut homes) = (Vec::new(), Vec::new());
        for (file, source) in bundle.sources.iter().zip(0..) {
            for span in file.assertions.iter().map(|&(start, end)| Span { source, start, end }) {
                let mut definitions =
                    file.definitions.iter().map(|definition| Span { source, start: definition.start, end: definition.end });
                homes.push(definitions.rfind(|&definition| holds(definition, span)).unwrap_or(span));
                spans.push(span);
            }
        }
        Self { bundle, spans, homes, unmapped: OnceCell::new(), by_code: RefCell::default() }
    }

    /// The function or modifier that one is in.
    pub fn home(&self, index: usize) -> Option<&'a Definition> {
        let home = self.homes.get(index)?;
        self.bundle.sources[home.source as usize]
            .definitions
            .iter()
            .find(|known| (known.start, known.end) == (home.start, home.end))
    }

    fn index(&self, span: Span) -> Option<usize> {
        let key = |span: &Span| (span.source, span.start, span.end);
        self.spans.binary_search_by_key(&key(&span), key).ok()
    }

    /// Those in the function that the span is in.
    fn beside(&self, span: Span) -> impl Iterator<Item = usize> {
        let end = self.homes.partition_point(|home| (home.source, home.start) <= (span.source, span.start));
        (0..end).rev().take_while(move |&index| holds(self.homes[index], span))
    }

    /// Those that the contract was compiled from. `None` if it has no source.
    pub fn of_contract(&self, contract: &Contract) -> Option<BTreeSet<usize>> {
        let spans = || mapped(contract);
        spans().next().map(|_| spans().flat_map(|span| self.beside(span)).collect())
    }

    /// Those that no contract's source map shows: dead code, or code that the optimizer left no trace of.
    pub fn unmapped(&self) -> &BTreeSet<usize> {
        self.unmapped.get_or_init(|| {
            let shown: BTreeSet<usize> =
                self.bundle.contracts.iter().filter_map(|contract| self.of_contract(contract)).flatten().collect();
            (0..self.spans.len()).filter(|index| !shown.contains(index)).collect()
        })
    }

    /// Whether it could have been compiled into the contract: it isn't in some unrelated one.
    pub fn may_be_in(&self, contract: &Contract, index: usize) -> bool {
        let (Some(home), Some(layout)) = (self.home(index), &contract.layout) else { return true };
        let mut namesakes = self.bundle.contracts.iter().filter(|other| other.name == home.contract).peekable();
        layout.lineage.contains(&home.contract)
            || namesakes.peek().is_none()
            || namesakes.any(|other| other.kind == ContractKind::Library)
    }

    /// Whether the contract's own code may have one. The optimizer can leave no trace of it in the source map.
    pub fn may_have(&self, contract: &Contract) -> bool {
        self.of_contract(contract).is_none_or(|own| !own.is_empty())
            || !contract.unoptimized && (0..self.spans.len()).any(|index| self.may_be_in(contract, index))
    }

    /// In optimized code, the one that failed, if the functions that were `entered` leave no doubt.
    pub fn single_out<'e>(
        &self,
        code: &'e Compiled,
        blamed: Option<usize>,
        entered: impl IntoIterator<Item = &'e usize>,
    ) -> Option<usize> {
        let entered: BTreeSet<usize> = entered.into_iter().chain(&code.traceless).copied().collect();
        let (&first, &last) = entered.first().zip(entered.last())?;
        let is_one_function = holds(self.homes[first], self.homes[last]);
        if first == last { Some(first) } else { blamed.filter(|blamed| is_one_function && entered.contains(blamed)) }
    }

    pub fn of_code(&self, id: CodeId, code: &[u8]) -> Rc<Compiled> {
        let compile = || {
            let Some((contract, bytecode)) = identify(self.bundle, code, id.init).filter(|(_, code)| !code.source_map.is_empty())
            else {
                return Rc::default();
            };
            let mut compiled = Compiled { has_source: true, is_exact: contract.unoptimized, ..Compiled::default() };
            let mapped = Code::instructions(&bytecode.bytes).zip(&bytecode.source_map).filter(|_| !self.spans.is_empty());
            for (pc, span) in mapped.filter_map(|((pc, _), span)| Some((pc as u32, (*span)?))) {
                compiled.by_offset.extend(self.index(span).map(|index| (pc, index)));
                if !compiled.is_exact {
                    compiled.homes.insert(pc, self.beside(span).filter(|&index| !holds(self.spans[index], span)).collect());
                }
            }
            let traced: BTreeSet<usize> = compiled.homes.values().flatten().copied().collect();
            let is_traceless = |index: &usize| !compiled.is_exact && !traced.contains(index) && self.may_be_in(contract, *index);
            compiled.traceless = (0..self.spans.len()).filter(is_traceless).collect();
            Rc::new(compiled)
        };
        self.by_code.borrow_mut().entry((id, code.len())).or_insert_with(compile).clone()
    }
}
