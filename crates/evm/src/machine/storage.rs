//! The state as cells: storage, ether, and the ledgers of outside tokens.

use super::{Asset, Context, Entry, Event, FAULT, Machine, Outside, Payment, Step, Write};
use alloy_primitives::{Address, U256};
use indenture_term::{Op, Term, Terms};
use revm::bytecode::opcode as op;

/// A constant this close above a known hash is a member of the struct or array that starts there.
const MEMBER_REACH: U256 = U256::from_limbs([u64::MAX, 0, 0, 0]);
/// The slot of `array[i - 1]` folds to `i` plus a constant a little below the hash.
const FOLDED_INDEX: U256 = U256::from_limbs([1 << 32, 0, 0, 0]);
/// Sums of ether and of outside tokens fit in this many bits.
const AMOUNT_BITS: u16 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Space {
    Storage,
    Transient,
    /// The ether of an account whose code is known.
    Ether,
    /// The ether of any other account.
    Purse,
    /// An outside token's balances, by holder.
    Token,
    /// By the hash of holder and spender.
    Allowance,
    /// An outside ERC-721 token's owners, by id.
    TokenOwner,
}

const SPACES: [Space; 7] =
    [Space::Storage, Space::Transient, Space::Ether, Space::Purse, Space::Token, Space::Allowance, Space::TokenOwner];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell {
    pub space: Space,
    pub owner: Term,
    pub key: Term,
}

/// The uninterpreted functions that paths are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    HasCode,
    Recover,
    Precompile,
    /// What a cell held at the start of an epoch.
    Read(Space, u32),
    /// One that only proofs use, with the bits of its values.
    Other {
        id: u32,
        bits: u16,
    },
}

impl Function {
    const FIRST_READ: u32 = 3;
    const FIRST_OTHER: u32 = 1 << 30;
    /// The word at an offset in some data.
    pub const DATA: Function = Function::Other { id: 0, bits: 256 };
    /// These three are of an outside account in some epoch.
    pub const PURSE: Function = Function::Other { id: 1, bits: AMOUNT_BITS };
    pub const CODE_LEN: Function = Function::Other { id: 2, bits: 24 };
    pub const CODE_HASH: Function = Function::Other { id: 3, bits: 256 };
    pub const BLOCK_HASH: Function = Function::Other { id: 4, bits: 256 };
    /// The ids from here on are free.
    pub const FIRST_FREE_ID: u32 = 5;

    pub fn number(self) -> u32 {
        match self {
            Function::HasCode => 0,
            Function::Recover => 1,
            Function::Precompile => 2,
            Function::Other { id, bits } => Self::FIRST_OTHER | id << 9 | u32::from(bits),
            Function::Read(space, epoch) => Self::FIRST_READ + epoch * SPACES.len() as u32 + space as u32,
        }
    }

    pub fn apply(self, terms: &Terms, args: &[Term]) -> Term {
        let bits = match self {
            Function::HasCode => 1,
            Function::Other { bits, .. } => bits,
            Function::Recover | Function::Read(Space::TokenOwner, _) => 160,
            Function::Read(Space::Ether | Space::Purse | Space::Token, _) => AMOUNT_BITS,
            Function::Precompile | Function::Read(..) => 256,
        };
        terms.make(Op::Apply { function: self.number(), bits }, args)
    }

    pub fn numbered(function: u32) -> Function {
        match function.checked_sub(Self::FIRST_READ) {
            Some(_) if function >= Self::FIRST_OTHER => {
                Function::Other { id: (function - Self::FIRST_OTHER) >> 9, bits: (function & 0x1ff) as u16 }
            }
            Some(read) => Function::Read(SPACES[read as usize % SPACES.len()], read / SPACES.len() as u32),
            None => [Function::HasCode, Function::Recover, Function::Precompile][function as usize],
        }
    }

    pub fn of(terms: &Terms, term: Term) -> Option<Function> {
        if let Op::Apply { function, .. } = terms.op(term) { Some(Self::numbered(function)) } else { None }
    }
}

/// Splits a slot into the hash that it is counted from, if any, and the distance from there.
pub fn hashed_root(terms: &Terms, slot: Term) -> Option<(Term, Term)> {
    if let Some(value) = terms.value(slot) {
        let hash = Some(value)
            .filter(|&value| value > MEMBER_REACH)
            .and_then(|value| terms.hash_below(value.saturating_add(FOLDED_INDEX), MEMBER_REACH))?;
        return Some((terms.constant(hash), terms.constant(value.wrapping_sub(hash))));
    }
    if let Op::Hash { .. } = terms.op(slot) {
        return Some((slot, Term::ZERO));
    }
    let (a, b) = terms.binary(Op::Add, slot)?;
    let rooted = |root: Term, rest: Term| hashed_root(terms, root).map(|(hash, offset)| (hash, terms.add(offset, rest)));
    indenture_term::recurse(|| rooted(b, a).or_else(|| rooted(a, b)))
}

impl Space {
    /// Whether only accounts with known code have it.
    pub fn is_contract_state(self) -> bool {
        matches!(self, Space::Storage | Space::Transient | Space::Ether)
    }
}

impl Cell {
    pub fn account(space: Space, owner: Term) -> Self {
        Self { space, owner, key: Term::ZERO }
    }

    /// The cell that a term reads, and in which epoch.
    pub fn read_by(terms: &Terms, term: Term) -> Option<(Cell, u32)> {
        let Function::Read(space, epoch) = Function::of(terms, term)? else { return None };
        let args = terms.node(term).args;
        Some((Cell { space, owner: args[0], key: args[1] }, epoch))
    }

    /// An unknown value.
    pub fn unknown(self, terms: &Terms, epoch: u32) -> Term {
        Function::Read(self.space, epoch).apply(terms, &[self.owner, self.key])
    }

    /// Whether two cells are one. Mappings and arrays are taken not to run into each other or into plain variables.
    pub fn same(self, terms: &Terms, other: Cell) -> Term {
        if self.space != other.space {
            return Term::FALSE;
        }
        let equal = |a: Term, b: Term| if a == b { Term::TRUE } else { terms.eq(a, b) };
        let owners = equal(self.owner, other.owner);
        if owners == Term::FALSE || self.key == other.key {
            return owners;
        }
        if terms.op(self.key) == Op::Const && terms.op(other.key) == Op::Const {
            return Term::FALSE;
        }
        let is_slot = matches!(self.space, Space::Storage | Space::Transient);
        let roots = if is_slot { (hashed_root(terms, self.key), hashed_root(terms, other.key)) } else { (None, None) };
        let keys = match roots {
            (None, None) => terms.eq(self.key, other.key),
            (Some((hash, offset)), Some((other_hash, other_offset))) => match equal(offset, other_offset) {
                Term::FALSE => Term::FALSE,
                offsets => terms.both(equal(hash, other_hash), offsets),
            },
            _ => Term::FALSE,
        };
        terms.both(owners, keys)
    }

    /// The cell's value after `writes`, oldest first. `before` is asked only if it can matter.
    pub fn after(
        self,
        terms: &Terms,
        writes: impl DoubleEndedIterator<Item = (Cell, Term)>,
        before: impl FnOnce() -> Term,
    ) -> Term {
        let mut possible = Vec::new();
        let mut certain = None;
        for (cell, value) in writes.rev() {
            match self.same(terms, cell) {
                Term::FALSE => {}
                Term::TRUE => {
                    certain = Some(value);
                    break;
                }
                same => possible.push((same, value)),
            }
        }
        possible.into_iter().rfold(certain.unwrap_or_else(before), |older, (same, value)| terms.ite(same, value, older))
    }
}

impl Machine {
    pub fn read(&self, cx: &Context, cell: Cell) -> Term {
        cell.after(cx.terms, self.recent.iter().copied(), || cx.world.read(cx.terms, cell, self.epoch_of(cell.space)))
    }

    pub fn write(&mut self, cell: Cell, value: Term) {
        self.steps += self.recent.len() as u64 / 16;
        self.recent.retain(|&(earlier, _)| earlier != cell);
        self.recent.push((cell, value));
        self.events.extend((!self.is_exhaustive).then(|| Event::Write(Write { cell, value, site: self.site() })));
    }

    /// Where an account's ether is kept. A symbolic account must be known to be an outside one.
    pub fn ether_cell(&self, cx: &Context, account: Term) -> Cell {
        let has_code = || cx.terms.value(account).is_some_and(|word| self.code_at(cx, Address::from_word(word.into())).is_some());
        Cell::account(if cx.world.outside() == Outside::Empty || has_code() { Space::Ether } else { Space::Purse }, account)
    }

    pub(super) fn move_ether(&mut self, cx: &Context, from: Term, to: Term, amount: Term) {
        let cells = [from, to].map(|account| self.ether_cell(cx, account));
        self.move_between(cx, cells, Payment { asset: Asset::Ether, from, to, amount, site: self.site() });
    }

    pub(super) fn move_between(&mut self, cx: &Context, [source, sink]: [Cell; 2], payment: Payment) {
        if payment.amount != Term::ZERO {
            // No more can move than there is. Saying so keeps the receiving sum from wrapping.
            let held = self.read(cx, source);
            let amount = payment.amount;
            let bounded = at_most(cx.terms, amount, cx.terms.range(held).high);
            self.write(source, cx.terms.monus(held, amount));
            self.write(sink, cx.terms.add(self.read(cx, sink), bounded));
            self.events.push(Event::Payment(payment));
        }
    }

    pub(super) fn storage(&mut self, cx: &Context, opcode: u8) -> Step {
        let [slot] = self.operands()?;
        let space = if matches!(opcode, op::SLOAD | op::SSTORE) { Space::Storage } else { Space::Transient };
        let cell = Cell { space, owner: cx.address(self.frame.message.address), key: self.confine(cx, slot) };
        self.record(Entry::Access(cell));
        if matches!(opcode, op::SLOAD | op::TLOAD) {
            return self.finish(1, self.read(cx, cell));
        }
        let [_, value] = self.operands()?;
        if self.frame.message.is_static || (self.frame.message.stipend && space == Space::Storage) {
            return Err(FAULT);
        }
        self.write(cell, value);
        self.finish(2, None)
    }

    /// Builds the bounds check of a fixed-size array into the slot, so that it plainly misses the other variables.
    fn confine(&self, cx: &Context, slot: Term) -> Term {
        let (terms, range) = (cx.terms, self.facts.range(cx.terms, slot));
        if range == terms.range(slot) || range.high > MEMBER_REACH {
            return slot;
        }
        let first = terms.constant(range.low);
        terms.add(at_most(terms, terms.sub(slot, first), range.high - range.low), first)
    }
}

/// The lesser of the two, in a form whose range shows it.
fn at_most(terms: &Terms, term: Term, limit: U256) -> Term {
    let limit_term = terms.constant(limit);
    if terms.range(term).high <= limit { term } else { terms.monus(limit_term, terms.monus(limit_term, term)) }
}
