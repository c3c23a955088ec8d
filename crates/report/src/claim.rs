//! Properties and tests seen alike, for exit codes and renderers.

use crate::{Grounds, Location, Outcome, Report, SubjectResult, Verdict};

/// In the order in which people want to hear of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Standing {
    Broken,
    Unknown,
    Bounded,
    Vacuous,
    Holds,
}

/// A property or a test.
#[derive(Clone, Copy)]
pub(crate) struct Claim<'a> {
    pub result: &'a SubjectResult,
    pub is_test: bool,
    pub name: &'a str,
    pub standing: Standing,
    pub location: &'a Location,
    pub grounds: &'a Grounds,
}

impl Claim<'_> {
    /// Its verdict or outcome.
    pub fn word(&self) -> &'static str {
        match (self.standing, self.is_test) {
            (Standing::Broken, false) => "violated",
            (Standing::Broken, true) => "failed",
            (Standing::Unknown, _) => "unknown",
            (Standing::Bounded, _) => "bounded",
            (Standing::Vacuous, _) => "vacuous",
            (Standing::Holds, false) => "proved",
            (Standing::Holds, true) => "passed",
        }
    }
}

impl SubjectResult {
    pub(crate) fn claims(&self) -> impl Iterator<Item = Claim<'_>> {
        let claim =
            |is_test, name, standing, location, grounds| Claim { result: self, is_test, name, standing, location, grounds };
        let properties = self.properties.iter().map(move |property| {
            let standing = match property.verdict {
                Verdict::Proved if property.vacuous => Standing::Vacuous,
                Verdict::Proved => Standing::Holds,
                Verdict::Violated => Standing::Broken,
                Verdict::Bounded => Standing::Bounded,
                Verdict::Unknown => Standing::Unknown,
            };
            claim(false, &property.name, standing, &property.location, &property.grounds)
        });
        let tests = self.tests.iter().map(move |test| {
            let standing = match test.outcome {
                Outcome::Passed => Standing::Holds,
                Outcome::Failed => Standing::Broken,
                // JSON has no such outcome: a test that held only within bounds is one that states them.
                Outcome::Unknown if !test.grounds.bounds.is_empty() => Standing::Bounded,
                Outcome::Unknown => Standing::Unknown,
            };
            claim(true, &test.name, standing, &test.location, &test.grounds)
        });
        properties.chain(tests)
    }
}

impl Report {
    pub(crate) fn claims(&self) -> impl Iterator<Item = Claim<'_>> {
        self.results.iter().flat_map(SubjectResult::claims)
    }
}
