use crate::workspace::*;

#[test]
fn the_command_line_wins_over_the_nearest_file() {
    let config = "format = 'json'\nexclude = 'old'\nfork = 'Paris'\ntimeout = 60";
    let workspace = Workspace::with(&[("code/indenture.toml", config), ("code/new.hex", STOP), ("code/old/old.hex", STOP)]);
    assert_eq!(workspace.run("scan code").each("subject"), ["new"]);
    assert_eq!(workspace.run("scan code --exclude new.*").each("subject"), ["old"]);
    assert_eq!(workspace.run("scan code --format sarif").json()["version"], "2.1.0");
}

#[test]
fn paths_start_at_the_files_folder() {
    let workspace =
        Workspace::with(&[("code/indenture.toml", "output = 'report.md'\nformat = 'markdown'"), ("code/a.hex", STOP)]);
    assert_eq!(workspace.run("scan code/a.hex").stdout, "");
    assert!(workspace.read("code/report.md").starts_with("# Indenture report"));
}

#[test]
fn a_bad_key_is_refused_with_its_line() {
    for (line, cause) in [
        ("dept = 3", "unknown field `dept`"),
        ("fork = 'sepolia'", "there is no fork"),
        ("rule = 3", "expected a string or a list"),
        ("z3 = './z3'", "`z3` names a program"),
        ("rpc = 'unused'", "`rpc` names an address"),
        ("trust-project = true", "`trust-project` grants trust"),
        ("output = '../report'", "`output` must be a path within"),
        ("depth 3", ""),
    ] {
        let workspace = Workspace::with(&[("code/indenture.toml", &format!("jobs = 1\n{line}")), ("code/a.hex", STOP)]);
        workspace.run("scan code/a.hex").is_refused_for(&format!("indenture.toml:2: {cause}"));
    }
}

#[test]
fn depth_and_effort_have_upper_limits() {
    let workspace = Workspace::with(&[("indenture.toml", "effort = 1001"), ("a.hex", STOP)]);
    workspace.run("scan a.hex").is_refused_for("--effort is at most 1000");
    workspace.run("scan a.hex --effort 0").is_refused_for("--effort");
    workspace.run("scan a.hex --effort 1 --depth 33").is_refused_for("--depth is at most 32");
    assert_eq!(workspace.run("scan a.hex --effort 1000 --depth 32").code, 0);
}

#[test]
fn more_effort_follows_more_paths() {
    let branches: String = (0..7).map(|bit| format!("if (flags & {} != 0) emit Set({bit});", 1 << bit)).collect();
    let source = format!(
        "pragma solidity ^0.8.0; contract Panel {{ event Set(uint); function set(uint flags) external {{ {branches} }} }}"
    );
    let workspace = Workspace::with(&[("Panel.sol", &source)]);
    assert_eq!(workspace.run("scan Panel.sol --format json").json()["results"][0]["reasons"][0]["kind"], "too-many-paths");
    assert_eq!(workspace.run("scan Panel.sol --format json --effort 4").each("status"), ["complete"]);
}

#[test]
fn a_lower_threshold_searches_fully_for_what_it_fails_on() {
    let source = "pragma solidity ^0.8.0; contract Gate { uint stage; address public owner = msg.sender;
        function advance() external { stage += 1; }
        function claim(address heir) external { require(stage == 2); owner = heir; } }";
    let workspace = Workspace::with(&[("Gate.sol", source)]);
    assert_eq!(workspace.run("scan Gate.sol").code, 0);
    let strict = workspace.run("scan Gate.sol --fail-on low --format json");
    assert_eq!((strict.code, &strict.findings()[0]["rule"]), (1, &"access-control".into()));
}
