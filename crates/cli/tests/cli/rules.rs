//! What each rule's page says is so.

use crate::workspace::*;

#[test]
fn each_vulnerable_example_is_attacked() {
    let is_missed = |rule: &&str| {
        let run = Workspace::with_example(rule).run("scan Code.sol --format json");
        run.code != 1 || run.attack(rule).is_none()
    };
    let missed: Vec<_> = evm_rules().iter().map(|page| page.id).filter(is_missed).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn each_fixed_example_is_clean() {
    let outcomes = evm_rules().into_iter().map(|page| {
        let run = Workspace::with(&[("Code.sol", page.fixed)]).run("scan Code.sol --format json");
        (page.id, run.code, run.alarms())
    });
    let unclean: Vec<_> = outcomes.filter(|(_, code, alarms)| *code != 0 || !alarms.is_empty()).collect();
    assert!(unclean.is_empty(), "{unclean:?}");
}

#[test]
fn each_rule_is_listed_and_explained() {
    let workspace = Workspace::with(&[]);
    let list = workspace.run("explain").stdout;
    for page in indenture::rules() {
        let run = workspace.run(&format!("explain {}", page.id));
        assert!(run.code == 0 && list.contains(page.id) && run.stdout.contains(page.title), "{}", page.id);
        let mut examples = page.vulnerable.lines().chain(page.fixed.lines()).filter(|line| line.contains("function"));
        assert!(examples.all(|line| run.stdout.contains(line.trim())), "{}", run.stdout);
    }
}

/// The last contract of the example, as creation code with no ABI and no source.
fn as_bytecode(source: &str) -> Run {
    let workspace = Workspace::with(&[("Code.sol", source)]);
    let name = source.lines().rev().find_map(|line| line.strip_prefix("contract ")?.split(' ').next()).unwrap();
    workspace.write("Code.hex", &workspace.creation_code("Code.sol", name));
    workspace.run("scan Code.hex --format json")
}

#[test]
fn bare_bytecode_gives_the_same_verdicts() {
    for page in evm_rules() {
        assert!(as_bytecode(page.vulnerable).attack(page.id).is_some(), "missed {}", page.id);
        let fixed = as_bytecode(page.fixed);
        assert_eq!((fixed.code, fixed.alarms()), (0, Vec::new()), "{}", page.id);
    }
}

#[test]
fn a_search_that_is_cut_short_is_inconclusive() {
    let page = indenture::rule("reentrancy").unwrap();
    let workspace = Workspace::with(&[("Code.sol", page.fixed)]);
    for budget in [1, 500, 5_000, 20_000] {
        let run = workspace.run(&format!("scan Code.sol --format json --budget {budget}"));
        assert_eq!((run.code, run.each("status")), (3, vec!["incomplete".to_owned()]), "{budget}");
    }
}

#[test]
fn a_function_whose_terms_grow_with_the_square_of_its_length_is_given_up() {
    let source = "pragma solidity ^0.8.0;
        contract Tally {
            mapping(uint => uint) counts;
            function spread(uint from) external { unchecked { for (uint i; i < 2000; i++) counts[from * i] += 1; } }
        }";
    let run = Workspace::with(&[("Code.sol", source)]).run("scan Code.sol --format json --rule tx-origin --budget 100000000000");
    assert_eq!((run.code, run.each("status")), (3, vec!["incomplete".to_owned()]));
    assert!(run.stdout.contains("too-many-paths"), "{}", run.stdout);
}

#[test]
fn an_assertion_behind_a_great_many_failing_paths_is_still_found() {
    let checks: String = (0..400).map(|key| format!("check({key});")).collect();
    let source = format!(
        "pragma solidity ^0.8.0;
        contract Many {{
            mapping(uint => uint) faults;
            function check(uint key) internal view {{ assert(faults[key] == 0); }}
            function f(uint x) external view {{ {checks} assert(x != 7); }}
        }}"
    );
    let run = Workspace::with(&[("Code.sol", &source)]).run("scan Code.sol --format json --rule assertion-failure");
    assert!(run.attack("assertion-failure").is_some() && run.stdout.contains("too-many-paths"), "{}", run.stdout);
}

#[test]
fn an_attack_that_no_sequence_reaches_is_low_and_unconfirmed() {
    let source = indenture::rule("reentrancy")
        .unwrap()
        .vulnerable
        .replace("function deposit() external payable", "function deposit() internal");
    let source = source.replace(
        "function withdraw",
        "function share(address to) external { balances[to] += balances[msg.sender]; }\n    function withdraw",
    );
    let run = Workspace::with(&[("Code.sol", &source)]).run("scan Code.sol --format json --rule reentrancy");
    let findings: Vec<_> =
        run.findings().iter().map(|finding| (finding["severity"].clone(), finding["evidence"].clone())).collect();
    assert_eq!((run.code, findings), (0, vec![("low".into(), "unconfirmed".into())]));
}

#[test]
fn roles_and_guarded_sums_are_settled_without_z3() {
    let source = "pragma solidity ^0.7.6; contract Coin {
        address owner = msg.sender;
        mapping(address => uint256) held;
        function hand(address next) external { require(msg.sender == owner); owner = next; }
        function close() external { require(msg.sender == owner); selfdestruct(msg.sender); }
        function buy() external payable { held[msg.sender] += msg.value; }
    }";
    let run = Workspace::with(&[("Code.sol", source)])
        .run("scan Code.sol --format json --rule open-selfdestruct,access-control,integer-overflow");
    assert_eq!((run.code, &run.json()["results"][0]["statistics"]["solver_queries"]), (0, &0.into()));
}
