//! Scripts' transaction trees, up to the names of contracts and parties.

use indenture_daml::eval::Machine;
use indenture_daml::ledger::{Transaction, tree_json};
use indenture_daml::lf::Program;
use indenture_daml::script::{run_script, script_name, scripts};
use indenture_daml::value::to_json;
use serde_json::{Value as Json, json};

fn parts(json: &Json) -> Vec<&Json> {
    let inner: Vec<&Json> =
        json.as_array().into_iter().flatten().chain(json.as_object().into_iter().flat_map(|all| all.values())).collect();
    [json].into_iter().chain(inner.into_iter().flat_map(parts)).collect()
}

/// Contracts are numbered as they are created, and parties lose their suffixes. What was sorted by either is sorted again.
fn normalised(transactions: &Json) -> Json {
    let all = parts(transactions);
    let ids = all.iter().filter(|node| node.get("create").is_some()).filter_map(|node| node["id"].as_str());
    let ids = ids.zip(0..).map(|(id, number)| (format!("\"{id}\""), format!("\"contract {number}\"")));
    let listed = all.iter().filter_map(|node| node.get("act_as").or(node.get("read_as"))?.as_array()).flatten();
    let mut parties: Vec<&str> = all.iter().filter_map(|node| node.get("party")).chain(listed).filter_map(Json::as_str).collect();
    parties.sort_by_key(|party| (std::cmp::Reverse(party.len()), *party));
    parties.dedup();
    let parties = parties.into_iter().filter_map(|party| Some((party.to_owned(), party.rsplit_once('-')?.0.to_owned() + "-_")));
    let text = ids.chain(parties).fold(transactions.to_string(), |text, (old, new)| text.replace(&old, &new));
    let mut json = serde_json::from_str(&text).unwrap_or_default();
    sort(&mut json, false);
    json
}

fn sort(json: &mut Json, is_unordered: bool) {
    let unordered = ["map", "act_as", "read_as", "signatories", "observers", "actors"];
    match json {
        Json::Object(fields) => fields.iter_mut().for_each(|(key, inner)| sort(inner, unordered.contains(&key.as_str()))),
        Json::Array(items) => {
            items.iter_mut().for_each(|item| sort(item, false));
            if is_unordered {
                items.sort_by_cached_key(Json::to_string);
                items.dedup();
            }
        }
        _ => {}
    }
}

pub fn compare(program: &Program, answers: &[Json]) -> Vec<bool> {
    let mut machine = Machine::new(program, Default::default());
    let written = |transaction: &Transaction| {
        let [act_as, read_as] =
            [&transaction.act_as, &transaction.read_as].map(|all| Vec::from_iter(all.iter().map(|party| party.as_str())));
        json!({"act_as": act_as, "read_as": read_as, "time": to_json(program, &transaction.time)["time"], "roots": tree_json(program, &transaction.roots)})
    };
    let agrees = |script| {
        let (name, performance) = (script_name(program, script), run_script(&mut machine, script));
        let answer = answers.iter().find(|answer| answer["name"] == name).unwrap_or(&Json::Null);
        let [ours, theirs] = [&performance.transactions.iter().map(written).collect(), &answer["transactions"]]
            .map(|all| normalised(all).to_string());
        let agrees = ours == theirs && (answer["outcome"] == "passed") == performance.failure.is_none();
        if !agrees {
            let same = ours.chars().zip(theirs.chars()).take_while(|(a, b)| a == b).count();
            let [ours, theirs] =
                [ours, theirs].map(|text| text.chars().skip(same.saturating_sub(150)).take(300).collect::<String>());
            println!("{name}\n  ours:   {ours}\n  theirs: {theirs}");
        }
        agrees
    };
    scripts(program, program.main).into_iter().map(agrees).collect()
}
