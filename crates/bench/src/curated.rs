//! Scoring scans of smartbugs-curated against its labels.

use std::collections::BTreeSet;

use anyhow::Result;
use indenture_report::{Evidence, Finding, Severity};

use crate::corpus::{Case, cases};
use crate::labelled::Labelled;
use crate::options::Sampling;
use crate::scanner::Scan;
use crate::statistics::Series;
use crate::table::{list, print_table, row, seconds};

struct Outcome {
    case: Case,
    /// `None` if the file doesn't compile, which makes it a miss.
    labelled: Option<Labelled>,
    scan: Scan,
}

impl Outcome {
    /// Findings of the labelled category in a labelled function.
    fn hits(&self) -> impl Iterator<Item = &Finding> {
        self.scan.results().iter().flat_map(move |result| {
            result.findings.iter().filter(move |finding| {
                self.case.category.has_rule(&finding.rule)
                    && self.labelled.as_ref().is_some_and(|labelled| labelled.holds(&result.subject, finding))
            })
        })
    }
}

pub fn run(options: &Sampling) -> Result<()> {
    let mut outcomes = Vec::new();
    for case in cases(&options.corpus, options.every)? {
        let labelled = case.compile().inspect_err(|error| eprintln!("{}: {error}", case.name)).ok();
        options.scanner.compile(&case.path)?;
        outcomes.push(Outcome { scan: options.scanner.scan(&case.path)?, case, labelled });
    }
    print_scores(&outcomes);
    print_costs(&outcomes);
    print_misses(&outcomes);
    Ok(())
}

fn print_scores(outcomes: &[Outcome]) {
    let score = |name: &str, includes: &dyn Fn(&Case) -> bool| {
        let included = || outcomes.iter().filter(|outcome| includes(&outcome.case));
        let having = |test: fn(&Finding) -> bool| included().filter(|outcome| outcome.hits().any(test)).count();
        row![
            name,
            included().count(),
            having(|_| true),
            having(|hit| hit.evidence == Evidence::Replayed),
            having(|hit| hit.severity >= Severity::Medium),
        ]
    };
    let categories: BTreeSet<_> = outcomes.iter().map(|outcome| outcome.case.category).collect();
    let rows = categories.into_iter().map(|category| score(category.name(), &|case| case.category == category));
    let totals = [score("**All**", &|_| true), score("**Oyente's four classes**", &|case| case.category.is_oyente_class())];
    print_table(["Category", "Contracts", "Found", "Replayed", "Medium or above"], rows.chain(totals));
}

fn print_costs(outcomes: &[Outcome]) {
    let cpu: Series = outcomes.iter().map(|outcome| outcome.scan.usage.cpu_seconds).collect();
    let having = |test: fn(&Scan) -> bool| outcomes.iter().filter(|outcome| test(&outcome.scan)).count();
    print_table(
        ["Total CPU, warm compile cache", "Median CPU", "Complete", "Crashes"],
        [row![seconds(cpu.total()), seconds(cpu.median()), having(Scan::is_complete), having(Scan::crashed)]],
    );
}

fn print_misses(outcomes: &[Outcome]) {
    let describe = |finding: &Finding| format!("{} in `{}`", finding.rule, finding.location.function.as_deref().unwrap_or("?"));
    let rows = outcomes.iter().filter(|outcome| outcome.hits().next().is_none()).map(|Outcome { case, labelled, scan }| {
        let functions = list(labelled.iter().flat_map(Labelled::functions).map(|name| format!("`{name}`")));
        row![case.name, case.category.name(), functions, scan.status(), list(scan.findings().map(describe))]
    });
    print_table(["Miss", "Category", "Labelled functions", "Scan", "Reported instead"], rows);
}
