//! The labelled tasks of contracts-verification-benchmark that come as `assert`s.

use std::ffi::OsStr;

use anyhow::{Context, Result};

use crate::answer::Answer;
use crate::files::read;
use crate::ghosts::inject;
use crate::options::Picking;
use crate::scoreboard::{self, Task};
use crate::use_case::{FORK, Label, use_cases};

pub fn run(options: &Picking) -> Result<()> {
    let mut tasks = Vec::new();
    for use_case in use_cases(options)? {
        let workspace = use_case.workspace(&options.corpus)?;
        for Label { task, property, version, holds } in &use_case.labels {
            let forms = [format!("{property}_{version}.sol"), format!("{property}.sol")];
            let Some(form) = forms.iter().map(|form| use_case.folder.join("solcmc").join(form)).find(|form| form.is_file())
            else {
                continue;
            };
            let file = workspace.path().join(format!("{}_{property}_{version}.sol", use_case.name));
            std::fs::write(&file, inject(&use_case.source(version)?, &read(&form)?).with_context(|| task.clone())?)?;
            options.scanner.compile(&file)?;
            let run = options.scanner.run("prove", &file, &FORK.map(OsStr::new))?;
            let answer = Answer::of_properties(&run, |_| true);
            tasks.push(Task { name: task.clone(), holds: *holds, answer, cpu_seconds: run.usage.cpu_seconds });
        }
    }
    scoreboard::print(&tasks)
}
