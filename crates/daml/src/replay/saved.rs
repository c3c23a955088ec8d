//! Evidence as it is saved. It names its package by hash and says where that was, since a DAR is too large to embed.

use super::{Scenario, Step};
use crate::ledger::{Command, Target};
use crate::lf::{Primitive, Program, Type};
use crate::policy::Policy;
use crate::value::{Value, from_json, to_json};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const PLATFORM: &str = "daml";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Saved {
    platform: String,
    version: u32,
    /// The DAR or the project.
    pub input: String,
    package: String,
    pub sdk: String,
    /// The DAR that the official compiler makes of it.
    pub dar: String,
    pub claim: Claim,
    steps: Vec<Json>,
    /// The body of a Daml module, from its imports on.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub script: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Claim {
    /// `key` says which of the rule's witnesses the steps show.
    Finding {
        rule: String,
        key: String,
        policy: Policy,
    },
    /// `property` counts those of the `specs`, and `chosen` has the values of the quantified variables.
    Violation {
        property: usize,
        specs: Vec<String>,
        chosen: BTreeMap<String, String>,
    },
    Proof {
        property: usize,
        specs: Vec<String>,
    },
}

impl Saved {
    pub fn new(program: &Program, input: &str, claim: Claim, scenario: &Scenario, script: String) -> Self {
        let (package, steps) =
            (program[program.main].hash.clone(), scenario.steps.iter().map(|step| write_step(program, step)).collect());
        Self {
            platform: PLATFORM.into(),
            version: VERSION,
            input: input.into(),
            package,
            sdk: program.sdk.clone(),
            dar: format!("{}-{}.dar", program[program.main].name, program[program.main].version),
            claim,
            steps,
            script,
        }
    }

    /// What a project that needs it lists. For a lone file, only Indenture can follow that.
    pub fn dependency(&self) -> PathBuf {
        let input = Path::new(&self.input);
        if input.is_dir() { input.join(".daml/dist").join(&self.dar) } else { input.into() }
    }

    pub fn is_one(saved: &Json) -> bool {
        saved["platform"] == PLATFORM
    }

    pub fn read(saved: &Json) -> Result<Self, String> {
        if saved["version"] != VERSION {
            return Err(format!("evidence of version {}, but this program reads version {VERSION}", saved["version"]));
        }
        Self::deserialize(saved).map_err(|error| format!("this is no valid evidence: {error}"))
    }

    pub fn to_json(&self) -> Option<Json> {
        serde_json::to_value(self).ok()
    }

    pub fn scenario(&self, program: &Program) -> Result<Scenario, String> {
        if program[program.main].hash != self.package {
            return Err(format!("{} is no longer the package {} that this is about", self.input, self.package));
        }
        let step = |(index, step)| read_step(program, step).ok_or_else(|| format!("step {} doesn't fit the package", index + 1));
        Ok(Scenario { steps: self.steps.iter().enumerate().map(step).collect::<Result<_, _>>()? })
    }
}

fn write_step(program: &Program, step: &Step) -> Json {
    let (Target::New(target) | Target::Id(target) | Target::Key(target)) = &step.command.target;
    let (data, target) = (program.identifier(step.command.data), to_json(program, target));
    let command = match &step.command.choice {
        Some((name, argument)) => {
            json!({"exercise": data, "id": target["id"], "choice": &program[*name], "argument": to_json(program, argument)})
        }
        None => json!({"create": data, "argument": target}),
    };
    json!({
        "act_as": step.act_as.iter().map(Value::as_str).collect::<Vec<_>>(),
        "read_as": [],
        "time": to_json(program, &step.time)["time"],
        "disclosed": step.disclosed.iter().map(|id| format!("#{}", id.0)).collect::<Vec<_>>(),
        "commands": [command],
    })
}

fn read_step(program: &Program, step: &Json) -> Option<Step> {
    let scalar = |primitive: Primitive, key: &str, json: &Json| from_json(program, &json!({key: json}), &Type::of(primitive, []));
    let each = |list: &str, primitive: Primitive, key: &str| {
        step[list].as_array()?.iter().map(|json| scalar(primitive, key, json)).collect::<Option<Vec<_>>>()
    };
    let [command] = &step["commands"].as_array()?[..] else { return None };
    let data = program.by_identifier(command.get("create").or(command.get("exercise"))?.as_str()?)?;
    let (target, choice) = match command["choice"].as_str() {
        Some(name) => {
            let choice = program[data].choice(program.known_name(name)?)?;
            let argument = from_json(program, &command["argument"], &choice.argument)?;
            (Target::Id(scalar(Primitive::ContractId, "id", &command["id"])?), Some((choice.name, argument)))
        }
        None => (Target::New(from_json(program, &command["argument"], &Type::named(data))?), None),
    };
    Some(Step {
        act_as: each("act_as", Primitive::Party, "party").filter(|parties| !parties.is_empty())?,
        disclosed: each("disclosed", Primitive::ContractId, "id")?.iter().flat_map(Value::ids).collect(),
        time: scalar(Primitive::Time, "time", &step["time"])?,
        command: Command { data, is_exact: true, target, choice },
    })
}
