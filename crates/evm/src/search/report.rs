//! Judges a candidate on revm, shrinks it, and writes it up. Nothing else makes a replayed finding.

use super::{Doubt, Found, Goal, Search, Story};
use crate::cast;
use crate::gaps::Gap;
use crate::machine::Site;
use crate::replay::{Counterexample, Names, Scenario, shrink};
use crate::rules::Claim;
use indenture_report::{Evidence, Finding, Label, Severity};

/// For one goal.
pub const MOST_CANDIDATES: usize = 4;

#[derive(Clone)]
pub struct Candidate {
    pub claim: Claim,
    pub site: Site,
    /// Follows the function's name.
    pub message: String,
    /// The remark on `site`.
    pub label: &'static str,
    pub related: Vec<(Site, &'static str)>,
    /// A secret that the story needs is one that an honest sender has.
    pub known_to_sender: bool,
}

impl Candidate {
    pub fn new(claim: impl Into<Claim>, site: Site, message: impl Into<String>, label: &'static str) -> Self {
        Self { claim: claim.into(), site, message: message.into(), label, related: Vec::new(), known_to_sender: false }
    }

    pub fn known_to_sender(self) -> Self {
        Self { known_to_sender: true, ..self }
    }

    pub fn with_remark(mut self, site: Option<Site>, text: &'static str) -> Self {
        self.related.extend(site.map(|site| (site, text)));
        self
    }
}

impl<'a> Search<'a> {
    /// Whether a finding at or above `medium` already stands at the site.
    pub fn has_reported(&self, site: Site) -> bool {
        self.reported.borrow().iter().any(|&(known, severity)| known == site && severity >= Severity::Medium)
    }

    pub fn has_mentioned(&self, site: Site) -> bool {
        self.reported.borrow().iter().any(|&(known, _)| known == site)
    }

    /// Finds a story and reports it. One that does no harm is followed by one down other paths.
    pub fn pursue<T>(&self, goal: Goal, tell: impl Fn(&mut Story<'a>) -> Option<T>, describe: impl Fn(&Found<T>) -> Candidate) {
        let mut tried = Vec::new();
        while tried.len() < MOST_CANDIDATES {
            let found = self.find(goal.even_if_unreached(goal.unreached && tried.is_empty()), |story| {
                let parts = tell(story)?;
                tried.iter().try_for_each(|route| story.require(story.leaves(route))).map(|()| parts)
            });
            let route = found.as_ref().map(|found| found.route.clone());
            if !self.report(found, &describe) {
                return;
            }
            tried.extend(route);
        }
    }

    /// Reports what was found, if its witness holds. Returns whether it ran as predicted and did no harm.
    pub fn report<T>(&self, found: Option<Found<T>>, describe: impl FnOnce(&Found<T>) -> Candidate) -> bool {
        let Some(found) = found else { return false };
        let candidate = describe(&found);
        let (severity, why) = match found.doubt {
            None => return self.replay(found.entry, candidate, found.scenario),
            Some(Doubt::NeedsPreimage) if !candidate.known_to_sender => return false,
            Some(Doubt::NeedsPreimage) => {
                (self.page.severity, "it takes the preimage of a hash, which only the honest sender knows".to_owned())
            }
            Some(Doubt::Unreached) => (
                Severity::Low,
                format!("it works from some states, but no way to one was found in {} transactions", self.settings.depth),
            ),
        };
        let names = self.names(&found.scenario);
        let counterexample = Counterexample::new(self.page.id, candidate.claim.clone(), candidate.site, found.scenario, names);
        self.record(found.entry, &candidate, &counterexample, severity, Evidence::Unconfirmed, why);
        false
    }

    /// A scenario that doesn't even run as predicted leaves a gap.
    fn replay(&self, entry: usize, candidate: Candidate, scenario: Scenario) -> bool {
        let names = self.names(&scenario);
        let Some(first) = candidate.claim.judge(&scenario, &names) else {
            let diverged = scenario.up_to_last::<0>().is_none();
            tracing::debug!(diverged, "no {} in {}", self.page.id, serde_json::json!(names.trace(&scenario)));
            if diverged {
                self.note(Gap::ReplayDiverged, entry);
            } else {
                self.harmless.borrow_mut().insert(self.place(entry));
            }
            return !diverged;
        };
        let severity = |witness: &crate::rules::Witness| witness.lessened_to.unwrap_or(self.page.severity);
        let holds = |smaller: &Scenario| {
            self.solver.budget.check().is_ok()
                && candidate.claim.judge(smaller, &names).is_some_and(|witness| severity(&witness) == severity(&first))
        };
        let mut scenario =
            if candidate.claim.shrinks() { shrink(scenario, candidate.claim.own_steps(), &holds) } else { scenario };
        if let Some(backing) = scenario.backing.clone() {
            if let Some(error) = backing.failure.take() {
                self.system.genesis.chain_error.set(error).ok();
                return false;
            }
            scenario.backing = None;
            backing
                .read
                .take()
                .into_iter()
                .for_each(|(address, account)| _ = scenario.accounts.entry(address).or_insert(account));
        }
        // What is saved is what is judged last.
        let counterexample = Counterexample::new(self.page.id, candidate.claim.clone(), candidate.site, scenario, names);
        let Some(witness) = counterexample.judge() else {
            self.note(Gap::ReplayDiverged, entry);
            return false;
        };
        self.record(entry, &candidate, &counterexample, severity(&witness), Evidence::Replayed, witness.text);
        false
    }

    fn record(
        &self,
        entry: usize,
        candidate: &Candidate,
        counterexample: &Counterexample,
        severity: Severity,
        evidence: Evidence,
        witness: String,
    ) {
        let function = if candidate.site.code.init { "constructor" } else { &self.system.entries[entry].name };
        let trail = counterexample.trail();
        let locate = |site: Site| {
            let before = trail.iter().position(|&run| run == site).map_or(&[][..], |first| &trail[..first]);
            self.sources.location(self.sources.own_place(site, before), function)
        };
        let location = locate(candidate.site);
        let related = candidate.related.iter().map(|&(site, text)| Label { location: locate(site), text: text.to_owned() });
        let finding = Finding {
            rule: self.page.id.to_owned(),
            severity,
            evidence,
            message: format!("`{function}` {}", candidate.message),
            label: candidate.label.to_owned(),
            related: related.filter(|label| label.location != location).collect(),
            location,
            witness,
            trace: counterexample.names.trace(&counterexample.scenario),
            help: self.page.help.to_owned(),
            counterexample: (evidence == Evidence::Replayed).then(|| serde_json::to_value(counterexample).ok()).flatten(),
        };
        if severity >= Severity::Medium {
            self.harmless.borrow_mut().remove(&self.place(entry));
        }
        self.reported.borrow_mut().push((candidate.site, severity));
        keep_gravest(&mut self.findings.borrow_mut(), finding);
    }

    pub fn names(&self, scenario: &Scenario) -> Names {
        let genesis = &self.system.genesis;
        let numbered = |kind: &'static str| (1..).map(move |number| format!("{kind}{number}"));
        let outsiders = scenario.puppets.iter().copied().zip(numbered("contract"));
        let parties = genesis.parties.iter().copied().zip(numbered("party"));
        let tokens = scenario.outside_tokens.iter().copied().zip(numbered("token"));
        let people = cast::PEOPLE.into_iter().zip(["deployer", "user", "attacker", "accomplice"].map(str::to_owned));
        let contracts = genesis.contracts.iter().map(|contract| (contract.address, contract.name.clone()));
        Names {
            subject: genesis.contracts.first().map(|contract| contract.address).unwrap_or_default(),
            accounts: outsiders.chain(parties).chain(tokens).chain(people).chain(contracts).collect(),
            functions: genesis.contracts.iter().map(|contract| (contract.address, contract.signatures.clone())).collect(),
            constructors: genesis
                .deployments
                .iter()
                .map(|deployed| (deployed.address, (deployed.code_len, deployed.parameters.clone())))
                .collect(),
        }
    }
}

/// Adds the finding, unless one at least as grave stands on the same line.
pub fn keep_gravest(findings: &mut Vec<Finding>, new: Finding) {
    let place = |finding: &Finding| (finding.location.file.clone(), finding.location.line.or(finding.location.pc));
    let gravity = |finding: &Finding| (finding.severity, finding.evidence == Evidence::Replayed);
    match findings.iter_mut().find(|known| place(known) == place(&new)) {
        Some(known) if gravity(known) < gravity(&new) => *known = new,
        Some(_) => {}
        None => findings.push(new),
    }
}
