//! What a run says of one task.

use indenture_report::{Outcome, PropertyResult, Verdict};

use crate::scanner::Scan;

pub struct Answer {
    /// A test that passes is proved, and one that fails is violated.
    pub verdict: Verdict,
    pub is_vacuous: bool,
    pub reason: String,
}

impl Answer {
    pub fn unknown(reason: String) -> Self {
        Self { verdict: Verdict::Unknown, is_vacuous: false, reason }
    }

    /// Violated if any of the properties is, and proved if all are.
    pub fn of_properties(run: &Scan, counts: impl Fn(&PropertyResult) -> bool) -> Self {
        let properties = run.results().iter().flat_map(|result| &result.properties).filter(|property| counts(property));
        let answer = |property: &PropertyResult| Self {
            verdict: property.verdict,
            is_vacuous: property.vacuous,
            reason: property.grounds.reason.clone(),
        };
        Self::worst(properties.map(answer), run)
    }

    /// Of a run that was asked for one test.
    pub fn of_test(run: &Scan) -> Self {
        let answers = run.results().iter().flat_map(|result| &result.tests).map(|test| {
            let verdict = match test.outcome {
                Outcome::Passed => Verdict::Proved,
                Outcome::Failed => Verdict::Violated,
                Outcome::Unknown => Verdict::Unknown,
            };
            Self { verdict, is_vacuous: false, reason: test.grounds.reason.clone() }
        });
        Self::worst(answers, run)
    }

    fn worst(answers: impl Iterator<Item = Self>, run: &Scan) -> Self {
        let worst_first = [Verdict::Violated, Verdict::Unknown, Verdict::Bounded, Verdict::Proved];
        let rank = |answer: &Self| (worst_first.iter().position(|&verdict| verdict == answer.verdict), !answer.is_vacuous);
        // What failed may hold a part of the task, so the rest is no proof.
        let is_sound = |answer: &Self| answer.verdict != Verdict::Proved || !run.has_error();
        answers.min_by_key(rank).filter(is_sound).unwrap_or_else(|| Self::unknown(why_absent(run)))
    }
}

fn why_absent(run: &Scan) -> String {
    let errors = run.results().iter().filter_map(|result| result.error.as_deref());
    let reasons = run.results().iter().flat_map(|result| &result.reasons).map(|reason| reason.message.as_str());
    let said = errors.chain(reasons).chain(run.report.is_none().then_some(run.stderr.as_str()));
    format!("{}: {}", run.status(), said.flat_map(str::lines).next().unwrap_or("it isn't in the report"))
}

#[cfg(test)]
mod tests {
    use indenture_report::{Report, SubjectResult};

    use super::*;
    use Verdict::*;

    fn joined(verdicts: &[Verdict], error: Option<SubjectResult>) -> Verdict {
        let properties = verdicts.iter().map(|&verdict| PropertyResult { verdict, ..PropertyResult::default() }).collect();
        let results = [SubjectResult { properties, ..SubjectResult::default() }].into_iter().chain(error).collect();
        let run = Scan { usage: Default::default(), report: Some(Report::new(results)), stderr: String::new() };
        Answer::of_properties(&run, |_| true).verdict
    }

    #[test]
    fn one_violation_decides_and_a_proof_needs_all() {
        assert_eq!(joined(&[Proved, Unknown, Violated], None), Violated);
        assert_eq!(joined(&[Proved, Bounded], None), Bounded);
        assert_eq!(joined(&[Proved, Proved], None), Proved);
        assert_eq!(joined(&[], None), Unknown);
        assert_eq!(joined(&[Proved], Some(SubjectResult::failed("a.sol", "", "broken".into()))), Unknown);
    }
}
