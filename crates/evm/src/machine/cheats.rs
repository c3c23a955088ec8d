//! Foundry's and halmos's cheatcodes, on symbolic values.

use super::call::Call;
use super::memory::Data;
use super::{Bytes, Cell, Code, Context, Created, Entry, Fresh, Machine, Space, Step, Stop};
use crate::cast;
use alloy_primitives::{Address, U256, address, keccak256};
use indenture_term::{Term, Terms};
use rustc_hash::FxHashMap;
use std::sync::{Arc, LazyLock};

pub const VM: Address = address!("0x7109709ECfa91a80626fF3989D68f67F5b1DD12D");
pub const SVM: Address = address!("0xF3993A62377BCd56AE39D773740A5390411E8BC9");
pub const CONSOLE: Address = address!("0x000000000000000000636F6e736F6c652e6c6f67");
/// The zeros that a call returns once it has reverted as expected.
pub const DUMMY_ANSWER_LEN: usize = 8192;
const LONGEST_PICK: usize = 4096;

/// The parts of the block that cheatcodes set. Each is kept in that slot of [`VM`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dial {
    Timestamp,
    Number,
    BaseFee,
    Coinbase,
    ChainId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cheat {
    Prank {
        lasts: bool,
        has_origin: bool,
    },
    StopPrank,
    Deal,
    Etch,
    Load,
    Store,
    Turn(Dial),
    Read(Dial),
    Assume,
    AddressOfKey,
    Ignore,
    Assert {
        expected: bool,
    },
    Compare {
        order: Order,
        is_signed: bool,
    },
    CompareData {
        is_equal: bool,
        unit: usize,
    },
    AssertNear,
    /// With how many leading bytes of data to expect; `None` for the `bytes` argument.
    ExpectRevert(Option<usize>),
    /// With its bits; `None` takes them from the first argument.
    Pick {
        bits: Option<u16>,
        is_signed: bool,
        is_left: bool,
    },
    /// Between two arguments, counted from this one.
    PickBetween(usize),
    PickBytes,
}

static CHEATS: LazyLock<FxHashMap<u32, Cheat>> = LazyLock::new(|| {
    let prank = |lasts, has_origin| Cheat::Prank { lasts, has_origin };
    let pick = |bits, is_signed, is_left| Cheat::Pick { bits, is_signed, is_left };
    let plain = [
        ("prank(address)", prank(false, false)),
        ("prank(address,address)", prank(false, true)),
        ("startPrank(address)", prank(true, false)),
        ("startPrank(address,address)", prank(true, true)),
        ("stopPrank()", Cheat::StopPrank),
        ("deal(address,uint256)", Cheat::Deal),
        ("etch(address,bytes)", Cheat::Etch),
        ("load(address,bytes32)", Cheat::Load),
        ("store(address,bytes32,bytes32)", Cheat::Store),
        ("warp(uint256)", Cheat::Turn(Dial::Timestamp)),
        ("roll(uint256)", Cheat::Turn(Dial::Number)),
        ("fee(uint256)", Cheat::Turn(Dial::BaseFee)),
        ("coinbase(address)", Cheat::Turn(Dial::Coinbase)),
        ("chainId(uint256)", Cheat::Turn(Dial::ChainId)),
        ("getBlockTimestamp()", Cheat::Read(Dial::Timestamp)),
        ("getBlockNumber()", Cheat::Read(Dial::Number)),
        ("assume(bool)", Cheat::Assume),
        ("addr(uint256)", Cheat::AddressOfKey),
        ("label(address,string)", Cheat::Ignore),
        ("pauseGasMetering()", Cheat::Ignore),
        ("resumeGasMetering()", Cheat::Ignore),
        ("assumeNoRevert()", Cheat::Ignore),
        ("expectRevert()", Cheat::ExpectRevert(Some(0))),
        ("expectRevert(bytes4)", Cheat::ExpectRevert(Some(4))),
        ("expectRevert(bytes)", Cheat::ExpectRevert(None)),
        ("createUint(uint256,string)", pick(None, false, false)),
        ("createInt(uint256,string)", pick(None, true, false)),
        ("createUint256(string)", pick(Some(256), false, false)),
        ("createInt256(string)", pick(Some(256), true, false)),
        ("createBytes32(string)", pick(Some(256), false, false)),
        ("createBytes4(string)", pick(Some(32), false, true)),
        ("createAddress(string)", pick(Some(160), false, false)),
        ("createBool(string)", pick(Some(1), false, false)),
        ("createUint256(string,uint256,uint256)", Cheat::PickBetween(1)),
        ("createBytes(uint256,string)", Cheat::PickBytes),
        ("createString(uint256,string)", Cheat::PickBytes),
        ("randomUint()", pick(Some(256), false, false)),
        ("randomUint(uint256)", pick(None, false, false)),
        ("randomUint(uint256,uint256)", Cheat::PickBetween(0)),
        ("randomInt()", pick(Some(256), true, false)),
        ("randomInt(uint256)", pick(None, true, false)),
        ("randomAddress()", pick(Some(160), false, false)),
        ("randomBool()", pick(Some(1), false, false)),
        ("randomBytes(uint256)", Cheat::PickBytes),
    ];
    let mut assertions = vec![
        ("assertTrue(bool".to_owned(), Cheat::Assert { expected: true }),
        ("assertFalse(bool".to_owned(), Cheat::Assert { expected: false }),
        ("assertApproxEqAbs(uint256,uint256,uint256".to_owned(), Cheat::AssertNear),
    ];
    let orders = [
        ("Eq", Order::Equal),
        ("NotEq", Order::Unequal),
        ("Lt", Order::Less),
        ("Le", Order::AtMost),
        ("Gt", Order::Greater),
        ("Ge", Order::AtLeast),
    ];
    for (name, order) in orders {
        for kind in ["uint256", "int256", "address", "bool", "bytes32"] {
            assertions.push((format!("assert{name}({kind},{kind}"), Cheat::Compare { order, is_signed: kind == "int256" }));
        }
        let data = [
            ("string", 1),
            ("bytes", 1),
            ("uint256[]", 32),
            ("int256[]", 32),
            ("address[]", 32),
            ("bool[]", 32),
            ("bytes32[]", 32),
        ];
        for (kind, unit) in data.into_iter().filter(|_| matches!(order, Order::Equal | Order::Unequal)) {
            assertions
                .push((format!("assert{name}({kind},{kind}"), Cheat::CompareData { is_equal: order == Order::Equal, unit }));
        }
    }
    let assertions =
        assertions.into_iter().flat_map(|(start, cheat)| [")", ",string)"].map(|end| (format!("{start}{end}"), cheat)));
    let selector = |signature: String| U256::from_be_slice(&keccak256(signature)[..4]).to::<u32>();
    plain
        .into_iter()
        .map(|(signature, cheat)| (signature.to_owned(), cheat))
        .chain(assertions)
        .map(|(signature, cheat)| (selector(signature), cheat))
        .collect()
});

/// A call of a cheatcode.
pub struct Invocation<'a> {
    pub terms: &'a Terms,
    pub input: &'a Bytes,
}

impl Invocation<'_> {
    pub fn cheat(&self) -> Option<Cheat> {
        CHEATS.get(&self.terms.value(self.input.selector(self.terms))?.to()).copied()
    }

    pub fn word(&self, index: usize) -> Term {
        self.input.word(self.terms, 4 + 32 * index)
    }

    /// A dynamic argument, if its length is known.
    pub fn data(&self, index: usize, unit: usize) -> Option<Bytes> {
        let number = |word: Term| self.terms.value(word)?.try_into().ok().filter(|&number: &usize| number <= self.input.len());
        let start = 4 + number(self.word(index))?;
        let len = number(self.input.word(self.terms, start))? * unit;
        (start + 32 + len <= self.input.len()).then(|| self.input.part(start + 32, len))
    }

    /// What must hold for the test not to fail. ds-test reports a failure by storing to the slot `"failed"` of [`VM`].
    pub fn expectation(&self) -> Option<Term> {
        let (terms, a, b) = (self.terms, self.word(0), self.word(1));
        Some(match self.cheat()? {
            Cheat::Assert { expected } => terms.eq(terms.truth(a), terms.number(expected.into())),
            Cheat::Compare { order, is_signed } => {
                let less = |a: Term, b: Term| if is_signed { terms.signed_lt(a, b) } else { terms.lt(a, b) };
                match order {
                    Order::Equal => terms.eq(a, b),
                    Order::Unequal => terms.ne(a, b),
                    Order::Less => less(a, b),
                    Order::AtMost => terms.not(less(b, a)),
                    Order::Greater => less(b, a),
                    Order::AtLeast => terms.not(less(a, b)),
                }
            }
            Cheat::CompareData { is_equal, unit } => {
                terms.eq(same(terms, &self.data(0, unit)?, &self.data(1, unit)?), terms.number(is_equal.into()))
            }
            Cheat::AssertNear => terms.le(terms.add(terms.monus(a, b), terms.monus(b, a)), self.word(2)),
            Cheat::Store if terms.value(a) == Some(cast::word(VM)) && b == Bytes::constant(b"failed").word(terms, 0) => {
                terms.not(self.word(2))
            }
            _ => return None,
        })
    }

    /// For `expectRevert`: the data, or `Some(None)` for any.
    pub fn expected_revert(&self) -> Option<Option<Bytes>> {
        match self.cheat()? {
            Cheat::ExpectRevert(Some(len)) => Some((len > 0).then(|| self.input.part(4, len))),
            Cheat::ExpectRevert(None) => self.data(0, 1).map(Some),
            _ => None,
        }
    }
}

fn same(terms: &Terms, a: &Bytes, b: &Bytes) -> Term {
    let words = a.words(terms).into_iter().zip(b.words(terms));
    if a.len() == b.len() { terms.all(words.map(|(a, b)| terms.eq(a, b))) } else { Term::FALSE }
}

/// Whether revert data is what was expected: that itself, or an `Error(string)` with that message.
pub fn is_expected_revert(terms: &Terms, expected: Option<&Bytes>, actual: &Bytes) -> Term {
    let Some(expected) = expected else { return Term::TRUE };
    let is_error = actual.part(0, 4).value().is_some_and(|selector| keccak256("Error(string)").starts_with(&selector));
    let message = Invocation { terms, input: actual }.data(0, 1).filter(|_| is_error);
    terms.either(same(terms, expected, actual), message.map_or(Term::FALSE, |message| same(terms, expected, &message)))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prank {
    pub sender: Term,
    pub origin: Option<Term>,
    pub lasts: bool,
}

/// What cheatcodes have arranged for the calls that one frame makes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arranged {
    pub prank: Option<Prank>,
    pub revert: Option<Option<Bytes>>,
    /// What `tx.origin` is in this frame.
    pub origin: Option<Term>,
}

impl Dial {
    pub const ALL: [Dial; 5] = [Dial::Timestamp, Dial::Number, Dial::BaseFee, Dial::Coinbase, Dial::ChainId];

    pub fn cell(self, terms: &Terms) -> Cell {
        Cell { space: Space::Storage, owner: terms.constant(cast::word(VM)), key: terms.number(self as usize) }
    }
}

impl Machine {
    pub fn dial(&self, cx: &Context, dial: Dial) -> Term {
        match dial {
            _ if self.has_cheats(cx) => self.read(cx, dial.cell(cx.terms)),
            Dial::Timestamp => cx.block.timestamp,
            Dial::Number => cx.block.number,
            Dial::BaseFee => cx.block.base_fee,
            Dial::Coinbase => cx.block.coinbase,
            Dial::ChainId => cx.block.chain_id,
        }
    }

    pub(super) fn has_cheats(&self, cx: &Context) -> bool {
        self.is_exhaustive && cx.world.proving().is_some_and(|proving| proving.is_closed())
    }

    pub(super) fn cheat(&mut self, cx: &Context, call: &Call) -> Step {
        let (terms, invocation) = (cx.terms, Invocation { terms: cx.terms, input: &call.input });
        let cheat = invocation.cheat().ok_or(Stop::Unsupported("a cheatcode that isn't supported"))?;
        let [a, b, c] = [0, 1, 2].map(|index| invocation.word(index));
        let unsettled = Stop::Unsupported("a cheatcode with an argument of unknown length, or one that must be a constant");
        let account = terms.slice(a, 0, 160);
        let answer = match (cheat, invocation.expectation()) {
            _ if terms.value(call.data.len).is_none() && cheat != Cheat::Ignore => return Err(unsettled),
            (_, Some(holds)) => {
                self.record(Entry::Expect(holds));
                self.require(cx, holds).map(|()| Vec::new())?
            }
            (Cheat::Assume, _) => self.require(cx, terms.truth(a)).map(|()| Vec::new())?,
            (Cheat::Read(dial), _) => vec![self.dial(cx, dial)],
            (Cheat::Load, _) => {
                let cell = Cell { space: Space::Storage, owner: self.cheated_account(cx, account)?, key: b };
                self.record(Entry::Access(cell));
                vec![self.read(cx, cell)]
            }
            (Cheat::AddressOfKey, _) => vec![cx.address(terms.value(a).and_then(cast::account_of_key).ok_or(unsettled)?)],
            (Cheat::Pick { .. } | Cheat::PickBetween(_) | Cheat::PickBytes, _) => self.pick(cx, cheat, &invocation)?,
            _ => {
                match cheat {
                    Cheat::Prank { lasts, has_origin } => {
                        self.frame.arranged.prank = Some(Prank { sender: account, origin: has_origin.then_some(b), lasts })
                    }
                    Cheat::StopPrank => self.frame.arranged.prank = None,
                    Cheat::ExpectRevert(_) => self.frame.arranged.revert = Some(invocation.expected_revert().ok_or(unsettled)?),
                    Cheat::Turn(dial) => self.write(dial.cell(terms), a),
                    Cheat::Deal => {
                        let holder = self.resolve(cx, account, None)?.map_or(account, |address| cx.address(address));
                        self.write(self.ether_cell(cx, holder), b);
                    }
                    Cheat::Store => {
                        let cell = Cell { space: Space::Storage, owner: self.cheated_account(cx, account)?, key: b };
                        self.record(Entry::Access(cell));
                        self.write(cell, c);
                    }
                    Cheat::Etch => {
                        let (address, code) =
                            terms.value(account).map(cast::address).zip(invocation.data(1, 1)).ok_or(unsettled)?;
                        let (held, nonce) = (self.read(cx, self.ether_cell(cx, account)), self.nonce_of(cx, address));
                        self.accounts.insert(address, Created { code: Arc::new(Code::new(code)), nonce, new: false });
                        self.write(self.ether_cell(cx, account), held);
                    }
                    Cheat::Ignore => {}
                    _ => return Err(unsettled),
                }
                Vec::new()
            }
        };
        self.deliver(cx, call.output, Data::known(terms, Bytes::from_words(terms, &answer)), false);
        self.finish(call.operand_count(), Term::ONE)
    }

    fn cheated_account(&mut self, cx: &Context, account: Term) -> Step<Term> {
        let known = self.resolve(cx, account, None)?.map(|address| cx.address(address));
        known
            .or(cx.terms.value(account).map(|_| account))
            .ok_or(Stop::Unsupported("a cheatcode on the storage of an unknown account"))
    }

    fn pick(&mut self, cx: &Context, cheat: Cheat, invocation: &Invocation) -> Step<Vec<Term>> {
        let terms = cx.terms;
        let size = |most: usize| {
            let size = terms.value(invocation.word(0)).filter(|&size| size <= U256::from(most));
            size.map(|size| size.to::<usize>()).ok_or(Stop::Unsupported("a symbolic value whose size isn't a small constant"))
        };
        let answer = match cheat {
            Cheat::Pick { bits, is_signed, is_left } => {
                let bits = bits.map_or_else(|| size(256), |bits| Ok(bits.into()))?;
                let value = self.fresh(cx, Fresh::Word(bits as u16));
                vec![if is_signed && bits > 0 {
                    terms.sign_extend(value, bits)
                } else {
                    terms.shift_left(value, if is_left { 256 - bits } else { 0 })
                }]
            }
            Cheat::PickBetween(first) => {
                let value = self.fresh(cx, Fresh::Word(256));
                self.require(
                    cx,
                    terms.both(terms.le(invocation.word(first), value), terms.le(value, invocation.word(first + 1))),
                )?;
                vec![value]
            }
            _ => {
                let len = size(LONGEST_PICK)?;
                let words: Vec<Term> = (0..len.div_ceil(32)).map(|_| self.fresh(cx, Fresh::Word(256))).collect();
                [vec![terms.number(32), terms.number(len)], Bytes::from_words(terms, &words).part(0, len).words(terms)].concat()
            }
        };
        self.record(Entry::Pick(answer.clone()));
        Ok(answer)
    }

    /// Who makes the next call or creation, and the origin that it sees. It uses a one-time prank up.
    pub(super) fn take_prank(&mut self, cx: &Context) -> (Term, Option<Term>) {
        let arranged = &mut self.frame.arranged;
        let prank = arranged.prank;
        arranged.prank = prank.filter(|prank| prank.lasts);
        (
            prank.map_or(cx.address(self.frame.message.address), |prank| prank.sender),
            prank.and_then(|prank| prank.origin).or(arranged.origin),
        )
    }

    /// If the call that has just ended was expected to revert, checks that it did, and makes it look as if it hadn't.
    pub(super) fn meet_expectation(&mut self, cx: &Context, result: Term, output: Data) -> (Term, Data) {
        let Some(expected) = self.frame.arranged.revert.take() else { return (result, output) };
        let is_expected = match cx.terms.value(output.len) {
            _ if result != Term::ZERO => Term::FALSE,
            None if expected.is_some() => self.fresh(cx, Fresh::Word(1)),
            _ => is_expected_revert(cx.terms, expected.as_ref(), &self.prefix(cx, &output)),
        };
        self.record(Entry::Expect(is_expected));
        self.record(Entry::Assume(is_expected));
        (Term::ONE, Data::known(cx.terms, Bytes::default().part(0, DUMMY_ANSWER_LEN)))
    }
}
