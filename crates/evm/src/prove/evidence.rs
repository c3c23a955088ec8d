//! The saved form of a verdict. It holds the contracts and the specifications, so it needs nothing else to be checked.

use super::Brief;
use super::model::workshop::{Aim, Workshop};
use super::problem::{build, plan};
use super::properties::{describe, is_reachability};
use super::replay::{Case, Claim};
use super::specs::Specs;
use super::tests::Bench;
use crate::input::Bundle;
use crate::replay::Scenario;
use crate::summary::signatures;
use crate::{CounterexampleError, Settings, Subject};
use indenture_prover::Certificate;
use indenture_report::{Grounds, Verdict};
use indenture_solver::{Budget, Solver, Workers};
use indenture_spec::SpecFile;
use indenture_term::Terms;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::borrow::Cow;
use std::time::Instant;

const VERSION: u64 = 1;
const MOST_STEPS: usize = 100_000;
const MOST_EFFORT: u32 = 1000;

#[derive(Serialize, Deserialize)]
pub struct Evidence<'e> {
    version: u64,
    property: String,
    claim: Claim,
    fork: String,
    effort: u32,
    specs: Cow<'e, [SpecFile]>,
    /// Which of the bundle's contracts is deployed, and whether it only sets others up.
    contract: usize,
    is_fixture: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    certificate: Option<Certificate>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    scenario: Option<Scenario>,
    bundle: Cow<'e, Bundle>,
}

pub struct Recheck {
    pub name: String,
    /// `Unknown` if the evidence doesn't hold.
    pub verdict: Verdict,
    pub grounds: Grounds,
}

impl<'e> Evidence<'e> {
    pub fn new(name: &str, bundle: &'e Bundle, subject: &Subject, brief: &'e Brief, settings: &Settings, claim: &Claim) -> Self {
        let contract = if let Subject::Contract(index) | Subject::Fixture(index) = *subject { index } else { 0 };
        Self {
            version: VERSION,
            property: name.into(),
            claim: claim.clone(),
            fork: settings.fork.to_string(),
            effort: settings.effort,
            specs: Cow::Borrowed(&brief.specs),
            contract,
            is_fixture: matches!(subject, Subject::Fixture(_)),
            certificate: None,
            scenario: None,
            bundle: Cow::Borrowed(bundle),
        }
    }

    pub fn certifying(self, certificate: Certificate) -> Option<Value> {
        serde_json::to_value(Self { certificate: Some(certificate), ..self }).ok()
    }

    pub fn showing(self, scenario: Scenario) -> Option<Value> {
        serde_json::to_value(Self { scenario: Some(scenario), ..self }).ok()
    }

    /// `Ok(Err(..))` says why the evidence doesn't hold.
    fn check(
        &self,
        workers: &dyn Fn() -> Result<Workers, String>,
        deadline: Option<Instant>,
    ) -> Result<Result<(Verdict, Grounds), String>, String> {
        let fork = self.fork.parse().map_err(|_| format!("unknown fork `{}`", self.fork))?;
        let settings = Settings { fork, effort: self.effort.clamp(1, MOST_EFFORT), ..Settings::default() };
        let (terms, budget, specs, bundle) =
            (Terms::default(), Budget::new(deadline, None), Specs::read(&self.specs)?, &*self.bundle);
        let workshop = Workshop::new(&terms, bundle, &settings, &budget, matches!(self.claim, Claim::Test(_)));
        let subject = if self.is_fixture { Subject::Fixture(self.contract) } else { Subject::Contract(self.contract) };
        let (mut plan, is_fixture) = plan(bundle, &subject, &specs)?;
        if workshop.is_testing {
            plan = super::model::deploy::Plan::new(bundle, plan.contract, true);
        }
        let name = match &self.claim {
            Claim::Test(signature) => format!("{}:{}", plan.contract.name, signature.split('(').next().unwrap_or_default()),
            claim => describe(&workshop, &specs, claim).0,
        };
        if name != self.property {
            return Ok(Err(format!("it is about `{name}`")));
        }
        let [holds, fails] = if is_reachability(&specs, &self.claim) {
            [Verdict::Violated, Verdict::Proved]
        } else {
            [Verdict::Proved, Verdict::Violated]
        };
        if let Some(scenario) = &self.scenario {
            if scenario.steps.len() + scenario.deployments.len() > MOST_STEPS {
                return Err(format!("a counterexample has at most {MOST_STEPS} steps"));
            }
            let case = Case { bundle, plan: &plan, specs: &specs, assertions: &workshop.assertions, is_fixture };
            let witness =
                (case.admits(scenario) && scenario.fork == fork).then(|| case.judge(&self.claim, scenario.clone())).flatten();
            let grounds = witness.map(|witness| Grounds {
                reason: "replayed on revm".into(),
                trace: witness.trace,
                state: witness.state,
                ..Grounds::default()
            });
            return Ok(grounds.map(|grounds| (fails, grounds)).ok_or_else(|| "the counterexample does not reproduce".into()));
        }
        let certificate = self.certificate.as_ref().ok_or("it holds neither a certificate nor a counterexample")?;
        let (system, goal) = if let Claim::Test(wanted) = &self.claim {
            let test = signatures(plan.contract.abi.as_ref(), &[])
                .into_iter()
                .find(|test| format!("{}{}", test.name, test.parameters) == *wanted);
            (
                Bench::new(&workshop, plan.contract)?.system(&test.ok_or("the contract has no such test")?)?,
                workshop.goal(Aim::Test),
            )
        } else {
            let problem = build(&workshop, &plan, is_fixture, &specs)?;
            let &(_, goal) =
                problem.claims.iter().find(|(claim, _)| *claim == self.claim).ok_or("the contracts have no such property")?;
            (problem.system, goal)
        };
        let (workers, reason) = (workers()?, "checked against the model rebuilt from the code".to_owned());
        let invariant = certificate.check(&terms, &system, &Solver::new(&terms, &workers, &budget), goal);
        Ok(invariant.map(|invariant| (holds, Grounds { reason, invariant, ..Grounds::default() })))
    }
}

/// Whether the file is one of these, rather than a scan's counterexample.
pub fn is_proof_evidence(saved: &Value) -> bool {
    saved.get("property").is_some()
}

pub fn recheck(
    saved: &Value,
    workers: &dyn Fn() -> Result<Workers, String>,
    deadline: Option<Instant>,
) -> Result<Recheck, CounterexampleError> {
    if let Some(version) = saved["version"].as_u64().filter(|&version| version != VERSION) {
        return Err(CounterexampleError(format!("the evidence has format version {version}, and this release reads {VERSION}")));
    }
    let evidence = Evidence::deserialize(saved)
        .map_err(|error| CounterexampleError(format!("not a certificate or a counterexample: {error}")))?;
    let checked = evidence.check(workers, deadline).map_err(CounterexampleError)?;
    let (verdict, grounds) = checked.unwrap_or_else(|reason| (Verdict::Unknown, Grounds { reason, ..Grounds::default() }));
    Ok(Recheck { name: evidence.property, verdict, grounds })
}
