//! The literals that lemmas are made of. They are listed for one point at a time: those that are false there.

use crate::equations::equations;
use crate::frame::Frame;
use crate::horn::{Horn, KEYS, Kind, REACHED, RelationId};
use crate::mine::{Mined, atoms_of, size};
use crate::point::Point;
use crate::store::Store;
use crate::system::{ComponentId, Role, START, Sort, read_by};
use crate::walk::Sample;
use indenture_term::{BigInt, Number, Op, Term, U256};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// Sums of three are tried among this many quantities, and pairs among twice as many.
const MOST_SUMMED: usize = 8;
const MOST_CONSTANTS: usize = 8;
const LARGEST_BORROWED_ATOM: usize = 30;
/// A sampled extreme up to this may be a bound.
const SMALL: u32 = 64;
const MOST_COLUMNS: usize = 64;

/// How far-fetched each kind of literal is.
pub(crate) mod cost {
    pub const HINT: u32 = 0;
    pub const MINED: u32 = 2;
    pub const BOUND: u32 = 3;
    pub const PAIR: u32 = 4;
    pub const BORROWED: u32 = 6;
    pub const SUM: u32 = 6;
    /// For bearing on the conclusion only through a guard.
    pub const LINKED: u32 = 1;
    /// For having nothing to do with the conclusion.
    pub const REMOTE: u32 = 3;
}

#[derive(Clone, Copy)]
pub(crate) struct Literal {
    pub holds: Term,
    pub cost: u32,
    /// It tells cases apart, so it may stand beside any other in a clause.
    pub is_control: bool,
    /// The part of the cost that is for not bearing on the conclusion. A hint has none.
    pub distance: u32,
}

/// A value that lemmas compare.
#[derive(Clone)]
struct Quantity {
    word: Term,
    number: Number,
    sort: Sort,
    component: Option<ComponentId>,
    is_earlier: bool,
    /// Of a table.
    is_entry: bool,
}

pub(crate) struct Vocabulary {
    pub mined: Mined,
    equations: Vec<Term>,
    quantities: FxHashMap<RelationId, Vec<Quantity>>,
    /// The frames that put a lemma about [`START`] in a relation's symbols are rebuilt for each question otherwise.
    restated: FxHashMap<(RelationId, Term, bool), Term>,
}

/// What is to be shown, and where.
pub(crate) struct Occasion<'o, 'a> {
    pub relation: RelationId,
    pub point: &'o Point<'a>,
    pub guards: &'o [Term],
    pub conclusion: Term,
    /// Lemmas about the states between steps, which often hold elsewhere too.
    pub favourites: &'o [Term],
    /// The clause's own conditions may be literals. Each lemma made of one has new ones, without end.
    pub may_borrow: bool,
}

impl Vocabulary {
    pub fn new(horn: &Horn, samples: &[Sample]) -> Self {
        let mut vocabulary =
            Self { mined: Mined::of(horn), equations: Vec::new(), quantities: Default::default(), restated: Default::default() };
        let is_scalar =
            |quantity: &Quantity| quantity.component.is_some() && horn.ground.terms.node(quantity.word).args.is_empty();
        let mut columns = vocabulary.of_store(horn, &horn.relations[REACHED].current, false);
        let is_lasting = |id: ComponentId| !horn.ground.system.components[id].role.is_set_anew();
        columns.retain(|quantity| {
            is_scalar(quantity) && quantity.component.is_some_and(is_lasting) && quantity.sort != Sort::Identity
        });
        columns.truncate(MOST_COLUMNS);
        let row = |sample: &Sample| {
            let frame = Frame::new(horn.ground).with_store(START, sample.store.clone());
            let value = |word: Term| horn.ground.terms.value(frame.term(word)).unwrap_or_default();
            columns.iter().map(|quantity| quantity.number.evaluate(value)).collect::<Vec<BigInt>>()
        };
        let rows: Vec<Vec<BigInt>> = samples.iter().map(row).collect();
        for (index, quantity) in columns.iter().enumerate() {
            let (least, most) = (rows.iter().map(|row| &row[index]).min(), rows.iter().map(|row| &row[index]).max());
            let extremes = [least, most]
                .into_iter()
                .flatten()
                .filter(|&value| *value <= SMALL.into() && rows.len() > SMALL as usize / 4)
                .filter_map(|value| value.to_string().parse().ok());
            vocabulary
                .mined
                .constants
                .entry(quantity.component.unwrap_or_default())
                .or_default()
                .extend(extremes.collect::<Vec<U256>>());
        }
        for (equation, constant) in equations(&rows) {
            let products = equation.iter().map(|&(column, factor)| &columns[column].number * &Number::constant(factor));
            let sum = products.fold(Number::constant(0), |sum, product| &sum + &product);
            vocabulary.equations.push(horn.ground.terms.equal(&sum, &Number::constant(constant)));
        }
        vocabulary
    }

    fn of_store(&self, horn: &Horn, store: &Store, is_earlier: bool) -> Vec<Quantity> {
        let (ground, terms) = (horn.ground, horn.ground.terms);
        let general =
            ground.system.components.iter().enumerate().filter(|(_, component)| !matches!(component.role, Role::Limb { .. }));
        let places = general.filter_map(|(id, component)| Some((id, horn.keys.get(..component.arity)?.to_vec())));
        let frame = Frame::new(ground).with_store(START, store.clone());
        let entries =
            self.mined.entries.iter().filter_map(|&read| Some((read_by(terms, read)?.0, frame.terms(&terms.node(read).args))));
        let quantity = |(id, keys): (ComponentId, Vec<Term>)| {
            let (word, sort) = (store.read(ground, id, &keys), ground.system.components[id].sort);
            let number = if sort == Sort::Signed { Number::signed(terms, word) } else { Number::word(terms, word) };
            Quantity { word, number, sort, component: Some(id), is_earlier, is_entry: !keys.is_empty() }
        };
        let totals =
            ground.system.totals.iter().filter(|total| total.kept.iter().all(|&position| position < KEYS)).map(|total| {
                let keys: Vec<Term> = total.kept.iter().map(|&position| horn.keys[position]).collect();
                let number = Number::limbs(terms, store.read(ground, total.high, &keys), store.read(ground, total.low, &keys));
                Quantity { number, ..quantity((total.low, keys)) }
            });
        places.chain(entries).map(quantity).chain(totals).collect()
    }

    fn of_relation(&mut self, horn: &Horn, id: RelationId) -> &[Quantity] {
        if !self.quantities.contains_key(&id) {
            let (relation, terms) = (&horn.relations[id], horn.ground.terms);
            let mut rigid: Vec<Term> = horn.ground.system.rigid.iter().copied().collect();
            rigid.sort_unstable();
            let index = (relation.kind == Kind::Head).then_some(horn.keys[0]);
            let mut all: Vec<Quantity> =
                relation.variables.iter().copied().chain(rigid).chain(index).map(|word| plain(horn, word)).collect();
            all.extend(self.of_store(horn, &relation.current, false));
            all.extend(relation.earlier.iter().flat_map(|earlier| self.of_store(horn, earlier, true)));
            let mut seen = FxHashSet::default();
            all.retain(|quantity| terms.value(quantity.word).is_none() && seen.insert(quantity.word));
            self.quantities.insert(id, all);
        }
        &self.quantities[&id]
    }

    fn restate(&mut self, horn: &Horn, id: RelationId, term: Term, earlier: bool) -> Option<Term> {
        let relation = &horn.relations[id];
        if !earlier && relation.kind != Kind::Head {
            return Some(term);
        }
        let store = if earlier { relation.earlier.as_ref()? } else { &relation.current };
        Some(
            *self
                .restated
                .entry((id, term, earlier))
                .or_insert_with(|| Frame::new(horn.ground).with_store(START, store.clone()).term(term)),
        )
    }

    /// With `only_hints`, nothing is made up.
    pub fn false_at(&mut self, horn: &Horn, occasion: &Occasion, only_hints: bool) -> Vec<Literal> {
        let (terms, &Occasion { relation, point, .. }) = (horn.ground.terms, occasion);
        let is_leaf = |term: Term| matches!(terms.op(term), Op::Var | Op::Apply { .. });
        let subject = |term: Term| read_by(terms, term).map_or((None, term), |(component, _)| (Some(component), Term::ZERO));
        let subjects =
            |root: Term| terms.reachable([root], |term| !is_leaf(term)).into_iter().filter(|&term| is_leaf(term)).map(subject);
        // A failure that is certain on its path is about the last thing that the path decided.
        let last = occasion.guards.iter().rev().copied().find(|&guard| terms.value(guard).is_none());
        let focus = if terms.value(occasion.conclusion).is_some() { last.unwrap_or(Term::TRUE) } else { occasion.conclusion };
        let wanted: FxHashSet<_> = subjects(focus).collect();
        let shares_input = |&&guard: &&Term| subjects(guard).any(|subject| subject.0.is_none() && wanted.contains(&subject));
        let linked: FxHashSet<_> = occasion.guards.iter().filter(shares_input).flat_map(|&guard| subjects(guard)).collect();
        let distance = |term: Term| {
            let own: Vec<_> = subjects(point.frame.term(term)).collect();
            [(&wanted, 0), (&linked, cost::LINKED)]
                .into_iter()
                .find(|(set, _)| own.iter().any(|subject| set.contains(subject)))
                .map_or(cost::REMOTE, |(_, cost)| cost)
        };

        let hints = self.mined.hints.iter().map(|&(_, hint)| hint).chain(occasion.favourites.iter().copied());
        let mut stated: Vec<(Term, u32, bool)> = hints.map(|hint| (hint, cost::HINT, false)).collect();
        if !only_hints {
            stated.extend(self.equations.iter().map(|&equation| (equation, cost::MINED, false)));
            stated.extend(self.mined.atoms.iter().map(|&atom| (atom, cost::MINED, true)));
        }
        let mut found: Vec<(Term, u32, bool)> = Vec::new();
        for (term, cost, either_way) in stated {
            found.extend(
                [false, true]
                    .into_iter()
                    .filter_map(|earlier| Some((self.restate(horn, relation, term, earlier)?, cost, either_way))),
            );
        }
        if !only_hints {
            let mut borrowed = atoms_of(terms, occasion.guards.iter().copied().chain([occasion.conclusion]));
            borrowed.retain(|&atom| {
                occasion.may_borrow && size(terms, atom) <= LARGEST_BORROWED_ATOM && horn.is_in_scope(relation, atom)
            });
            let is_loop = horn.relations[relation].kind == Kind::Head;
            found.extend(borrowed.iter().map(|&atom| (atom, if is_loop { cost::PAIR } else { cost::BORROWED }, true)));
            let mut quantities = self.of_relation(horn, relation).to_vec();
            if is_loop {
                let compared =
                    terms.reachable(occasion.guards.iter().copied().chain([occasion.conclusion]), |_| true).into_iter();
                let operands =
                    compared.filter(|&term| matches!(terms.op(term), Op::Lt | Op::Eq)).flat_map(|term| terms.node(term).args);
                for word in
                    operands.filter(|&word| size(terms, word) <= LARGEST_BORROWED_ATOM && horn.is_in_scope(relation, word))
                {
                    if !terms.is_condition(word)
                        && quantities.iter().all(|known| known.word != word)
                        && terms.value(word).is_none_or(|value| value.bit_len() <= 32)
                    {
                        quantities.push(plain(horn, word));
                    }
                }
            }
            quantities.retain(|quantity| point.value(quantity.word).is_some());
            quantities.sort_by_cached_key(|quantity| distance(quantity.word));
            found.extend(self.comparisons(horn, &quantities, point));
        }
        let mut seen = FxHashSet::default();
        let literal = |(term, cost, either_way): (Term, u32, bool)| {
            let holds = if point.value(term)?.is_zero() { term } else { either_way.then(|| terms.not(term))? };
            let is_new = terms.value(holds).is_none() && seen.insert(holds);
            let distance = is_new.then(|| distance(holds))?;
            Some(Literal {
                holds,
                cost: cost + distance,
                is_control: either_way,
                distance: if cost == cost::HINT { 0 } else { distance },
            })
        };
        found.into_iter().filter_map(literal).collect()
    }

    /// Only those that are false at the point are built.
    fn comparisons(&self, horn: &Horn, quantities: &[Quantity], point: &Point) -> Vec<(Term, u32, bool)> {
        let (terms, mut found) = (horn.ground.terms, Vec::new());
        let value = |number: &Number| number.evaluate(|word| point.value(word).unwrap_or_default());
        let mut compare = |a: &Number, b: &Number, cost: u32, is_ordered: bool| {
            let order = value(a).cmp(&value(b));
            if order.is_ne() {
                found.push((terms.equal(a, b), cost, false));
                found.extend(
                    is_ordered.then(|| (if order.is_lt() { terms.at_most(b, a) } else { terms.at_most(a, b) }, cost, false)),
                );
            }
        };
        let (mut cases, none) = (Vec::new(), BTreeSet::new());
        let is_setting = |quantity: &Quantity| {
            quantity.component.is_some_and(|id| matches!(horn.ground.system.components[id].role, Role::Setting { .. }))
        };
        for quantity in quantities.iter().filter(|quantity| !is_setting(quantity)) {
            let constants = quantity.component.and_then(|component| self.mined.constants.get(&component)).unwrap_or(&none);
            for &constant in [U256::ZERO].iter().chain(constants.iter().take(MOST_CONSTANTS)) {
                let word = terms.constant(constant);
                let number = if quantity.sort == Sort::Signed { Number::signed(terms, word) } else { Number::of_value(constant) };
                if quantity.sort == Sort::Mode || constant.is_zero() {
                    cases.push((terms.equal(&quantity.number, &number), cost::BOUND, true));
                }
                compare(&quantity.number, &number, cost::BOUND, quantity.sort != Sort::Identity);
            }
        }
        let is_number = |quantity: &Quantity| matches!(quantity.sort, Sort::Amount | Sort::Signed);
        let mut changes = Vec::new();
        for (index, a) in quantities.iter().enumerate() {
            for b in &quantities[..index] {
                let is_twin = a.component.is_some() && a.component == b.component && a.is_earlier != b.is_earlier;
                if is_twin {
                    compare(&a.number, &b.number, cost::MINED, a.sort != Sort::Identity);
                    changes.extend(is_number(a).then(|| &a.number - &b.number));
                } else if index < 2 * MOST_SUMMED && is_number(a) && is_number(b) {
                    compare(&a.number, &b.number, cost::PAIR + u32::from(a.is_entry || b.is_entry), true);
                    let is_index = [a, b].iter().any(|quantity| quantity.word == horn.keys[0]);
                    cases.extend(
                        is_index
                            .then(|| [(a, b), (b, a)].map(|(a, b)| (terms.lt(a.word, b.word), cost::PAIR, true)))
                            .into_iter()
                            .flatten(),
                    );
                } else if a.sort == Sort::Identity && b.sort == Sort::Identity {
                    cases.push((terms.eq(a.word, b.word), cost::BORROWED, true));
                }
            }
        }
        for (index, a) in changes.iter().enumerate().take(MOST_SUMMED) {
            for b in &changes[..index] {
                compare(a, b, cost::SUM, true);
                compare(a, &-b, cost::SUM, true);
            }
        }
        let summed: Vec<&Quantity> =
            quantities.iter().filter(|quantity| is_number(quantity) && quantity.word != horn.keys[0]).take(MOST_SUMMED).collect();
        for (index, a) in summed.iter().enumerate() {
            for b in &summed[..index] {
                let sum = &a.number + &b.number;
                summed.iter().filter(|c| c.word != a.word && c.word != b.word).for_each(|c| {
                    compare(&sum, &c.number, cost::SUM + 2 * u32::from(a.is_entry || b.is_entry || c.is_entry), true)
                });
            }
        }
        [cases, found].concat()
    }
}

fn plain(horn: &Horn, word: Term) -> Quantity {
    let terms = horn.ground.terms;
    let sort = match terms.range(word).high.bit_len() {
        0..=1 => Sort::Mode,
        160 => Sort::Identity,
        _ => Sort::Amount,
    };
    Quantity { word, number: Number::word(terms, word), sort, component: None, is_earlier: false, is_entry: false }
}
