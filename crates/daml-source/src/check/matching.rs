//! Turns the tests of patterns and guards into code that falls through from one alternative to the next.

use super::{Checker, Code, delayed, either};
use indenture_daml::lf::{Name, Pattern};

pub enum Step {
    Bind(Name, Code),
    Test {
        subject: Code,
        pattern: Pattern,
        can_fail: bool,
    },
    Guard(Code),
    /// If one of these fails, the code says so, and no other alternative is tried.
    Insist(Vec<Step>, Code),
}

pub struct Alternative {
    pub steps: Vec<Step>,
    pub outcome: Outcome,
}

pub enum Outcome {
    Result(Code),
    Branches(Vec<Alternative>),
}

impl Step {
    pub fn can_fail(&self) -> bool {
        matches!(self, Step::Test { can_fail: true, .. } | Step::Guard(_))
    }
}

pub fn after(steps: Vec<Step>, body: Code, otherwise: &mut dyn FnMut() -> Code) -> Code {
    steps.into_iter().rfold(body, |body, step| match (step, body) {
        (Step::Bind(name, bound), Code::Let(mut later, body)) => {
            later.insert(0, (name, bound));
            Code::Let(later, body)
        }
        (Step::Bind(name, bound), body) => Code::bind(vec![(name, bound)], body),
        (Step::Guard(condition), body) => either(condition, body, otherwise()),
        (Step::Insist(steps, failure), body) => after(steps, body, &mut || failure.clone()),
        (Step::Test { subject, pattern, can_fail }, body) => {
            let rest = match (&subject, can_fail.then(&mut *otherwise)) {
                (Code::Variable(own), Some(Code::Case(next, arms))) if matches!(*next, Code::Variable(name) if name == *own) => {
                    arms
                }
                (_, rest) => Vec::from_iter(rest.map(|rest| (Pattern::Any, rest))),
            };
            Code::Case(subject.into(), [(pattern, body)].into_iter().chain(rest).collect())
        }
    })
}

/// For steps that can't fail.
pub fn within(steps: Vec<Step>, body: Code) -> Code {
    after(steps, body, &mut || Code::UNIT)
}

impl Checker {
    pub(super) fn first_of(&mut self, alternatives: Vec<Alternative>, otherwise: Code) -> Code {
        alternatives.into_iter().rfold(otherwise, |mut rest, Alternative { steps, outcome }| {
            let exits =
                steps.iter().filter(|step| step.can_fail()).count() + usize::from(matches!(outcome, Outcome::Branches(_)));
            // What several tests can fall to becomes a function.
            let shared = (exits > 1).then(|| self.fresh_name());
            let mut otherwise = || {
                shared.map_or_else(|| std::mem::replace(&mut rest, Code::UNIT), |name| Code::Variable(name).apply([Code::UNIT]))
            };
            let body = match outcome {
                Outcome::Result(code) => code,
                Outcome::Branches(branches) => self.first_of(branches, otherwise()),
            };
            let code = after(steps, body, &mut otherwise);
            Code::bind(Vec::from_iter(shared.map(|name| (name, delayed(rest)))), code)
        })
    }
}
