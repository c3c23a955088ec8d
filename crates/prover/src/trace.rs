//! A run as the platform gets it, to replay.

use crate::frame::Frame;
use crate::system::MoveId;
use indenture_solver::Model;
use indenture_term::{Term, Terms, U256};
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Trace {
    pub start: Step,
    pub steps: Vec<Step>,
}

/// One move, up to its end or to the check that it fails.
#[derive(Clone, Debug, Default)]
pub struct Step {
    pub mover: MoveId,
    pub happenings: Vec<Happening>,
}

#[derive(Clone, Debug)]
pub enum Happening {
    Note { tag: u32, values: Vec<U256> },
    CallBack(Step),
}

/// A step whose values await a model.
#[derive(Clone)]
pub(crate) struct Trail<'a> {
    pub mover: MoveId,
    last: Option<Rc<Mark<'a>>>,
}

struct Mark<'a> {
    what: Marked<'a>,
    before: Option<Rc<Mark<'a>>>,
}

pub(crate) enum Marked<'a> {
    Note(u32, &'a [Term], Frame<'a>),
    CallBack(Choice<'a>),
    /// The frame gives the symbols of that place's relation their values.
    Visit(Place, Frame<'a>),
}

/// Where in a run a relation holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Between,
    /// At that call out, or at any.
    During(Option<u32>),
    Head {
        is_start: bool,
        mover: MoveId,
        id: u32,
    },
}

impl Place {
    pub fn covers(self, visited: Place) -> bool {
        self == visited || self == Place::During(None) && matches!(visited, Place::During(_))
    }
}

/// The trail that the selector picks, if any.
#[derive(Clone)]
pub(crate) struct Choice<'a> {
    pub selector: Term,
    pub trails: Vec<Trail<'a>>,
}

impl<'a> Trail<'a> {
    pub fn new(mover: MoveId) -> Self {
        Self { mover, last: None }
    }

    pub fn mark(&mut self, what: Marked<'a>) {
        self.last = Some(Rc::new(Mark { what, before: self.last.take() }));
    }

    /// The latest first.
    pub fn visits(&self) -> impl Iterator<Item = (Place, &Frame<'a>)> {
        let marks = std::iter::successors(self.last.as_deref(), |mark| mark.before.as_deref());
        marks.filter_map(|mark| if let Marked::Visit(place, frame) = &mark.what { Some((*place, frame)) } else { None })
    }

    pub fn step(&self, terms: &Terms, model: &Model) -> Step {
        let marks = std::iter::successors(self.last.as_deref(), |mark| mark.before.as_deref());
        let happening = |mark: &Mark| match &mark.what {
            Marked::Note(tag, values, frame) => Some(Happening::Note {
                tag: *tag,
                values: values.iter().map(|&value| model.value(terms, frame.term(value))).collect(),
            }),
            Marked::CallBack(choice) => choice.step(terms, model).map(Happening::CallBack),
            Marked::Visit(..) => None,
        };
        let mut happenings: Vec<Happening> = marks.filter_map(happening).collect();
        happenings.reverse();
        Step { mover: self.mover, happenings }
    }
}

impl Choice<'_> {
    pub fn step(&self, terms: &Terms, model: &Model) -> Option<Step> {
        Some(self.trails.get(model.value(terms, self.selector).saturating_to::<usize>())?.step(terms, model))
    }
}

impl Trace {
    /// The first step is the start.
    pub(crate) fn of(steps: impl IntoIterator<Item = Step>) -> Self {
        let mut steps = steps.into_iter();
        Self { start: steps.next().unwrap_or_default(), steps: steps.collect() }
    }
}
