//! Real installs through pip and npm, with shell scripts standing in for programs that a user might have.
#![cfg(test)]
#![cfg(unix)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use indenture_toolchain::{Solc, ToolError, Toolchain};
use semver::{Version, VersionReq};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

/// Sees only what the test puts into the folder.
fn isolated(offline: bool) -> (TempDir, Toolchain) {
    let folder = tempdir().unwrap();
    let mut toolchain = Toolchain::new(offline);
    for (name, subfolder) in [("INDENTURE_CACHE", "cache"), ("PATH", "bin"), ("HOME", "home")] {
        toolchain = toolchain.with_variable(name, folder.path().join(subfolder));
    }
    for name in ["INDENTURE_Z3", "INDENTURE_SOLC", "INDENTURE_FORGE", "INDENTURE_ANVIL"] {
        toolchain = toolchain.with_variable(name, "");
    }
    (folder, toolchain)
}

/// Written by a child: a file that this process held open could be busy when another test's fork inherits it.
fn script(folder: &TempDir, name: &str, body: &str) -> PathBuf {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut writer =
        Command::new("sh").args(["-c", r#"cat > "$0" && chmod +x "$0""#]).arg(&path).stdin(Stdio::piped()).spawn().unwrap();
    write!(writer.stdin.take().unwrap(), "#!/bin/sh\n{body}\n").unwrap();
    assert!(writer.wait().unwrap().success());
    path
}

fn real(name: &str) -> String {
    format!("exec '{}' \"$@\"", which::which(name).unwrap().display())
}

fn lines(path: &Path) -> usize {
    fs::read_to_string(path).unwrap().lines().count()
}

fn npm_solc(minor: u64, patch: u64) -> Solc {
    Solc { version: Version::new(0, minor, patch), executable: None }
}

fn input(source: &str) -> String {
    let settings = json!({"outputSelection": {"*": {"*": ["evm.bytecode.object"]}}});
    format!("{:#}", json!({"language": "Solidity", "sources": {"é.sol": {"content": source}}, "settings": settings}))
}

fn assert_compiles(toolchain: &Toolchain, solc: &Solc, padding: usize) {
    let output = toolchain.compile(solc, &input(&format!("/* ü{} */ contract A {{}}", " ".repeat(padding))), None).unwrap();
    let output: Value = serde_json::from_str(&output).unwrap();
    assert!(output["contracts"]["é.sol"]["A"]["evm"]["bytecode"]["object"].as_str().unwrap().starts_with("60"), "{solc:?}");
}

#[test]
fn z3_is_installed_once_however_many_ask() {
    let (folder, toolchain) = isolated(false);
    let runs = folder.path().join("runs");
    script(&folder, "bin/pip3", &format!("echo >> '{}'; {}", runs.display(), real("pip3")));
    let paths = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(|| toolchain.z3().unwrap())).map(|thread| thread.join().unwrap())
    });
    assert!(paths.iter().all(|path| *path == paths[0] && path.starts_with(folder.path())));
    assert_eq!(lines(&runs), 1);

    let query = folder.path().join("query.smt2");
    fs::write(&query, "(declare-const x Int) (assert (< x x)) (check-sat)").unwrap();
    assert_eq!(Command::new(&paths[0]).arg(query).output().unwrap().stdout, b"unsat\n");
}

#[test]
fn z3_is_found_in_order_and_the_cached_one_is_not_run() {
    let (folder, toolchain) = isolated(true);
    script(&folder, "bin/z3", "echo Z3 version 4.8.12 - 64 bit");
    assert!(matches!(toolchain.z3(), Err(ToolError::Offline { .. })));
    let on_path = script(&folder, "bin/z3", "echo Z3 version 5.5.1 - 64 bit");
    assert_eq!(toolchain.z3().unwrap(), on_path);
    let cached = script(&folder, "cache/z3/5.5.0.0/z3", "exit 1");
    assert_eq!(toolchain.z3().unwrap(), cached);
    assert_eq!(toolchain.with_variable("INDENTURE_Z3", &on_path).z3().unwrap(), on_path);
}

#[test]
fn a_wrong_variable_is_an_error() {
    let (folder, toolchain) = isolated(true);
    script(&folder, "cache/z3/5.5.0.0/z3", "");
    script(&folder, "bin/forge", "");
    for wrong in [folder.path().join("absent"), script(&folder, "mute", ""), script(&folder, "old", "echo 4.8.12")] {
        let error = toolchain.clone().with_variable("INDENTURE_Z3", wrong).z3().unwrap_err().to_string();
        assert!(error.starts_with("INDENTURE_Z3 is set to"), "{error}");
    }
    assert!(matches!(toolchain.clone().with_variable("INDENTURE_FORGE", "absent").forge(), Err(ToolError::BadVariable { .. })));
    let with_solc = toolchain.with_variable("INDENTURE_SOLC", script(&folder, "solc", "echo Version: 0.7.6+commit.7338295f"));
    assert_eq!(with_solc.solc_candidates(|_| true).unwrap().len(), 1);
    assert!(with_solc.solc_candidates(|version| version.minor == 8).unwrap_err().to_string().contains("solc 0.7.6"));
}

#[test]
fn a_failed_install_says_why_and_leaves_nothing() {
    let (folder, toolchain) = isolated(false);
    assert!(toolchain.z3().unwrap_err().to_string().contains("install Python 3"));
    script(&folder, "bin/pip", "echo no route to the index >&2; exit 1");
    assert!(toolchain.z3().unwrap_err().to_string().ends_with("no route to the index"));
    let left: Vec<_> =
        fs::read_dir(folder.path().join("cache/z3/5.5.0.0")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["install.lock"]);
}

#[test]
fn the_survey_advises_and_installs_nothing() {
    let (folder, toolchain) = isolated(false);
    let forge = script(&folder, "bin/forge", "echo forge Version: 1.7.1-stable");
    let survey = toolchain.survey();
    let status = |name| survey.iter().find(|status| status.name == name).unwrap();
    assert_eq!(status("forge").found, Some((forge, "1.7.1".into())));
    assert!(status("anvil").advice.contains("npm install --global @foundry-rs/anvil"));
    assert!(status("z3").found.is_none() && status("z3").advice.contains("pip"));
    assert!(!folder.path().join("cache").exists());
}

#[test]
fn compilers_at_hand_come_before_downloads_of_their_series() {
    let (folder, toolchain) = isolated(true);
    script(&folder, "cache/solc/0.6.2/soljson.js", "");
    script(&folder, "cache/solc/0.7.5/soljson.js", "");
    let native = script(&folder, "home/.svm/0.7.1/solc-0.7.1", "cat");
    let range = VersionReq::parse(">=0.5.3, <0.8.0").unwrap();
    let candidates = toolchain.solc_candidates(|version| range.matches(version) && version.minor > 5).unwrap();
    let from_svm = Solc { version: Version::new(0, 7, 1), executable: Some(native) };
    assert_eq!(candidates, [from_svm.clone(), npm_solc(7, 6), npm_solc(6, 2), npm_solc(6, 12)]);
    assert_eq!(toolchain.compile(&from_svm, "{}", None).unwrap(), "{}");
    assert!(matches!(toolchain.compile(&npm_solc(7, 6), "{}", None), Err(ToolError::Offline { .. })));
}

#[test]
fn solc_is_installed_once_and_kept_running() {
    let (folder, toolchain) = isolated(false);
    let runs = folder.path().join("runs");
    for name in ["npm", "node"] {
        script(&folder, &format!("bin/{name}"), &format!("echo >> '{}'; {}", runs.display(), real(name)));
    }
    for padding in 0..3 {
        assert_compiles(&toolchain, &npm_solc(8, 39), padding);
    }
    assert_eq!(lines(&runs), 2);
    // A second process starts from what the first unpacked.
    assert!(folder.path().join("cache/solc/0.8.39/soljson.js.wasm").is_file());
    assert_compiles(&toolchain.with_variable("UNRELATED", "1"), &npm_solc(8, 39), 0);
    assert_eq!(lines(&runs), 3);
}

#[test]
fn every_generation_of_the_compiler_takes_a_large_input() {
    for solc in [npm_solc(4, 9), npm_solc(4, 11), npm_solc(4, 26), npm_solc(5, 17), npm_solc(6, 12), npm_solc(8, 7)] {
        assert_compiles(&Toolchain::new(false), &solc, 2 << 20);
    }
}

#[test]
fn a_compiler_is_killed_at_the_deadline() {
    let (folder, toolchain) = isolated(true);
    let stuck = script(&folder, "bin/node", "exec sleep 3600");
    script(&folder, "cache/solc/0.8.39/soljson.js", "");
    for executable in [None, Some(stuck)] {
        let outcome =
            toolchain.compile(&Solc { executable, ..npm_solc(8, 39) }, "{}", Some(Instant::now() + Duration::from_millis(50)));
        assert!(matches!(outcome, Err(ToolError::TimedOut { .. })), "{outcome:?}");
    }
}

#[test]
fn a_damaged_compiler_is_an_error() {
    let (folder, toolchain) = isolated(true);
    script(&folder, "bin/node", &real("node"));
    fs::write(script(&folder, "cache/solc/0.8.39/soljson.js", ""), "throw new Error('half a file')").unwrap();
    let error = toolchain.compile(&npm_solc(8, 39), "{}", None).unwrap_err().to_string();
    assert!(error.starts_with("solc 0.8.39 failed") && error.contains("half a file"), "{error}");
}

#[test]
fn results_are_kept_by_their_whole_key() {
    let (_folder, toolchain) = isolated(true);
    toolchain.remember(&["ab", "c"], "kept");
    assert_eq!(toolchain.recall(&["ab", "c"]).as_deref(), Some("kept"));
    assert_eq!(toolchain.recall(&["a", "bc"]), None);
}
