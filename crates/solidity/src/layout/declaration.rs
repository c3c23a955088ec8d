//! The little of a syntax tree that layouts depend on. It is cached once per file, however many contracts inherit it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::expression::Expression;
use super::type_name::TypeName;
use super::{DEEPEST, NodeId, text};

/// Those of one file. One that isn't understood is absent, which fails every layout that needs it.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Declarations {
    pub(super) all: Vec<Declaration>,
    /// The constants and types outside any contract.
    pub(super) free: Vec<NodeId>,
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Declaration(pub NodeId, pub String, pub Meaning);

#[derive(Debug, Deserialize, Serialize)]
pub enum Meaning {
    Contract(Contract),
    Struct(Vec<(String, TypeName)>),
    Enum(Vec<String>),
    ValueType(TypeName),
    Variable(TypeName, Keeping),
}

#[derive(Debug, Deserialize, Serialize)]
pub struct Contract {
    /// Itself and its bases, the most derived first.
    pub lineage: Vec<NodeId>,
    /// Its own variables and enums, in order.
    pub members: Vec<NodeId>,
    /// What follows `layout at`.
    pub first_slot: Option<Expression>,
}

#[derive(Debug, Deserialize, Serialize)]
pub enum Keeping {
    Storage,
    Transient,
    Immutable,
    Constant(Expression),
}

impl Declarations {
    /// The legacy format gives none: it doesn't say what names refer to.
    pub fn read(unit: &Value) -> Self {
        let all = children(unit).flat_map(|node| children(node).chain([node])).filter_map(declaration).collect();
        Self { all, free: members(unit).unwrap_or_default() }
    }
}

fn children(node: &Value) -> impl Iterator<Item = &Value> {
    node["nodes"].as_array().into_iter().flatten()
}

fn members(scope: &Value) -> Option<Vec<NodeId>> {
    let wanted = |node: &&Value| matches!(text(node, "nodeType"), "VariableDeclaration" | "EnumDefinition");
    scope["nodes"].as_array()?.iter().filter(wanted).map(|node| node["id"].as_u64()).collect()
}

fn declaration(node: &Value) -> Option<Declaration> {
    let name = |node: &Value| node["name"].as_str().map(String::from);
    let kind = |node: &Value| TypeName::read(&node["typeName"], DEEPEST);
    let list = |key| node[key].as_array().map(|items| items.iter());
    let meaning = match text(node, "nodeType") {
        "ContractDefinition" => Meaning::Contract(Contract {
            lineage: list("linearizedBaseContracts")?.map(Value::as_u64).collect::<Option<_>>()?,
            members: members(node)?,
            first_slot: Some(&node["storageLayout"])
                .filter(|specifier| !specifier.is_null())
                .map(|specifier| Expression::read(&specifier["baseSlotExpression"])),
        }),
        "StructDefinition" => {
            Meaning::Struct(list("members")?.map(|member| Some((name(member)?, kind(member)?))).collect::<Option<_>>()?)
        }
        "EnumDefinition" => Meaning::Enum(list("members")?.map(name).collect::<Option<_>>()?),
        "UserDefinedValueTypeDefinition" => Meaning::ValueType(TypeName::read(&node["underlyingType"], 0)?),
        "VariableDeclaration" => Meaning::Variable(kind(node)?, keeping(node)?),
        _ => return None,
    };
    Some(Declaration(node["id"].as_u64()?, name(node)?, meaning))
}

fn keeping(variable: &Value) -> Option<Keeping> {
    match (variable["constant"].as_bool()?, text(variable, "mutability"), text(variable, "storageLocation")) {
        (true, ..) => Some(Keeping::Constant(Expression::read(&variable["value"]))),
        (_, "immutable", _) => Some(Keeping::Immutable),
        (_, "" | "mutable", "default") => Some(Keeping::Storage),
        (_, "mutable", "transient") => Some(Keeping::Transient),
        _ => None,
    }
}
