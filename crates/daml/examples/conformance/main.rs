//! Compares Indenture with the official Daml engine: `cargo run -p indenture-daml --example conformance -- ENGINE MODE ...`.
//!
//! `ENGINE` is a program around that engine, as docs/benchmarks.md describes it. The exit code is 1 if anything differs.

mod expressions;
mod trees;

use anyhow::{Context, Result, anyhow, bail};
use indenture_daml::lf::Program;
use serde_json::Value as Json;
use std::io::{Seek, Write};
use std::process::{Command, ExitCode, Stdio};

const USAGE: &str = "usage: conformance ENGINE (trees DAR | expressions DAR COUNT SEED | replays DAR EVIDENCE...)";

/// Gives it the lines, and returns its answers.
fn ask(engine: &str, arguments: &[&str], lines: impl IntoIterator<Item = String>) -> Result<Vec<Json>> {
    let mut input = tempfile::tempfile()?;
    input.write_all(lines.into_iter().map(|line| line + "\n").collect::<String>().as_bytes())?;
    input.rewind()?;
    let output =
        Command::new(engine).args(arguments).stdin(input).stderr(Stdio::inherit()).output().context(engine.to_owned())?;
    Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
}

fn load(dar: &str) -> Result<Program> {
    indenture_daml::dar::read_dar(&std::fs::read(dar)?).map_err(|error| anyhow!("{dar}: {error}"))
}

/// The last step of a crash or of a dead choice has to fail, and every other step has to commit.
fn replays(engine: &str, dar: &str, files: &[&str]) -> Result<Vec<bool>> {
    let saved: Vec<Json> = files.iter().map(|file| Ok(serde_json::from_slice(&std::fs::read(file)?)?)).collect::<Result<_>>()?;
    let answers = ask(engine, &["replay", dar, "-"], saved.iter().map(Json::to_string))?;
    let agrees = |(index, saved): (usize, &Json)| {
        let fails = matches!(saved["claim"]["finding"]["rule"].as_str(), Some("runtime-error" | "dead-choice"));
        let (steps, answer) = (saved["steps"].as_array().map_or(0, Vec::len), answers.get(index).unwrap_or(&Json::Null));
        let agrees = answer["committed"] == steps - usize::from(fails);
        if !agrees {
            println!("{}: {answer}", files[index]);
        }
        agrees
    };
    Ok(saved.iter().enumerate().map(agrees).collect())
}

fn main() -> Result<ExitCode> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let agreements = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [engine, "trees", dar] => trees::compare(&load(dar)?, &ask(engine, &["scripts", dar], [])?),
        [engine, "expressions", dar, count, seed] => expressions::compare(engine, load(dar)?, count.parse()?, seed.parse()?)?,
        [engine, "replays", dar, ref files @ ..] => replays(engine, dar, files)?,
        _ => bail!(USAGE),
    };
    let agreeing = agreements.iter().filter(|&&agrees| agrees).count();
    println!("{agreeing} of {} agree", agreements.len());
    Ok(u8::from(agreeing == 0 || agreeing < agreements.len()).into())
}
