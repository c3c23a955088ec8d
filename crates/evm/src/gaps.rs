//! Every way in which a scan fell short of its bounds. Any of them makes it incomplete.

use indenture_report::{Reason, ReasonKind};
use indenture_solver::{Exhausted, GaveUp};
use std::collections::{BTreeMap, BTreeSet};

/// Places named in one reason.
const NAMED_PLACES: usize = 6;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Time,
    Work,
    TooHard,
    SolverFailed(String),
    TooManyPaths,
    Unsupported(&'static str),
    DelegatesOutside,
    NotDeployed,
    ConstructorVaries,
    ReplayDiverged,
}

impl From<Exhausted> for Gap {
    fn from(exhausted: Exhausted) -> Self {
        if exhausted == Exhausted::Time { Gap::Time } else { Gap::Work }
    }
}

impl From<GaveUp> for Gap {
    fn from(why: GaveUp) -> Self {
        match why {
            GaveUp::TooHard => Gap::TooHard,
            GaveUp::Exhausted(exhausted) => exhausted.into(),
            GaveUp::Failed(cause) => Gap::SolverFailed(cause),
        }
    }
}

/// Each gap, with the functions or rules that it touches.
#[derive(Clone, Debug, Default)]
pub struct Gaps(BTreeMap<Gap, BTreeSet<String>>);

impl Gaps {
    pub fn note(&mut self, gap: impl Into<Gap>, place: impl Into<String>) {
        self.0.entry(gap.into()).or_default().insert(place.into());
    }

    pub fn absorb(&mut self, other: Gaps) {
        other.0.into_iter().for_each(|(gap, places)| self.0.entry(gap).or_default().extend(places));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, gap: &Gap) -> bool {
        self.0.contains_key(gap)
    }

    pub fn want_only_effort(&self) -> bool {
        self.0.keys().all(|gap| matches!(gap, Gap::Work | Gap::TooHard))
    }

    pub fn reasons(&self) -> Vec<Reason> {
        self.0.iter().map(|(gap, places)| reason(gap, places)).collect()
    }
}

fn reason(gap: &Gap, places: &BTreeSet<String>) -> Reason {
    let mut listed = places.iter().take(NAMED_PLACES).cloned().collect::<Vec<_>>().join(", ");
    if places.len() > NAMED_PLACES {
        listed += &format!(" and {} more", places.len() - NAMED_PLACES);
    }
    let (kind, message) = match gap {
        Gap::Time => (ReasonKind::Timeout, format!("time ran out at {listed}; raise --timeout")),
        Gap::Work => {
            (ReasonKind::Budget, format!("the work allowed ran out at {listed}; raise --effort, and --budget if it is set"))
        }
        Gap::TooHard => (ReasonKind::SolverGaveUp, format!("the solver gave up on {listed}; raise --effort or lower --depth")),
        Gap::SolverFailed(cause) => {
            (ReasonKind::SolverGaveUp, format!("the solver failed on {listed} ({cause}); run `indenture doctor`"))
        }
        Gap::TooManyPaths => {
            (ReasonKind::TooManyPaths, format!("only some of the paths through {listed} were followed; raise --effort"))
        }
        Gap::Unsupported(what) => (ReasonKind::Unsupported, format!("{what} was not followed in {listed}")),
        Gap::DelegatesOutside => (
            ReasonKind::MissingCode,
            format!("{listed} runs code that isn't in the input; supply it with --setup, --state or --rpc"),
        ),
        Gap::NotDeployed => {
            (ReasonKind::NotDeployed, format!("no arguments were found that deploy {listed}; deploy it with --setup"))
        }
        Gap::ConstructorVaries => (
            ReasonKind::Unsupported,
            format!("the arguments of {listed} decide what code it deploys, and one outcome was scanned; choose with --setup"),
        ),
        Gap::ReplayDiverged => {
            (ReasonKind::ReplayDiverged, format!("a candidate for {listed} ran differently on revm than predicted"))
        }
    };
    Reason { kind, message }
}
