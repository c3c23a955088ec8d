//! Everything that can happen to the contracts after deployment.

use super::calldata::{self, Arguments};
use super::deploy::{admit_sender, sender};
use super::explore::Explorer;
use super::tree::{Tip, Tree};
use super::workshop::Setting;
use super::world::Arena;
use crate::machine::{Bytes, Cell, Data, Ending, Machine, Meaning, Message, Space, ValueKind, World};
use crate::prove::names::{Called, Door, name_among};
use crate::prove::replay::Tag;
use crate::summary::calldata::argument;
use crate::summary::{Signature, signatures};
use alloy_primitives::{Address, U256};
use indenture_prover::{FIRST_FREE_EPOCH, Purpose, Statement};
use indenture_term::{Range, Term};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Of a call to no known function, besides any number more.
const FALLBACK_WORDS: u32 = 4;

pub const WAITING: &str = "(time passing)";

#[derive(Clone)]
pub enum Action {
    Call {
        target: Address,
        signature: Signature,
    },
    Receive(Address),
    /// Any selector but these.
    Fallback(Address, Vec<u32>),
    Force(Address),
    Wait,
}

/// One form of one action.
pub struct Explored {
    pub name: String,
    pub purpose: Purpose,
    pub inputs: Vec<Term>,
    pub tree: Tree,
    pub caller: Term,
    pub value: Term,
    pub called: Option<Called>,
    /// The call is as the ABI has it, as far as its head shows. Only such a call must succeed.
    pub well_formed: Term,
    pub paths: u64,
    accessed: FxHashSet<Cell>,
    written: FxHashSet<(Cell, Term)>,
}

impl Arena<'_> {
    pub fn name_of(&self, address: Address) -> String {
        name_among(address, self.members.iter().map(|(&address, member)| (address, member.contract)))
    }

    pub fn signatures(&self, address: Address) -> Vec<Signature> {
        let member = &self.members[&address];
        signatures(member.contract.and_then(|contract| contract.abi.as_ref()), &member.code.plain)
    }

    fn is_payable(&self, target: Address, selector: u32) -> bool {
        self.members[&target].contract.is_none_or(|contract| contract.is_payable(selector))
    }

    /// Every way of calling the contract.
    pub fn calls(&self, target: Address) -> Vec<Action> {
        let signatures = self.signatures(target);
        let others =
            [Action::Receive(target), Action::Fallback(target, signatures.iter().map(|signature| signature.selector).collect())];
        signatures.into_iter().map(|signature| Action::Call { target, signature }).chain(others).collect()
    }

    /// Explores until no more slots thaw. `senders` says who may send.
    pub fn explore(&self, actions: &[Action], senders: &dyn Fn(Term) -> Term) -> Vec<Explored> {
        let mut explored: Vec<Option<Explored>> = actions.iter().map(|_| None).collect();
        while let Some(index) = explored.iter().position(Option::is_none) {
            let mut thawed = Vec::new();
            for (slot, action) in explored.iter_mut().zip(actions).skip(index).filter(|(slot, _)| slot.is_none()) {
                let Some(new) = self.forms(action, senders, true).pop() else { continue };
                let mut written: Vec<(Cell, Term)> = new.written.iter().copied().collect();
                written.sort_unstable();
                thawed.extend(written.iter().flat_map(|&(cell, value)| self.thaw(cell, value)));
                if written.iter().any(|(cell, _)| cell.space == Space::Transient) && !self.uses_transient_storage.replace(true) {
                    return self.explore(actions, senders);
                }
                *slot = Some(new);
            }
            explored
                .iter_mut()
                .for_each(|slot| _ = slot.take_if(|known| thawed.iter().any(|cell| known.accessed.contains(cell))));
        }
        let sampled = actions.iter().flat_map(|action| self.forms(action, senders, false));
        explored.into_iter().flatten().chain(sampled).collect()
    }

    /// A call whose effects are thrown away, so it thaws nothing.
    pub fn probe(&self, action: &Action, sender: Term) -> Vec<Explored> {
        [true, false]
            .into_iter()
            .flat_map(|for_proofs| self.forms(action, &|caller| self.workshop.terms.eq(caller, sender), for_proofs))
            .collect()
    }

    /// The one that serves proofs, or else the others.
    fn forms(&self, action: &Action, senders: &dyn Fn(Term) -> Term, for_proofs: bool) -> Vec<Explored> {
        let mut forms = match action {
            Action::Call { signature, .. } => calldata::forms(&self.context(), &signature.types(), true),
            Action::Fallback(..) => {
                let word = |nth: u32| argument(self.workshop.terms, &self.workshop.move_symbols, nth, ValueKind::Unsigned(256));
                vec![Arguments::plain((0..FALLBACK_WORDS).map(word).collect())]
            }
            _ => vec![Arguments::plain(Vec::new())],
        };
        forms.retain(|form| (form.purpose != Purpose::Search) == for_proofs);
        forms.iter().map(|form| self.form(action, form, senders)).collect()
    }

    fn form(&self, action: &Action, form: &Arguments, senders: &dyn Fn(Term) -> Term) -> Explored {
        self.epochs.set(FIRST_FREE_EPOCH);
        let (mut explorer, cx, terms) = (Explorer::new(self), self.context(), self.workshop.terms);
        let (caller, amount) = (sender(&cx), cx.symbols.variable(terms, Meaning::Value, Range::bits(128), U256::ZERO));
        let mut excluded = Vec::new();
        let (target, name, door, (known, data)) = match *action {
            Action::Call { target, ref signature } => {
                let start = Bytes::constant(&signature.selector.to_be_bytes());
                // Missing bytes read as zeros.
                let least = 4 - signature.selector.trailing_zeros() as usize / 8;
                (
                    target,
                    signature.name.clone() + &signature.parameters,
                    Some(Door::Function(signature.selector)),
                    form.after(&cx, &start, Some(least.max(1))),
                )
            }
            Action::Fallback(target, ref selectors) => {
                let selector = argument(terms, cx.symbols, u32::MAX / 2, ValueKind::Bits(32));
                excluded.extend(selectors.iter().map(|&known| terms.ne(selector, terms.number(known as usize))));
                let start = Bytes::from_words(terms, &[terms.shift_left(selector, 224)]).part(0, 4);
                (target, "fallback()".into(), Some(Door::Fallback), form.after(&cx, &start, Some(1)))
            }
            Action::Receive(target) => (target, "receive()".into(), Some(Door::Receive), (Rc::default(), Data::default())),
            Action::Force(target) => (target, "(ether forced in)".into(), None, (Rc::default(), Data::default())),
            Action::Wait => (Address::ZERO, String::new(), None, (Rc::default(), Data::default())),
        };
        let value = if door.is_some() && !self.is_closed { amount } else { Term::ZERO };
        let mut machine = Machine::transaction(
            &cx,
            Message { caller, address: target, value, data: known.clone(), is_static: false, stipend: false },
        );
        let mut notes = vec![Tag::Block.note(Setting::ALL.map(|setting| self.workshop.input(setting)))];
        notes.extend(admit_sender(&cx, &mut machine, caller, value, self.contracts().into_iter().filter(|_| !self.is_closed)));
        excluded.into_iter().chain([senders(caller)]).for_each(|condition| _ = machine.assume(&cx, condition));
        let is_free = matches!(action, Action::Call { signature, .. } if !self.is_payable(target, signature.selector));
        let is_whole =
            if let Some(Door::Function(_)) = door { terms.le(terms.number(known.len()), data.len) } else { Term::TRUE };
        let well_formed = terms.all([form.is_clean, is_whole, if is_free { terms.not(value) } else { Term::TRUE }]);
        notes.extend(form.usual_layout(&cx, data.len));
        let (inputs, purpose) = (calldata::inputs(&cx, &data, &[caller, amount]), form.purpose);
        let tree = if door.is_some() {
            notes.push(Tag::call(&cx, caller, target, value, &known, data.len));
            machine.frame.data = data;
            explorer.explore(machine)
        } else {
            if let Action::Force(_) = action {
                let cell = Cell::account(Space::Ether, cx.address(target));
                machine.write(cell, terms.add(machine.read(&cx, cell), amount));
                notes.push(Statement::Prefer(terms.truth(amount)));
            }
            notes.push(Tag::Force.note([caller, cx.address(target), amount]));
            Tip::Leaf(Rc::new(machine), Ending::Returned(Bytes::default())).into()
        };
        let name = if let Action::Wait = action {
            WAITING.into()
        } else {
            format!("{}{}{name}", self.name_of(target), if door.is_some() { "." } else { " " })
        };
        let called = door.map(|door| Called { target, door, data: Bytes::clone(&known) });
        let Explorer { accessed, written, paths, .. } = explorer;
        Explored { name, purpose, inputs, tree: tree.after(notes), caller, value, called, well_formed, paths, accessed, written }
    }
}
