//! Quantified variables and their keys.

use crate::{Domain, Variable};
use std::collections::BTreeMap;

const MOST_VARIABLES: usize = 32;

#[derive(Default)]
pub(super) struct Scope {
    /// Innermost last.
    visible: Vec<Variable>,
    /// All that the present formula binds.
    declared: Vec<Variable>,
    /// The type of each key in the file. Formulas share keys where they can, so that one can be a lemma for another.
    types: BTreeMap<String, Domain>,
}

impl Scope {
    /// Starts a formula or a hint that can see these variables. Of two with one name, it sees the first.
    pub(super) fn begin(&mut self, mut visible: Vec<Variable>) {
        visible.reverse();
        (self.visible, self.declared) = (visible, Vec::new());
    }

    pub(super) fn declared(&self) -> Vec<Variable> {
        self.declared.clone()
    }

    /// Two binders with one value would turn `(forall a. p) || (forall a. q)` into the weaker `forall a. p || q`.
    pub(super) fn bind(&mut self, name: &str, domain: Domain) -> Result<Variable, String> {
        if self.declared.len() >= MOST_VARIABLES {
            return Err(format!("this formula has too many quantified variables: the limit is {MOST_VARIABLES}"));
        }
        let (mut key, mut count) = (name.to_owned(), 1);
        while self.declared.iter().any(|other| other.key == key) || self.types.get(&key).is_some_and(|other| *other != domain) {
            count += 1;
            key = format!("{name}#{count}");
        }
        self.types.insert(key.clone(), domain.clone());
        let variable = Variable { name: name.to_owned(), key, domain };
        self.declared.push(variable.clone());
        self.visible.push(variable.clone());
        Ok(variable)
    }

    pub(super) fn unbind(&mut self, count: usize) {
        self.visible.truncate(self.visible.len().saturating_sub(count));
    }

    pub(super) fn find(&self, name: &str) -> Option<&Variable> {
        self.visible.iter().rfind(|variable| variable.name == name)
    }
}
