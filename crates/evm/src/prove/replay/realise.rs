//! From the notes of a trace to a scenario.

use super::Tag;
use crate::cast;
use crate::prove::model::deploy::Plan;
use crate::prove::model::workshop::{Named, Workshop};
use crate::replay::{Action, BlockValues, Call, Deed, Reply, Scenario, Script, Step, StoredAccount};
use alloy_primitives::{Address, U256};
use indenture_prover::{Happening, Trace};

/// Data that a model makes longer than this is cut off. The replay then shows whether that mattered.
const LONGEST_DATA: usize = 1 << 16;
const LONGEST_CODE: u32 = 24_576;

struct Realiser<'r> {
    workshop: &'r Workshop<'r>,
    plan: &'r Plan<'r>,
    scenario: Scenario,
    block: BlockValues,
    origin: Address,
}

pub fn realise(workshop: &Workshop, plan: &Plan, trace: &Trace) -> Scenario {
    let stored = |code: &Vec<u8>| StoredAccount { nonce: 1, code: code.clone().into(), ..StoredAccount::default() };
    let accounts = plan.placed.iter().map(|(&address, (code, _))| (address, stored(code))).collect();
    let (puppets, outside_tokens, item_tokens, own_tokens, deployments, steps) = Default::default();
    let scenario = Scenario {
        fork: workshop.settings.fork,
        chain_id: 1,
        accounts,
        puppets,
        outside_tokens,
        item_tokens,
        own_tokens,
        deployments,
        steps,
        backing: None,
    };
    let block = BlockValues {
        number: 0,
        timestamp: 0,
        coinbase: Address::ZERO,
        randomness: U256::ZERO,
        gas_limit: 0,
        base_fee: 0,
        hash_seed: U256::ZERO,
    };
    let mut realiser = Realiser { workshop, plan, scenario, block, origin: Address::ZERO };
    realiser.scenario.deployments = realiser.transactions(&trace.start, true);
    for step in &trace.steps {
        let transactions = realiser.transactions(step, false);
        realiser.scenario.steps.extend(transactions);
    }
    realiser.scenario
}

fn bytes(words: &[U256], len: U256) -> Vec<u8> {
    let mut bytes: Vec<u8> = words.iter().flat_map(U256::to_be_bytes::<32>).collect();
    bytes.resize(len.saturating_to::<usize>().min(LONGEST_DATA.max(bytes.len())), 0);
    bytes
}

fn call(tag: Tag, values: &[U256], code: &[u8]) -> Option<Call> {
    let (&[sender, target, value], rest) = values.split_first_chunk()?;
    let (start, words, data) = match (tag, rest) {
        (Tag::Call, [len, selector, words @ ..]) => {
            let mut data = [&selector.to_be_bytes::<32>()[28..], &bytes(words, *len)].concat();
            data.truncate(len.saturating_to());
            (4, words, data)
        }
        (Tag::Deploy, words) => (code.len(), words, [code, &bytes(words, U256::from(32 * words.len()))].concat()),
        _ => (0, &[][..], Vec::new()),
    };
    let offsets = (start..).step_by(32).zip(words).filter(|(offset, _)| offset + 32 <= data.len());
    let numbers = offsets.filter(|(_, word)| !(140..=160).contains(&word.bit_len())).map(|(offset, _)| offset).collect();
    Some(Call {
        sender: cast::address(sender),
        target: cast::address(target),
        value,
        data: data.into(),
        numbers,
        accounts: Vec::new(),
    })
}

impl Realiser<'_> {
    fn transactions(&mut self, step: &indenture_prover::Step, is_start: bool) -> Vec<Step> {
        let (mut script, mut calls) = (Script::default(), Vec::new());
        self.follow(step, &mut script, &mut calls, Some(is_start));
        let transaction = |(tag, call): (Tag, Call)| {
            let action = match tag {
                Tag::Deploy => Action::Deploy,
                Tag::Force => Action::Force,
                _ => Action::Call,
            };
            let call = if action == Action::Force && call.target.is_zero() { Call { value: U256::ZERO, ..call } } else { call };
            let origin = if self.origin.is_zero() || self.plan.is_test && is_start { call.sender } else { self.origin };
            Step { origin, ..Step::new(action, call, self.block) }
        };
        // Runtime code alone has no transaction to start it.
        let idle = calls.is_empty().then(|| (Tag::Force, Call { sender: cast::DEPLOYER, ..Call::default() }));
        let mut steps: Vec<Step> = calls.into_iter().chain(idle).map(transaction).collect();
        steps[0].script = Some(Box::new(script));
        steps
    }

    /// `outermost` says of a step that is no call back whether it is the start.
    fn follow(
        &mut self,
        step: &indenture_prover::Step,
        script: &mut Script,
        calls: &mut Vec<(Tag, Call)>,
        outermost: Option<bool>,
    ) {
        let mut thawed: Option<usize> = None;
        for happening in &step.happenings {
            let (tag, values) = match happening {
                Happening::Note { tag, values } => (Tag::ALL[*tag as usize], &values[..]),
                Happening::CallBack(nested) => {
                    let (mut inner, mut made) = (Script::default(), Vec::new());
                    self.follow(nested, &mut inner, &mut made, None);
                    script.code_lens.extend(inner.code_lens);
                    let deed = made.pop().map(|(tag, call)| Deed { call, is_forced: tag == Tag::Force, replies: inner.replies });
                    script.replies.last_mut().into_iter().zip(deed).for_each(|(reply, deed)| reply.deeds.push(deed));
                    continue;
                }
            };
            match (tag, values) {
                (Tag::Block, _) => outermost.into_iter().for_each(|is_start| self.set_block(values, is_start)),
                (Tag::Deploy | Tag::Call | Tag::Force, _) => {
                    calls.extend(call(tag, values, self.plan.creation.as_deref().unwrap_or_default()).map(|call| (tag, call)))
                }
                (Tag::CallOut, [callee, accepts, is_frozen, len, words @ ..]) => {
                    thawed = if is_frozen.is_zero() { Some(script.replies.len()) } else { thawed };
                    script.code_lens.entry(cast::address(*callee)).or_insert(1);
                    script.replies.push(Reply {
                        account: cast::address(*callee),
                        refuses: accepts.is_zero(),
                        answer: bytes(words, *len).into(),
                        ..Reply::default()
                    });
                }
                (Tag::Gift, &[_, U256::ZERO, _]) | (Tag::CodeLen, &[_, U256::ZERO, _]) => {}
                (Tag::Gift, &[account, amount, U256::ZERO]) => {
                    self.scenario.accounts.entry(cast::address(account)).or_default().balance = amount
                }
                (Tag::Gift, &[account, value, _]) => {
                    if let Some(reply) = script.replies.last_mut() {
                        let call = Call { sender: reply.account, target: cast::address(account), value, ..Call::default() };
                        reply.deeds.push(Deed { call, is_forced: true, replies: Vec::new() });
                    }
                }
                (Tag::Purse, &[account, amount, is_first]) => {
                    let purses = thawed
                        .filter(|_| is_first.is_zero())
                        .map_or(&mut script.purses, |index| &mut script.replies[index].purses);
                    purses.entry(cast::address(account)).or_insert(amount);
                }
                (Tag::CodeLen, &[account, len, _]) => {
                    _ = script.code_lens.insert(cast::address(account), len.saturating_to::<u32>().min(LONGEST_CODE))
                }
                (Tag::Datum, &[offset, word, U256::ONE]) => {
                    if let Some((_, call)) = calls.last_mut() {
                        let mut data = call.data.to_vec();
                        data.iter_mut()
                            .skip(offset.saturating_to())
                            .zip(word.to_be_bytes::<32>())
                            .for_each(|(place, byte)| *place = byte);
                        call.data = data.into();
                    }
                }
                (Tag::Pick, words) => script.picks.push(bytes(words, U256::from(32 * words.len())).into()),
                (Tag::Value, &[index, value]) => {
                    if let Some(Named::Chosen(key, bits) | Named::Arbitrary(key, bits)) =
                        self.workshop.noted.borrow().get(index.to::<usize>())
                    {
                        script.values.insert(format!("{key}:{bits}"), value);
                    }
                }
                _ => {}
            }
        }
    }

    /// A setting that nothing reads has any value in the trace, so time is kept from going back here.
    fn set_block(&mut self, values: &[U256], is_start: bool) {
        let &[timestamp, number, origin, coinbase, randomness, gas_limit, base_fee, _, _, ref chain @ ..] = values else {
            return;
        };
        let is_read = |setting| self.workshop.is_read.borrow().contains(&setting);
        let rising = |value: U256, before: u64, setting| {
            if is_read(setting) || is_start { value.saturating_to::<u64>().max(before) } else { before }
        };
        use crate::prove::model::workshop::Setting;
        self.block = BlockValues {
            timestamp: rising(timestamp, self.block.timestamp, Setting::Timestamp),
            number: rising(number, self.block.number, Setting::Number),
            coinbase: cast::address(coinbase),
            randomness,
            gas_limit: gas_limit.saturating_to(),
            base_fee: base_fee.saturating_to(),
            hash_seed: U256::ZERO,
        };
        self.origin = if is_read(Setting::Origin) || is_start { cast::address(origin) } else { Address::ZERO };
        self.scenario.chain_id = chain.first().map_or(self.scenario.chain_id, |id| id.saturating_to());
    }
}
