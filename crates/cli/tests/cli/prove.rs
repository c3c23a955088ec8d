use crate::workspace::*;

fn spec(name: &str) -> String {
    format!("property {name} {{ always(Till.total <= 9); }}\n")
}

#[test]
fn with_no_property_there_is_nothing_to_check() {
    let workspace = Workspace::with(&[("Shop.sol", SHOP), ("Till.spec", &spec("capped"))]);
    workspace.run("prove Shop.sol").is_refused_for("nothing to check: there is no property; write an `assert`, or give --spec");
    workspace.run("prove Shop.sol --spec Till.spec --contract Till --contract Tilt").is_refused_for("named `Tilt`");
}

#[test]
fn bad_options_are_refused() {
    let workspace = Workspace::with(&[("Shop.sol", SHOP)]);
    for (options, cause) in [
        ("--spec erc21", "erc21: this is neither a file nor a built-in specification"),
        ("--engine luck", "k-induction"),
        ("--accept unknown", "bounded"),
        ("--rule reentrancy", "--rule"),
        ("--setup Nobody", "named `Nobody`"),
    ] {
        workspace.run(&format!("prove Shop.sol {options}")).is_refused_for(cause);
    }
}

#[test]
fn a_layout_names_the_variables_of_one_contract() {
    let layout = r#"{"storage": [{"label": "total", "offset": 0, "slot": "0", "type": "t_uint256"}],
        "types": {"t_uint256": {"encoding": "inplace", "label": "uint256", "numberOfBytes": "32"}}}"#;
    let workspace =
        Workspace::with(&[("Shop.sol", SHOP), ("Till.spec", &spec("capped")), ("layout.json", layout), ("bad.json", "{}")]);
    workspace.write("Till.hex", &workspace.creation_code("Shop.sol", "Till"));
    assert_eq!(
        workspace.run("prove Till.hex --spec Till.spec --layout layout.json --format json").names("properties"),
        ["capped"]
    );
    workspace.run("prove Till.hex --spec Till.spec --layout bad.json").is_refused_for("not a storage layout");
    workspace.run("prove Shop.sol --spec Till.spec --layout layout.json").is_refused_for("pick it with --contract");
}

#[test]
fn a_file_wins_over_a_built_in_name() {
    let workspace = Workspace::with(&[("Shop.sol", SHOP), ("erc20", &spec("mine"))]);
    assert_eq!(workspace.run("prove Shop.sol --contract Till --spec erc20 --format json").names("properties"), ["mine"]);
}

#[test]
fn a_specification_among_the_sources_is_no_input() {
    let workspace = Workspace::with(&[("code/Shop.sol", SHOP), ("code/spec.sol", &spec("capped"))]);
    assert_eq!(workspace.run("prove code --contract Till --spec code/spec.sol --format json").each("subject"), ["Till"]);
}

#[test]
fn the_configuration_names_specifications_within_its_folder() {
    let config = "spec = 'Till.spec'\nengine = ['search', 'k-induction']\naccept = 'bounded'\ncontract = 'Till'\nformat = 'json'";
    let workspace =
        Workspace::with(&[("code/Shop.sol", SHOP), ("code/Till.spec", &spec("capped")), ("code/indenture.toml", config)]);
    assert_eq!(workspace.run("prove code/Shop.sol").names("properties"), ["capped"]);
    workspace.write("other.spec", &spec("other"));
    assert_eq!(workspace.run("prove code/Shop.sol --spec other.spec").names("properties"), ["other"]);
    workspace.write("code/indenture.toml", "spec = ['erc20', '../other.spec']");
    workspace.run("prove code/Shop.sol").is_refused_for("`spec` must be a path within this file's folder");
}

#[test]
fn a_summarys_stand_in_runs_on_old_forks_and_is_no_subject() {
    let safe = "pragma solidity ^0.4.24;\ncontract Safe { address token; constructor(address kept) public { token = kept; } }";
    let spec = "summary this.token is erc20;\nproperty empty { always(this.token == 0 || this.token.balanceOf(this) == 0); }";
    let workspace = Workspace::with(&[("Safe.sol", safe), ("Safe.spec", spec)]);
    let run = workspace.run("prove Safe.sol --spec Safe.spec --fork byzantium --format json");
    assert_eq!(run.each("subject"), ["Safe"]);
    assert!(run.code == 1 && run.gather("properties")[0]["verdict"] == "violated", "{}", run.stdout);
    workspace.run("prove Safe.sol --spec Safe.spec --contract StandardToken").is_refused_for("named `StandardToken`");
}
