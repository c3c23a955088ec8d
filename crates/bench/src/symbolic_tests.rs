//! The symbolic unit tests of eth-sc-comp, each in a process of its own.

use std::path::Path;

use anyhow::Result;
use indenture_solidity::LoadOptions;
use indenture_toolchain::Toolchain;

use crate::answer::Answer;
use crate::files::{solidity_files, stem};
use crate::options::Picking;
use crate::scoreboard::{self, Task};

pub fn run(options: &Picking) -> Result<()> {
    let mut tasks = Vec::new();
    for (label, holds) in [("safe", true), ("unsafe", false)] {
        // Those in `1tx-abstract` start from arbitrary storage, so they aren't unit tests.
        for file in solidity_files(&options.corpus.join("src").join(label).join("ds-test"))? {
            for test in tests_in(&file)? {
                let name = format!("{label}/{}/{test}", stem(&file));
                if options.takes(&name) {
                    let pattern = format!("^{}$", regex::escape(&test));
                    let run = options.scanner.run("test", &file, &["--match".as_ref(), pattern.as_ref()])?;
                    tasks.push(Task { name, holds, answer: Answer::of_test(&run), cpu_seconds: run.usage.cpu_seconds });
                }
            }
        }
    }
    scoreboard::print(&tasks)
}

/// As `Contract:function`, by the corpus's own rule. This fills the compile cache too.
fn tests_in(file: &Path) -> Result<Vec<String>> {
    let loaded = indenture_solidity::load(file, &LoadOptions::default(), &Toolchain::new(false))?;
    let contracts = loaded.bundles.iter().flat_map(|bundle| &bundle.contracts).filter(|contract| !contract.auxiliary);
    let tests = contracts.flat_map(|contract| {
        let functions = contract.abi.iter().flat_map(|abi| abi.functions.keys());
        let tests = functions.filter(|name| name.starts_with("prove") || name.starts_with("check"));
        tests.map(|name| format!("{}:{name}", contract.name))
    });
    Ok(tests.collect())
}
