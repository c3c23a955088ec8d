//! Puts the specifications into the moves: their assumptions, checks and monitors follow each step.

use super::model::deploy::{Start, differences};
use super::model::moves::Explored;
use super::model::transcribe::{CREATES, lasting};
use super::model::workshop::{Aim, Ghost, Setting};
use super::model::world::Arena;
use super::names::{Effects, Happened, Moment, Reader, Roster};
use super::replay::Tag;
use super::specs::Specs;
use super::symbolic::{Answers, Symbolic};
use crate::machine::{Asset, Cell, Context, Ending, Event, Machine, Meaning};
use alloy_primitives::Address;
use indenture_prover::{Block, Closing, END, End, GoalId, Move, Statement, Write};
use indenture_spec::{Judgement, Kind, judge, judge_hint, predicate, predicate_of_formula};
use indenture_term::{Term, low_mask};

pub struct Closer<'c, 'a> {
    pub arena: &'c Arena<'a>,
    pub roster: &'c Roster<'a>,
    pub specs: &'c Specs<'c>,
    pub answers: Answers,
}

fn effects(machine: &Machine, ending: &Ending) -> Effects {
    let Ending::Returned(output) = ending else { return Effects::default() };
    let mut effects =
        Effects { succeeded: true, output: output.clone(), is_partial: machine.has_unseen_events, ..Effects::default() };
    for event in &machine.events {
        match event {
            Event::Log { account, topics, data, .. } => effects.logs.push((*account, topics.clone(), data.clone())),
            Event::Payment(payment) if payment.asset == Asset::Ether => {
                effects.payments.push([payment.from, payment.to, payment.amount])
            }
            _ => {}
        }
    }
    effects
}

pub fn gap(arena: &Arena, what: &'static str) -> Block {
    let check = Statement::Check { goal: arena.workshop.goal(Aim::Gap(what, None)), holds: Term::FALSE };
    Block { statements: vec![check], end: End::Fork(Vec::new()) }
}

/// How a path of a move ends.
pub fn finish(arena: &Arena, machine: &Machine, ending: &Ending, closing: Closing) -> Block {
    let (mut statements, succeeds) = (Vec::new(), matches!(ending, Ending::Returned(_)));
    if succeeds && arena.born.is_some() && !machine.accounts.is_empty() {
        return gap(arena, CREATES);
    }
    let change = succeeds.then(|| lasting(arena, machine.changes(), &mut statements));
    Block { statements, end: End::Finish { change, closing } }
}

/// The same for the deployment, which ran in `before`. `dropped` is a contract that isn't kept.
pub fn finish_start(before: &Arena, arena: &Arena, machine: &Machine, dropped: Option<Address>, closing: Closing) -> Block {
    let Some(conditions) = differences(arena, machine, dropped) else {
        return gap(arena, "a constructor whose arguments decide what code it deploys");
    };
    let (mut statements, cx) = (conditions.into_iter().map(Statement::Assume).collect::<Vec<_>>(), before.context());
    let mut change = lasting(before, machine.changes(), &mut statements);
    for setting in Setting::ALL {
        let value = match setting {
            Setting::Timestamp => machine.dial(&cx, crate::machine::Dial::Timestamp),
            Setting::Number => machine.dial(&cx, crate::machine::Dial::Number),
            _ => before.first_setting(setting),
        };
        let most = cx.terms.constant(low_mask(setting.describe().1.into()));
        statements.extend(Some(cx.terms.le(value, most)).filter(|&fits| fits != Term::TRUE).map(Statement::Assume));
        change.writes.push(Write { component: 0, keys: vec![arena.workshop.setting(setting)], value });
    }
    Block { statements, end: End::Finish { change: Some(change), closing } }
}

impl Closer<'_, '_> {
    pub fn start(&self, before: &Arena, start: &Start, dropped: Option<Address>) -> Result<Move, String> {
        let (cx, symbols, terms) = (before.context(), &before.workshop.start_symbols, before.workshop.terms);
        let caller = symbols.known(Meaning::Caller).unwrap_or(cx.origin);
        let body = start.tree.close(&mut |machine, ending| {
            if !matches!(ending, Ending::Returned(_)) {
                return Ok(Block { statements: Vec::new(), end: End::Fork(Vec::new()) });
            }
            let value = symbols.known(Meaning::Value).unwrap_or(Term::ZERO);
            let step = Happened { is_first: true, caller, value, called: None, effects: Some(effects(machine, ending)) };
            let mut closing = self.closing(step, machine, &cx, Term::TRUE)?;
            let outside =
                self.arena.members.keys().flat_map(|&address| {
                    [caller, cx.origin].map(|person| Statement::Assume(terms.ne(person, cx.address(address))))
                });
            closing.statements.splice(0..0, outside);
            Ok::<_, String>(finish_start(before, self.arena, machine, dropped, closing))
        })?;
        Ok(Move {
            name: "the deployment".into(),
            inputs: start.inputs.clone(),
            opening: Vec::new(),
            called_back: Vec::new(),
            body,
            nests: false,
            purpose: start.purpose,
        })
    }

    pub fn step(&self, explored: &Explored, nests: bool) -> Result<Move, String> {
        let cx = self.arena.context();
        let happened = |effects| Happened {
            is_first: false,
            caller: explored.caller,
            value: explored.value,
            called: explored.called.as_ref(),
            effects,
        };
        let body = explored.tree.close(&mut |machine, ending| {
            Ok::<_, String>(finish(
                self.arena,
                machine,
                ending,
                self.closing(happened(Some(effects(machine, ending))), machine, &cx, explored.well_formed)?,
            ))
        })?;
        let Explored { name, inputs, purpose, .. } = explored;
        // Before EIP-7702, whoever starts a transaction has no code to call back with.
        let is_delegable = cx.fork.is_enabled_in(revm::primitives::hardfork::SpecId::PRAGUE);
        let called_back = Vec::from_iter((!is_delegable).then(|| cx.terms.ne(explored.caller, cx.origin)));
        Ok(Move {
            name: name.clone(),
            inputs: inputs.clone(),
            opening: self.opening(happened(None)),
            called_back,
            body,
            nests,
            purpose: *purpose,
        })
    }

    /// The assumptions that can be told before the step runs also limit the calls that fail.
    fn opening(&self, step: Happened) -> Vec<Term> {
        let (workshop, moment) = (self.arena.workshop, Symbolic::new(self.arena, &self.answers, Some(step), None));
        let (terms, reader) = (workshop.terms, Reader { terms: workshop.terms, roster: self.roster, moment: &moment });
        let is_late = |term: Term| Cell::read_by(terms, term).is_some_and(|(_, epoch)| epoch == END);
        let judged = self.specs.assumptions().filter_map(|(_, formula)| indenture_spec::assume(terms, &reader, formula).ok());
        let early =
            judged.filter(|judgement| judgement.definitions.is_empty()).flat_map(|judgement| terms.conjuncts([judgement.holds]));
        early.filter(|&holds| !terms.subterms([holds]).into_iter().any(is_late)).collect()
    }

    fn closing(&self, step: Happened, machine: &Machine, cx: &Context, well_formed: Term) -> Result<Closing, String> {
        let (succeeded, is_call) = (step.effects.as_ref().is_some_and(|effects| effects.succeeded), step.called.is_some());
        let (workshop, moment) = (self.arena.workshop, Symbolic::new(self.arena, &self.answers, Some(step), Some((machine, cx))));
        let (terms, reader) = (workshop.terms, Reader { terms: workshop.terms, roster: self.roster, moment: &moment });
        let mut closing = Closing::default();
        let mut checks = Vec::new();
        for (file, formula) in self.specs.assumptions().filter(|_| succeeded) {
            let judgement = indenture_spec::assume(terms, &reader, formula).map_err(|error| file.complain(&error))?;
            self.record(&judgement, succeeded, &mut closing);
            closing.statements.push(Statement::Assume(judgement.holds));
        }
        closing.statements.extend(self.specs.summarised(&reader)?.into_iter().filter(|_| succeeded).map(Statement::Assume));
        for (index, (file, property)) in self.specs.properties().enumerate() {
            // Whoever makes an attempt is taken to give it enough gas.
            if !succeeded && (property.kind != Kind::Attempt || !is_call || machine.is_starved) {
                continue;
            }
            let judgement = judge(terms, &reader, &property.formula).map_err(|error| file.complain(&error))?;
            self.record(&judgement, succeeded, &mut closing);
            if moment.is_unsure.take() {
                return Err(file.complain(&indenture_spec::SpecError {
                    span: property.formula.span,
                    message: "this reads a slot that may be any variable's".into(),
                }));
            }
            checks.push((
                Aim::Property(index),
                if succeeded { judgement.holds } else { terms.implies(well_formed, judgement.holds) },
            ));
            workshop.premises.borrow_mut().extend(judgement.premise.map(|_| index));
            checks.extend(judgement.premise.map(|premise| (Aim::Premise(index), terms.not(premise))));
            for judgement in property
                .hints
                .iter()
                .filter_map(|hint| judge_hint(terms, &reader, hint).ok())
                .filter(|judgement| judgement.definitions.is_empty())
            {
                self.record(&judgement, succeeded, &mut closing);
            }
        }
        let wild = Aim::Gap("an array that has entries past its length, under `SUM`", None);
        checks.extend(moment.tidy_arrays.take().into_iter().map(|holds| (wild.clone(), holds)));
        let asked = moment
            .asked
            .take()
            .into_iter()
            .map(|(named, variable)| Tag::Value.note([terms.number(workshop.note_index(named)), variable]));
        closing.statements.extend(asked);
        closing.statements.extend(checks.into_iter().map(|(aim, holds)| Statement::Check { goal: workshop.goal(aim), holds }));
        Ok(closing)
    }

    fn record(&self, judgement: &Judgement, succeeded: bool, closing: &mut Closing) {
        let (workshop, terms) = (self.arena.workshop, self.arena.workshop.terms);
        closing.statements.extend(judgement.definitions.iter().copied().map(Statement::Assume));
        for monitor in judgement.monitors.iter().filter(|_| succeeded) {
            let (place, most) = (
                workshop.ghost(Ghost::Monitor(monitor.key.clone()), monitor.bits, &[]),
                terms.constant(low_mask(monitor.bits.into())),
            );
            if closing.writes.iter().all(|write| write.keys[0] != place) {
                closing
                    .statements
                    .extend(Some(terms.le(monitor.value, most)).filter(|&fits| fits != Term::TRUE).map(Statement::Assume));
                closing.writes.push(Write { component: 0, keys: vec![place], value: monitor.value });
            }
        }
    }

    /// What the properties, their hints and the assumptions say of a state.
    pub fn hints(&self) -> Vec<(Option<GoalId>, Term)> {
        let (workshop, moment) = (self.arena.workshop, Symbolic::new(self.arena, &self.answers, None, None));
        let (terms, reader) =
            (workshop.terms, Reader { terms: workshop.terms, roster: self.roster, moment: &moment as &dyn Moment });
        let mut hints: Vec<_> = self
            .specs
            .assumptions()
            .filter_map(|(_, formula)| Some((None, predicate_of_formula(terms, &reader, formula)?)))
            .collect();
        for (index, (_, property)) in self.specs.properties().enumerate() {
            let goal = Some(workshop.goal(Aim::Property(index)));
            hints.extend(predicate_of_formula(terms, &reader, &property.formula).map(|holds| (goal, holds)));
            hints.extend(property.hints.iter().filter_map(|hint| Some((goal, predicate(terms, &reader, hint)?))));
        }
        hints
    }
}
