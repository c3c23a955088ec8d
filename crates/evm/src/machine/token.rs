//! Outside tokens, modelled as standard ERC-20 and ERC-721 ledgers. Replay gives them code that does the same.

use super::call::Call;
use super::{Asset, Cell, Context, Function, Machine, Payment, Space, Step};
use crate::cast;
use alloy_primitives::Address;
use indenture_term::Term;
use revm::bytecode::opcode as op;

/// Instructions within which a typed call branches on its result.
const CHECK_LEN: usize = 6;

pub(crate) mod selectors {
    pub const TRANSFER: u32 = 0xa905_9cbb;
    pub const TRANSFER_FROM: u32 = 0x23b8_72dd;
    pub const APPROVE: u32 = 0x095e_a7b3;
    pub const BALANCE_OF: u32 = 0x70a0_8231;
    pub const ALLOWANCE: u32 = 0xdd62_ed3e;
    pub const DECIMALS: u32 = 0x313c_e567;
    pub const OWNER_OF: u32 = 0x6352_211e;
    pub const ON_ITEM_RECEIVED: u32 = 0x150b_7a02;
    pub const SAFE_TRANSFER_FROM: u32 = 0x4284_2e0e;
    pub const SAFE_TRANSFER_WITH_DATA: u32 = 0xb88d_4fde;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TokenCall {
    Transfer,
    TransferFrom,
    Approve,
    BalanceOf,
    Allowance,
    Decimals,
    OwnerOf,
    TransferItem,
}

impl TokenCall {
    pub fn may_return_false(self) -> bool {
        matches!(self, TokenCall::Transfer | TokenCall::TransferFrom | TokenCall::Approve)
    }
}

/// Each with its count of arguments. A symbolic selector is tried against the first two, which move assets.
const CALLS: [(u32, usize, TokenCall); 9] = [
    (selectors::TRANSFER, 2, TokenCall::Transfer),
    (selectors::TRANSFER_FROM, 3, TokenCall::TransferFrom),
    (selectors::APPROVE, 2, TokenCall::Approve),
    (selectors::BALANCE_OF, 1, TokenCall::BalanceOf),
    (selectors::ALLOWANCE, 2, TokenCall::Allowance),
    (selectors::DECIMALS, 0, TokenCall::Decimals),
    (selectors::OWNER_OF, 1, TokenCall::OwnerOf),
    (selectors::SAFE_TRANSFER_FROM, 3, TokenCall::TransferItem),
    (selectors::SAFE_TRANSFER_WITH_DATA, 3, TokenCall::TransferItem),
];

/// Who pays whom, and how much or which item.
struct Transfer {
    from: Term,
    to: Term,
    what: Term,
}

impl Machine {
    pub(super) fn token_call(&self, cx: &Context, call: &Call) -> Step<Option<TokenCall>> {
        let selector = call.input.selector(cx.terms);
        let candidates = if cx.terms.value(selector).is_some() { &CALLS[..] } else { &CALLS[..2] };
        for &(known, arguments, kind) in candidates {
            let fits = !call.delegated() && !call.stipend && call.input.len() >= 4 + 32 * arguments;
            if fits && self.decide(cx, cx.terms.eq(selector, cx.terms.number(known as usize)))? {
                let is_item = kind == TokenCall::TransferFrom && self.moves_item(cx, call);
                return Ok(Some(if is_item { TokenCall::TransferItem } else { kind }));
            }
        }
        Ok(None)
    }

    /// Both standards have a `transferFrom`. ERC-721's returns nothing, and its callers have no use for `transfer`
    /// unless they show that they know both.
    fn moves_item(&self, cx: &Context, call: &Call) -> bool {
        let mentions = |selector: u32| self.frame.code.plain.windows(4).any(|bytes| bytes == selector.to_be_bytes());

        let before_branch: Vec<u8> = self.upcoming().take(CHECK_LEN).take_while(|&opcode| opcode != op::JUMPI).collect();
        let is_typed_call = before_branch.len() < CHECK_LEN && !before_branch.contains(&op::RETURNDATASIZE);
        let knows_items =
            || [selectors::OWNER_OF, selectors::SAFE_TRANSFER_FROM, selectors::ON_ITEM_RECEIVED].into_iter().any(mentions);
        let has_code = Function::HasCode.apply(cx.terms, &[call.callee]);
        let is_checked = cx.terms.subterms(self.guards.iter().map(|guard| guard.condition)).contains(&has_code);
        call.output.len == Term::ZERO && is_checked && is_typed_call && (!mentions(selectors::TRANSFER) || knows_items())
    }

    /// The attacker's contract answers as it likes, and people are no tokens.
    pub(super) fn may_be_token(&self, cx: &Context, callee: Term) -> Term {
        cx.terms.all(cast::PEOPLE.map(|person| cx.terms.ne(callee, cx.address(person))))
    }

    fn argument(cx: &Context, call: &Call, index: usize) -> Term {
        call.input.word(cx.terms, 4 + 32 * index)
    }

    fn holder(cx: &Context, call: &Call, index: usize) -> Term {
        cx.terms.slice(Self::argument(cx, call, index), 0, 160)
    }

    fn transfer(&self, cx: &Context, call: &Call, kind: TokenCall) -> Transfer {
        let (from, next) = match kind {
            TokenCall::Transfer => (cx.address(self.frame.message.address), 0),
            _ => (Self::holder(cx, call, 0), 1),
        };
        Transfer { from, to: Self::holder(cx, call, next), what: Self::argument(cx, call, next + 1) }
    }

    /// What a call to a token of the input asks it to pay. Its own code keeps the ledger.
    pub(super) fn own_token_payment(&self, cx: &Context, call: &Call, token: Address) -> Option<Payment> {
        let kind = match cx.terms.value(call.input.selector(cx.terms))?.to() {
            selectors::TRANSFER => TokenCall::Transfer,
            selectors::TRANSFER_FROM | selectors::SAFE_TRANSFER_FROM => TokenCall::TransferFrom,
            _ => return None,
        };
        let Transfer { from, to, what } = self.transfer(cx, call, kind);
        let amount = if cx.world.answers_to(token, selectors::OWNER_OF) { Term::ONE } else { what };
        let is_token = !call.delegated() && cx.world.answers_to(token, selectors::BALANCE_OF);
        is_token.then(|| Payment { asset: Asset::Token(cx.address(token)), from, to, amount, site: self.site() })
    }

    fn allowance(cx: &Context, call: &Call, holder: Term, spender: Term) -> Cell {
        Cell { space: Space::Allowance, owner: call.callee, key: cx.terms.hash(&[holder, spender], 64) }
    }

    /// Whether the token lets the call succeed, and what it returns.
    pub(super) fn token_outcome(&self, cx: &Context, call: &Call, kind: TokenCall, honours: Term) -> (Term, Term) {
        let (terms, this) = (cx.terms, cx.address(self.frame.message.address));
        let read = |space: Space, key: Term| self.read(cx, Cell { space, owner: call.callee, key });
        let Transfer { from, what, .. } = self.transfer(cx, call, kind);
        let approved = |amount: Term| {
            terms.either(terms.eq(from, this), terms.le(amount, self.read(cx, Self::allowance(cx, call, from, this))))
        };
        match kind {
            TokenCall::BalanceOf => (Term::TRUE, read(Space::Token, Self::holder(cx, call, 0))),
            TokenCall::Allowance => (Term::TRUE, self.read(cx, Self::allowance(cx, call, from, Self::holder(cx, call, 1)))),
            TokenCall::Decimals => (Term::TRUE, terms.number(cast::TOKEN_DECIMALS)),
            TokenCall::OwnerOf => (Term::TRUE, read(Space::TokenOwner, Self::argument(cx, call, 0))),
            TokenCall::Approve => (Term::TRUE, honours),
            TokenCall::TransferItem => {
                (terms.both(terms.eq(read(Space::TokenOwner, what), from), approved(Term::ONE)), Term::ONE)
            }
            TokenCall::Transfer | TokenCall::TransferFrom => {
                (terms.implies(honours, terms.both(terms.le(what, read(Space::Token, from)), approved(what))), honours)
            }
        }
    }

    pub(super) fn token_effects(&mut self, cx: &Context, call: &Call, kind: TokenCall, happens: Term) {
        let terms = cx.terms;
        let Transfer { from, to, what } = self.transfer(cx, call, kind);
        let this = cx.address(self.frame.message.address);
        let mut set = |cell: Cell, value: Term| self.write(cell, terms.ite(happens, value, self.read(cx, cell)));
        let amount = match kind {
            TokenCall::Approve => return set(Self::allowance(cx, call, this, from), Self::argument(cx, call, 1)),
            TokenCall::TransferItem => {
                set(Cell { space: Space::TokenOwner, owner: call.callee, key: what }, to);
                Term::ONE
            }
            TokenCall::Transfer | TokenCall::TransferFrom => what,
            _ => return,
        };
        let cells = [from, to].map(|key| Cell { space: Space::Token, owner: call.callee, key });
        let amount = terms.ite(happens, amount, Term::ZERO);
        self.move_between(cx, cells, Payment { asset: Asset::Token(call.callee), from, to, amount, site: self.site() });
    }
}
