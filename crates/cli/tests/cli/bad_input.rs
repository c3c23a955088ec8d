use crate::workspace::*;

const ADDRESS: &str = "0x00000000000000000000000000000000000000aa";

#[test]
fn a_bad_file_is_named_with_its_cause() {
    let workspace = Workspace::with(&[
        ("odd.hex", "60zz"),
        ("Broken.sol", "pragma solidity ^0.8.0;\ncontract Broken { uint }"),
        ("Lost.sol", "pragma solidity ^0.8.0;\nimport './Gone.sol';"),
        ("notes.txt", "hello"),
    ]);
    for (file, cause) in [
        ("odd.hex", "odd.hex"),
        ("Broken.sol", "Broken.sol:2"),
        ("Lost.sol", "Gone.sol"),
        ("notes.txt", ".sol"),
        ("none.sol", "none.sol"),
    ] {
        workspace.run(&format!("scan {file}")).is_refused_for(cause);
    }
}

#[test]
fn bad_usage_is_refused() {
    let workspace = Workspace::with(&[("a.hex", STOP), ("list.json", "[]"), ("state.json", "{}")]);
    for (arguments, cause) in [
        ("scan", "PATH"),
        ("scan a.hex --rule re-entry", "no rule `re-entry`"),
        ("scan a.hex --fork sepolia", "no fork `sepolia`"),
        ("scan a.hex --format yaml", "sarif"),
        ("scan a.hex --timeout nan", "above 0"),
        ("scan a.hex --depth 0", "--depth"),
        ("scan a.hex --match (", "--match"),
        ("scan a.hex --exclude [", "--exclude"),
        ("scan a.hex --remap lib", "PREFIX=PATH"),
        ("scan a.hex --baseline list.json", "list.json: not a baseline"),
        ("scan a.hex --contract Till", "`Till`"),
        ("scan --state list.json", "list.json"),
        ("scan --state state.json", "no account has code"),
        (&format!("scan --state state.json --address {ADDRESS}"), "no code at"),
        (&format!("scan a.hex --address {ADDRESS}"), "--address needs"),
        (&format!("scan --rpc unused --address {ADDRESS} --offline"), "--offline forbids --rpc"),
        ("explain re-entry", "no rule `re-entry`"),
        ("replay a.hex", "a.hex"),
        ("replay list.json", "list.json"),
    ] {
        workspace.run(arguments).is_refused_for(cause);
    }
}

#[test]
fn a_report_with_no_counterexample_cannot_be_replayed() {
    Workspace::with(&[("report.json", r#"{"version": 1, "results": []}"#)])
        .run("replay report.json")
        .is_refused_for("no counterexample");
}

#[test]
fn nothing_to_check_is_no_pass() {
    let workspace = Workspace::with(&[("empty/README", ""), ("Priced.sol", "pragma solidity ^0.8.0; interface Priced {}")]);
    workspace.run("scan empty").is_refused_for("nothing to check");
    workspace.run("scan Priced.sol").is_refused_for("nothing to check");
}

#[test]
fn a_missing_solver_is_named_and_doctor_still_runs() {
    let workspace = Workspace::with(&[("a.hex", STOP)]);
    let without_solver = |arguments| Run::of(workspace.command(arguments).env("INDENTURE_Z3", "no-such-z3"));
    without_solver("scan a.hex --offline").is_refused_for("no-such-z3");
    let doctor = without_solver("doctor");
    assert!(doctor.code == 0 && doctor.stdout.contains("no-such-z3"), "{}", doctor.stdout);
}

#[test]
fn one_bad_file_does_not_stop_the_rest() {
    let workspace = Workspace::with(&[("a.hex", "60zz"), ("b.hex", STOP)]);
    let run = workspace.run("scan a.hex b.hex --format json --write-baseline known.json");
    assert_eq!(run.each("status").iter().map(|status| status == "error").collect::<Vec<_>>(), [true, false]);
    run.is_refused_for("known.json: not written");
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let workspace = Workspace::with(&[("a.hex", STOP)]);
    let (_, writer) = std::io::pipe().unwrap();
    let mut command = workspace.command("graph a.hex --no-scan -v");
    assert_eq!(command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code(), Some(0));
}
