//! Which fields a list of parties is made of. The code is run on unknowns, so helper functions are no obstacle.

use crate::eval::{Machine, Result};
use crate::lf::{DataId, Expr, Type};
use crate::symbolic::{Assignment, Explorer, Fidelity, Inputs, Path, Place, Shortfall, World};
use crate::value::Value;
use indenture_solver::{Solver, Workers};
use indenture_term::{Term, Terms};
use serde::Serialize;
use std::rc::Rc;

const MOST_RUNS: usize = 48;
/// Before the path of a field of a choice's argument.
const ARGUMENT: &str = "argument.";
/// For a party that is no field's.
const OTHER: &str = "(computed)";

/// Paths of fields.
#[derive(Default, Serialize)]
#[serde(transparent)]
pub struct Roles {
    pub possible: Vec<String>,
    /// Those of the contract's fields whose parties are always all among them.
    #[serde(skip)]
    pub certain: Vec<String>,
}

impl Roles {
    /// As a policy has it: the fields, and whether it takes them all. `None` if no field of the contract has a say.
    pub fn right(&self) -> Option<(Vec<String>, bool)> {
        let is_settled = self.possible.iter().all(|party| !party.starts_with(ARGUMENT) && party != OTHER);
        let right = if is_settled {
            (&self.possible, self.possible.len() > 1 && self.certain == self.possible)
        } else {
            (&self.certain, true)
        };
        (!right.0.is_empty()).then(|| (right.0.clone(), right.1))
    }
}

/// The functions are applied in turn to a contract of the template, which the `owner` may see as an interface.
pub fn roles<'p>(
    machine: &mut Machine<'p>,
    workers: &Workers,
    [template, owner]: [DataId; 2],
    argument: Option<&Type>,
    functions: &[&'p Expr],
) -> Roles {
    let (program, terms, budget) = (machine.program, Rc::new(Terms::default()), machine.budget.clone());
    let (solver, mut inputs) = (Solver::new(&terms, workers, &budget), Inputs::new(terms.clone(), Fidelity::Search));
    let mut make = |of_type: &Type| inputs.make(program, of_type, Place::of_caller("this"));
    let (Some(payload), argument) = (make(&Type::named(template)), argument.and_then(make)) else { return Roles::default() };
    let this = if owner == template { payload.clone() } else { Value::any(template, payload.clone()) };
    machine.path = Some(Path::new(inputs, World::Closed).into());
    let (mut explorer, mut found) = (Explorer::new(&terms, &solver, vec![Assignment::default()], MOST_RUNS, 1), Vec::new());
    let mut missed = Vec::new();
    while explorer.begin(machine) {
        let call = |values: Vec<Value>, function: &&'p Expr| machine.call(function, &values).map(|value| vec![value]);
        let lists: Result<Vec<Value>> =
            functions.iter().try_fold([this.clone()].into_iter().chain(argument.clone()).collect(), call);
        let parties = lists.and_then(|lists| machine.elements(&lists[0]));
        let Some(path) = machine.path.as_deref_mut() else { break };
        explorer.end(path, parties.as_ref().err().map(|failure| &**failure));
        let mut fields: Vec<(String, Value)> =
            path.leaves(program, &payload).into_iter().map(|leaf| (leaf.field(), leaf.value)).collect();
        fields.extend(
            argument
                .iter()
                .flat_map(|argument| path.leaves(program, argument))
                .map(|leaf| (ARGUMENT.to_owned() + &leaf.field(), leaf.value)),
        );
        let Ok(parties) = parties else { continue };
        for (name, value) in fields.iter().filter(|(_, value)| crate::scan::is_party(value)) {
            let is_among = path.among(value, &parties);
            missed.extend((!matches!(explorer.solve(path, terms.not(is_among)), Ok(None))).then(|| name.clone()));
        }
        for party in parties {
            let name = fields
                .iter()
                .find(|(_, value)| crate::scan::is_party(value) && path.same(value, &party) == Term::TRUE)
                .map_or(OTHER, |(name, _)| name);
            found.extend((!found.iter().any(|known| known == name)).then(|| name.to_owned()));
        }
    }
    machine.path = None;
    let is_known = explorer.shortfalls.iter().all(|shortfall| *shortfall == Shortfall::Bounds);
    let certain = found
        .iter()
        .filter(|&name| is_known && !missed.contains(name) && !name.starts_with(ARGUMENT) && name != OTHER)
        .cloned()
        .collect();
    Roles { possible: found, certain }
}
