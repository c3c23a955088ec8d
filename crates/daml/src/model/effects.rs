//! What a choice may do to the ledger, by the code that it can reach.

use crate::lf::{Action, Expr, Operation, Program, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
struct Mentions {
    values: Vec<ValueId>,
    actions: Vec<Action>,
}

pub struct Effects<'p> {
    program: &'p Program,
    of_values: FxHashMap<ValueId, Mentions>,
}

impl<'p> Effects<'p> {
    pub fn new(program: &'p Program) -> Self {
        Self { program, of_values: FxHashMap::default() }
    }

    fn mentions(program: &Program, expr: &Expr) -> Mentions {
        let (mut mentions, mut pending, mut methods) = (Mentions::default(), vec![expr], FxHashSet::default());
        while let Some(expr) = pending.pop() {
            pending.extend(expr.children());
            match expr {
                Expr::Value(id) => mentions.values.push(*id),
                Expr::Operate(operation, _) => match **operation {
                    Operation::Perform(action) => mentions.actions.push(action),
                    Operation::Method(interface, name) if methods.insert((interface, name)) => {
                        let instances = program
                            .implementers(interface)
                            .into_iter()
                            .filter_map(|template| program.instance(interface, template));
                        pending.extend(
                            instances
                                .flat_map(|instance| &instance.methods)
                                .filter(|(known, _)| *known == name)
                                .map(|(_, body)| body),
                        );
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        mentions
    }

    /// Without those of the choices that it exercises.
    pub fn of(&mut self, expr: &Expr) -> Vec<Action> {
        let (program, mut seen) = (self.program, FxHashSet::default());
        let Mentions { values: mut pending, mut actions } = Self::mentions(program, expr);
        while let Some(id) = pending.pop() {
            if let Some(body) = program[id].body.as_ref().filter(|_| seen.insert(id)) {
                let mentions = self.of_values.entry(id).or_insert_with(|| Self::mentions(program, body));
                pending.extend(&mentions.values);
                actions.extend(&mentions.actions);
            }
        }
        let mut met = FxHashSet::default();
        actions.retain(|&action| met.insert(action));
        actions
    }

    /// With them.
    pub fn transitive(&mut self, expr: &Expr) -> Vec<Action> {
        let (mut actions, mut next) = (self.of(expr), 0);
        while let Some(&action) = actions.get(next) {
            next += 1;
            if let Action::Exercise(data, name) | Action::ExerciseByKey(data, name) = action {
                let inner = self.program[data].choice(name).map(|choice| self.of(&choice.body)).unwrap_or_default();
                actions.extend(inner.into_iter().filter(|action| !actions.contains(action)).collect::<Vec<_>>());
            }
        }
        actions
    }
}
