//! Decides whether a scenario, run on revm, does what is claimed of it. Nothing else makes a `violated` or a `failed`.

use super::concrete::Concrete;
use super::director::Failure;
use super::perform::{Performed, Performer};
use crate::cast;
use crate::input::Bundle;
use crate::machine::{Bytes, PANIC_ASSERTION};
use crate::prove::model::assertions::Assertions;
use crate::prove::model::deploy::Plan;
use crate::prove::names::{Called, Door, Effects, Happened, Reader, Roster};
use crate::prove::specs::Specs;
use crate::replay::{Action, Call, Names, Scenario, Step, number, shrink};
use crate::source::identify;
use alloy_primitives::{Address, U256};
use indenture_report::TraceStep;
use indenture_spec::{Kind, assume, judge};
use indenture_term::{Term, Terms, exact_word};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Claim {
    /// By its place among those of all the files.
    Property(usize),
    /// By its place among the bundle's; `None` for any in code that has no source or is optimized.
    Assertion(Option<usize>),
    /// By its signature.
    Test(String),
}

/// All that a scenario is judged against.
pub struct Case<'c> {
    pub bundle: &'c Bundle,
    pub plan: &'c Plan<'c>,
    pub specs: &'c Specs<'c>,
    pub assertions: &'c Assertions<'c>,
    /// The planned contract only sets the others up.
    pub is_fixture: bool,
}

pub struct Witness {
    /// Up to the step that shows it.
    pub scenario: Scenario,
    pub trace: Vec<TraceStep>,
    pub state: Vec<String>,
}

/// How a run bears a claim out.
struct Shown {
    steps: usize,
    reverts: bool,
    values: Vec<(String, Option<u16>, indenture_term::BigInt)>,
}

impl<'c> Case<'c> {
    /// Makes the scenario as short and as round as it can be first.
    pub fn confirm(&self, claim: &Claim, mut scenario: Scenario) -> Option<Witness> {
        scenario.steps.truncate(self.run(claim, &scenario)?.0.steps);
        let holds = |smaller: &Scenario| self.run(claim, smaller).is_some();
        let mut stretch = scenario.steps.len() / 2;
        while stretch > 0 {
            for start in (0..scenario.steps.len().saturating_sub(stretch)).rev().step_by(stretch) {
                let mut shorter = scenario.clone();
                shorter.steps.drain(start..(start + stretch).min(scenario.steps.len().saturating_sub(1)).max(start));
                scenario = if holds(&shorter) { shorter } else { scenario };
            }
            stretch /= 2;
        }
        self.judge(claim, shrink(simplified(scenario, &holds), 1, &holds))
    }

    /// Whether a scenario from a file starts as the plan does, and puts no other code in place.
    pub fn admits(&self, scenario: &Scenario) -> bool {
        let (plan, Some((first, set_up))) = (self.plan, scenario.deployments.split_first()) else { return false };
        let coded = scenario
            .accounts
            .iter()
            .filter(|(_, account)| !account.code.is_empty())
            .map(|(address, account)| (address, &account.code[..]));
        let starts = match &plan.creation {
            Some(code) => {
                first.action == Action::Deploy && first.call.target == plan.address && first.call.data.starts_with(code)
            }
            None => first.action == Action::Force,
        };
        starts
            && (plan.is_test || set_up.is_empty())
            && coded.eq(plan.placed.iter().map(|(address, (code, _))| (address, &code[..])))
            && set_up.iter().chain(&scenario.steps).all(|step| step.action != Action::Deploy)
    }

    pub fn judge(&self, claim: &Claim, mut scenario: Scenario) -> Option<Witness> {
        let (shown, names) = self.run(claim, &scenario)?;
        scenario.steps.truncate(shown.steps);
        scenario.steps.last_mut().or(scenario.deployments.last_mut())?.reverts = shown.reverts;
        let names = with_people(names, &scenario);
        let line = |(name, bits, value): (String, Option<u16>, indenture_term::BigInt)| {
            let word = exact_word(&value);
            let account = word.map(cast::address).filter(|account| {
                // A small number is seldom meant as the account that it happens to equal.
                let is_known = names.accounts.contains_key(account) && cast::word(*account) > U256::from(u16::MAX);
                word == Some(cast::word(*account)) && (bits == Some(160) || is_known)
            });
            format!(
                "{name} = {}",
                account.map(|account| names.account(account)).or(word.map(number)).unwrap_or(value.to_string())
            )
        };
        let mut told = scenario.clone();
        told.deployments.retain(|step| step.action != Action::Force);
        let mut trace = names.trace(&told);
        let prefunded = scenario.accounts.iter().filter(|(_, account)| !account.balance.is_zero());
        let notes = prefunded.map(|(&address, account)| {
            format!("{} holds {} before it is deployed", names.account(address), crate::replay::ether(account.balance))
        });
        trace.first_mut().into_iter().for_each(|first| first.notes.extend(notes.clone()));
        Some(Witness { state: shown.values.into_iter().map(line).collect(), trace, scenario })
    }

    fn roster(&self, performer: &Performer) -> Roster<'c> {
        let codes: Vec<_> = performer.contracts.iter().map(|&address| (address, performer.code(address))).collect();
        let contract = |address: Address, code: &[u8]| match address == self.plan.address {
            true => Some(self.plan.contract),
            false => identify(self.bundle, code, false).map(|(contract, _)| contract),
        };
        Roster::new(
            &codes.iter().map(|(address, code)| (*address, contract(*address, code), &code[..])).collect::<Vec<_>>(),
            self.plan.address,
        )
    }

    fn run(&self, claim: &Claim, scenario: &Scenario) -> Option<(Shown, Names)> {
        let (mut performer, terms) = (Performer::new(scenario, self.assertions, self.plan.is_test), Terms::default());
        let (mut monitors, mut roster) = (BTreeMap::new(), None);
        let steps = || scenario.deployments.iter().chain(&scenario.steps);
        let values: BTreeMap<String, U256> =
            steps().filter_map(|step| step.script.as_ref()).flat_map(|script| script.values.clone()).collect();
        for (index, step) in steps().enumerate() {
            let done = (index + 1).saturating_sub(scenario.deployments.len());
            performer.prepare(step)?;
            let before = self.specs.0.first().map(|_| performer.database().clone()).unwrap_or_default();
            let performed = performer.run(step, done == 0)?;
            let is_deployed = index + 1 == scenario.deployments.len() && performed.succeeded;
            if is_deployed && self.is_fixture {
                performer.dismiss(self.plan.address);
            }
            let roster = if is_deployed || done == 0 { roster.insert(self.roster(&performer)) } else { roster.as_ref()? };
            let mut values_shown = Vec::new();
            let mut fails = self.fails(claim, step, &performed);
            if done > 0 || is_deployed {
                let called = called(roster, step).filter(|_| done > 0);
                let happened = happened(&terms, step, called.as_ref(), &performed, done == 0);
                (performed.succeeded || !matches!(claim, Claim::Property(_)) || is_well_formed(roster, step)).then_some(())?;
                let (chain_id, chosen) = (scenario.chain_id, Default::default());
                let moment = Concrete {
                    terms: &terms,
                    performer: &performer,
                    before: &before,
                    step,
                    chain_id,
                    happened,
                    monitors: &monitors,
                    values: &values,
                    chosen,
                };
                let mut next = Vec::new();
                fails |= self.read(
                    claim,
                    &Reader { terms: &terms, roster, moment: &moment },
                    performed.succeeded,
                    &mut next,
                    &mut values_shown,
                )?;
                let quantified = moment
                    .chosen
                    .take()
                    .into_iter()
                    .map(|(name, (bits, value))| (name, Some(bits), indenture_term::to_integer(value)));
                values_shown.splice(0..0, quantified);
                monitors.extend(next);
            }
            if fails {
                return Some((Shown { steps: done, reverts: !performed.succeeded, values: values_shown }, self.names(roster)));
            }
            performed.succeeded.then_some(())?;
        }
        None
    }

    /// Whether the step breaks the property. `None` if it breaks an assumption.
    fn read(
        &self,
        claim: &Claim,
        reader: &Reader,
        succeeded: bool,
        monitors: &mut Vec<(String, Term)>,
        shown: &mut Vec<(String, Option<u16>, indenture_term::BigInt)>,
    ) -> Option<bool> {
        let terms = reader.terms;
        for (_, formula) in self.specs.assumptions() {
            let judgement = assume(terms, reader, formula).ok().filter(|judgement| judgement.holds == Term::TRUE)?;
            monitors.extend(judgement.monitors.into_iter().map(|monitor| (monitor.key, monitor.value)));
        }
        self.specs.summarised(reader).ok()?.iter().all(|&holds| holds == Term::TRUE).then_some(())?;
        let &Claim::Property(index) = claim else { return Some(false) };
        let (_, property) =
            self.specs.properties().nth(index).filter(|(_, property)| succeeded || property.kind == Kind::Attempt)?;
        let judgement = judge(terms, reader, &property.formula).ok()?;
        monitors.extend(judgement.monitors.into_iter().map(|monitor| (monitor.key, monitor.value)));
        shown.extend(judgement.witnesses.into_iter().filter_map(|(name, value)| Some((name, None, value.value()?))));
        Some(judgement.holds == Term::FALSE)
    }

    fn fails(&self, claim: &Claim, step: &Step, performed: &Performed) -> bool {
        let any = |is_it: &dyn Fn(&Failure) -> bool| performed.seen.failures.iter().any(is_it);
        match claim {
            Claim::Property(_) => false,
            Claim::Assertion(None) => {
                let is_left_out =
                    |index: usize| crate::prove::problem::is_left_out(self.assertions, self.plan, self.specs, index);
                let counts = |failure: &Failure| {
                    failure
                        .assertion
                        .map_or_else(|| !(0..self.assertions.spans.len()).any(is_left_out), |index| !is_left_out(index))
                };
                any(&|failure| !failure.has_source || failure.is_in_doubt && counts(failure))
            }
            Claim::Assertion(assertion) => any(&|failure| failure.assertion == *assertion),
            Claim::Test(signature) => {
                let is_own = step.call.target == self.plan.address
                    && step.call.data.starts_with(&alloy_primitives::keccak256(signature)[..4]);
                let is_old_assertion = |failure: &Failure| {
                    !failure.is_panic && (failure.assertion.is_some() || failure.is_in_doubt || !failure.has_source)
                };
                let asserts = performed.seen.is_disappointed
                    || any(&is_old_assertion)
                    || !performed.succeeded && performed.output[..] == PANIC_ASSERTION;
                let denies = signature.starts_with("invariant") && performed.succeeded && performed.output[..] == [0; 32];
                if crate::prove::tests::must_fail(signature) {
                    is_own && performed.succeeded && !asserts
                } else {
                    asserts || is_own && denies
                }
            }
        }
    }

    fn names(&self, roster: &Roster) -> Names {
        let (plan, parties) = (self.plan, || roster.parties.iter());
        let types: Vec<_> = plan.parameters().iter().map(|kind| kind.sol_type_name().into_owned()).collect();
        let own = (plan.address, crate::summary::signatures(plan.contract.abi.as_ref(), &[]));
        Names {
            subject: roster.subject.map_or(plan.address, |subject| roster.parties[subject].address),
            accounts: [(plan.address, plan.contract.name.clone())]
                .into_iter()
                .chain(parties().map(|party| (party.address, party.name.clone())))
                .collect(),
            functions: [own].into_iter().chain(parties().map(|party| (party.address, party.signatures.clone()))).collect(),
            constructors: [(plan.address, (plan.creation.as_ref().map_or(0, Vec::len), format!("({})", types.join(","))))].into(),
        }
    }
}

fn called(roster: &Roster, step: &Step) -> Option<Called> {
    let party = roster.parties.iter().find(|party| party.address == step.call.target && step.action == Action::Call)?;
    let (selector, data) = (Call::selector_of(&step.call.data), &step.call.data);
    let door = match party.signatures.iter().any(|signature| signature.selector == selector) {
        _ if data.is_empty() => Door::Receive,
        true => Door::Function(selector),
        false => Door::Fallback,
    };
    Some(Called { target: party.address, door, data: Bytes::constant(data).part(0, data.len().max(4 + 32 * 128)) })
}

/// Only a call that is as the ABI has it must succeed.
fn is_well_formed(roster: &Roster, step: &Step) -> bool {
    let (data, selector) = (&step.call.data, Call::selector_of(&step.call.data));
    let Some(party) = roster.parties.iter().find(|party| party.address == step.call.target) else { return true };
    let Some(signature) = party.signatures.iter().find(|signature| signature.selector == selector) else { return true };
    let (arguments, types) = (data.get(4..).unwrap_or_default(), alloy_dyn_abi::DynSolType::Tuple(signature.types()));
    let fits = |kind: &alloy_dyn_abi::DynSolType, word: &[u8]| match *kind {
        alloy_dyn_abi::DynSolType::Uint(bits) => U256::from_be_slice(word).bit_len() <= bits,
        alloy_dyn_abi::DynSolType::Int(bits) => {
            alloy_primitives::I256::from_raw(U256::from_be_slice(word)).bits() as usize <= bits
        }
        alloy_dyn_abi::DynSolType::FixedBytes(len) => word[len..].iter().all(|&byte| byte == 0),
        _ => true,
    };
    let is_canonical = types.abi_decode_params(arguments).is_ok_and(|values| arguments.starts_with(&values.abi_encode_params()));
    let is_clean = signature.types().iter().zip(arguments.chunks_exact(32)).all(|(kind, word)| fits(kind, word));
    data.len() >= 4
        && is_canonical
        && is_clean
        && (step.call.value.is_zero() || party.contract.is_none_or(|contract| contract.is_payable(selector)))
}

fn happened<'h>(terms: &Terms, step: &Step, called: Option<&'h Called>, performed: &Performed, is_first: bool) -> Happened<'h> {
    let account = |address: Address| terms.constant(cast::word(address));
    let log = |log: &alloy_primitives::Log| {
        (log.address, log.topics().iter().map(|&topic| terms.constant(topic.into())).collect(), Bytes::constant(&log.data.data))
    };
    let effects = Effects {
        succeeded: performed.succeeded,
        output: Bytes::constant(&performed.output),
        logs: performed.seen.logs.iter().map(log).collect(),
        payments: performed
            .seen
            .payments
            .iter()
            .map(|&(from, to, wei)| [account(from), account(to), terms.constant(wei)])
            .collect(),
        is_partial: false,
    };
    let value = if step.action == Action::Force { Term::ZERO } else { terms.constant(step.call.value) };
    Happened { is_first, caller: account(step.call.sender), value, called, effects: Some(effects) }
}

/// Takes out what the outside does for no reason, and waits that don't matter.
fn simplified(mut scenario: Scenario, holds: &dyn Fn(&Scenario) -> bool) -> Scenario {
    let mut attempt = |change: &dyn Fn(&mut Scenario)| {
        let mut simpler = scenario.clone();
        change(&mut simpler);
        if (&simpler.steps, &simpler.deployments, simpler.accounts.len())
            != (&scenario.steps, &scenario.deployments, scenario.accounts.len())
            && holds(&simpler)
        {
            scenario = simpler;
        }
        scenario.steps.len() + scenario.deployments.len()
    };
    attempt(&|scenario| scenario.accounts.retain(|_, account| !account.code.is_empty()));
    let count = attempt(&|scenario| {
        let first = scenario.deployments.first().map(|step| step.block);
        scenario.steps.iter_mut().for_each(|step| step.block = first.unwrap_or(step.block));
    });
    attempt(&|scenario| {
        scenario.deployments.iter_mut().chain(&mut scenario.steps).for_each(|step| step.origin = step.call.sender)
    });
    attempt(&|scenario| scenario.deployments.iter_mut().for_each(|step| step.origin = step.call.sender));
    let changes: [fn(&mut crate::replay::Reply); 3] =
        [|reply| reply.deeds.clear(), |reply| reply.purses.clear(), |reply| reply.answer.clear()];
    for (index, change) in (0..count).flat_map(|index| changes.map(|change| (index, change))) {
        attempt(&|scenario| {
            let step = scenario.deployments.iter_mut().chain(&mut scenario.steps).nth(index);
            step.and_then(|step| step.script.as_mut()).into_iter().flat_map(|script| &mut script.replies).for_each(change);
        });
    }
    scenario
}

/// The first sender is the deployer, and the others are numbered as they appear.
fn with_people(mut names: Names, scenario: &Scenario) -> Names {
    let mut people = Vec::new();
    for step in scenario.deployments.iter().chain(&scenario.steps) {
        let replies = || step.script.iter().flat_map(|script| &script.replies);
        let calls = || [&step.call].into_iter().chain(replies().flat_map(|reply| &reply.deeds).map(|deed| &deed.call));
        people.extend(calls().map(|call| call.sender).chain([step.origin]).chain(replies().map(|reply| reply.account)));
        people.extend(cast::PEOPLE.into_iter().filter(|&person| calls().any(|call| call.names(person))));
    }
    let contracts = names.accounts.len();
    for person in people {
        let nth = names.accounts.len() - contracts;
        names.accounts.entry(person).or_insert_with(|| if nth == 0 { "deployer".into() } else { format!("user{nth}") });
    }
    names
}
