//! A scenario as a Daml Script, and the project that runs such scripts.

use super::{Played, Saved, Scenario, Step};
use crate::ledger::{Target, Transaction};
use crate::lf::{DataId, Program};
use crate::value::{ContractId, Style, Value, show};
use std::cell::RefCell;
use std::collections::BTreeSet;

const IMPORTS: &str = "import Daml.Script\nimport DA.Date\nimport DA.Time\nimport qualified DA.Map\nimport qualified DA.Set\nimport qualified DA.TextMap\n";
const MAPS: &str = "\nclass MapOf m k v | m -> k v where\n  mapOf : [(k, v)] -> m\n\ninstance Ord k => MapOf (DA.Map.Map k v) k v where\n  mapOf = DA.Map.fromList\n\n\
                    instance MapOf (DA.TextMap.TextMap v) Text v where\n  mapOf = DA.TextMap.fromList\n";
const SETS: &str = "\nsetOf : Ord k => [k] -> DA.Set.Set k\nsetOf = DA.Set.fromList\n";

struct Source<'s> {
    program: &'s Program,
    parties: RefCell<Vec<String>>,
    modules: RefCell<BTreeSet<String>>,
    ids: RefCell<BTreeSet<ContractId>>,
}

/// Names from a DAR may hold anything, and here they become code.
fn identifier(name: &str) -> String {
    name.replace(|letter: char| !letter.is_alphanumeric() && !"._'".contains(letter), "_")
}

impl Style for Source<'_> {
    fn party(&self, name: &str) -> String {
        let mut parties = self.parties.borrow_mut();
        let index = parties.iter().position(|known| known == name).unwrap_or(parties.len());
        if index == parties.len() {
            parties.push(name.to_owned());
        }
        format!("p{index}_{}", name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"))
    }

    fn contract(&self, id: ContractId) -> String {
        self.ids.borrow_mut().insert(id);
        format!("coerceContractId c{}", id.0)
    }

    fn qualifier(&self, data: DataId) -> String {
        let module = identifier(&self.program[self.program[self.program[data].module].name]);
        let module = match module.strip_suffix(".Types") {
            _ if !self.program[self.program.package_of(data)].is_standard() => &module,
            Some(public) if !matches!(public, "DA" | "GHC") => public,
            _ => return String::new(),
        };
        self.modules.borrow_mut().insert(module.into());
        format!("{module}.")
    }

    fn name(&self, name: &str) -> String {
        identifier(name)
    }

    fn is_source(&self) -> bool {
        true
    }
}

impl Source<'_> {
    fn show(&self, value: &Value) -> String {
        show(self.program, value, self)
    }

    fn type_name(&self, data: DataId) -> String {
        self.qualifier(data) + &identifier(self.program.short(data))
    }

    fn submission(&self, step: &Step, fails: bool, owner_of: &dyn Fn(ContractId) -> Option<Value>) -> Vec<String> {
        let actors: Vec<String> = step.act_as.iter().map(|party| self.show(party)).collect();
        let mut lines = Vec::new();
        for id in &step.disclosed {
            self.ids.borrow_mut().insert(*id);
            lines
                .extend(owner_of(*id).map(|owner| format!("Some shown{0} <- queryDisclosure {1} c{0}", id.0, self.show(&owner))));
        }
        let shown = step.disclosed.iter().map(|id| format!("shown{}", id.0)).collect::<Vec<_>>().join(", ");
        let ending = if fails { "MustFail" } else { "" };
        let submit = match (&actors[..], self.program[self.program.main].language.0) {
            ([only], _) if shown.is_empty() => format!("submit{ending} {only}"),
            (_, 1) if shown.is_empty() => format!("submitMulti{ending} [{}] []", actors.join(", ")),
            (_, 1) => format!("submitMultiWithDisclosures{ending} [{}] [] [{shown}]", actors.join(", ")),
            _ if shown.is_empty() => format!("submit{ending} (actAs [{}])", actors.join(", ")),
            _ => format!("submit{ending} (actAs [{}] <> discloseMany [{shown}])", actors.join(", ")),
        };
        let (Target::New(target) | Target::Id(target) | Target::Key(target)) = &step.command.target;
        lines.push(match &step.command.choice {
            Some((_, argument)) => format!(
                "{submit} $ exerciseCmd @{} ({}) ({})",
                self.type_name(step.command.data),
                self.show(target),
                self.show(argument)
            ),
            None => format!("{submit} $ createCmd ({})", self.show(target)),
        });
        lines
    }
}

/// A module's text after its header, with one script, `witness`, which passes while the flaw is there.
pub fn script_source(program: &Program, scenario: &Scenario, played: &Played, comment: &str) -> String {
    let source = Source { program, parties: RefCell::default(), modules: RefCell::default(), ids: RefCell::default() };
    let created: Vec<_> = played.transactions.iter().flat_map(Transaction::created).collect();
    let owner_of = |id: ContractId| created.get(id.0 as usize)?.signatories.first().cloned();
    let fails = |index: usize| index >= played.transactions.len();
    let submissions: Vec<Vec<String>> =
        scenario.steps.iter().enumerate().map(|(index, step)| source.submission(step, fails(index), &owner_of)).collect();
    let (mut body, mut clock, mut numbers) = (Vec::new(), String::new(), 0..);
    for (index, (step, mut lines)) in scenario.steps.iter().zip(submissions).enumerate() {
        let time = source.show(&step.time);
        body.extend((std::mem::replace(&mut clock, time.clone()) != time).then(|| format!("setTime ({time})")));
        let new: Vec<_> = played.transactions.get(index).into_iter().flat_map(Transaction::created).zip(&mut numbers).collect();
        let wanted = new.into_iter().filter(|&(_, number)| source.ids.borrow().contains(&ContractId(number)));
        let mut binder = "_".to_owned();
        for (contract, number) in wanted.collect::<Vec<_>>() {
            if step.command.choice.is_none() {
                binder = format!("c{number}");
            } else if let Some(signatory) = contract.signatories.first() {
                let payload = contract.payload.with_ids(&mut |id| played.number(id).unwrap_or(id));
                let query = format!(
                    "queryFilter @{} {} (== ({}))",
                    source.type_name(contract.template),
                    source.show(signatory),
                    source.show(&payload)
                );
                lines.push(format!("(c{number}, _) :: _ <- {query}"));
            }
        }
        lines.iter_mut().filter(|line| line.starts_with("submit")).for_each(|line| line.insert_str(0, &format!("{binder} <- ")));
        body.extend(lines);
    }
    let names = source.parties.borrow().clone();
    let parties = names.iter().map(|name| {
        let (variable, name) = (source.party(name), source.show(&Value::text(name)));
        format!("{variable} <- allocatePartyWithHint {name} (PartyIdHint {name})")
    });
    let body: String = parties.chain(body).chain(["pure ()".into()]).map(|line| format!("  {line}\n")).collect();
    let imports: String = source.modules.borrow().iter().map(|module| format!("import qualified {module}\n")).collect();
    let helpers: String = [("mapOf [", MAPS), ("setOf [", SETS)]
        .iter()
        .filter(|(call, _)| body.contains(call))
        .map(|(_, helper)| *helper)
        .collect();
    format!(
        "{IMPORTS}{imports}{helpers}\n-- {}\nwitness : Script ()\nwitness = script do\n{body}",
        indenture_report::printable(comment)
    )
}

/// The `daml.yaml` of a project that runs these scripts, if there are any.
pub fn script_project<'s>(all: impl Iterator<Item = &'s Saved> + Clone) -> Option<String> {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let inputs: BTreeSet<String> =
        all.clone().map(|saved| format!("  - {}\n", quoted(&saved.dependency().to_string_lossy()))).collect();
    let sdk = quoted(&all.into_iter().next()?.sdk);
    let dependencies = "dependencies:\n  - daml-prim\n  - daml-stdlib\n  - daml-script";
    Some(format!(
        "sdk-version: {sdk}\nname: witnesses\nversion: 1.0.0\nsource: daml\n{dependencies}\ndata-dependencies:\n{}",
        String::from_iter(inputs)
    ))
}

impl Saved {
    pub fn module(&self, name: &str) -> String {
        format!(
            "{{-# LANGUAGE FunctionalDependencies, UndecidableInstances #-}}\nmodule {} where\n\n{}",
            identifier(name),
            self.script
        )
    }
}
