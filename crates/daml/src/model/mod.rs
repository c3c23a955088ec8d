//! The data model: templates, their parties, and what each choice may do.

mod effects;
mod graph;
mod roles;

pub use effects::Effects;

use crate::eval::Machine;
use crate::lf::{Action, Choice, DataId, Expr, Program};
use crate::policy::{ChoiceRights, Policy, Rights};
use crate::symbolic::Move;
use indenture_solver::{Budget, Workers};
use roles::{Roles, roles};
use serde::Serialize;

#[derive(Serialize)]
pub struct DataModel {
    package: String,
    version: String,
    language: String,
    templates: Vec<TemplateModel>,
}

/// Parties are paths of fields.
#[derive(Serialize)]
struct TemplateModel {
    name: String,
    fields: Vec<Field>,
    signatories: Roles,
    observers: Roles,
    #[serde(skip_serializing_if = "Option::is_none")]
    key: Option<KeyModel>,
    implements: Vec<String>,
    choices: Vec<ChoiceModel>,
}

#[derive(Serialize)]
struct Field {
    name: String,
    r#type: String,
}

#[derive(Serialize)]
struct KeyModel {
    r#type: String,
    maintainers: Roles,
}

#[derive(Serialize)]
struct ChoiceModel {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    interface: Option<String>,
    consuming: bool,
    arguments: Vec<Field>,
    returns: String,
    controllers: Roles,
    observers: Roles,
    creates: Vec<String>,
    fetches: Vec<String>,
    /// `Module:Template.Choice`.
    exercises: Vec<String>,
}

struct Reader<'r> {
    machine: Machine<'r>,
    effects: Effects<'r>,
    workers: &'r Workers,
}

impl DataModel {
    pub fn of(program: &Program, templates: &[DataId], workers: &Workers, budget: Budget) -> Self {
        let (mut reader, package) =
            (Reader { machine: Machine::new(program, budget), effects: Effects::new(program), workers }, &program[program.main]);
        let templates = templates.iter().filter_map(|&template| reader.template(template)).collect();
        Self {
            package: package.name.clone(),
            version: package.version.clone(),
            language: package.language.to_string(),
            templates,
        }
    }

    /// Today's rights, as the text of a policy. Those that no fields of the contract settle are named in comments.
    pub fn policy(&self) -> String {
        let (mut policy, mut comments) = (Policy::default(), String::new());
        for template in &self.templates {
            let (signatories, together) = template.signatories.right().unzip();
            let mut rights = Rights { signatories, together: together.unwrap_or_default(), ..Rights::default() };
            for choice in &template.choices {
                if let Some((controllers, together)) = choice.controllers.right() {
                    rights.choice.insert(choice.name.clone(), ChoiceRights { controllers, together });
                } else {
                    let line = format!(
                        "{}.{} is left out: its controllers are {}",
                        template.name,
                        choice.name,
                        choice.controllers.possible.join(", ")
                    );
                    comments += &format!("# {}\n", indenture_report::printable(&line));
                }
            }
            policy.template.insert(template.name.clone(), rights);
        }
        comments + &toml::to_string(&policy).unwrap_or_default()
    }
}

fn fields(program: &Program, data: DataId) -> Vec<Field> {
    program[data]
        .fields()
        .iter()
        .map(|(name, of_type)| Field { name: program[*name].into(), r#type: of_type.show(program) })
        .collect()
}

impl<'r> Reader<'r> {
    fn template(&mut self, id: DataId) -> Option<TemplateModel> {
        let program = self.machine.program;
        let template = program[id].template.as_ref()?;
        let mut parties = |functions: &[&'r Expr]| roles(&mut self.machine, self.workers, [id, id], None, functions);
        Some(TemplateModel {
            name: program.qualified(id),
            fields: fields(program, id),
            signatories: parties(&[&template.signatories]),
            observers: parties(&[&template.observers]),
            key: template
                .key
                .as_ref()
                .map(|key| KeyModel { r#type: key.of_type.show(program), maintainers: parties(&[&key.body, &key.maintainers]) }),
            implements: program
                .data_ids()
                .filter(|&data| program.instance(data, id).is_some())
                .map(|data| program.qualified(data))
                .collect(),
            choices: Move::of(program, id)
                .filter_map(|mover| Some(self.choice([id, mover.choice?.0], mover.definition(program)?)))
                .collect(),
        })
    }

    fn choice(&mut self, [template, owner]: [DataId; 2], choice: &'r Choice) -> ChoiceModel {
        let (program, actions) = (self.machine.program, self.effects.of(&choice.body));
        let mut parties =
            |function: &'r Expr| roles(&mut self.machine, self.workers, [template, owner], Some(&choice.argument), &[function]);
        let listed = |name: &dyn Fn(Action) -> Option<String>| {
            Vec::from_iter(actions.iter().filter_map(|&action| name(action)).collect::<std::collections::BTreeSet<_>>())
        };
        ChoiceModel {
            name: program[choice.name].into(),
            interface: (owner != template).then(|| program.qualified(owner)),
            consuming: choice.is_consuming,
            arguments: choice.argument.data().map(|data| fields(program, data)).unwrap_or_default(),
            returns: choice.result.show(program),
            controllers: parties(&choice.controllers),
            observers: choice.observers.as_ref().map(parties).unwrap_or_default(),
            creates: listed(&|action| if let Action::Create(data) = action { Some(program.qualified(data)) } else { None }),
            fetches: listed(&|action| match action {
                Action::Fetch(data) | Action::FetchByKey(data) | Action::LookupByKey(data) | Action::QueryByKey(data) => {
                    Some(program.qualified(data))
                }
                _ => None,
            }),
            exercises: listed(&|action| match action {
                Action::Exercise(data, name) | Action::ExerciseByKey(data, name) => {
                    Some(format!("{}.{}", program.qualified(data), &program[name]))
                }
                _ => None,
            }),
        }
    }
}
