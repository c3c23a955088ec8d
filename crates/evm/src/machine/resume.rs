//! A further transaction on the same path, as a deployment or a test makes.

use super::frame::Frame;
use super::{Bytes, Code, CodeId, Context, Machine, Message, Space};
use std::sync::Arc;

impl Machine {
    /// With `init`, it creates `message.address`.
    pub fn send(&mut self, cx: &Context, message: Message, init: Option<Bytes>) {
        let id = CodeId { address: message.address, init: init.is_some() };
        let code = init.map(|init| Arc::new(Code::new(init))).or_else(|| self.code_at(cx, id.address)).unwrap_or_default();
        // A prank that `setUp()` starts goes on in the test.
        let prank = self.frame.arranged.prank.filter(|prank| prank.lasts && self.frame.message.address == id.address);
        self.frame = Frame::new(cx.terms, message, code, id);
        self.frame.arranged.prank = prank;
        self.recent
            .iter_mut()
            .filter(|(cell, _)| cell.space == Space::Transient)
            .for_each(|(_, value)| *value = indenture_term::Term::ZERO);
        self.accounts.values_mut().for_each(|account| account.new = false);
        self.output = None;
        self.begin(cx);
    }
}
