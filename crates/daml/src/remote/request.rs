//! Submissions and values as the JSON API takes them.

use crate::ledger::{Command, Submission, Target};
use crate::lf::{DataId, Primitive, Program, Type};
use crate::value::{ContractId, Value, literal_text};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value as Json, json};

/// What the ledger calls our parties, and the events with which it created our contracts.
pub struct Names<'p> {
    pub program: &'p Program,
    pub parties: FxHashMap<String, Json>,
    pub contracts: FxHashMap<ContractId, Json>,
}

impl Names<'_> {
    fn party(&self, party: &Value) -> Json {
        party.as_str().map(|name| self.parties.get(name).cloned().unwrap_or(name.into())).unwrap_or_default()
    }

    fn created(&self, id: ContractId, key: &str) -> Json {
        self.contracts.get(&id).map_or("".into(), |event| event[key].clone())
    }

    fn value(&self, value: &Value, of_type: &Type) -> Json {
        let (program, inner) = (self.program, of_type.argument(0));
        let part = |data: DataId, position: usize, value: &Value| {
            let (name, of_type) = program[data].name_at(position).zip(program[data].type_at(position, &of_type.arguments))?;
            Some((program[name].to_owned(), self.value(value, &of_type)))
        };
        match value {
            Value::Unit => json!({}),
            Value::Bool(truth) => json!(truth),
            Value::Party(_) => self.party(value),
            Value::Contract(id) => self.created(*id, "contractId"),
            Value::Nil | Value::Cons(_) => value.items().map(|item| self.value(item, &inner)).collect(),
            Value::None => Json::Null,
            // Within another, an optional is a list.
            Value::Some(content) if inner.primitive() == Some(Primitive::Optional) => match self.value(content, &inner) {
                Json::Null if matches!(**content, Value::None) => json!([]),
                encoded => json!([encoded]),
            },
            Value::Some(content) => self.value(content, &inner),
            Value::Map(map) => {
                let [keys, values] = of_type.entry();
                let entries = map.entries().into_iter().map(|(key, value)| (key, self.value(value, &values)));
                match of_type.primitive() {
                    Some(Primitive::TextMap) => entries.map(|(key, value)| (key.as_str().unwrap_or_default(), value)).collect(),
                    _ => entries.map(|(key, value)| json!([self.value(key, &keys), value])).collect(),
                }
            }
            Value::Record(data, fields) => {
                Map::from_iter(fields.iter().enumerate().filter_map(|(position, field)| part(*data, position, field))).into()
            }
            Value::Variant(data, position, argument) => {
                part(*data, *position as usize, argument).map(|(tag, value)| json!({"tag": tag, "value": value})).into()
            }
            Value::Enum(data, position) => program[*data].name_at(*position as usize).map(|name| &program[name]).into(),
            scalar => literal_text(scalar).into(),
        }
    }

    /// By the package's name, since the official compiler gives it another hash than we do.
    fn command(&self, command: &Command) -> Json {
        let (program, data) = (self.program, &self.program[command.data]);
        let mut fields = json!({"templateId": format!("#{}:{}", program[program.package_of(command.data)].name, program.qualified(command.data))});
        let own = Type::named(command.data);
        let (kind, key, target, of_type) = match &command.target {
            Target::New(payload) => {
                (if command.choice.is_some() { "CreateAndExercise" } else { "Create" }, "createArguments", payload, &own)
            }
            Target::Id(id) => ("Exercise", "contractId", id, &own),
            Target::Key(key) => (
                "ExerciseByKey",
                "contractKey",
                key,
                data.template.iter().find_map(|template| template.key.as_ref()).map_or(&own, |key| &key.of_type),
            ),
        };
        fields[key] = self.value(target, of_type);
        if let Some((choice, argument)) =
            command.choice.as_ref().and_then(|(name, argument)| Some((data.choice(*name)?, argument)))
        {
            (fields["choice"], fields["choiceArgument"]) = (program[choice.name].into(), self.value(argument, &choice.argument));
        }
        json!({format!("{kind}Command"): fields})
    }

    pub fn submission(&self, submission: &Submission, id: &str) -> Json {
        let act_as = submission.act_as.as_deref().unwrap_or_default();
        let [actors, readers] =
            [act_as, &submission.read_as].map(|parties| Json::from_iter(parties.iter().map(|party| self.party(party))));
        let disclosed = |&id: &ContractId| {
            Json::from_iter(["templateId", "contractId", "createdEventBlob"].map(|key| (key, self.created(id, key))))
        };
        let everything =
            json!({"cumulative": [{"identifierFilter": {"WildcardFilter": {"value": {"includeCreatedEventBlob": true}}}}]});
        let filters =
            Map::from_iter(act_as.iter().filter_map(|party| Some((self.party(party).as_str()?.to_owned(), everything.clone()))));
        json!({
            "commands": {
                "commandId": id, "actAs": actors, "readAs": readers,
                "commands": Json::from_iter(submission.commands.iter().map(|command| self.command(command))),
                "disclosedContracts": Json::from_iter(submission.disclosed.iter().map(disclosed)),
            },
            "transactionFormat": {"transactionShape": "TRANSACTION_SHAPE_LEDGER_EFFECTS", "eventFormat": {"filtersByParty": filters, "verbose": true}},
        })
    }
}
