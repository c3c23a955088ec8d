//! Transaction trees, and who sees which part.

use super::{Contract, includes};
use crate::lf::{DataId, Name, SpanId};
use crate::value::{ContractId, Value};
use std::rc::Rc;

#[derive(Clone, Debug, Default)]
pub struct Transaction {
    pub act_as: Vec<Value>,
    pub read_as: Vec<Value>,
    pub time: Value,
    pub roots: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub event: Event,
    pub span: Option<SpanId>,
}

#[derive(Clone, Debug)]
pub enum Event {
    Create(Rc<Contract>),
    Fetch(Rc<Contract>),
    Lookup { template: DataId, key: Value, found: Vec<ContractId> },
    Exercise(Box<Exercise>),
    Rollback(Vec<Node>),
}

#[derive(Clone, Debug)]
pub struct Exercise {
    pub contract: Rc<Contract>,
    /// The template or the interface that has the choice.
    pub owner: DataId,
    pub choice: Name,
    pub is_consuming: bool,
    pub actors: Vec<Value>,
    pub observers: Vec<Value>,
    pub argument: Value,
    /// `None` if it didn't get to its end.
    pub result: Option<Value>,
    pub children: Vec<Node>,
}

/// A party sees a contract that it has no stake in, by seeing an action above it.
pub struct Sighting<'t> {
    pub party: &'t Value,
    pub node: &'t Node,
    pub contract: &'t Rc<Contract>,
}

impl Node {
    pub fn contract(&self) -> Option<&Rc<Contract>> {
        match &self.event {
            Event::Create(contract) | Event::Fetch(contract) => Some(contract),
            Event::Exercise(exercise) => Some(&exercise.contract),
            Event::Lookup { .. } | Event::Rollback(_) => None,
        }
    }

    pub fn exercise(&self) -> Option<&Exercise> {
        if let Event::Exercise(exercise) = &self.event { Some(exercise) } else { None }
    }

    pub fn children(&self) -> &[Node] {
        match &self.event {
            Event::Exercise(exercise) => &exercise.children,
            Event::Rollback(children) => children,
            _ => &[],
        }
    }
}

impl Exercise {
    pub fn informees(&self) -> impl Iterator<Item = &Value> {
        let observers = self.contract.observers.iter().filter(|_| self.is_consuming);
        self.contract.signatories.iter().chain(observers).chain(&self.actors).chain(&self.observers)
    }
}

impl Transaction {
    fn walk(&self, enters_rollbacks: bool) -> impl Iterator<Item = &Node> {
        let mut pending: Vec<&Node> = self.roots.iter().rev().collect();
        let is_entered = move |node: &&Node| enters_rollbacks || node.exercise().is_some();
        std::iter::from_fn(move || {
            pending.pop().inspect(|node| pending.extend(node.children().iter().rev().filter(|_| is_entered(node))))
        })
    }

    /// In the order in which they start.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.walk(true)
    }

    /// Those that aren't rolled back.
    pub fn effective(&self) -> impl Iterator<Item = &Node> {
        self.walk(false)
    }

    pub fn created(&self) -> impl Iterator<Item = &Rc<Contract>> {
        self.effective().filter_map(|node| if let Event::Create(contract) = &node.event { Some(contract) } else { None })
    }

    pub fn archived(&self) -> impl Iterator<Item = &Rc<Contract>> {
        self.effective().filter_map(Node::exercise).filter(|exercise| exercise.is_consuming).map(|exercise| &exercise.contract)
    }

    /// What it creates and doesn't archive again.
    pub fn outputs(&self) -> Vec<&Rc<Contract>> {
        let archived: Vec<ContractId> = self.archived().map(|contract| contract.id).collect();
        self.created().filter(|contract| !archived.contains(&contract.id)).collect()
    }

    /// The earlier contracts that it uses, each with its first use.
    pub fn inputs(&self) -> Vec<(&Rc<Contract>, &Node)> {
        let mut met = rustc_hash::FxHashSet::default();
        let first_uses =
            self.nodes().filter_map(|node| Some((node.contract().filter(|contract| met.insert(contract.id))?, node)));
        first_uses.filter(|(_, node)| !matches!(node.event, Event::Create(_))).collect()
    }

    /// With symbolic parties, these are only candidates.
    pub fn sightings(&self) -> Vec<Sighting<'_>> {
        let (mut sightings, mut pending) = (Vec::new(), Vec::from_iter(self.roots.iter().rev().map(|root| (root, Vec::new()))));
        while let Some((node, mut witnesses)) = pending.pop() {
            witnesses.extend(node.exercise().into_iter().flat_map(Exercise::informees));
            witnesses.sort_by_key(|party: &&Value| party.as_str());
            witnesses.dedup_by(|a, b| includes([*a], b));
            if let Some(contract) = node.contract() {
                let strangers = witnesses.iter().filter(|party| !includes(contract.stakeholders(), party));
                sightings.extend(strangers.map(|party| Sighting { party, node, contract }));
            }
            pending.extend(node.children().iter().rev().map(|child| (child, witnesses.clone())));
        }
        sightings
    }
}
