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

#[test]
fn the_way_to_a_finding_is_flagged() {
    let json = Workspace::with_example("reentrancy").run("graph Code.sol --format json").json();
    let [nodes, edges] = ["nodes", "edges"].map(|key| json["graphs"][0][key].as_array().unwrap());
    let flagged: BTreeSet<_> =
        nodes.iter().filter(|node| node["flagged"] == true).map(|node| node["group"].as_str().unwrap()).collect();
    assert!(flagged.contains("dispatcher") && flagged.contains("withdraw()") && !flagged.contains("deposit()"), "{flagged:?}");
    assert!(nodes.iter().any(|node| node["findings"][0] == "reentrancy" && node["flagged"] == true));
    assert!(edges.iter().any(|edge| edge["flagged"] == true));
}
