//! A transition system: a state made of tables of words, and moves that are trees of guarded writes.

use indenture_term::{Op, Term, Terms, U256};
use rustc_hash::{FxHashMap, FxHashSet};

pub type ComponentId = usize;
pub type GoalId = usize;
pub type MoveId = usize;

/// Names a state that a move passes through. Terms read the state through [`System::read`].
pub type Epoch = u32;
/// The state in which a move starts. Lemmas and hints speak of this one.
pub const START: Epoch = 0;
/// In lemmas about calls back, the state in which the call out was made.
pub(crate) const EARLIER: Epoch = 1;
/// The state in which a move ends, for its [`Closing`].
pub const END: Epoch = 2;
/// Moves number their other epochs from here, each once.
pub const FIRST_FREE_EPOCH: Epoch = 3;

const COMPONENT_BITS: u32 = 13;
pub const MOST_COMPONENTS: usize = 1 << COMPONENT_BITS;
pub const MOST_EPOCHS: Epoch = 1 << 14;
/// Functions numbered below this are the platform's own. They never change.
const FIRST_READ: u32 = 1 << 31;

/// A variable, or a table with `arity` keys. It is zero before the start.
#[derive(Clone, Debug)]
pub struct Component {
    /// Unique, and the same from run to run.
    pub id: String,
    /// For people, with `{0}`, `{1}`... for the keys.
    pub label: String,
    pub arity: usize,
    /// Whoever writes a value vouches that it fits.
    pub bits: u16,
    pub sort: Sort,
    pub role: Role,
}

/// What comparisons are worth trying on a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Amount,
    Signed,
    /// Only equality means anything.
    Identity,
    /// One of a few values.
    Mode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// A frozen call back can't write it.
    Durable,
    /// Zero again at the start of each step.
    Scratch,
    /// Each step starts by setting it to `input`.
    Setting {
        input: Term,
        rises: bool,
    },
    /// A limb of a [`Total`].
    Limb {
        high: bool,
    },
}

/// The sum of a table's entries, for each value of the keys at the positions `kept`. Writes keep it up to date.
#[derive(Clone, Debug)]
pub struct Total {
    pub of: ComponentId,
    pub kept: Vec<usize>,
    pub low: ComponentId,
    pub high: ComponentId,
}

#[derive(Clone, Debug)]
pub struct Write {
    pub component: ComponentId,
    pub keys: Vec<Term>,
    pub value: Term,
}

/// An earlier state with some writes, oldest first.
#[derive(Clone, Debug, Default)]
pub struct Change {
    pub from: Epoch,
    pub writes: Vec<Write>,
}

#[derive(Clone, Debug)]
pub enum Statement {
    Assume(Term),
    /// Assumed only when looking for counterexamples, to get one that can be replayed.
    Prefer(Term),
    Check {
        goal: GoalId,
        holds: Term,
    },
    /// Values that the platform wants to find in a [`crate::Step`].
    Note {
        tag: u32,
        values: Vec<Term>,
    },
    /// Any number of nesting moves happen, and `epoch` names the state after them. With no epoch the call is frozen:
    /// they are attempted, and have no effect.
    Yield {
        site: u32,
        change: Change,
        epoch: Option<Epoch>,
    },
}

#[derive(Clone, Debug)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub end: End,
}

#[derive(Clone, Debug)]
pub enum End {
    /// Goes on with any one. With none, the run is dropped.
    Fork(Vec<Block>),
    /// With no change, the move fails and leaves the state as it was.
    Finish {
        change: Option<Change>,
        closing: Closing,
    },
    Loop(Box<Loop>),
    /// Goes round the enclosing loop with that id again.
    Repeat {
        id: u32,
        values: Vec<Term>,
        change: Change,
    },
}

/// What follows a move that is a step of its own, and not a call back.
#[derive(Clone, Debug, Default)]
pub struct Closing {
    /// These never yield.
    pub statements: Vec<Statement>,
    pub writes: Vec<Write>,
}

/// A variable that is no input of the move, and doesn't occur before the loop, takes a new value in each turn.
#[derive(Clone, Debug)]
pub struct Loop {
    pub id: u32,
    /// Each with its first value. Whoever gives one a value vouches that it is in range.
    pub variables: Vec<(Term, Term)>,
    /// The name of the state at the head, and its first value. `None` if no turn changes the state.
    pub state: Option<(Epoch, Change)>,
    /// One turn, and all that follows the loop.
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// It covers more than can happen, in a form that gives poor counterexamples.
    Proof,
    /// A special case of a move that is there for proofs.
    Search,
    Both,
}

#[derive(Clone, Debug)]
pub struct Move {
    /// Unique among the moves that serve proofs.
    pub name: String,
    pub inputs: Vec<Term>,
    /// Assumed first when it is a step of its own.
    pub opening: Vec<Term>,
    /// Assumed first when it is a call back.
    pub called_back: Vec<Term>,
    pub body: Block,
    /// It can also happen as a call back.
    pub nests: bool,
    pub purpose: Purpose,
}

#[derive(Clone, Debug, Default)]
pub struct System {
    pub components: Vec<Component>,
    pub totals: Vec<Total>,
    /// One of these comes first. They don't yield, and set the settings themselves.
    pub starts: Vec<Move>,
    pub moves: Vec<Move>,
    /// Variables that keep one value for a whole run.
    pub rigid: FxHashSet<Term>,
    /// Goals that fail where the system stops describing what happens. No proof stands without them.
    pub gaps: Vec<GoalId>,
    /// Conditions on the state at [`START`] that may be worth proving, each with the goal that it restates.
    pub hints: Vec<(Option<GoalId>, Term)>,
    /// For the search: the usual value of variables that seldom matter, in terms of the others.
    pub usual: FxHashMap<Term, Term>,
    /// For the search: variables that only need to differ from each other.
    pub tags: FxHashSet<Term>,
    /// For the search: values worth trying.
    pub suggestions: FxHashMap<Term, Vec<U256>>,
    /// Of variables: unique, and the same from run to run.
    pub names: FxHashMap<Term, String>,
    /// For people, where `names` won't do; and for constants.
    pub labels: FxHashMap<Term, String>,
}

impl System {
    pub fn read(&self, terms: &Terms, component: ComponentId, epoch: Epoch, keys: &[Term]) -> Term {
        let function = FIRST_READ | epoch << COMPONENT_BITS | component as u32;
        terms.make(Op::Apply { function, bits: self.components[component].bits }, keys)
    }
}

/// What a function reads, unless it is one of the platform's.
pub fn reading(function: u32) -> Option<(ComponentId, Epoch)> {
    let read = function.checked_sub(FIRST_READ)?;
    Some((read as usize % MOST_COMPONENTS, read >> COMPONENT_BITS))
}

pub fn read_by(terms: &Terms, term: Term) -> Option<(ComponentId, Epoch)> {
    if let Op::Apply { function, .. } = terms.op(term) { reading(function) } else { None }
}

impl Block {
    pub fn children(&self) -> &[Block] {
        match &self.end {
            End::Fork(sides) => sides,
            End::Loop(repeated) => std::slice::from_ref(&repeated.body),
            End::Finish { .. } | End::Repeat { .. } => &[],
        }
    }

    /// This block and all below it.
    pub fn all(&self) -> Vec<&Block> {
        let mut found = vec![self];
        let mut next = 0;
        while let Some(&block) = found.get(next) {
            found.extend(block.children());
            next += 1;
        }
        found
    }

    /// Those of the closing too.
    pub fn own_statements(&self) -> impl Iterator<Item = &Statement> {
        let closing = if let End::Finish { closing, .. } = &self.end { &closing.statements[..] } else { &[] };
        self.statements.iter().chain(closing)
    }

    /// Those of the closing aside.
    pub fn own_writes(&self) -> impl Iterator<Item = &Write> {
        let last = match &self.end {
            End::Fork(_) => None,
            End::Finish { change, .. } => change.as_ref(),
            End::Loop(repeated) => repeated.state.as_ref().map(|(_, change)| change),
            End::Repeat { change, .. } => Some(change),
        };
        let yielded = self.statements.iter().filter_map(|statement| match statement {
            Statement::Yield { change, .. } => Some(change),
            _ => None,
        });
        yielded.chain(last).flat_map(|change| &change.writes)
    }

    pub(crate) fn yields(&self) -> bool {
        self.statements.iter().any(|statement| matches!(statement, Statement::Yield { epoch: Some(_), .. }))
    }
}

impl Role {
    pub(crate) fn is_set_anew(self) -> bool {
        matches!(self, Role::Setting { .. } | Role::Scratch)
    }
}
