use serde_json::Value;
use std::fs;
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

pub struct Workspace(TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Workspace {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let file = folder.path().join(name);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        Self(folder)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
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

    #[track_caller]
    pub fn is_refused_for(&self, cause: &str) {
        let said = format!("{}{}", self.stdout, self.stderr);
        assert!(self.code == 2 && said.contains(cause), "wanted exit 2 and {cause:?}, got exit {} and:\n{said}", self.code);
    }
}
