//! What the analysis wants from a syntax tree, in either of solc's two formats.

use std::collections::BTreeSet;

use indenture_evm::input::{Arithmetic, Definition, SourceFile};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::assertion::Assertions;
use crate::layout::Declarations;

/// A chain of `else if` or of `+` nests as deep as it is long, far past serde_json's own limit of 128.
const DEEPEST: usize = 10_000;
/// Reading and dropping a tree both recurse.
const STACK_PER_LEVEL: usize = 4096;
const STACK_BASE: usize = 1 << 20;

#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Outline {
    pub libraries: Vec<String>,
    /// Start, end, name and contract.
    definitions: Vec<(u32, u32, String, String)>,
    /// Start, end, and the result's sign and width.
    arithmetic: Vec<(u32, u32, bool, u16)>,
    pub(super) assertions: Assertions,
    pub(super) declarations: Declarations,
}

impl Outline {
    pub fn read(tree: &RawValue) -> Result<Self, String> {
        let text = tree.get();
        let depth = depth(text);
        if depth > DEEPEST {
            return Err(format!("a syntax tree is nested deeper than the limit of {DEEPEST} levels"));
        }
        let parse = || {
            let mut parser = serde_json::Deserializer::from_str(text);
            parser.disable_recursion_limit();
            Value::deserialize(&mut parser).map(|tree| Self::of(&tree)).map_err(|error| error.to_string())
        };
        std::thread::scope(|scope| {
            let reader = std::thread::Builder::new().stack_size(STACK_BASE + depth * STACK_PER_LEVEL).spawn_scoped(scope, parse);
            reader.map_err(|error| error.to_string())?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    /// Leaves out what doesn't fit the text, since an artifact may say anything.
    pub fn fill(&self, file: &mut SourceFile, shadowing_assert: &BTreeSet<u64>) {
        let fits = |start: u32, end: u32| file.text.get(start as usize..end as usize).is_some();
        let definitions = self.definitions.iter().filter(|(start, end, ..)| fits(*start, *end));
        file.definitions =
            definitions.cloned().map(|(start, end, name, contract)| Definition { name, contract, start, end }).collect();
        let arithmetic = self.arithmetic.iter().filter(|(start, end, ..)| fits(*start, *end));
        file.arithmetic = arithmetic.map(|&(start, end, signed, bits)| Arithmetic { start, end, signed, bits }).collect();
        file.assertions =
            self.assertions.ranges(shadowing_assert).into_iter().filter(|(start, end)| fits(*start, *end)).collect();
    }

    fn of(tree: &Value) -> Self {
        let mut outline = Self { declarations: Declarations::read(tree), ..Self::default() };
        let mut pending = vec![(tree, Node(&Value::Null))];
        while let Some((value, mut contract)) = pending.pop() {
            match value {
                Value::Array(items) => pending.extend(items.iter().map(|item| (item, contract))),
                Value::Object(fields) => {
                    let node = Node(value);
                    if node.kind() == "ContractDefinition" {
                        contract = node;
                    }
                    outline.note(node, contract);
                    pending.extend(fields.values().map(|field| (field, contract)));
                }
                _ => {}
            }
        }
        outline.definitions.sort();
        outline.arithmetic.sort_unstable();
        outline
    }

    fn note(&mut self, node: Node, contract: Node) {
        let Some((start, end)) = node.range() else { return };
        self.assertions.note(node, (start, end), contract);
        match node.kind() {
            "ContractDefinition" if node.text("contractKind") == "library" || node.field("isLibrary") == true => {
                self.libraries.push(node.text("name").into());
            }
            "FunctionDefinition" | "ModifierDefinition" => self.definitions.push((
                start,
                end,
                node.function_name(contract.text("name")).into(),
                contract.text("name").into(),
            )),
            _ if node.can_lose_bits() => {
                self.arithmetic.extend(node.integer_type().map(|(signed, bits)| (start, end, signed, bits)))
            }
            _ => {}
        }
    }
}

/// The legacy format has the kind in `name`, fields under `attributes`, and subtrees in `children`.
#[derive(Clone, Copy)]
pub(super) struct Node<'a>(pub &'a Value);

impl<'a> Node<'a> {
    pub fn is_legacy(self) -> bool {
        self.0.get("nodeType").is_none()
    }

    pub fn kind(self) -> &'a str {
        self.0[if self.is_legacy() { "name" } else { "nodeType" }].as_str().unwrap_or_default()
    }

    pub fn field(self, name: &str) -> &'a Value {
        if self.is_legacy() { &self.0["attributes"][name] } else { &self.0[name] }
    }

    pub fn text(self, name: &str) -> &'a str {
        self.field(name).as_str().unwrap_or_default()
    }

    fn range(self) -> Option<(u32, u32)> {
        let mut numbers = self.0["src"].as_str()?.split(':').map(str::parse::<u32>);
        let start = numbers.next()?.ok()?;
        Some((start, start.checked_add(numbers.next()?.ok()?)?))
    }

    fn function_name(self, contract: &str) -> &'a str {
        match (self.text("kind"), self.text("name")) {
            (kind @ ("constructor" | "fallback" | "receive"), _) => kind,
            _ if self.field("isConstructor") == true => "constructor",
            ("", name) if name == contract => "constructor",
            (_, "") => "fallback",
            (_, name) => name,
        }
    }

    fn can_lose_bits(self) -> bool {
        match (self.kind(), self.text("operator")) {
            ("BinaryOperation", "+" | "-" | "*" | "**")
            | ("Assignment", "+=" | "-=" | "*=")
            | ("UnaryOperation", "++" | "--") => true,
            // Negating an unsigned number always wraps, and is meant to.
            ("UnaryOperation", "-") => self.integer_type().is_some_and(|(signed, _)| signed),
            ("FunctionCall", _) if self.text("kind") == "typeConversion" || self.field("type_conversion") == true => {
                let operand = if self.is_legacy() { &self.0["children"][1] } else { &self.0["arguments"][0] };
                Node(operand).integer_type().is_some()
            }
            _ => false,
        }
    }

    /// Sign and width. Constants, whose type is `int_const N`, have none.
    fn integer_type(self) -> Option<(bool, u16)> {
        let name = self.field("typeDescriptions")["typeString"].as_str().unwrap_or_else(|| self.text("type"));
        let bits = name.trim_start_matches('u').strip_prefix("int")?.parse().ok().filter(|bits| (8..=256).contains(bits))?;
        Some((!name.starts_with('u'), bits))
    }
}

/// How deep the brackets of valid JSON nest.
fn depth(json: &str) -> usize {
    let (mut level, mut deepest, mut in_string) = (0_usize, 0, false);
    let mut bytes = json.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => level += 1,
            b'}' | b']' if !in_string => level = level.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(level);
    }
    deepest
}

#[cfg(test)]
mod tests {
    use super::*;

    fn nested(levels: usize) -> Box<RawValue> {
        let leaf = r#"{"nodeType": "ModifierDefinition", "name": "guard", "src": "1:2:0"}"#;
        RawValue::from_string(format!("{}{leaf}{}", r#"{"body":"#.repeat(levels - 1), "}".repeat(levels - 1))).unwrap()
    }

    #[test]
    fn trees_are_read_up_to_the_limit_and_refused_past_it() {
        assert_eq!(Outline::read(&nested(DEEPEST)).unwrap().definitions, [(1, 3, "guard".into(), String::new())]);
        assert!(Outline::read(&nested(DEEPEST + 1)).unwrap_err().contains("limit"));
    }
}
