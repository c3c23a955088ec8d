//! Names for findings that outlast edits elsewhere in the file.

use crate::{Finding, SubjectResult};
use sha2::{Digest, Sha256};

impl SubjectResult {
    /// Of one of this result's findings, suppressed or not. No line number or code offset goes into it.
    pub fn fingerprint(&self, finding: &Finding) -> String {
        let position = |finding: &Finding| (finding.location.line, finding.location.bytes, finding.location.pc);
        let identity = self.identity(finding);
        let all = self.findings.iter().chain(self.suppressed.iter().map(|suppressed| &suppressed.finding));
        let earlier_twins = all.filter(|other| position(other) < position(finding) && self.identity(other) == identity).count();
        let digest = Sha256::digest(format!("{}\0{earlier_twins}", identity.join("\0")));
        format!("{digest:x}")[..32].into()
    }

    fn identity(&self, finding: &Finding) -> [String; 5] {
        let location = &finding.location;
        let code = self.sources.excerpt(location).map(|excerpt| {
            let line = excerpt.line_text();
            line.split_once("//").map_or(line, |(code, _)| code).split_whitespace().collect()
        });
        [
            finding.rule.clone(),
            location.file.replace('\\', "/").trim_start_matches("./").into(),
            self.subject.clone(),
            location.function.clone().unwrap_or_default(),
            code.unwrap_or_default(),
        ]
    }
}
