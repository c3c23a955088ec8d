//! Precompiled contracts. Constant input is computed; symbolic input gets a made-up result that is computed once a
//! model has fixed the input.

use super::call::Call;
use super::{Bytes, Context, Data, Event, Fresh, Function, Machine, Step, Stop};
use alloy_primitives::{Address, U256};
use indenture_term::Term;
use revm::precompile::{PrecompileSpecId, Precompiles};
use revm::primitives::hardfork::SpecId;

/// The address of `P256VERIFY`.
pub(super) const LAST_PRECOMPILE: usize = 0x100;
const GAS_LIMIT: u64 = 30_000_000;
const EC_RECOVER: usize = 1;
const SHA_256: usize = 2;
const IDENTITY: usize = 4;
const MOD_EXP: usize = 5;
const P256_VERIFY: usize = LAST_PRECOMPILE;
/// EIP-7823.
const LONGEST_MODULUS: usize = 1024;

fn precompiles(fork: SpecId) -> &'static Precompiles {
    Precompiles::new(PrecompileSpecId::from_spec_id(fork))
}

pub(super) fn is_precompile(address: Address, fork: SpecId) -> bool {
    address[..18] == [0; 18] && precompiles(fork).contains(&address)
}

/// `None` if the call fails.
pub(crate) fn run_precompile(address: Address, input: &[u8], fork: SpecId) -> Option<Vec<u8>> {
    let output = precompiles(fork).get(&address)?.execute(input, GAS_LIMIT, 0).ok()?;
    (output.status == revm::precompile::PrecompileStatus::Success).then(|| output.bytes.to_vec())
}

impl Machine {
    pub(super) fn precompile(&mut self, cx: &Context, address: Address, call: &Call) -> Step<Option<Data>> {
        let (terms, number) = (cx.terms, U256::from_be_slice(address.as_slice()).to::<usize>());
        let can_fail = self.is_exhaustive && number > IDENTITY && call.input.value().is_none();
        match terms.value(call.data.len) {
            None if number == IDENTITY => Ok(Some(call.data.clone())),
            None if number == SHA_256 => {
                Ok(Some(Data::known(terms, Bytes::from_words(terms, &[self.fresh(cx, Fresh::Word(256))]))))
            }
            None => Err(Stop::Unsupported("a precompile's input of unknown length")),
            Some(_) if can_fail && !self.decide(cx, self.fresh(cx, Fresh::Accepts))? => Ok(None),
            Some(_) if can_fail && number == P256_VERIFY && !self.decide(cx, self.fresh(cx, Fresh::Accepts))? => {
                Ok(Some(Data::default()))
            }
            Some(_) => Ok(self.compute(cx, address, &call.input)?.map(|output| Data::known(terms, output))),
        }
    }

    fn compute(&mut self, cx: &Context, address: Address, input: &Bytes) -> Step<Option<Bytes>> {
        let terms = cx.terms;
        if let Some(input) = input.value() {
            return Ok(run_precompile(address, &input, cx.fork).map(|output| Bytes::constant(&output)));
        }
        let number: usize = U256::from_be_slice(address.as_slice()).to();
        let len = match number {
            EC_RECOVER => return self.recover(cx, input).map(Some),
            IDENTITY => return Ok(Some(input.clone())),
            MOD_EXP => self.concrete(cx, input.word(terms, 64))?.saturating_to(),
            0x06 | 0x07 | 0x09 | 0x0a => 64,
            0x0b | 0x0c | 0x10 => 128,
            0x0d | 0x0e | 0x11 => 256,
            _ => 32,
        };
        if len > LONGEST_MODULUS {
            return if self.is_exhaustive { Err(Stop::Unsupported("a very long modulus")) } else { Ok(None) };
        }
        let word = |index: usize| Function::Precompile.apply(terms, &[input.hash(terms), terms.number(number << 16 | index)]);
        let output: Vec<Term> = (0..len.div_ceil(32)).map(word).collect();
        let bytes = Bytes::from_words(terms, &output).part(0, len);
        self.events.push(Event::Compute { address, input: input.clone(), output });
        Ok(Some(bytes))
    }

    fn recover(&mut self, cx: &Context, input: &Bytes) -> Step<Bytes> {
        let terms = cx.terms;
        let [digest, v, r, s] = [0, 32, 64, 96].map(|offset| input.word(terms, offset));
        let signer = Function::Recover.apply(terms, &[digest, terms.hash(&[v, r, s], 96)]);
        let valid = self.decide(cx, signer)?;
        let well_formed = terms.all([terms.either(terms.eq(v, terms.number(27)), terms.eq(v, terms.number(28))), r, s]);
        // Whatever a bad signature does, a malformed one does too.
        self.require(
            cx,
            if valid {
                well_formed
            } else if self.is_exhaustive {
                Term::TRUE
            } else {
                terms.not(well_formed)
            },
        )?;
        self.events.push(Event::Recover { digest, signature: [v, r, s], signer });
        Ok(if valid { Bytes::from_words(terms, &[signer]) } else { Bytes::default() })
    }
}
