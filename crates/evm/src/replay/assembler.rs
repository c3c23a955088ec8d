//! Just enough of an assembler to write the attacker's contract.

use alloy_primitives::{Bytes, U256, ruint::UintTryFrom};
use revm::bytecode::opcode as op;

#[derive(Clone, Copy)]
pub struct Label(usize);

#[derive(Default)]
pub struct Assembler {
    code: Vec<u8>,
    places: Vec<usize>,
    /// Where each label's offset is still to be filled in.
    uses: Vec<(usize, Label)>,
    data: Vec<(Label, Vec<u8>)>,
}

impl Assembler {
    pub fn ops(&mut self, opcodes: &[u8]) -> &mut Self {
        self.code.extend(opcodes);
        self
    }

    /// Never `PUSH0`, so that the code runs on every fork.
    pub fn push<T>(&mut self, value: T) -> &mut Self
    where
        U256: UintTryFrom<T>,
    {
        let value = U256::from(value);
        let len = value.byte_len().max(1);
        self.ops(&[op::PUSH0 + len as u8]).ops(&value.to_be_bytes::<32>()[32 - len..])
    }

    pub fn label(&mut self) -> Label {
        self.places.push(0);
        Label(self.places.len() - 1)
    }

    pub fn place(&mut self, label: Label) -> &mut Self {
        self.places[label.0] = self.code.len();
        self.ops(&[op::JUMPDEST])
    }

    fn offset_of(&mut self, label: Label) -> &mut Self {
        self.uses.push((self.code.len() + 1, label));
        self.ops(&[op::PUSH4, 0, 0, 0, 0])
    }

    pub fn jump_if(&mut self, label: Label) -> &mut Self {
        self.offset_of(label).ops(&[op::JUMPI])
    }

    pub fn jump_unless(&mut self, label: Label) -> &mut Self {
        self.ops(&[op::ISZERO]).jump_if(label)
    }

    /// Goes to `otherwise` unless the call has this selector.
    pub fn expect_selector(&mut self, selector: u32, otherwise: Label) -> &mut Self {
        self.push(U256::ONE << 224).push(0).ops(&[op::CALLDATALOAD, op::DIV]).push(selector).ops(&[op::EQ]).jump_unless(otherwise)
    }

    /// Copies bytes to the start of memory.
    pub fn load(&mut self, bytes: &[u8]) -> &mut Self {
        let label = self.label();
        self.data.push((label, bytes.to_vec()));
        self.push(bytes.len()).offset_of(label).push(0).ops(&[op::CODECOPY])
    }

    pub fn finish(mut self) -> Bytes {
        for (label, bytes) in std::mem::take(&mut self.data) {
            self.places[label.0] = self.code.len();
            self.code.extend(bytes);
        }
        for &(at, label) in &self.uses {
            self.code[at..at + 4].copy_from_slice(&(self.places[label.0] as u32).to_be_bytes());
        }
        self.code.into()
    }
}
