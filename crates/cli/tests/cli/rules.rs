//! What each rule's page says is so.

use crate::workspace::*;

#[test]
fn each_vulnerable_example_is_attacked() {
    let is_missed = |rule: &&str| {
        let run = Workspace::with_example(rule).run("scan Code.sol --format json");
        run.code != 1 || run.attack(rule).is_none()
    };
    let missed: Vec<_> = indenture::rules().iter().map(|page| page.id).filter(is_missed).collect();
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
fn each_fixed_example_is_clean() {
    let outcomes = indenture::rules().into_iter().map(|page| {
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
