use indenture::report::RulePage;
use indenture_toolchain::Toolchain;
use serde_json::Value;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use tempfile::TempDir;

/// Runtime code that stops.
pub const STOP: &str = "5b00";

pub const SHOP: &str = "pragma solidity ^0.8.0;
library Sums { function twice(uint a) public pure returns (uint) { return 2 * a; } }
interface Priced { function price() external view returns (uint); }
contract Till { uint total; function add(uint a) external { total = capped(a); }
    function reset() external { total = capped(0); }
    function capped(uint a) internal pure returns (uint) { return a < 9 ? a : 9; } }
contract Shelf { uint public stock; }
";

pub fn is_daml(page: &RulePage) -> bool {
    page.vulnerable.starts_with("module")
}

pub fn evm_rules() -> Vec<&'static RulePage> {
    indenture::rules().into_iter().filter(|page| !is_daml(page)).collect()
}

pub struct Workspace(TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let workspace = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| workspace.write(name, text));
        workspace
    }

    /// With the vulnerable example of a rule as `Code.sol`.
    pub fn with_example(rule: &str) -> Self {
        Self::with(&[("Code.sol", indenture::rule(rule).unwrap().vulnerable)])
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    /// In hexadecimal.
    pub fn creation_code(&self, file: &str, contract: &str) -> String {
        let loaded = indenture_solidity::load(&self.path(file), &Default::default(), &Toolchain::new(false)).unwrap();
        let contract = loaded.bundles[0].contracts.iter().find(|compiled| compiled.name == contract).unwrap();
        contract.creation.as_ref().unwrap().bytes.iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_indenture"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(&mut self.command(arguments))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    /// That key of each result.
    pub fn each(&self, key: &str) -> Vec<String> {
        self.json()["results"].as_array().unwrap().iter().map(|result| result[key].as_str().unwrap().into()).collect()
    }

    /// The items of that list in every result.
    pub fn gather(&self, key: &str) -> Vec<Value> {
        let report = self.json();
        report["results"].as_array().unwrap().iter().filter_map(|result| result[key].as_array()).flatten().cloned().collect()
    }

    /// Of the properties or of the tests.
    pub fn names(&self, key: &str) -> Vec<String> {
        self.gather(key).iter().map(|item| item["name"].as_str().unwrap().into()).collect()
    }

    pub fn findings(&self) -> Vec<Value> {
        self.gather("findings")
    }

    /// The rule of each finding at medium or above, whatever its evidence.
    pub fn alarms(&self) -> Vec<String> {
        self.findings()
            .iter()
            .filter(|finding| is_serious(finding))
            .map(|finding| finding["rule"].as_str().unwrap().into())
            .collect()
    }

    /// The first replayed finding of the rule at medium or above.
    pub fn attack(&self, rule: &str) -> Option<Value> {
        self.findings()
            .into_iter()
            .find(|finding| finding["rule"] == rule && finding["evidence"] == "replayed" && is_serious(finding))
    }

    #[track_caller]
    pub fn ends_with(&self, code: i32, phrases: &[&str]) {
        let said = format!("{}{}", self.stdout, self.stderr);
        let is_right = self.code == code && phrases.iter().all(|phrase| said.contains(phrase));
        assert!(is_right, "wanted exit {code} and {phrases:?}, got exit {} and:\n{said}", self.code);
    }

    #[track_caller]
    pub fn is_refused_for(&self, cause: &str) {
        self.ends_with(2, &[cause]);
    }
}

fn is_serious(finding: &Value) -> bool {
    finding["severity"] == "high" || finding["severity"] == "medium"
}
