//! Source as people write and save it, right and wrong.

use super::*;

const HEADER: &str = "module Main where\nimport Daml.Script\n";

#[test]
fn the_language_and_its_library_behave_as_documented() {
    let run = Workspace::with(&[]).run(&format!("test {CASES}/daml-language"));
    run.ends_with(0, &["passed[Syntax:", "passed[Classes:", "passed[Library:", "passed[Ledger:", "passed[Consensus:"]);
}

#[test]
fn an_error_names_its_cause_and_its_place() {
    let errors = [
        ("x : Int\nx = \"one\"", "expected `Int`, found `Text`"),
        ("x = 1\ny = z", "cannot find the value `z`"),
        ("data R = R with a : Int\nx = (R 1).b", "no field `b` on the type `R`"),
        ("data R = R with a : Int\nx = R {}", "the field `a` is missing"),
        ("x = 1\ny = show not", "there is no instance `Show (Bool -> Bool)`"),
        ("x = 1\ny = 1 == 2 == 3", "without brackets"),
        ("x : Numeric 2\nx = 0.125", "can't hold this number"),
        ("x = 1\ny = let z = z in z", "defined by itself"),
        ("x = 1\ny = (1, 2", "expected `)`"),
        ("x = 1\ny = \"open", "no closing quote"),
        ("x = 1\ntemplate T with f : Int -> Int; p : Party where signatory p", "can't be stored on a ledger"),
        ("class A a => B a\nclass B a => A a", "is its own superclass"),
        ("x = 1\ninstance Semigroup Int", "lacks the method `<>`"),
    ];
    for (code, cause) in errors {
        with_module(&format!("{HEADER}{code}\n")).run("test Main.daml").ends_with(2, &[cause, "Main.daml:4:"]);
    }
}

#[test]
fn one_run_reports_each_broken_declaration() {
    with_module(&format!("{HEADER}a = (\nb = 1\nc = ]\n")).run("scan Main.daml").ends_with(2, &["Main.daml:3:", "Main.daml:5:"]);
}

#[test]
fn what_is_not_supported_is_incomplete() {
    for (code, name) in [
        ("type family F a", "type families"),
        ("x = let infixl 6 `f`; f = max in 1", "a fixity"),
        ("x = scenario", "`scenario`"),
        ("data Shown a = Show a => Shown a", "existential types"),
    ] {
        with_module(&format!("{}\n{code}\n", example("idor").fixed)).run("scan Main.daml").ends_with(3, &["Main.daml:", name]);
    }
}

#[test]
fn the_older_form_of_an_interface_instance_means_the_same() {
    let text = std::fs::read_to_string(format!("{CASES}/daml-language/daml/Ledger.daml")).unwrap();
    let (before, rest) = text.split_once("interface instance ").unwrap();
    let (interface, body) = (rest.split_once(" for ").unwrap().0, rest.split_once(" where").unwrap().1);
    let workspace = Workspace::with(&[("Ledger.daml", &format!("{before}implements {interface} where{body}"))]);
    workspace.run("test Ledger.daml").ends_with(0, &["passed[Ledger:interfaces]"]);
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_finding() {
    let text = format!("\u{feff}\r\n{}", example("idor").vulnerable.replace('\n', " \r\n"));
    assert!(with_module(&text).run("scan Main.daml --format json").attack("idor").is_some());
}

#[test]
fn source_past_the_limits_is_refused() {
    let doubling: String = (0..40).map(|level| format!("type T{} = (T{level}, T{level})\n", level + 1)).collect();
    for code in [
        format!("x = {}1", "(".repeat(100_000)),
        format!("x = 1{}", " + 1".repeat(100_000)),
        format!("type T0 = Int\n{doubling}"),
    ] {
        with_module(&format!("{HEADER}{code}\n")).run("test Main.daml").is_refused_for("which is the limit");
    }
}

#[test]
fn a_long_script_runs() {
    let steps: String = (0..1900).map(|step| format!("  n <- pure (n + {step})\n")).collect();
    with_module(&format!("{HEADER}long = script do\n  let n = 0\n{steps}  assert (n == 1804050)\n"))
        .run("test Main.daml")
        .ends_with(0, &["1 passed"]);
}

#[test]
fn the_packages_of_a_workspace_are_built_from_source() {
    let settings = |name: &str, more: &str| format!("sdk-version: 3.4.11\nname: {name}\nversion: 1.0.0\nsource: daml\n{more}");
    let user = "module Use where\nimport Daml.Script\nimport qualified Money.Main as M\nissue = script do\n  bank <- allocateParty \"Bank\"\n  submit bank (createCmd (M.Cash bank bank 1.0))\n";
    let workspace = Workspace::with(&[
        ("multi-package.yaml", "packages: [./cash, ./user]"),
        ("cash/daml.yaml", &settings("cash", "")),
        ("cash/daml/Main.daml", example("idor").vulnerable),
        (
            "user/daml.yaml",
            &settings("user", "data-dependencies: [../cash/.daml/dist/cash-1.0.0.dar]\nmodule-prefixes: {cash-1.0.0: Money}"),
        ),
        ("user/daml/Use.daml", user),
    ]);
    workspace.run("test .").ends_with(0, &["passed[Use:issue]"]);
    workspace.run("scan cash").ends_with(1, &["high[idor]", "cash/daml/Main.daml:"]);
    workspace.write("user/daml.yaml", &settings("user", "data-dependencies:\n- ${WANTED}.dar"));
    workspace.run("test user").is_refused_for("variable WANTED");
    Run::of(workspace.command("test user").env("WANTED", "lost")).is_refused_for("lost.dar");
}
