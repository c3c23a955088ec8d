//! Which templates were created and which choices exercised.

use crate::lf::Program;
use crate::symbolic::Move;
use indenture_report::TemplateCoverage;

/// Each move comes with whether it has committed.
pub fn of(program: &Program, moves: impl IntoIterator<Item = (Move, bool)>) -> TemplateCoverage {
    let mut coverage = TemplateCoverage::default();
    for (mover, has_committed) in moves {
        let (all, done) = match mover.choice {
            Some(_) => (&mut coverage.choices, &mut coverage.exercised),
            None => (&mut coverage.templates, &mut coverage.created),
        };
        (*all, *done) = (*all + 1, *done + u64::from(has_committed));
        coverage.missed.extend((!has_committed).then(|| mover.name(program)));
    }
    coverage
}
