//! False alarms on the fixed samples of the SWC registry.

use anyhow::{Context, Result, ensure};
use indenture_report::{Finding, Severity};
use pulldown_cmark::{Event, Parser, Tag, TagEnd, TextMergeStream};

use crate::options::Sampling;
use crate::scanner::Scan;
use crate::table::{list, print_table, row, yes_or_no};

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Sample {
    entry: u32,
    name: String,
    code: String,
}

/// Every rule by which the entry's flaw could be reported. None for matters of style, or flaws that no rule covers.
fn rules_of(entry: u32) -> &'static [&'static str] {
    match entry {
        100 | 118 => &["access-control", "ether-theft", "token-theft", "open-selfdestruct"],
        101 => &["integer-overflow"],
        104 | 126 => &["unchecked-call"],
        105 => &["ether-theft"],
        106 => &["open-selfdestruct"],
        107 => &["reentrancy"],
        109 | 124 => &["arbitrary-write", "access-control"],
        110 | 123 => &["assertion-failure"],
        112 => &["controlled-delegatecall"],
        113 | 128 | 134 => &["denial-of-service"],
        114 => &["order-dependence"],
        115 => &["tx-origin"],
        116 => &["timestamp-dependence"],
        117 | 121 | 122 | 133 => &["access-control", "ether-theft", "token-theft"],
        120 => &["weak-randomness", "timestamp-dependence"],
        132 => &["assertion-failure", "denial-of-service"],
        136 => &["order-dependence"],
        _ => &[],
    }
}

/// A sample is the first code block under a heading that names it.
fn fixed_samples(entry: u32, markdown: &str) -> Vec<Sample> {
    let mut samples = Vec::new();
    let (mut heading, mut text) = (String::new(), String::new());
    for event in TextMergeStream::new(Parser::new(markdown)) {
        match event {
            Event::Text(part) => text = part.into_string(),
            Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_)) => text.clear(),
            Event::End(TagEnd::Heading(_)) => heading = std::mem::take(&mut text),
            Event::End(TagEnd::CodeBlock) if heading.contains("fixed") => {
                samples.push(Sample { entry, name: std::mem::take(&mut heading), code: std::mem::take(&mut text) });
            }
            _ => {}
        }
    }
    samples
}

fn read_samples(options: &Sampling) -> Result<Vec<Sample>> {
    let folder = options.corpus.join("entries/docs");
    let mut samples = Vec::new();
    for page in std::fs::read_dir(&folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let page = page?;
        let number = page.file_name().to_str().and_then(|name| name.strip_prefix("SWC-")?.strip_suffix(".md")?.parse().ok());
        if let Some(entry) = number {
            samples.extend(fixed_samples(entry, &std::fs::read_to_string(page.path())?));
        }
    }
    ensure!(!samples.is_empty(), "{} holds no fixed sample", folder.display());
    samples.sort();
    Ok(samples.into_iter().step_by(options.every.get()).collect())
}

struct Outcome {
    sample: Sample,
    scan: Scan,
}

impl Outcome {
    fn is_about_the_flaw(&self, finding: &Finding) -> bool {
        rules_of(self.sample.entry).contains(&finding.rule.as_str())
    }

    fn reports_the_flaw(&self, least: Severity) -> bool {
        self.scan.findings().any(|finding| finding.severity >= least && self.is_about_the_flaw(finding))
    }

    fn other_alarms(&self) -> impl Iterator<Item = &Finding> {
        self.scan.findings().filter(|finding| finding.severity >= Severity::Medium && !self.is_about_the_flaw(finding))
    }
}

pub fn run(options: &Sampling) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut outcomes = Vec::new();
    for (index, sample) in read_samples(options)?.into_iter().enumerate() {
        let path = folder.path().join(format!("{index}-SWC-{}.sol", sample.entry));
        std::fs::write(&path, &sample.code)?;
        outcomes.push(Outcome { scan: options.scanner.scan(&path)?, sample });
    }
    let rows = outcomes.iter().map(|outcome| {
        row![
            outcome.sample.entry,
            outcome.sample.name,
            rules_of(outcome.sample.entry).join(", "),
            outcome.scan.status(),
            yes_or_no(outcome.reports_the_flaw(Severity::Medium)),
            yes_or_no(outcome.reports_the_flaw(Severity::Info)),
            list(outcome.other_alarms().map(|finding| format!("{} ({})", finding.rule, finding.evidence.name()))),
        ]
    });
    let [medium, any, other] = ["Its flaw, medium or above", "Its flaw, any severity", "Others, medium or above"];
    print_table(["SWC", "Sample", "Rules for its flaw", "Scan", medium, any, other], rows);

    let having = |test: fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count();
    let totals = row![
        outcomes.len(),
        having(|outcome| !rules_of(outcome.sample.entry).is_empty()),
        having(|outcome| outcome.scan.crashed() || outcome.scan.has_error()),
        having(|outcome| outcome.reports_the_flaw(Severity::Medium)),
        having(|outcome| outcome.reports_the_flaw(Severity::Info)),
        having(|outcome| outcome.other_alarms().next().is_some()),
    ];
    print_table(["Fixed samples", "With a rule for the flaw", "Errors or crashes", medium, any, other], [totals]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_block_under_a_fixed_heading_is_a_sample() {
        let page = "### till.sol\n```solidity\nbroken\n```\n### till_fixed_1.sol\nA remark.\n```solidity\nmended\ncode\n```\n```\nnotes\n```";
        assert_eq!(
            fixed_samples(107, page),
            [Sample { entry: 107, name: "till_fixed_1.sol".into(), code: "mended\ncode\n".into() }]
        );
    }
}
