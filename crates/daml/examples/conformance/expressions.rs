//! Random, well-typed calls of the builtins, each as Daml-LF's text and as our own form.

use alloy_primitives::hex;
use anyhow::Result;
use indenture_daml::eval::{Failure, Machine};
use indenture_daml::lf::{Builtin, Expr, Literal, Name, Operation, Pattern, Program};
use indenture_daml::value::{DAYS, MICROSECONDS, to_json};
use k256::ecdsa::{Signature, SigningKey, signature::Signer};
use rand::prelude::*;
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

/// Each line is a builtin, its type arguments, the types of its operands, and that of its result. `a`, `b` and `c` are scales, and
/// `k` and `v` are types. `Hex` is a text.
const SIGNATURES: &str = "
ADD_INT64 | | Int Int Int; SUB_INT64 | | Int Int Int; MUL_INT64 | | Int Int Int; DIV_INT64 | | Int Int Int; MOD_INT64 | | Int Int Int
EXP_INT64 | | Int Int Int; ADD_NUMERIC | a | a a a; SUB_NUMERIC | a | a a a; MUL_NUMERIC | a b c | c a b c; DIV_NUMERIC | a b c | c a b c
ROUND_NUMERIC | a | Int a a; CAST_NUMERIC | a b | b a b; SHIFT_NUMERIC | a b | b a b; INT64_TO_NUMERIC | a | a Int a
NUMERIC_TO_INT64 | a | a Int; DATE_TO_UNIX_DAYS | | Date Int; UNIX_DAYS_TO_DATE | | Int Date
TIMESTAMP_TO_UNIX_MICROSECONDS | | Time Int; UNIX_MICROSECONDS_TO_TIMESTAMP | | Int Time
FOLDL | Int Int | Step Int [Int Int; FOLDR | Int Int | Step Int [Int Int; EQUAL_LIST | Int | Test [Int [Int Bool
EQUAL | k | k k Bool; LESS | k | k k Bool; LESS_EQ | k | k k Bool; GREATER | k | k k Bool; GREATER_EQ | k | k k Bool
GENMAP_INSERT | k v | k v Map Map; GENMAP_LOOKUP | k v | k Map ?v; GENMAP_DELETE | k v | k Map Map; GENMAP_KEYS | k v | Map [k
GENMAP_VALUES | k v | Map [v; GENMAP_SIZE | k v | Map Int; TEXTMAP_INSERT | v | Text v TextMap TextMap
TEXTMAP_LOOKUP | v | Text TextMap ?v; TEXTMAP_DELETE | v | Text TextMap TextMap; TEXTMAP_SIZE | v | TextMap Int
TEXTMAP_TO_LIST | v | TextMap Entries; EXPLODE_TEXT | | Text [Text; IMPLODE_TEXT | | [Text Text; APPEND_TEXT | | Text Text Text
SHA256_TEXT | | Text Text; SHA256_HEX | | Hex Text; KECCAK256_TEXT | | Hex Text; TEXT_TO_HEX | | Text Text; HEX_TO_TEXT | | Hex Text
INT64_TO_TEXT | | Int Text; NUMERIC_TO_TEXT | a | a Text; TIMESTAMP_TO_TEXT | | Time Text; PARTY_TO_TEXT | | Party Text
DATE_TO_TEXT | | Date Text; BIGNUMERIC_TO_TEXT | | Big Text; PARTY_TO_QUOTED_TEXT | | Party Text; CODE_POINTS_TO_TEXT | | [Int Text
TEXT_TO_PARTY | | Text ?Party; TEXT_TO_INT64 | | Text ?Int; TEXT_TO_NUMERIC | a | a Text ?a; TEXT_TO_CODE_POINTS | | Text [Int
TRACE | k | Text k k; ERROR | Int | Text Never; SECP256K1_VALIDATE_KEY | | Key Bool; SECP256K1_BOOL | | Signature Message Key Bool
SECP256K1_WITH_ECDSA_BOOL | | Signature Message Key Bool; SCALE_BIGNUMERIC | | Big Int; PRECISION_BIGNUMERIC | | Big Int
ADD_BIGNUMERIC | | Big Big Big; SUB_BIGNUMERIC | | Big Big Big; MUL_BIGNUMERIC | | Big Big Big; DIV_BIGNUMERIC | | Small Mode Big Big Big
SHIFT_RIGHT_BIGNUMERIC | | Small Big Big; BIGNUMERIC_TO_NUMERIC | a | a Big a; NUMERIC_TO_BIGNUMERIC | a | a Big";
const MODES: [&str; 8] = ["UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "UNNECESSARY"];
const PIECES: [&str; 22] = [
    "a",
    "Z",
    "0",
    "1",
    "5",
    "9",
    "-",
    "+",
    ".",
    " ",
    "_",
    ":",
    "é",
    "\u{ffee}",
    "😀",
    "\\\"",
    "\\\\",
    "\\n",
    "e",
    "00",
    "9223372036854775807",
    "0x",
];
const SIGNED: &[u8] = b"signed";
/// What a public key's encoding starts with, on this curve.
const KEY_PREFIX: &str = "3056301006072a8648ce3d020106052b8104000a034200";

type Term = (String, Expr);

struct Generator {
    program: Program,
    random: SmallRng,
    signatures: Vec<Vec<Vec<&'static str>>>,
    key: SigningKey,
}

/// A scale stands for the `Numeric` of that scale, `[` for a list, `?` for an optional, and `k>v` for a map.
fn written(of_type: &str) -> String {
    match (of_type, of_type.split_at(1)) {
        (_, ("[", inner)) => format!("(List {})", written(inner)),
        (_, ("?", inner)) => format!("(Option {})", written(inner)),
        ("Int", _) => "Int64".into(),
        ("Time", _) => "Timestamp".into(),
        _ if of_type.parse::<u8>().is_ok() => format!("(Numeric {of_type})"),
        _ => of_type.into(),
    }
}

fn called(name: &str, types: &[String], operands: Vec<Term>) -> Term {
    let own = if name.ends_with("_TO_TEXT") && !["CODE", "HEX"].iter().any(|kind| name.starts_with(kind)) {
        "TO_TEXT".into()
    } else {
        name.replace("TEXTMAP", "GENMAP")
    };
    let named = |name: &str| Builtin::ALL.iter().find(|builtin| builtin.name() == name).copied();
    let (texts, exprs): (Vec<String>, Vec<Expr>) = operands.into_iter().unzip();
    let text = format!("({name} {} {})", types.iter().map(|of_type| format!("@{of_type} ")).collect::<String>(), texts.join(" "));
    (text, named(name).or(named(&own)).map_or(Expr::UNIT, Expr::Builtin).apply(exprs))
}

impl Generator {
    fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.random.random_range(0..options.len())]
    }

    fn plain_type(&mut self) -> String {
        self.pick(&["", "", "", "[", "?"]).to_owned() + self.pick(&["Int", "Text", "Party", "Date", "Time", "Bool", "2", "10"])
    }

    /// `None` if the builtin that it draws has another result than the `wanted` one.
    fn call(&mut self, wanted: Option<&str>, depth: u32) -> Option<Term> {
        let signature = self.signatures.choose(&mut self.random)?.clone();
        let mut scales = [(); 3].map(|()| self.pick(&[0, 1, 2, 5, 10, 10, 10, 18, 36, 37]).to_string());
        let (result, operands) = signature[2].split_last()?;
        if let (Some(scale), Some(index)) =
            (wanted.filter(|wanted| wanted.parse::<u8>().is_ok()), ["a", "b", "c"].iter().position(|own| own == result))
        {
            scales[index] = scale.into();
        }
        let (key, value) = (self.plain_type(), self.plain_type());
        let settled = |of_type: &str| {
            let (outer, inner) = of_type.split_at(usize::from(of_type.starts_with(['[', '?'])));
            outer.to_owned()
                + &match inner {
                    "a" | "b" | "c" => scales[usize::from(inner.as_bytes()[0] - b'a')].clone(),
                    "k" => key.clone(),
                    "v" => value.clone(),
                    "Map" => format!("{key}>{value}"),
                    "TextMap" => format!(">{value}"),
                    other => other.into(),
                }
        };
        wanted.is_none_or(|wanted| wanted == settled(result)).then_some(())?;
        let types: Vec<String> =
            signature[1].iter().map(|&own| if "abc".contains(own) { settled(own) } else { written(&settled(own)) }).collect();
        Some(called(signature[0][0], &types, operands.iter().map(|operand| self.term(&settled(operand), depth)).collect()))
    }

    fn term(&mut self, of_type: &str, depth: u32) -> Term {
        let attempts = if depth > 0 && self.random.random_bool(0.3) { 40 } else { 0 };
        (0..attempts).find_map(|_| self.call(Some(of_type), depth - 1)).unwrap_or_else(|| self.literal(of_type))
    }

    fn text(&mut self, text: String) -> Term {
        let meant = serde_json::from_str::<String>(&format!("\"{text}\"")).unwrap_or_default();
        (format!("\"{text}\""), Expr::Literal(Literal::Text(self.program.name(&meant))))
    }

    fn digits(&mut self, count: usize) -> String {
        let alphabet = self.pick(&["0123456789", "0123456789", "09", "05", "9", "0", "0001"]);
        (0..count).map(|_| char::from(self.pick(alphabet.as_bytes()))).collect()
    }

    fn integer(&mut self) -> i64 {
        let edges = [
            0,
            i64::MIN,
            i64::MAX,
            *DAYS.start(),
            *DAYS.end(),
            *MICROSECONDS.start(),
            *MICROSECONDS.end(),
            0xd800,
            0x110000,
            1 << 32,
        ];
        match self.random.random_range(0..4) {
            0 => self.pick(&edges).saturating_add(self.random.random_range(-1..=1)),
            1 => self.random.random::<i64>() >> self.random.random_range(0..64),
            _ => self.random.random_range(-40..70),
        }
    }

    fn map(&mut self, key: &str, value: &str) -> Term {
        let (kind, types) =
            if key.is_empty() { ("TEXTMAP", vec![written(value)]) } else { ("GENMAP", vec![written(key), written(value)]) };
        (0..self.random.random_range(0..5)).fold(called(&format!("{kind}_EMPTY"), &types, Vec::new()), |map, _| {
            let entry = [if key.is_empty() { "Text" } else { key }, value].map(|of_type| self.literal(of_type));
            called(&format!("{kind}_INSERT"), &types, entry.into_iter().chain([map]).collect())
        })
    }

    /// Mostly the real thing, and at times a damaged one.
    fn bytes(&mut self, real: String) -> Term {
        let place = self.random.random_range(0..real.len());
        let text = match self.random.random_range(0..12) {
            0 => real[..place].into(),
            1 => real.to_uppercase(),
            2 => format!("{}{}", &real[..real.len() - 1], self.digits(1)),
            _ => real,
        };
        self.text(text)
    }

    fn literal(&mut self, of_type: &str) -> Term {
        if let Some((key, value)) = of_type.split_once('>') {
            return self.map(key, value);
        }
        let (count, truth) = (self.pick(&[0, 1, 1, 2, 3, 5]), self.random.random_bool(0.5));
        let plain = |text: String, literal: Literal| (text, Expr::Literal(literal));
        match (of_type, of_type.split_at(1)) {
            (_, ("[", inner)) => {
                let (texts, items): (Vec<String>, Vec<Expr>) = (0..count).map(|_| self.literal(inner)).unzip();
                let empty = format!("(Nil @{})", written(inner));
                let text = if count == 0 { empty } else { format!("(Cons @{} [{}] {empty})", written(inner), texts.join(", ")) };
                (text, Expr::operate(Operation::Cons, items.into_iter().chain([Expr::Literal(Literal::Nil)])))
            }
            (_, ("?", inner)) if count == 0 => plain(format!("(None @{})", written(inner)), Literal::None),
            (_, ("?", inner)) => {
                let (text, expr) = self.literal(inner);
                (format!("(Some @{} {text})", written(inner)), Expr::operate(Operation::Some, [expr]))
            }
            ("Int" | "Small", _) => {
                let number = if of_type == "Int" { self.integer() } else { self.random.random_range(-45..45) };
                plain(number.to_string(), Literal::Int(number))
            }
            ("Mode", _) => {
                let mode = self.random.random_range(0..MODES.len());
                plain(format!("ROUNDING_{}", MODES[mode]), Literal::Int(mode as i64))
            }
            ("Bool", _) => plain(if truth { "True" } else { "False" }.into(), Literal::Bool(truth)),
            ("Text", _) => {
                let pieces = &PIECES[..if truth { 9 } else { PIECES.len() }];
                let text = (0..count).map(|_| self.pick(pieces)).collect();
                self.text(text)
            }
            ("Hex", _) => {
                let bytes = self.random.random::<[u8; 6]>().map(|byte| byte >> u8::from(truth));
                self.bytes(hex::encode(&bytes[..=count]))
            }
            ("Key", _) => self.bytes(KEY_PREFIX.to_owned() + &hex::encode(self.key.verifying_key().to_encoded_point(false))),
            ("Message", _) => self.bytes(if truth { hex::encode(SIGNED) } else { hex::encode(Sha256::digest(SIGNED)) }),
            ("Signature", _) => {
                let signature: Signature = if truth { self.key.sign(SIGNED) } else { self.key.sign(&Sha256::digest(SIGNED)) };
                self.bytes(hex::encode(signature.to_der()))
            }
            ("Party", _) => {
                let name = self.pick(&["a", "b", "Alice", "alice-1", "B b", "x::y"]).into();
                let ((text, expr), party) = (self.text(name), Name::TEMPORARIES[0]);
                let parsed = Expr::Builtin(Builtin::TextToParty).apply([expr]);
                (format!("(M:party {text})"), Expr::Case(parsed.into(), vec![(Pattern::Some(party), Expr::Variable(party))]))
            }
            ("Date" | "Time", _) => {
                let (name, range) = if of_type == "Date" {
                    ("UNIX_DAYS_TO_DATE", DAYS)
                } else {
                    ("UNIX_MICROSECONDS_TO_TIMESTAMP", MICROSECONDS)
                };
                let unit = if of_type == "Date" { 1 } else { self.pick(&[1, 10, 1000, 100_000, 1_000_000, 60_000_000]) };
                let number = self.random.random_range(range) / unit * unit;
                called(name, &[], vec![plain(number.to_string(), Literal::Int(number))])
            }
            ("Big", _) => {
                let scale = self.pick(&["0", "2", "10", "37"]);
                called("NUMERIC_TO_BIGNUMERIC", &[scale.into()], vec![self.literal(scale)])
            }
            ("Step", _) => called(self.pick(&["SUB_INT64", "MUL_INT64", "MOD_INT64"]), &[], Vec::new()),
            ("Test", _) => called(self.pick(&["EQUAL", "LESS"]), &["Int64".into()], Vec::new()),
            _ => {
                let scale: usize = of_type.parse().unwrap_or_default();
                let most = if truth { 38 - scale } else { (38 - scale).min(3) };
                let length = self.random.random_range(1..=most);
                let whole = self.digits(length).parse::<u128>().unwrap_or_default();
                let text = format!("{}{whole}.{}", self.pick(&["", "", "-"]), self.digits(scale));
                plain(text.clone(), Literal::Numeric(self.program.name(&text)))
            }
        }
    }
}

/// As the engine prints it. Only the messages that a contract can catch are compared.
fn answer(machine: &mut Machine, expr: &Expr) -> Json {
    match machine.evaluate(expr).map_err(|failure| *failure) {
        Ok(value) => json!({"value": to_json(machine.program, &value)}),
        Err(Failure::Exception(exception)) => {
            json!({"error": "ArithmeticError", "message": machine.exception_message(&exception).ok().as_ref().and_then(|text| text.as_str())})
        }
        Err(Failure::Error(message)) => json!({"error": "UserError", "message": message}),
        Err(Failure::Malformed(..)) => json!({"error": "fatal"}),
        Err(other) => json!({"error": machine.explain(&other)}),
    }
}

/// `program` is any that has the SDK's own packages.
pub fn compare(engine: &str, program: Program, count: usize, seed: u64) -> Result<Vec<bool>> {
    let words = |line: &'static str| line.split('|').map(|part| part.split_whitespace().collect()).collect();
    let signatures = SIGNATURES.trim().split([';', '\n']).map(words).collect();
    let key = SigningKey::from_slice(&Sha256::digest(seed.to_be_bytes()))?;
    let mut generator = Generator { program, random: SmallRng::seed_from_u64(seed), signatures, key };
    let terms: Vec<Term> = std::iter::from_fn(|| generator.call(None, 2)).take(count).collect();
    let answers = crate::ask(engine, &["eval"], terms.iter().map(|(text, _)| text.clone()))?;
    let mut machine = Machine::new(&generator.program, Default::default());
    let agrees = |(index, (text, expr)): (usize, &Term)| {
        let (ours, theirs) = (answer(&mut machine, expr), answers.get(index).unwrap_or(&Json::Null));
        let agrees = ours == *theirs || ours["error"] == "fatal" && (theirs["error"] == "Crypto" || theirs["error"] == "Crash");
        if !agrees {
            println!("{text}\n  ours:   {ours}\n  theirs: {theirs}");
        }
        agrees
    };
    Ok(terms.iter().enumerate().map(agrees).collect())
}
