//! From a model of a story to a scenario that revm can run.

use super::Stage;
use super::story::{Scene, Story, Tx};
use super::transaction::{Choice, Inputs};
use crate::cast;
use crate::machine::{Block, Bytes, Event, Function, Meaning, OutsideCall, ValueKind, World, run_precompile, selectors};
use crate::replay::{Action, Backing, BlockValues, Call, Reaction, Scenario, Step, StoredAccount, starting_ledger};
use crate::summary::Path;
use alloy_primitives::{Address, B256, U256, uint};
use indenture_solver::{Answer, Effort, Model};
use indenture_term::{Op, Term};
use revm::primitives::hardfork::SpecId;
use std::collections::BTreeSet;
use std::rc::Rc;

/// The order of secp256k1. `(r, ORDER - s)` signs whatever `(r, s)` does.
pub const CURVE_ORDER: U256 = uint!(0xFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFFEBAAEDCE6AF48A03BBFD25E8CD0364141_U256);

impl<'a> Story<'a> {
    /// The entry that a transaction calls in the model, and the path that it takes.
    pub fn course(&self, model: &Model, transaction: &Tx<'a>) -> Option<(usize, Option<usize>)> {
        let (terms, system) = (self.stage.terms, self.stage.system);
        let entry = match transaction.choice {
            Choice::Entry(entry) => entry,
            Choice::Any(chosen) => {
                Some(model.value(terms, chosen).saturating_to()).filter(|&entry| entry < system.entries.len())?
            }
        };
        Some((entry, system.entries[entry].paths.clone().find(|&path| model.holds(terms, transaction.takes(path)))))
    }

    fn transactions(&self) -> impl Iterator<Item = &Tx<'a>> {
        self.scenes.iter().flat_map(|scene| match scene {
            Scene::Optional(transaction) | Scene::Sent(transaction) => vec![transaction],
            Scene::Interrupted(interruption) => vec![&interruption.outer, &interruption.inner],
            Scene::Forced { .. } => Vec::new(),
        })
    }

    /// Replaces made-up signatures and precompile results by real ones, in order, and solves for the rest again.
    pub(super) fn with_real_cryptography(
        &self,
        mut model: Model,
        conditions: &mut Vec<Term>,
        fork: SpecId,
        effort: Effort,
    ) -> Option<Model> {
        let (stage, terms) = (self.stage, self.stage.terms);
        let mut signed: Vec<(B256, U256, [U256; 3])> = Vec::new();
        for transaction in self.transactions() {
            let Some((_, Some(path))) = self.course(&model, transaction) else { continue };
            for event in &stage.path(path).events {
                let value = |term: Term| model.value(terms, transaction.term(term));
                let (inputs, results): (Vec<Term>, Vec<(Term, U256)>) = match event {
                    Event::Recover { digest, signature, signer } if !value(*signer).is_zero() => {
                        let (hash, key) = (B256::from(value(*digest)), value(*signer));
                        let [v, r, s] = cast::sign(cast::address(key), hash)?;
                        let earlier =
                            signed.iter().find(|known| (known.0, known.1) == (hash, key) && known.2[2] != value(signature[2]));
                        let real = if earlier.is_some() { [U256::from(27 + 28) - v, r, CURVE_ORDER - s] } else { [v, r, s] };
                        signed.push((hash, key, real));
                        (vec![*digest], signature.iter().copied().zip(real).chain([(*signer, key)]).collect())
                    }
                    Event::Compute { address, input, output } => {
                        let real = Bytes::constant(&run_precompile(*address, &input.evaluate(value), fork)?).words(terms);
                        (
                            input.sources().collect(),
                            output.iter().copied().zip(real.into_iter().filter_map(|word| terms.value(word))).collect(),
                        )
                    }
                    _ => continue,
                };
                let variables = terms
                    .subterms(inputs.into_iter().map(|input| transaction.term(input)))
                    .into_iter()
                    .filter(|&term| terms.op(term) == Op::Var);
                conditions.extend(variables.map(|variable| terms.eq(variable, terms.constant(model.value(terms, variable)))));
                conditions.extend(results.into_iter().map(|(term, real)| terms.eq(transaction.term(term), terms.constant(real))));
                conditions.push(transaction.takes(path));
                let Answer::Sat(solved) = stage.solver.solve(conditions, effort) else { return None };
                model = solved;
            }
        }
        Some(model)
    }

    pub(super) fn scenario(&self, model: &Model, fork: SpecId) -> Scenario {
        let (stage, genesis) = (self.stage, &self.stage.system.genesis);
        let mut writer = Writer { stage, model, tokens: BTreeSet::new(), item_tokens: BTreeSet::new() };
        let deployments = writer.deployments();
        let steps: Vec<Step> = self.scenes.iter().filter_map(|scene| writer.step(self, scene)).collect();
        let contracts = genesis.contracts();
        let ledger = starting_ledger(&genesis.token_holders().collect::<Vec<_>>(), &contracts, genesis.token_stock);
        let people = cast::PEOPLE
            .into_iter()
            .chain(stage.system.role_holders.iter().copied().filter(|&holder| genesis.code(holder).is_none()));
        let placed = genesis.placed.iter().map(|&address| {
            let own = genesis.cells.iter().filter(|(cell, _)| cell.owner == stage.address(address));
            let storage =
                own.map(|&(cell, value)| (model.value(stage.terms, cell.key), model.value(stage.terms, value))).collect();
            (
                address,
                StoredAccount {
                    nonce: 1,
                    code: genesis.code(address).unwrap_or_default().plain.clone().into(),
                    storage,
                    ..Default::default()
                },
            )
        });
        let tokens = writer.tokens.iter().map(|&token| (token, StoredAccount { storage: ledger.clone(), ..Default::default() }));
        let with_code = model.support(Function::HasCode.number()).map(|args| cast::address(args[0]));
        let is_outside = |address: &Address| !address.is_zero() && genesis.code(*address).is_none();
        Scenario {
            fork,
            chain_id: genesis.chain_id,
            accounts: tokens
                .chain(people.map(|person| (person, StoredAccount { balance: cast::WEALTH, ..Default::default() })))
                .chain(placed)
                .collect(),
            puppets: with_code.filter(is_outside).chain(writer.tokens.iter().copied()).collect(),
            own_tokens: contracts.into_iter().filter(|&contract| genesis.answers_to(contract, selectors::BALANCE_OF)).collect(),
            outside_tokens: writer.tokens,
            item_tokens: writer.item_tokens,
            deployments,
            steps,
            backing: genesis.chain.clone().map(|chain| Rc::new(Backing::new(chain))),
        }
    }
}

struct Writer<'s> {
    stage: &'s Stage<'s>,
    model: &'s Model,
    tokens: BTreeSet<Address>,
    item_tokens: BTreeSet<Address>,
}

type Values<'v> = &'v dyn Fn(Term) -> U256;

fn block_values(block: &Block, value: Values) -> BlockValues {
    BlockValues {
        number: value(block.number).saturating_to(),
        timestamp: value(block.timestamp).saturating_to(),
        coinbase: cast::address(value(block.coinbase)),
        randomness: value(block.randomness),
        gas_limit: value(block.gas_limit).saturating_to(),
        base_fee: value(block.base_fee).saturating_to(),
        hash_seed: Block::HASH_SEED,
    }
}

impl<'s> Writer<'s> {
    fn deployments(&mut self) -> Vec<Step> {
        let (terms, model, genesis) = (self.stage.terms, self.model, &self.stage.system.genesis);
        let value = |term: Term| model.value(terms, term);
        let mut steps = Vec::new();
        for deployment in &genesis.deployments {
            let is_number =
                |&offset: &usize| genesis.typical.iter().any(|&(number, _)| number == deployment.init.word(terms, offset));
            let call = Call {
                sender: cast::DEPLOYER,
                target: deployment.address,
                value: value(deployment.value),
                data: deployment.init.evaluate(value).into(),
                numbers: (deployment.code_len..deployment.init.len()).step_by(32).filter(is_number).collect(),
                accounts: Vec::new(),
            };
            let taken = deployment.paths.iter().find(|path| path.conditions().all(|condition| model.holds(terms, condition)));
            let reactions = taken.map(|path| self.reactions(path, &value)).unwrap_or_default();
            steps.push(Step { reactions, ..Step::new(Action::Deploy, call, block_values(&genesis.block, &value)) });
        }
        steps
    }

    fn step<'a>(&mut self, story: &Story<'a>, scene: &Scene<'a>) -> Option<Step> {
        let (stage, terms, model) = (self.stage, self.stage.terms, self.model);
        match scene {
            Scene::Forced { sender, target, amount, inputs } => {
                let call = Call { sender: *sender, target: *target, value: model.value(terms, *amount), ..Call::default() };
                (!call.value.is_zero()).then(|| Step::new(Action::Force, call, self.block(inputs)))
            }
            Scene::Optional(transaction) | Scene::Sent(transaction) => {
                let (entry, path) = story.course(model, transaction)?;
                let step = self.transaction(transaction, entry, path.map(|path| stage.path(path)));
                (!step.reverts || matches!(scene, Scene::Sent(_))).then_some(step)
            }
            Scene::Interrupted(interruption) => {
                let (outer, path) = (&interruption.outer, &interruption.path);
                let mut step = self.transaction(outer, interruption.entry, Some(path));
                let (entry, inner_path) = story.course(model, &interruption.inner)?;
                let inner = self.transaction(&interruption.inner, entry, inner_path.map(|path| stage.path(path)));
                let value = |term: Term| model.value(terms, outer.term(term));
                let reactions: Vec<Reaction> = path
                    .calls()
                    .take(interruption.call)
                    .filter(|call| call.opens_epoch)
                    .map(|call| reaction(call, &value))
                    .collect();
                let own = reaction(path.calls().nth(interruption.call)?, &value);
                let skipped =
                    reactions.iter().filter(|earlier| (earlier.account, earlier.selector) == (own.account, own.selector)).count()
                        as u32;
                step.reactions.insert(0, Reaction { callback: Some(inner.call), skipped, ..own });
                step.reactions.extend(inner.reactions);
                keep_first_of_each(&mut step.reactions);
                Some(step)
            }
        }
    }

    fn block(&self, inputs: &Inputs) -> BlockValues {
        let terms = self.stage.terms;
        block_values(&self.stage.system.template.block, &|variable| self.model.value(terms, inputs.value(self.stage, variable)))
    }

    fn transaction(&mut self, transaction: &Tx, entry: usize, path: Option<&Path>) -> Step {
        let (stage, model) = (self.stage, self.model);
        let (entry, template) = (&stage.system.entries[entry], &stage.system.template);
        let value = |term: Term| model.value(stage.terms, transaction.term(term));
        let offsets = |wanted: fn(ValueKind) -> bool| {
            let holds = |&offset: &usize| matches!(stage.meaning(entry.calldata.word(stage.terms, offset)), Some(Meaning::Argument(_, kind)) if wanted(kind));
            (4..entry.calldata.len()).step_by(32).filter(holds).collect()
        };
        let call = Call {
            sender: cast::address(value(template.caller)),
            target: entry.target,
            value: value(template.value),
            data: entry.calldata.evaluate(value).into(),
            numbers: offsets(|kind| matches!(kind, ValueKind::Unsigned(_))),
            accounts: offsets(|kind| kind == ValueKind::Address),
        };
        Step {
            origin: cast::address(value(template.origin)),
            reactions: path.map(|path| self.reactions(path, &value)).unwrap_or_default(),
            reverts: !path.is_some_and(Path::commits),
            ..Step::new(Action::Call, call, self.block(&transaction.inputs))
        }
    }

    /// Only what differs from a puppet's default, which is to accept and say nothing, or to be a standard token.
    fn reactions(&mut self, path: &Path, value: Values) -> Vec<Reaction> {
        let mut reactions = Vec::new();
        for call in path.calls() {
            let (reaction, to_token) = (reaction(call, value), !value(call.to_token).is_zero());
            self.tokens.extend(to_token.then_some(reaction.account));
            self.item_tokens.extend((to_token && call.moves_item).then_some(reaction.account));
            reactions.extend((reaction.refuses || !reaction.answer.is_empty()).then_some(reaction));
        }
        keep_first_of_each(&mut reactions);
        reactions
    }
}

fn reaction(call: &OutsideCall, value: Values) -> Reaction {
    let answer = match (value(call.to_token).is_zero(), value(call.honours).is_zero()) {
        (true, _) => call.answer.part(0, value(call.answer_len).saturating_to()).evaluate(value),
        (false, true) => vec![0; 32],
        (false, false) => Vec::new(),
    };
    let selector = Call::selector_of(&call.input.part(0, 4).evaluate(value));
    Reaction {
        account: cast::address(value(call.callee)),
        selector,
        refuses: value(call.accepts).is_zero(),
        answer: answer.into(),
        ..Reaction::default()
    }
}

fn keep_first_of_each(reactions: &mut Vec<Reaction>) {
    let mut seen = BTreeSet::new();
    reactions.retain(|reaction| seen.insert((reaction.account, reaction.selector)));
}
