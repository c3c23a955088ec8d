//! Sorts the cells that a model touches into tables and variables.

use super::label::locate;
use super::pattern::Pattern;
use super::workshop::{Ghost, Setting};
use super::world::Arena;
use crate::cast;
use crate::machine::{Cell, Function, Space};
use alloy_primitives::U256;
use indenture_prover::{Component, ComponentId, Epoch, MOST_COMPONENTS, Role, START, Sort, System, Total, Write};
use indenture_term::{Op, Term, Terms};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};

/// Cells that may be one another.
struct Group {
    pattern: Pattern,
    members: Vec<Pattern>,
    /// The bits at which packed fields start.
    cuts: BTreeSet<usize>,
    /// Lowest first, each with its bits. A field with no component is never read or never set.
    fields: Vec<(usize, usize, Option<ComponentId>)>,
    is_length: bool,
}

pub struct Components {
    /// By space and by owner, where that is a constant.
    groups: BTreeMap<(Space, Option<U256>), Vec<Group>>,
    ghosts: Vec<(Ghost, ComponentId)>,
    lengths: Vec<ComponentId>,
    pub system: System,
}

/// Where a cell is looked for, and the word that tells it from the others there.
fn address_of(terms: &Terms, cell: Cell) -> ((Space, Option<U256>), Term) {
    if cell.space == Space::Purse { ((cell.space, None), cell.owner) } else { ((cell.space, terms.value(cell.owner)), cell.key) }
}

fn pattern_of(terms: &Terms, cell: Cell) -> Pattern {
    match cell.space {
        Space::Purse => Pattern::Word { low: U256::ZERO, high: U256::MAX, known: 0, bits: U256::ZERO },
        _ => Pattern::of_slot(terms, cell.key),
    }
}

impl Components {
    /// `used` is every term that is read, and `writes` each place with the value put there.
    pub fn new(arena: &Arena, used: &[Term], writes: &[(Term, Term)]) -> Result<Self, String> {
        let terms = arena.workshop.terms;
        let mut components = Self { groups: BTreeMap::new(), ghosts: Vec::new(), lengths: Vec::new(), system: System::default() };
        let cell = |term: Term| Cell::read_by(terms, term).map(|(cell, _)| cell);
        let read: BTreeSet<Cell> = used.iter().copied().filter_map(cell).collect();
        let written: BTreeSet<(Cell, Term)> = writes.iter().filter_map(|&(place, value)| Some((cell(place)?, value))).collect();
        read.iter().chain(written.iter().map(|(cell, _)| cell)).for_each(|&cell| components.admit(terms, cell));
        let sliced = used.iter().filter(|&&term| matches!(arena.workshop.ghost_of_term(term), Some(Ghost::Sum { .. })));
        for entry in sliced.map(|&sum| terms.node(sum).args[0]) {
            if let op @ Op::Slice { low, len } = terms.op(entry) {
                components.cut(terms, terms.unary(op, entry).and_then(cell), [low, low + len].map(usize::from));
            }
        }
        for &(cell, value) in &written {
            components.cut(terms, Some(cell), preserved_edges(terms, cell, value));
        }
        for &cell in read.iter().filter(|&&cell| arena.is_freezable(cell)) {
            components.cut(terms, Some(cell), arena.fields(cell).into_iter().map(|(low, ..)| low));
        }
        components.declare(arena, &read, &written);
        components.declare_ghosts(arena, used);
        if components.system.components.len() > MOST_COMPONENTS / 2 {
            return Err(format!("the contracts use more than {} storage variables", MOST_COMPONENTS / 2));
        }
        Ok(components)
    }

    fn admit(&mut self, terms: &Terms, cell: Cell) {
        let (groups, pattern) = (self.groups.entry(address_of(terms, cell).0).or_default(), pattern_of(terms, cell));
        if groups.iter().any(|group| group.pattern.overlaps(&pattern) && group.members.contains(&pattern)) {
            return;
        }
        let mut merged = Group {
            pattern: pattern.clone(),
            members: vec![pattern.clone()],
            cuts: BTreeSet::new(),
            fields: Vec::new(),
            is_length: false,
        };
        // Joining can widen a group over others, and a cell must fall in one alone.
        while let Some(index) = groups.iter().position(|group| group.pattern.overlaps(&merged.pattern)) {
            let group = groups.remove(index);
            merged.pattern = merged.pattern.join(&group.pattern);
            merged.members.extend(group.members);
        }
        groups.push(merged);
    }

    fn find(&self, terms: &Terms, cell: Cell) -> Option<((Space, Option<U256>), usize)> {
        let (address, pattern) = (address_of(terms, cell).0, pattern_of(terms, cell));
        Some((address, self.groups.get(&address)?.iter().position(|group| group.pattern.overlaps(&pattern))?))
    }

    fn cut(&mut self, terms: &Terms, cell: Option<Cell>, edges: impl IntoIterator<Item = usize>) {
        let found = cell.and_then(|cell| self.find(terms, cell));
        if let Some(group) = found.and_then(|(address, index)| self.groups.get_mut(&address)?.get_mut(index)) {
            group.cuts.extend(edges.into_iter().filter(|edge| (1..256).contains(edge)));
        }
    }

    fn declare(&mut self, arena: &Arena, read: &BTreeSet<Cell>, written: &BTreeSet<(Cell, Term)>) {
        let terms = arena.workshop.terms;
        let is_read: FxHashSet<_> = read.iter().filter_map(|&cell| self.find(terms, cell)).collect();
        let mut values: BTreeMap<_, Vec<(Cell, Term)>> = BTreeMap::new();
        written.iter().for_each(|&(cell, value)| values.entry(self.find(terms, cell)).or_default().push((cell, value)));
        let mut summed = Vec::new();
        for (&(space, owner), groups) in &mut self.groups {
            let arrays: Vec<Pattern> = groups.iter().flat_map(|group| parents_of_arrays(&group.pattern)).collect();
            for (index, group) in groups.iter_mut().enumerate() {
                let (key, width) =
                    (((space, owner), index), if matches!(space, Space::Ether | Space::Purse) { 128 } else { 256 });
                let values = values.get(&Some(key)).map_or(&[][..], Vec::as_slice);
                let edges: Vec<usize> =
                    [0].into_iter().chain(group.cuts.iter().copied().filter(|_| width == 256)).chain([width]).collect();
                group.is_length = edges.len() == 2 && arrays.iter().any(|parent| parent.overlaps(&group.pattern));
                for (low, len) in edges.windows(2).map(|edge| (edge[0], edge[1] - edge[0])) {
                    let is_set = |&(cell, value): &(Cell, Term)| {
                        let field = terms.slice(value, low, len);
                        let is_kept = |(own, epoch): (Cell, Epoch)| {
                            own == cell && field == terms.slice(cell.unknown(terms, epoch), low, len)
                        };
                        field != Term::ZERO
                            && !terms.node(field).args.first().and_then(|&word| Cell::read_by(terms, word)).is_some_and(is_kept)
                    };
                    let is_live = is_read.contains(&key) && values.iter().any(is_set);
                    let id = is_live.then(|| {
                        self.system.components.push(describe(arena, (space, owner), &group.pattern, low, len));
                        self.system.components.len() - 1
                    });
                    let adds = |&(_, value): &(Cell, Term)| {
                        terms
                            .reachable([value], |part| !terms.is_condition(part))
                            .into_iter()
                            .any(|part| matches!(terms.op(part), Op::Add | Op::Sub))
                    };
                    let is_ledger = |id: &ComponentId| {
                        group.pattern.arity() == 1
                            && space == Space::Storage
                            && self.system.components[*id].sort == Sort::Amount
                            && !group.is_length
                    };
                    summed.extend(id.filter(|id| is_ledger(id) && values.iter().any(adds)));
                    self.lengths.extend(id.filter(|_| group.is_length));
                    group.fields.push((low, len, id));
                }
            }
        }
        summed.into_iter().for_each(|id| _ = self.total(id, Vec::new()));
    }

    fn declare_ghosts(&mut self, arena: &Arena, used: &[Term]) {
        let workshop = arena.workshop;
        for (ghost, bits) in used.iter().filter_map(|&term| workshop.ghost_of(Function::of(workshop.terms, term)?)) {
            let (label, role) = match &ghost {
                Ghost::Sum { .. } => continue,
                Ghost::Monitor(key) => (key.clone(), Role::Plain),
                &Ghost::Setting(setting) => {
                    workshop.is_read.borrow_mut().insert(setting);
                    let rises = matches!(setting, Setting::Timestamp | Setting::Number);
                    (setting.describe().0.to_owned(), Role::Setting { input: workshop.input(setting), rises })
                }
            };
            self.ghosts.push((ghost, self.system.components.len()));
            self.system.components.push(Component {
                id: label.clone(),
                label,
                arity: 0,
                bits,
                sort: sort_by_width(bits.into()),
                role,
            });
        }
    }

    pub fn ghost(&self, wanted: &Ghost) -> Option<ComponentId> {
        self.ghosts.iter().find(|(ghost, _)| ghost == wanted).map(|&(_, id)| id)
    }

    pub fn total(&mut self, of: ComponentId, kept: Vec<usize>) -> Total {
        if let Some(total) = self.system.totals.iter().find(|total| total.of == of && total.kept == kept) {
            return total.clone();
        }
        let (table, low) = (self.system.components[of].clone(), self.system.components.len());
        let rename = |label: String, position: usize| match kept.iter().position(|&own| own == position) {
            Some(own) => label.replace(&format!("{{{position}}}"), &format!("{{{own}}}")),
            None => label.replace(&format!("[{{{position}}}]"), "").replace(&format!("{{{position}}}"), "_"),
        };
        for high in [false, true] {
            let label =
                format!("SUM({}){}", (0..table.arity).fold(table.label.clone(), rename), if high { " >> 256" } else { "" });
            let id = format!("sum {kept:?} {high} of {}", table.id);
            self.system.components.push(Component {
                id,
                label,
                arity: kept.len(),
                bits: 256,
                sort: Sort::Amount,
                role: Role::Limb { high },
            });
        }
        self.system.totals.push(Total { of, kept, low, high: low + 1 });
        self.system.totals[self.system.totals.len() - 1].clone()
    }

    fn locate(&self, terms: &Terms, cell: Cell) -> Option<(&Group, Vec<Term>)> {
        let (address, index) = self.find(terms, cell)?;
        let (group, mut keys) = (&self.groups[&address][index], Vec::new());
        group.pattern.keys(terms, address_of(terms, cell).1, &mut keys)?;
        (keys.len() == group.pattern.arity()).then_some((group, keys))
    }

    pub fn read(&self, terms: &Terms, cell: Cell, epoch: Epoch) -> Option<Term> {
        let (group, keys) = self.locate(terms, cell)?;
        let field = |&(_, len, id): &(usize, usize, Option<ComponentId>)| {
            (id.map_or(Term::ZERO, |id| self.system.read(terms, id, epoch, &keys)), len)
        };
        Some(terms.concatenate(&group.fields.iter().rev().map(field).collect::<Vec<_>>()))
    }

    /// Also returns whether the cell is an array's length.
    pub fn split(&self, terms: &Terms, cell: Cell, value: Term) -> Option<(Vec<Write>, bool)> {
        let (group, keys) = self.locate(terms, cell)?;
        let part = |low: usize, len: usize| if group.fields.len() == 1 { value } else { terms.slice(value, low, len) };
        let writes = group
            .fields
            .iter()
            .filter_map(|&(low, len, id)| Some(Write { component: id?, keys: keys.clone(), value: part(low, len) }));
        Some((writes.collect(), group.is_length))
    }

    /// With a read of each array's length, at any key.
    pub fn finish(self, terms: &Terms) -> (Vec<Term>, System) {
        let any = |id: ComponentId| {
            (0..self.system.components[id].arity)
                .map(|_| terms.variable(indenture_term::Range::FULL, U256::ZERO))
                .collect::<Vec<_>>()
        };
        (self.lengths.iter().map(|&id| self.system.read(terms, id, START, &any(id))).collect(), self.system)
    }
}

fn sort_by_width(bits: usize) -> Sort {
    match bits {
        0..=8 => Sort::Mode,
        160 => Sort::Identity,
        _ => Sort::Amount,
    }
}

fn describe(arena: &Arena, (space, owner): (Space, Option<U256>), pattern: &Pattern, low: usize, len: usize) -> Component {
    let address = cast::address(owner.unwrap_or_default());
    let (contract, name, slot) =
        (arena.members.get(&address).and_then(|member| member.contract), arena.name_of(address), pattern.show(&mut 0));
    let layout = contract.and_then(|contract| contract.layout.as_ref());
    let named = layout
        .and_then(|layout| Some(locate(layout, pattern, space == Space::Transient, low / 8, &mut 0)?.describe(layout, low, len)));
    let (label, sort) = match (space, named) {
        (Space::Purse, _) => ("BALANCE({0})".to_owned(), Sort::Amount),
        (Space::Ether, _) => (format!("BALANCE({name})"), Sort::Amount),
        (_, Some((label, sort))) => (format!("{name}.{label}"), sort),
        _ if len == 256 => (format!("SLOT({name}, {slot})"), Sort::Amount),
        _ => (format!("uint{len}(SLOT({name}, {slot}) >> {low})"), sort_by_width(len)),
    };
    let role = match space {
        Space::Storage => Role::Durable,
        Space::Transient => Role::Scratch,
        _ => Role::Plain,
    };
    Component {
        id: format!("{space:?} of {address} at {slot}, bits {low} to {}", low + len),
        label,
        arity: pattern.arity(),
        bits: len as u16,
        sort,
        role,
    }
}

/// The slots that hold the lengths of the arrays that the pattern goes through.
fn parents_of_arrays(pattern: &Pattern) -> Vec<Pattern> {
    let Pattern::Hashed { bytes, words, offset } = pattern else { return Vec::new() };
    let own = words.last().filter(|_| *bytes == 32 && offset.is_none()).cloned();
    own.into_iter().chain(words.last().map(parents_of_arrays).unwrap_or_default()).collect()
}

/// Where the bits that a write leaves as they were start and end.
fn preserved_edges(terms: &Terms, cell: Cell, value: Term) -> Vec<usize> {
    let (mut edges, mut pending) = (Vec::new(), vec![(value, 0)]);
    while let Some((part, at)) = pending.pop() {
        match (terms.op(part), &terms.node(part).args[..]) {
            (Op::Join { at: split }, &[high, low]) => pending.extend([(high, at + usize::from(split)), (low, at)]),
            (Op::Slice { low, len }, &[word])
                if usize::from(low) == at && Cell::read_by(terms, word).is_some_and(|(own, _)| own == cell) =>
            {
                edges.extend([at, at + usize::from(len)].into_iter().filter(|edge| edge % 8 == 0));
            }
            _ => {}
        }
    }
    edges
}
