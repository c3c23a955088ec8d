//! The official SARIF schema, which the package serde-sarif ships.

use jsonschema::Validator;
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;

static VALIDATOR: LazyLock<Validator> =
    LazyLock::new(|| jsonschema::options().should_validate_formats(true).build(&official_schema()).unwrap());

fn official_schema() -> Value {
    let output = Command::new(env!("CARGO")).args(["metadata", "--format-version", "1"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "serde-sarif").unwrap();
    let schema = Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("src").join("schema.json");
    serde_json::from_slice(&std::fs::read(schema).unwrap()).unwrap()
}

#[track_caller]
pub fn assert_is_sarif(log: &Value) {
    assert!(!VALIDATOR.is_valid(&json!({"version": "2.1.0", "runs": [{}]})));
    let errors: Vec<_> = VALIDATOR.iter_errors(log).map(|error| format!("{}: {error}", error.instance_path)).collect();
    assert!(errors.is_empty(), "{errors:#?}");
}
