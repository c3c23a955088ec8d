//! Sends a script's submissions to a real ledger, through version 2 of Canton's JSON API, and compares what comes of them.

mod request;

use crate::ledger::{Event, Transaction};
use crate::lf::Program;
use crate::script::Performance;
use request::Names;
use serde_json::{Value as Json, json};
use std::time::{Duration, SystemTime};

const REQUEST_TIME: Duration = Duration::from_secs(60);
/// Canton's categories of errors that are the command's own fault.
const REFUSALS: std::ops::RangeInclusive<u64> = 8..=12;

#[derive(Clone, Debug)]
pub struct Remote {
    pub url: String,
    /// With none, commands go in the name of the user `indenture`.
    pub token: Option<String>,
}

pub enum Disagreement {
    Differs(String),
    /// The ledger wasn't asked, or didn't say.
    Unknown(String),
}

impl Remote {
    /// The answer, or else why the ledger refuses.
    fn post(&self, path: &str, body: &Json) -> Result<Result<Json, String>, Disagreement> {
        let unknown = |cause: String| Disagreement::Unknown(format!("the ledger gave no answer to {path}: {cause}"));
        let config =
            ureq::Agent::config_builder().timeout_global(Some(REQUEST_TIME)).max_redirects(0).http_status_as_error(false);
        let mut request = ureq::Agent::from(config.build()).post(format!("{}{path}", self.url.trim_end_matches('/')));
        if let Some(token) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let mut response =
            request.send_json(body).map_err(|error| unknown(error.to_string().replace(&self.url, "its address")))?;
        let status = response.status();
        let answer: Json = response.body_mut().read_json().map_err(|_| unknown(format!("status {status}, and no JSON")))?;
        let cause =
            format!("{}: {}", answer["code"].as_str().unwrap_or(status.as_str()), answer["cause"].as_str().unwrap_or_default());
        match answer["errorCategory"].as_u64() {
            _ if status.is_success() => Ok(Ok(answer)),
            Some(category) if REFUSALS.contains(&category) => Ok(Err(cause)),
            _ => Err(unknown(cause)),
        }
    }

    /// Each script gets new parties, so that runs don't meet.
    pub fn compare(&self, program: &Program, parties: &[&str], performance: &Performance) -> Result<(), Disagreement> {
        if performance.has_set_time {
            return Err(Disagreement::Unknown("it sets the time, which a real ledger doesn't allow".into()));
        }
        let run = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let mut names = Names { program, parties: Default::default(), contracts: Default::default() };
        for &party in parties {
            let answer =
                self.post("/v2/parties", &json!({"partyIdHint": format!("{party}-{run:x}")}))?.map_err(Disagreement::Unknown)?;
            names.parties.insert(party.into(), answer["partyDetails"]["party"].clone());
        }
        let mut committed = performance.transactions.iter();
        for ((submission, commits), number) in performance.submissions.iter().zip(1..) {
            let mut body = names.submission(submission, &format!("indenture-{run:x}-{number}"));
            if self.token.is_none() {
                body["commands"]["userId"] = "indenture".into();
            }
            let differs = |what: String| Err(Disagreement::Differs(format!("submission {number} {what}")));
            match (self.post("/v2/commands/submit-and-wait-for-transaction", &body)?, commits.then(|| committed.next()).flatten())
            {
                (Err(_), None) => {}
                (Err(cause), Some(_)) => return differs(format!("commits here, and the ledger refuses it with {cause}")),
                (Ok(_), None) => return differs("is refused here, and commits on the ledger".into()),
                (Ok(answer), Some(transaction)) => {
                    let events = answer["transaction"]["events"].as_array().map(Vec::as_slice).unwrap_or_default();
                    let (ours, theirs) = (outline(program, transaction), Vec::from_iter(events.iter().filter_map(described)));
                    if ours != theirs {
                        return differs(format!("does [{}] here, and [{}] on the ledger", ours.join(", "), theirs.join(", ")));
                    }
                    let created = events.iter().filter_map(|event| event.get("CreatedEvent")).cloned();
                    names.contracts.extend(transaction.created().map(|contract| contract.id).zip(created));
                }
            }
        }
        Ok(())
    }
}

/// A ledger tells of no fetch, and of nothing that was rolled back.
fn outline(program: &Program, transaction: &Transaction) -> Vec<String> {
    let told = transaction.effective().filter_map(|node| match &node.event {
        Event::Create(contract) => Some(format!("{} create", program.qualified(contract.template))),
        Event::Exercise(exercise) => {
            Some(format!("{} {}", program.qualified(exercise.contract.template), &program[exercise.choice]))
        }
        _ => None,
    });
    told.collect()
}

fn described(event: &Json) -> Option<String> {
    let event = event.get("CreatedEvent").or(event.get("ExercisedEvent"))?;
    Some(format!("{} {}", event["templateId"].as_str()?.split_once(':')?.1, event["choice"].as_str().unwrap_or("create")))
}
