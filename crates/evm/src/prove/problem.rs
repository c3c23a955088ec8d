//! One subject and its specifications as a transition system with goals.

use super::closing::Closer;
use super::model::assertions::Assertions;
use super::model::deploy::{Plan, born, has_function};
use super::model::explore::Explorer;
use super::model::lift::Draft;
use super::model::moves::Action;
use super::model::slots::explain_constants;
use super::model::workshop::{Aim, Setting, Workshop};
use super::model::world::Arena;
use super::names::Roster;
use super::replay::Claim;
use super::specs::Specs;
use crate::Subject;
use crate::input::{Bundle, Contract, ContractKind, Definition};
use crate::machine::World;
use indenture_prover::{GoalId, System};
use indenture_term::Term;
use std::collections::BTreeSet;

pub struct Problem {
    pub system: System,
    pub claims: Vec<(Claim, GoalId)>,
    pub paths: u64,
    /// No path of the deployment succeeds.
    pub is_stillborn: bool,
    pub leaves_out_math: bool,
}

/// Also returns whether the contract only sets others up.
pub fn plan<'a>(bundle: &'a Bundle, subject: &Subject, specs: &Specs) -> Result<(Plan<'a>, bool), String> {
    let (index, is_fixture) = match *subject {
        Subject::Contract(index) => (index, false),
        Subject::Fixture(index) => (index, true),
        Subject::Deployed { .. } => return Err("a proof starts from a deployment, and not from a chain's state".into()),
    };
    let contract = bundle.contracts.get(index).ok_or("the input has no such contract")?;
    let mut plan = Plan::new(bundle, contract, is_fixture && has_function(contract, "setUp()"));
    for (address, name) in specs.stand_ins() {
        let stand_in =
            bundle.contracts.iter().rfind(|contract| contract.name == name).ok_or_else(|| format!("`{name}` wasn't compiled"))?;
        plan.place(bundle, address, stand_in, stand_in.runtime.as_ref());
    }
    Ok((plan, is_fixture))
}

/// Beside a specification, the `assert`s that old SafeMath has in place of `require` are no claims.
pub fn is_left_out(assertions: &Assertions, plan: &Plan, specs: &Specs, index: usize) -> bool {
    let is_math = |home: &Definition| home.contract.contains("Math") && home.contract != plan.contract.name;
    !specs.0.is_empty() && assertions.home(index).is_some_and(is_math)
}

/// Asked once every path has been explored, so that no failure on one is without a claim.
fn claims(workshop: &Workshop, plan: &Plan, contracts: &[Option<&Contract>], specs: &Specs) -> Vec<Claim> {
    let (assertions, aims, has_specs) = (&workshop.assertions, workshop.aims.borrow(), !specs.0.is_empty());
    let members: Vec<Option<&Contract>> = contracts.iter().copied().chain([Some(plan.contract)]).collect();
    let own: Vec<Option<BTreeSet<usize>>> = members.iter().map(|contract| assertions.of_contract((*contract)?)).collect();
    let counts = |&index: &usize| !is_left_out(assertions, plan, specs, index);
    // One that was compiled to nothing belongs to the contracts of its file.
    let is_near = |index: &usize| plan.contract.source == Some(assertions.spans[*index].source as usize);
    let hidden = assertions.unmapped().iter().copied().filter(is_near).filter(|_| !has_specs || !plan.contract.unoptimized);
    let met = aims.iter().filter_map(|aim| if let Aim::Assertion(index) = aim { *index } else { None });
    let indices: BTreeSet<usize> = own.iter().flatten().flatten().copied().chain(hidden).chain(met).filter(counts).collect();
    let may_fail_unplaced = aims.contains(&Aim::AnyAssertion) && (0..assertions.spans.len()).any(|index| counts(&index));
    let is_optimized = |contract: &&Contract| !contract.unoptimized && assertions.may_have(contract);
    let unplaced = may_fail_unplaced
        || !has_specs
            && (own.contains(&None) || aims.contains(&Aim::Assertion(None)) || members.iter().flatten().any(is_optimized));
    (0..specs.properties().count())
        .map(Claim::Property)
        .chain(indices.into_iter().map(Some).map(Claim::Assertion))
        .chain(unplaced.then_some(Claim::Assertion(None)))
        .collect()
}

pub fn roster<'a>(arena: &Arena<'a>, plan: &Plan) -> Roster<'a> {
    let accounts = arena.contracts().into_iter().map(|address| (address, &arena.members[&address]));
    Roster::new(
        &accounts.map(|(address, member)| (address, member.contract, &member.code.plain[..])).collect::<Vec<_>>(),
        plan.address,
    )
}

pub fn build<'a>(workshop: &'a Workshop<'a>, plan: &Plan<'a>, is_fixture: bool, specs: &Specs) -> Result<Problem, String> {
    explain_constants(workshop.terms, workshop.bundle);
    let before = plan.arena(workshop);
    let mut explorer = Explorer::new(&before);
    let starts = plan.starts(&mut explorer);
    let alive = born(&before, &starts[0], &explorer, false);
    let (is_stillborn, dropped) = (alive.is_none(), is_fixture.then_some(plan.address));
    let mut arena = alive.unwrap_or_else(|| plan.arena(workshop));
    arena.members.entry(plan.address).and_modify(|member| member.contract = Some(plan.contract));
    arena.members.retain(|&address, _| Some(address) != dropped);
    let roster = roster(&arena, plan);
    if is_fixture && !is_stillborn && roster.parties.is_empty() {
        return Err(format!("nothing to check: `{}` creates no contract", plan.contract.name));
    }

    let targets = roster.parties.iter().filter(|party| {
        !is_stillborn
            && party.contract.is_none_or(|contract| contract.kind != ContractKind::Library || party.address == plan.address)
    });
    let actions: Vec<Action> =
        targets.flat_map(|party| arena.calls(party.address).into_iter().chain([Action::Force(party.address)])).collect();
    let explored = arena.explore(&[actions, Vec::from_iter((!is_stillborn).then_some(Action::Wait))].concat(), &|_| Term::TRUE);
    let closer = Closer { arena: &arena, roster: &roster, specs, answers: Default::default() };
    let contracts: Vec<Option<&Contract>> = roster.parties.iter().map(|party| party.contract).collect();
    let aim = |claim: &Claim| match *claim {
        Claim::Property(index) => Aim::Property(index),
        Claim::Assertion(index) => Aim::Assertion(index),
        Claim::Test(_) => Aim::AnyAssertion,
    };
    let claims: Vec<(Claim, GoalId)> =
        claims(workshop, plan, &contracts, specs).into_iter().map(|claim| (claim.clone(), workshop.goal(aim(&claim)))).collect();
    let premises = (0..specs.properties().count()).map(|index| workshop.goal(Aim::Premise(index)));
    let is_ignored = |&index: &usize| is_left_out(&workshop.assertions, plan, specs, index);
    let leaves_out_math = (0..workshop.assertions.spans.len()).any(|index| is_ignored(&index));
    let members = contracts.iter().flatten().chain([&plan.contract]);
    let own: BTreeSet<usize> = members.filter_map(|contract| workshop.assertions.of_contract(contract)).flatten().collect();
    let is_foreign = |claim: &Claim| matches!(claim, Claim::Assertion(Some(index)) if !own.contains(index));
    let draft = Draft {
        foreign: claims.iter().filter(|(claim, _)| is_foreign(claim)).map(|&(_, goal)| goal).collect(),
        goals: claims.iter().map(|&(_, goal)| goal).chain(premises).collect(),
        assertions: claims.iter().filter(|(claim, _)| matches!(claim, Claim::Assertion(_))).map(|&(_, goal)| goal).collect(),
        starts: starts.iter().map(|start| closer.start(&before, start, dropped)).collect::<Result<_, _>>()?,
        moves: explored
            .iter()
            .map(|step| closer.step(step, step.name != super::model::moves::WAITING))
            .collect::<Result<_, _>>()?,
        hints: closer.hints(),
        ignored: (0..workshop.assertions.spans.len())
            .filter(is_ignored)
            .map(Some)
            .chain((!specs.0.is_empty()).then_some(None))
            .map(|index| workshop.goal(Aim::Assertion(index)))
            .collect(),
        origin: arena
            .contracts()
            .into_iter()
            .map(|address| workshop.terms.ne(workshop.setting(Setting::Origin), arena.context().address(address)))
            .chain([workshop.terms.not(crate::machine::may_be_precompile(workshop.terms, workshop.setting(Setting::Origin)))])
            .collect(),
    };
    let paths = explorer.paths + explored.iter().map(|step| step.paths).sum::<u64>();
    Ok(Problem { system: draft.lift(&arena)?, claims, paths, is_stillborn, leaves_out_math })
}
