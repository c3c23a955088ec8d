use crate::workspace::*;
use std::collections::BTreeSet;

#[test]
fn compiled_code_has_named_functions_and_resolved_jumps() {
    let run = Workspace::with(&[("Shop.sol", SHOP)]).run("graph Shop.sol --contract Till --no-scan --format json");
    let json = run.json();
    let nodes = json["graphs"][0]["nodes"].as_array().unwrap();
    let groups: BTreeSet<_> = nodes.iter().map(|node| node["group"].as_str().unwrap()).collect();
    assert!(groups.is_superset(&["dispatcher", "add(uint256)", "reset()", "capped (shared)"].into()), "{groups:?}");
    assert!(run.stdout.contains("Shop.sol:6") && !run.stdout.contains("not resolved"));
}

#[test]
fn a_drawing_goes_to_the_file_named() {
    let workspace = Workspace::with(&[("a.hex", STOP)]);
    assert_eq!(workspace.run("graph a.hex --format svg -o a.svg").code, 0);
    assert!(workspace.read("a.svg").contains(">JUMPDEST</text>"));
    workspace.run("graph a.hex --contract Till").is_refused_for("`Till`");
}
