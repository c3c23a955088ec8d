//! What each rule's page says is so, and its evidence stands up.

use super::*;

fn pages() -> impl Iterator<Item = &'static indenture::report::RulePage> {
    indenture::rules().into_iter().filter(|page| is_daml(page))
}

#[test]
fn each_rule_tells_its_two_examples_apart() {
    for page in pages() {
        let [vulnerable, fixed] = [page.vulnerable, page.fixed].map(|text| with_module(text).run("scan Main.daml --format json"));
        let has_it = |run: &Run| run.findings().iter().any(|finding| finding["rule"] == page.id);
        assert!(has_it(&vulnerable) && !has_it(&fixed), "{}", page.id);
        assert_eq!((fixed.code, fixed.alarms()), (0, Vec::new()), "{}", page.id);
    }
}

#[test]
fn each_attack_replays_and_runs_as_a_script_until_the_flaw_is_mended() {
    for rule in ["idor", "access-control", "weak-signatory", "replayable-choice", "value-not-conserved", "runtime-error"] {
        let workspace = with_module(example(rule).vulnerable);
        assert!(workspace.run(&format!("scan Main.daml --rule {rule} --format json")).attack(rule).is_some(), "{rule}");
        workspace
            .run(&format!("scan Main.daml --rule {rule} --offline --emit scripts --format json -o report.json"))
            .ends_with(1, &["wrote"]);
        workspace.run("replay report.json").ends_with(1, &[rule]);
        workspace.run("test scripts").ends_with(0, &["passed["]);
        workspace.write("Main.daml", example(rule).fixed);
        workspace.run("replay report.json").is_refused_for("no longer the package");
        // A crash and a refusal are alike to a script, and so are two sizes of a split.
        if !["runtime-error", "value-not-conserved"].contains(&rule) {
            workspace.run("test scripts").ends_with(1, &["failed["]);
        }
    }
}

#[test]
fn an_emitted_policy_holds_until_a_right_changes() {
    let sound = example("idor").fixed;
    let workspace = with_module(sound);
    workspace.write("policy.toml", &workspace.run("scan Main.daml --emit-policy").stdout);
    workspace.run("scan Main.daml --policy policy.toml").ends_with(0, &["complete"]);
    for (old, new) in [
        ("controller buyer", "controller seller"),
        ("signatory buyer, seller", "signatory buyer"),
        ("signatory issuer", "signatory owner"),
    ] {
        workspace
            .write("Main.daml", &sound.replace(old, new).replace("exercise cashId Give with receiver = seller", "pure cashId"));
        assert!(workspace.run("scan Main.daml --policy policy.toml --format json").attack("access-control").is_some(), "{new}");
    }
}

#[test]
fn a_policy_that_names_nothing_real_is_refused() {
    let workspace = with_module(example("idor").fixed);
    for (policy, cause) in [
        ("[template.Cash]", "Module:Template"),
        ("[template.'Main:Cash']\nsignatories = ['amount']", "no party there"),
        ("[templat]", "line 1"),
    ] {
        workspace.write("policy.toml", policy);
        workspace.run("scan Main.daml --policy policy.toml").is_refused_for(cause);
    }
}

#[test]
fn the_data_model_says_who_does_what() {
    let graph = with_module(example("idor").fixed).run("graph Main.daml --format json").json();
    let sale = &graph["graphs"][0]["model"]["templates"][1];
    let pay = sale["choices"].as_array().unwrap().iter().find(|choice| choice["name"] == "Pay").unwrap();
    let told = [&sale["name"], &pay["controllers"], &pay["fetches"], &pay["exercises"]];
    assert_eq!(serde_json::json!(told), serde_json::json!(["Main:Sale", ["buyer"], ["Main:Cash"], ["Main:Cash.Give"]]));
}

#[test]
fn saved_verdicts_are_checked_again() {
    let workspace = with_module(example("value-not-conserved").fixed);
    workspace
        .write("kept.spec", "property kept { always(SUM(Cash.amount) > prev(SUM(Cash.amount)) ==> CHOICE == Cash.create); }");
    workspace.write("few.spec", "property few { always(COUNT(Cash) < 2); }");
    for (name, code, verdict) in [("kept", 0, "the certificate holds"), ("few", 1, "COUNT(Cash) = 2")] {
        workspace
            .run(&format!("prove Main.daml --spec {name}.spec --save saved --format json -o report.json"))
            .ends_with(code, &["wrote"]);
        workspace.run("replay report.json").ends_with(code, &[verdict]);
    }
}
