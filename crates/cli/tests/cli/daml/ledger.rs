//! The deployment stage, against stand-ins for a ledger and for the official compiler.

use super::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};

/// Gives these answers in turn, and passes on what it was asked.
fn serve(answers: Vec<(u16, Value)>) -> (String, Receiver<Value>) {
    let (listener, (sender, requests)) = (TcpListener::bind("127.0.0.1:0").unwrap(), channel());
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (status, answer) in answers {
            let mut stream = BufReader::new(listener.accept().unwrap().0);
            let head: Vec<String> = stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok()).unwrap();
            _ = sender.send(serde_json::from_reader(stream.by_ref().take(length)).unwrap());
            write!(stream.get_mut(), "HTTP/1.1 {status} -\r\nContent-Length: {}\r\n\r\n{answer}", answer.to_string().len())
                .unwrap();
        }
    });
    (url, requests)
}

fn signing_twice(last: (u16, Value)) -> (Run, Vec<Value>) {
    let party = |name: &str| (200, json!({"partyDetails": {"party": name}}));
    let created =
        |template: &str, id: &str| json!({"CreatedEvent": {"templateId": format!("ab12:Main:{template}"), "contractId": id}});
    let signed = json!({"ExercisedEvent": {"templateId": "ab12:Main:LeaseOffer", "choice": "Sign"}});
    let committed = |events: Value| (200, json!({"transaction": {"events": events}}));
    let answers = vec![
        party("lena::1"),
        party("tom::1"),
        committed(json!([created("LeaseOffer", "00aa")])),
        committed(json!([signed, created("Lease", "00bb")])),
        last,
    ];
    let (url, requests) = serve(answers);
    (
        Workspace::with(&[]).run(&format!("test {CASES}/daml/flat-lease --match signTwice --ledger {url}")),
        requests.try_iter().collect(),
    )
}

#[test]
fn a_ledger_gets_the_commands_with_its_own_names() {
    let (run, requests) = signing_twice((404, json!({"code": "CONTRACT_NOT_FOUND", "errorCategory": 11})));
    run.ends_with(0, &["the same on the ledger"]);
    let [create, sign] = [2, 3].map(|index| &requests[index]["commands"]["commands"][0]);
    assert_eq!(create["CreateCommand"]["createArguments"], json!({"landlord": "lena::1", "tenant": "tom::1", "rent": "900.0"}));
    assert_eq!(
        sign["ExerciseCommand"],
        json!({"templateId": "#flat-lease:Main:LeaseOffer", "contractId": "00aa", "choice": "Sign", "choiceArgument": {}})
    );
}

#[test]
fn a_ledger_that_differs_fails_the_test_and_one_that_is_down_settles_nothing() {
    signing_twice((200, json!({"transaction": {"events": []}}))).0.ends_with(1, &["submission 3 is refused here"]);
    signing_twice((503, json!({"code": "BUSY", "errorCategory": 1}))).0.ends_with(3, &["BUSY"]);
}

#[cfg(unix)]
#[test]
fn an_installed_compiler_builds_what_is_emitted() {
    use std::os::unix::fs::PermissionsExt;
    let settings = "sdk-version: 2.10.0\nname: cash\nversion: 1.0.0\nsource: .\n";
    let workspace = Workspace::with(&[
        ("cash/daml.yaml", settings),
        ("cash/Main.daml", example("idor").vulnerable),
        ("cash/.daml/dist/cash-1.0.0.dar", ""),
        ("compiler", "#!/bin/sh\necho \"$1 of\" daml/*.daml; exit 1\n"),
    ]);
    std::fs::set_permissions(workspace.path("compiler"), PermissionsExt::from_mode(0o755)).unwrap();
    let run = |arguments: &str| Run::of(workspace.command(arguments).env("INDENTURE_DAML", workspace.path("compiler")));
    run("doctor").ends_with(0, &["compiler"]);
    let emitted = run("scan cash --rule idor --emit scripts");
    assert!(emitted.stderr.contains("build of daml/Idor"), "{}", emitted.stderr);
}
