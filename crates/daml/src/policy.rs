//! Who is meant to hold which right.

use crate::lf::{DataId, Program, Shape, Type};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Parties are given as paths of the template's fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    /// By `Module:Template`.
    pub template: BTreeMap<String, Rights>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rights {
    /// Creating takes the authority of at least one of these.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signatories: Option<Vec<String>>,
    /// It takes that of them all.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub together: bool,
    /// Besides the stakeholders, only these may come to see a contract.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witnesses: Option<Vec<String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub choice: BTreeMap<String, ChoiceRights>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChoiceRights {
    pub controllers: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub together: bool,
}

impl Policy {
    pub fn parse(text: &str) -> Result<Self, String> {
        toml::from_str(text).map_err(|error| {
            let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            format!("line {line}: {}", error.message())
        })
    }

    pub fn of(&self, program: &Program, template: DataId) -> Option<&Rights> {
        self.template.get(&program.qualified(template))
    }

    /// A misspelt name would otherwise check nothing.
    pub fn check(&self, program: &Program) -> Result<(), String> {
        for (name, rights) in &self.template {
            let template = program.templates().find(|&id| program.qualified(id) == *name);
            let template = template
                .ok_or_else(|| format!("the policy names the template `{name}`, but there is none; write `Module:Template`"))?;
            let choices: Vec<&str> =
                crate::symbolic::Move::of(program, template).filter_map(|mover| Some(&program[mover.choice?.1])).collect();
            if let Some(unknown) = rights.choice.keys().find(|choice| !choices.contains(&choice.as_str())) {
                return Err(format!("the policy names the choice `{unknown}`, but `{name}` has only {}", choices.join(", ")));
            }
            let controllers = rights.choice.values().map(|choice| &choice.controllers);
            let mut paths = rights.signatories.iter().chain(&rights.witnesses).chain(controllers).flatten();
            if let Some(unknown) =
                paths.find(|path| !has_party_at(program, &Type::named(template), &path.split('.').collect::<Vec<_>>(), 16))
            {
                return Err(format!("the policy names `{unknown}`, but `{name}` has no party there"));
            }
        }
        Ok(())
    }
}

/// A path goes through lists, maps, optionals and variants unnamed, and may stop above the party.
fn has_party_at(program: &Program, of_type: &Type, path: &[&str], levels: usize) -> bool {
    let within = |inner: &Type, path: &[&str]| levels > 0 && has_party_at(program, inner, path, levels - 1);
    let Some(data) = of_type.data().map(|data| &program[data]) else {
        let is_party = of_type.primitive() == Some(crate::lf::Primitive::Party);
        let is_id = of_type.primitive() == Some(crate::lf::Primitive::ContractId);
        return is_party && path.is_empty() || !is_id && of_type.arguments.iter().any(|inner| within(inner, path));
    };
    let mut parts = (0..).map_while(|position| data.name_at(position).zip(data.type_at(position, &of_type.arguments)));
    parts.any(|(name, inner)| match path {
        [first, rest @ ..] if matches!(data.shape, Shape::Record(_)) => &program[name] == *first && within(&inner, rest),
        _ => within(&inner, path),
    })
}

/// Whether a leaf's path is the policy's, or lies under it.
pub fn is_under(leaf: &str, permitted: &[String]) -> bool {
    permitted.iter().any(|path| leaf.strip_prefix(path.as_str()).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
}
