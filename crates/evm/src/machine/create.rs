//! Creating and destroying contracts.

use super::call::DEPTH_LIMIT;
use super::memory::Region;
use super::{Bytes, Code, CodeId, Context, Created, Data, Ending, Event, FAULT, Machine, Message, Source, Step, Stop};
use alloy_primitives::{Address, B256};
use indenture_term::Term;
use revm::bytecode::opcode as op;
use revm::primitives::hardfork::SpecId;
use std::rc::Rc;
use std::sync::Arc;

impl Machine {
    pub(super) fn create(&mut self, cx: &Context, opcode: u8) -> Step {
        let [value, offset, len] = self.operands()?;
        if self.frame.message.is_static || self.frame.message.stipend {
            return Err(FAULT);
        }
        let region = self.region(cx, offset, len)?;
        let Source::Known(init) = self.load(cx, region).source else {
            return Err(Stop::Unsupported("creation code of unknown length"));
        };
        let payer = self.payer(cx, value)?;
        let creator = self
            .frame
            .arranged
            .prank
            .map_or(Ok(self.frame.message.address), |prank| self.concrete(cx, prank.sender).map(crate::cast::address))?;
        let (init, popped) = (Rc::unwrap_or_clone(init), if opcode == op::CREATE { 3 } else { 4 });
        let nonce = self.nonce_of(cx, creator);
        let address = match opcode {
            op::CREATE => creator.create(nonce),
            _ => {
                // The address must be a constant, so all that it is computed from is settled first.
                init.sources().try_for_each(|word| self.concrete(cx, word).map(drop))?;
                let salt = B256::from(self.concrete(cx, self.operands::<4>()?[3])?);
                creator.create2_from_code(salt, init.evaluate(|word| self.concrete(cx, word).unwrap_or_default()))
            }
        };
        let affordable = self.decide(cx, self.can_pay(cx, payer, value))? && !self.starves(cx, false)?;
        let (caller, origin) = self.take_prank(cx);
        self.deliver(cx, Region::EMPTY, Data::default(), false);
        if !affordable || self.callers.len() >= DEPTH_LIMIT || nonce == u64::MAX {
            return self.finish(popped, Term::ZERO);
        }
        let (code, held) = (self.code_at(cx, creator), self.read(cx, self.ether_cell(cx, caller)));
        self.accounts.entry(creator).or_insert(Created { code: code.clone().unwrap_or_default(), nonce, new: false }).nonce += 1;
        if code.is_none() && self.is_exhaustive {
            // A pranked sender's ether is kept in another place from now on.
            self.write(self.ether_cell(cx, caller), held);
        }
        if self.nonce_of(cx, address) > 0 || self.code_at(cx, address).is_some_and(|code| !code.plain.is_empty()) {
            return self.finish(popped, Term::ZERO);
        }
        let site = self.site();
        let message = Message { caller, address, value, data: Rc::default(), is_static: false, stipend: false };
        self.enter(cx, message, Arc::new(Code::new(init)), CodeId { address, init: true }, popped, Region::EMPTY);
        self.frame.arranged.origin = origin;
        self.open_account(cx, address);
        self.events.push(Event::Create { site, account: address });
        self.move_ether(cx, caller, cx.address(address), value);
        Ok(())
    }

    pub(super) fn open_account(&mut self, cx: &Context, address: Address) {
        let (nonce, account) = (cx.fork.is_enabled_in(SpecId::SPURIOUS_DRAGON).into(), cx.address(address));
        let held = self.has_cheats(cx).then(|| self.read(cx, self.ether_cell(cx, account)));
        self.accounts.insert(address, Created { code: Arc::default(), nonce, new: true });
        match held {
            Some(held) => self.write(self.ether_cell(cx, account), held),
            None if self.is_exhaustive => self.receive_gift(cx, address, false),
            None => {}
        }
    }

    /// Makes what creation code returned the account's code. The limit on its size isn't applied, since code
    /// compiled without the optimizer often passes it.
    pub(super) fn install(&mut self, cx: &Context, ending: Ending) -> Ending {
        if let Ending::Returned(code) = &ending {
            if cx.fork.is_enabled_in(SpecId::LONDON) && code.first().and_then(|byte| byte.value()) == Some(0xef) {
                return Ending::Faulted;
            }
            self.accounts.entry(self.frame.id.address).and_modify(|account| account.code = Arc::new(Code::new(code.clone())));
        }
        ending
    }

    pub(super) fn self_destruct(&mut self, cx: &Context) -> Step {
        let [heir] = self.operands()?;
        // It was free until EIP-150.
        if self.frame.message.is_static || (self.frame.message.stipend && cx.fork.is_enabled_in(SpecId::TANGERINE)) {
            return Err(FAULT);
        }
        let heir = self.settle(cx, cx.terms.slice(heir, 0, 160));
        let heir = self.resolve(cx, heir, None)?.map_or(heir, |address| cx.address(address));
        let account: Address = self.frame.message.address;
        let own = self.ether_cell(cx, cx.address(account));
        self.move_ether(cx, own.owner, heir, self.read(cx, own));
        if self.deletes(cx, account) && self.is_exhaustive {
            return Err(Stop::Unsupported("a `selfdestruct` that removes the contract"));
        }
        if self.deletes(cx, account) {
            self.write(own, Term::ZERO);
        }
        self.events.push(Event::SelfDestruct { site: self.site(), account });
        Err(Stop::Ended(Ending::Returned(Bytes::default())))
    }

    /// Whether `SELFDESTRUCT` removes the account, which since EIP-6780 it does only to a new one.
    pub fn deletes(&self, cx: &Context, account: Address) -> bool {
        !cx.fork.is_enabled_in(SpecId::CANCUN) || self.accounts.get(&account).is_some_and(|account| account.new)
    }
}
