//! How each peer is run, and how its answers map to categories.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::category::Category;
use crate::measure::Measured;

const CALLSTACK: &str = "Callstack Depth Attack Vulnerability";
const ORDER: &str = "Transaction-Ordering Dependence (TOD)";
const REENTRANCY: &str = "Re-Entrancy Vulnerability";
const TIMESTAMP: &str = "Timestamp Dependency";

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Peer {
    Mythril,
    Oyente,
}

impl Peer {
    /// Neither peer uses the network with these. The file comes last.
    pub fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Mythril => &["analyze", "-t", "2", "--execution-timeout", "60", "--no-onchain-data", "-o", "jsonv2", "-f"],
            Self::Oyente => &["-b", "-s"],
        }
    }

    pub fn command(self, program: &Path, code: &Path) -> Command {
        let mut command = Command::new(program);
        command.args(self.arguments()).arg(code);
        command
    }

    /// What the peer reported, or `None` if it failed.
    pub fn alarms(self, run: &Measured) -> Option<BTreeSet<String>> {
        match self {
            Self::Mythril => mythril_alarms(&run.stdout),
            Self::Oyente => oyente_alarms(&run.stderr),
        }
    }

    /// Any of these counts as finding the category. In doubt, an alarm is included.
    pub fn alarms_for(self, category: Category) -> &'static [&'static str] {
        match (self, category) {
            (Self::Mythril, Category::AccessControl) => &["SWC-105", "SWC-106", "SWC-112", "SWC-115", "SWC-124", "SWC-127"],
            (Self::Mythril, Category::Arithmetic) => &["SWC-101"],
            (Self::Mythril, Category::BadRandomness | Category::TimeManipulation) => &["SWC-116", "SWC-120"],
            (Self::Mythril, Category::DenialOfService) => &["SWC-113", "SWC-128"],
            (Self::Mythril, Category::FrontRunning) => &["SWC-114"],
            (Self::Mythril, Category::Reentrancy) => &["SWC-107"],
            (Self::Mythril, Category::UncheckedLowLevelCalls) => &["SWC-104"],
            (Self::Mythril, Category::Other) => &["SWC-109", "SWC-124"],
            (Self::Oyente, Category::BadRandomness | Category::TimeManipulation) => &[TIMESTAMP],
            (Self::Oyente, Category::DenialOfService | Category::UncheckedLowLevelCalls) => &[CALLSTACK],
            (Self::Oyente, Category::FrontRunning) => &[ORDER],
            (Self::Oyente, Category::Reentrancy) => &[REENTRANCY],
            // Oyente looks for overflows only when it has the source.
            (Self::Oyente, Category::AccessControl | Category::Arithmetic | Category::Other) | (_, Category::ShortAddresses) => {
                &[]
            }
        }
    }
}

fn mythril_alarms(output: &str) -> Option<BTreeSet<String>> {
    let reports: Value = serde_json::from_str(output).ok()?;
    let alarms: BTreeSet<_> = reports[0]["issues"].as_array()?.iter().filter_map(|issue| issue["swcID"].as_str()).collect();
    // An exception gives a well-formed report with a log entry.
    let raised = reports[0]["meta"]["logs"].as_array().into_iter().flatten().any(|entry| entry["level"] == "error");
    (!raised || !alarms.is_empty()).then(|| alarms.into_iter().map(str::to_owned).collect())
}

fn oyente_alarms(log: &str) -> Option<BTreeSet<String>> {
    let is_raised = |alarm: &&str| log.lines().any(|line| line.contains(alarm) && line.trim_end().ends_with("True"));
    let alarms: BTreeSet<_> =
        [CALLSTACK, ORDER, REENTRANCY, TIMESTAMP].into_iter().filter(is_raised).map(str::to_owned).collect();
    (log.contains("Analysis Completed") || !alarms.is_empty()).then_some(alarms)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_exception_in_mythril_is_not_a_clean_result() {
        assert_eq!(mythril_alarms(r#"[{"issues": [{"swcID": "SWC-107"}]}]"#), Some(["SWC-107".to_owned()].into()));
        assert_eq!(mythril_alarms(r#"[{"issues": [], "meta": {}}]"#), Some([].into()));
        assert_eq!(mythril_alarms(r#"[{"issues": [], "meta": {"logs": [{"level": "error"}]}}]"#), None);
    }

    #[test]
    fn only_oyentes_true_lines_are_alarms() {
        let log = format!("{TIMESTAMP}: \t False\n{REENTRANCY}: \t True\nAnalysis Completed\n");
        assert_eq!(oyente_alarms(&log), Some([REENTRANCY.to_owned()].into()));
        assert_eq!(oyente_alarms("Traceback"), None);
    }
}
