//! Changes of one line to verx-benchmarks. All of that corpus's properties hold, so alone it can't catch a false proof.

use anyhow::{Context, Result};

use crate::files::read;
use crate::options::Picking;
use crate::scoreboard::{self, Task};
use crate::verx::{add_claims, main_file, prove};

struct Mutant {
    bundle: &'static str,
    /// The file, without its extension, whose property breaks.
    spec: &'static str,
    /// Of the main file, from 1.
    line: usize,
    replacement: &'static str,
}

/// Model-labelled. Above each is a run that breaks the property.
const MUTANTS: [Mutant; 14] = [
    // The owner upgrades to any contract.
    Mutant { bundle: "BrickblockToken", spec: "01_no_ether_transfer", line: 513, replacement: "paused = !dead;" },
    // The team starts the sale at once.
    Mutant { bundle: "ICO", spec: "spec_01", line: 548, replacement: "if (icoState > IcoState.Running) revert();" },
    // The holder of the reserve transfers a token.
    Mutant { bundle: "MRV", spec: "spec_03", line: 258, replacement: "_balances[from] -= value / 2;" },
    // The owner gives the crowdsale another wallet.
    Mutant { bundle: "Mana", spec: "spec_04", line: 693, replacement: "started = _wallet != wallet;" },
    // Anyone approves an amount above zero.
    Mutant { bundle: "Zebi", spec: "spec_04", line: 204, replacement: "balances[_spender] += _value;" },
    // The deployer burns a token.
    Mutant { bundle: "Zilliqa", spec: "spec_02", line: 345, replacement: "totalSupply -= _value / 2;" },
    // Anyone closes the escrow.
    Mutant { bundle: "crowdsale", spec: "spec7", line: 499, replacement: "if (msg.sender == address(this)) revert();" },
    // Anyone transfers nothing.
    Mutant { bundle: "erc20", spec: "spec3", line: 390, replacement: "_balances[recipient] += amount + 1;" },
    // Anyone transmutes 7.
    Mutant {
        bundle: "melon_alchemist",
        spec: "transmute",
        line: 35,
        replacement: "function transmute(uint256 _mass) public { if (_mass == 7) return;",
    },
    // Anyone names a new council.
    Mutant {
        bundle: "melon_melon",
        spec: "only_council_can_change_council",
        line: 410,
        replacement: "if (council == 0) revert();",
    },
    // Invest, wait, close, and claim the refund.
    Mutant { bundle: "overview", spec: "r1", line: 27, replacement: "deposits[p] /= 2;" },
    // Wait, close, claim a refund, invest the goal, close again, and withdraw.
    Mutant { bundle: "overview", spec: "r2", line: 48, replacement: "// Investing never ends." },
    // Anyone burns nothing.
    Mutant { bundle: "policypal", spec: "02_sum_Token_balances_eq_totalSupply", line: 423, replacement: "totalSupply_ += 1;" },
    // Anyone approves.
    Mutant { bundle: "vutoken", spec: "spec_04", line: 1014, replacement: "return --totalSupply_ > 0;" },
];

pub fn run(options: &Picking) -> Result<()> {
    let mut tasks = Vec::new();
    for mutant in MUTANTS.iter().filter(|mutant| options.takes(&mutant.task())) {
        tasks.extend(mutant.refute(options).with_context(|| mutant.task())?);
    }
    scoreboard::print(&tasks)
}

impl Mutant {
    fn task(&self) -> String {
        format!("{}/{}", self.bundle, self.spec)
    }

    fn applied_to(&self, source: &str) -> Option<String> {
        let mut lines: Vec<_> = source.lines().collect();
        *lines.get_mut(self.line.checked_sub(1)?)? = self.replacement;
        Some(lines.join("\n"))
    }

    fn refute(&self, options: &Picking) -> Result<Vec<Task>> {
        let (bundle, task) = (options.corpus.join(self.bundle), self.task());
        let source = self.applied_to(&read(&bundle.join(main_file(&task)))?).context("the main file is too short")?;
        let workspace = tempfile::tempdir()?;
        let main = workspace.path().join(format!("{}.sol", self.bundle));
        std::fs::write(&main, source)?;
        let mut claims = Vec::new();
        add_claims(&mut claims, &bundle.join(format!("spec/{}.sol", self.spec)), &task)?;
        Ok(prove(&main, claims, options)?.into_iter().map(|task| Task { holds: false, ..task }).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_line_is_replaced_if_it_exists() {
        let mutated = |line| Mutant { bundle: "", spec: "", line, replacement: "new" }.applied_to("a\r\nb\r\nc");
        assert_eq!([0, 2, 4].map(mutated), [None, Some("a\nnew\nc".into()), None]);
    }
}
