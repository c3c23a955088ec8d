//! A proof as data. It holds lemmas alone: whoever checks it builds the obligations from the system.

use crate::check::{Argument, Proof, check};
use crate::horn::{Horn, KEYS};
use crate::obligation::Lemma;
use crate::store::Ground;
use crate::system::{Epoch, GoalId, MOST_EPOCHS, System, read_by};
use indenture_solver::{Effort, Solver};
use indenture_term::{Op, Term, Terms, U256};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// About a minute for each obligation.
const EFFORT: Effort = Effort::Steps(1_000_000_000);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Certificate {
    sites_apart: bool,
    sums: bool,
    depth: usize,
    /// Each may use those before it, by index.
    terms: Vec<Written>,
    /// The relation's name, and the term.
    lemmas: Vec<(String, usize)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Written {
    Constant(U256),
    Variable(String),
    Key(usize),
    Read(String, Epoch, Vec<usize>),
    Node(Op, Vec<usize>),
}

impl Certificate {
    pub(crate) fn of(horn: &Horn, proof: &Proof) -> Self {
        let (Ground { terms, system }, Argument { lemmas, sums, depth }) = (horn.ground, proof.argument());
        let order = terms.subterms(lemmas.iter().map(|lemma| lemma.holds));
        let index: FxHashMap<Term, usize> = order.iter().copied().zip(0..).collect();
        let write = |&term: &Term| {
            let node = terms.node(term);
            let args = node.args.iter().map(|arg| index[arg]).collect();
            match (terms.value(term), read_by(terms, term), horn.keys.iter().position(|&key| key == term)) {
                (Some(value), ..) => Written::Constant(value),
                (_, Some((component, epoch)), _) => Written::Read(system.components[component].id.clone(), epoch, args),
                (.., Some(position)) => Written::Key(position),
                _ if node.op == Op::Var => Written::Variable(system.names.get(&term).cloned().unwrap_or_default()),
                _ => Written::Node(node.op, args),
            }
        };
        let lemmas = lemmas.iter().map(|lemma| (horn.relations[lemma.relation].name.clone(), index[&lemma.holds])).collect();
        Self { sites_apart: horn.sites_apart, sums: *sums, depth: *depth, terms: order.iter().map(write).collect(), lemmas }
    }

    /// Returns the lemmas as people read them, or why they don't prove the goal.
    pub fn check(&self, terms: &Terms, system: &System, solver: &Solver, goal: GoalId) -> Result<Vec<String>, String> {
        let ground = Ground { terms, system };
        let horn = Horn::new(ground, Horn::fresh_keys(ground), self.sites_apart);
        let mut read = Vec::new();
        for (index, written) in self.terms.iter().enumerate() {
            let term =
                written.read(&horn, &read).ok_or_else(|| format!("term {index}, {written:?}, means nothing in this contract"))?;
            read.push(term);
        }
        let lemma = |(name, index): &(String, usize)| {
            let relation = horn.relations.iter().position(|relation| relation.name == *name);
            let found = relation.zip(read.get(*index)).map(|(relation, &holds)| Lemma { relation, holds: terms.truth(holds) });
            found.ok_or_else(|| format!("a lemma {name} means nothing in this contract"))
        };
        let argument =
            Argument { lemmas: self.lemmas.iter().map(lemma).collect::<Result<_, _>>()?, sums: self.sums, depth: self.depth };
        Ok(horn.show_lemmas(&check(&horn, solver, EFFORT, goal, argument)?.argument().lemmas))
    }
}

impl Written {
    fn read(&self, horn: &Horn, earlier: &[Term]) -> Option<Term> {
        let Ground { terms, system } = horn.ground;
        let look_up = |indices: &[usize]| indices.iter().map(|&index| earlier.get(index).copied()).collect::<Option<Vec<Term>>>();
        match self {
            Written::Constant(value) => Some(terms.constant(*value)),
            Written::Variable(name) => system.names.iter().find(|(_, known)| *known == name).map(|(&variable, _)| variable),
            Written::Key(position) => (*position < KEYS).then(|| horn.keys[*position]),
            Written::Read(id, epoch, keys) => {
                let component = system.components.iter().position(|known| known.id == *id && known.arity == keys.len())?;
                (*epoch < MOST_EPOCHS).then_some(())?;
                Some(system.read(terms, component, *epoch, &look_up(keys)?))
            }
            Written::Node(op, args) => {
                let is_well_formed = match *op {
                    Op::Apply { function, .. } => crate::system::reading(function).is_none(),
                    Op::Slice { low, len } => args.len() == 1 && len > 0 && u32::from(low) + u32::from(len) <= 256,
                    Op::Join { at } => args.len() == 2 && at < 256,
                    Op::Hash { bytes } => args.len() == bytes.div_ceil(32) as usize,
                    _ => op.evaluate(&vec![U256::ZERO; args.len()]).is_some(),
                };
                look_up(args).filter(|_| is_well_formed).map(|args| terms.remake(*op, &args))
            }
        }
    }
}
