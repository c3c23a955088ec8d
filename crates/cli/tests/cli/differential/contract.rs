//! Random contracts: noise mixed with the idioms of real ones, some of them flawed.

use rand::Rng;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use std::fmt;

pub const FUNCTIONS: usize = 4;
pub const MAPPINGS: [&str; 2] = ["credit", "marks"];
/// Properties draw on the same ones, so that bounds are often tight.
pub const LITERALS: [u8; 7] = [0, 1, 2, 3, 5, 10, 100];
pub const COMPARISONS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

const WORD: Integer = Integer { is_signed: false, bits: 256 };
const MARK: Integer = Integer { is_signed: false, bits: 64 };
const RANDOM_SCALARS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    pub is_signed: bool,
    pub bits: usize,
}

impl Integer {
    fn random(random: &mut SmallRng) -> Self {
        Self { is_signed: random.random_ratio(1, 3), bits: *[8, 8, 16, 64, 128, 256].choose(random).unwrap() }
    }

    /// Solidity changes either the width or the sign in one conversion.
    fn convert(self, text: &str, from: Self) -> String {
        if self == from { text.into() } else { format!("{self}({}({text}))", Self { bits: self.bits, ..from }) }
    }
}

impl fmt::Display for Integer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}int{}", if self.is_signed { "" } else { "u" }, self.bits)
    }
}

pub struct Function {
    pub signature: String,
    pub argument: Integer,
    pub is_payable: bool,
}

pub struct Contract {
    pub name: String,
    pub source: String,
    /// `total` and `stamp` come first.
    pub scalars: Vec<(String, Integer)>,
    pub element: Integer,
    /// The nth is named `fn`, and has at most one `assert`.
    pub functions: Vec<Function>,
}

impl Contract {
    pub fn random(name: String, random: &mut SmallRng) -> Self {
        let mut scalars = vec![("total".to_owned(), WORD), ("stamp".to_owned(), MARK)];
        scalars.extend((0..RANDOM_SCALARS).map(|nth| (format!("v{nth}"), Integer::random(random))));
        let (element, has_ledger, locks) = (Integer::random(random), random.random(), random.random());
        let mut source = format!("contract {name} {{\n");
        for (name, kind) in &scalars {
            let first = if name.starts_with('v') { *[0, 0, 1, 5].choose(random).unwrap() } else { 0 };
            source += &format!("    {kind} public {name} = {first};\n");
        }
        source += &format!(
            "    bool public locked;
    address public owner = msg.sender;
    mapping(address => uint256) public credit;
    mapping(address => uint64) public marks;
    {element}[] public list;
    modifier lock() {{ require(!locked); locked = true; _; locked = false; }}
    function length() external view returns (uint256) {{ return list.length; }}\n"
        );
        let mut functions = Vec::new();
        for nth in 0..FUNCTIONS {
            let is_ledger = has_ledger && nth < 3;
            let argument = if is_ledger { WORD } else { Integer::random(random) };
            let is_payable = if is_ledger { nth == 0 } else { random.random_ratio(1, 3) };
            let modifiers = [(is_payable, " payable"), (locks && random.random_ratio(4, 5), " lock")];
            let modifiers: String = modifiers.iter().filter(|(applies, _)| *applies).map(|(_, word)| *word).collect();
            let body = Writer { random, scalars: &scalars, element, argument, is_payable }.body(is_ledger.then_some(nth));
            source += &format!("    function f{nth}({argument} x, address who) external{modifiers} {{\n{body}    }}\n");
            functions.push(Function { signature: format!("f{nth}({argument},address)"), argument, is_payable });
        }
        Self { name, source: source + "}\n", scalars, element, functions }
    }
}

/// Writes one function.
struct Writer<'a> {
    random: &'a mut SmallRng,
    scalars: &'a [(String, Integer)],
    element: Integer,
    argument: Integer,
    is_payable: bool,
}

impl Writer<'_> {
    fn body(&mut self, ledger_entry: Option<usize>) -> String {
        let mut lines: Vec<String> = ledger_entry.map(|nth| self.ledger(nth)).into_iter().collect();
        for _ in 0..self.random.random_range(1..=3) - lines.len() {
            lines.push(self.statement(1));
        }
        if self.random.random_ratio(1, 3) {
            let place = self.random.random_range(0..=lines.len());
            lines.insert(place, self.assertion());
        }
        lines.iter().map(|line| format!("        {line}\n")).collect()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(self.random).unwrap()
    }

    fn scalar(&mut self) -> (String, Integer) {
        self.scalars[self.scalars.len() - RANDOM_SCALARS..].choose(self.random).unwrap().clone()
    }

    fn leaf(&mut self, kind: Integer) -> String {
        let (text, from) = match self.random.random_range(0..14) {
            0..=3 => ("x".into(), self.argument),
            4..=6 => self.scalar(),
            7 if self.is_payable => ("msg.value".into(), WORD),
            8 => (self.pick(&["credit[who]", "list.length", "address(this).balance", "block.timestamp"]).into(), WORD),
            9 => ("marks[msg.sender]".into(), MARK),
            10 => (format!("type({kind}).{}", self.pick(&["min", "max"])), kind),
            _ => (format!("{kind}({})", self.pick(&LITERALS)), kind),
        };
        kind.convert(&text, from)
    }

    fn number(&mut self, kind: Integer) -> String {
        let left = self.leaf(kind);
        match self.random.random_range(0..6) {
            0 => format!("({left} {} {})", self.pick(&["+", "-"]), self.leaf(kind)),
            1 => format!("({left} {} {})", self.pick(&["*", "/", "%", ">>", "<<", "&"]), self.pick(&[2, 3, 5])),
            _ => left,
        }
    }

    fn condition(&mut self) -> String {
        let (name, kind) = if self.random.random() { self.scalar() } else { ("x".into(), self.argument) };
        match self.random.random_range(0..8) {
            0 => self.pick(&["msg.sender == owner", "who != msg.sender", "block.timestamp >= stamp + 100"]).into(),
            1..=3 => format!("{name} {} {}", self.pick(&COMPARISONS), self.number(kind)),
            _ => format!("{name} {} {}", self.pick(&["<", "<=", "!="]), self.pick(&LITERALS[2..])),
        }
    }

    fn assignment(&mut self) -> String {
        let (place, kind) = match self.random.random_range(0..6) {
            0 => (format!("marks[{}]", self.pick(&["who", "msg.sender"])), MARK),
            _ => self.scalar(),
        };
        let line = format!("{place} {} {};", self.pick(&["=", "=", "+=", "-="]), self.number(kind));
        if self.random.random_ratio(1, 3) { format!("unchecked {{ {line} }}") } else { line }
    }

    fn statement(&mut self, depth: u32) -> String {
        let ((name, kind), (other, _), bound) = (self.scalar(), self.scalar(), self.pick(&LITERALS[2..]));
        match self.random.random_range(0..17) {
            0 => format!("require({});", self.condition()),
            1 | 2 if depth > 0 => {
                format!("if ({}) {{ {} }} else {{ {} }}", self.condition(), self.statement(depth - 1), self.statement(depth - 1))
            }
            3 => format!("require({name} < {bound}); {name} += 1; {other} += 1;"),
            4 => {
                let value = kind.convert("x", self.argument);
                format!("if ({value} {} {bound}) {name} = {value};", self.pick(&["<", "<="]))
            }
            5 => format!("if (list.length < {bound}) list.push({} % {bound});", self.leaf(self.element)),
            6 => format!("list.push({});", self.number(self.element)),
            7 => format!("if (list.length > 0) {};", self.pick(&["list.pop()", "list[list.length - 1] = 1", "delete list[0]"])),
            8 => format!("{name} = 0; for (uint256 i; i < list.length; i++) if (list[i] > 1) {name} += 1;"),
            9 => format!("for (uint256 i; i < {} % 5; i++) {{ {} }}", WORD.convert("x", self.argument), self.assignment()),
            10 => self.pick(&["stamp = uint64(block.timestamp);", "if (msg.sender == owner) owner = who;"]).into(),
            11 => call_out("0"),
            12 => format!("{name} += 1; {} {name} -= 1;", call_out("0")),
            13 => format!("{{ {kind} old = {name}; {} {name} = old + 1; }}", call_out("0")),
            _ => self.assignment(),
        }
    }

    fn assertion(&mut self) -> String {
        let (name, kind) = self.scalar();
        match self.random.random_range(0..4) {
            0 => format!("{{ {kind} old = {name}; {} assert({name} {} old); }}", call_out("0"), self.pick(&["==", ">="])),
            1 => format!("assert({});", self.pick(&["total <= address(this).balance", "credit[who] <= total"])),
            _ => format!("assert({});", self.condition()),
        }
    }

    /// A deposit, a withdrawal or a transfer.
    fn ledger(&mut self, nth: usize) -> String {
        let (held, pay) = ("uint256 held = credit[msg.sender];", call_out("held"));
        match (nth, self.random.random_range(0..4)) {
            (0, _) => "credit[msg.sender] += msg.value; total += msg.value;".into(),
            (1, 0) => format!("{held} {pay} credit[msg.sender] = 0; unchecked {{ total -= held; }}"),
            (1, 1) => format!("{held} credit[msg.sender] = 0; total -= held; {pay}"),
            (1, 2) => format!("{} credit[msg.sender] -= x; total -= x;", call_out("x")),
            (1, _) => format!("credit[msg.sender] -= x; total -= x; {}", call_out("x")),
            (_, 0) => format!("{held} uint256 theirs = credit[who]; credit[msg.sender] = held - x; credit[who] = theirs + x;"),
            (_, 1) => "credit[msg.sender] -= x; unchecked { credit[who] += x; }".into(),
            _ => "credit[msg.sender] -= x; credit[who] += x;".into(),
        }
    }
}

fn call_out(value: &str) -> String {
    format!("{{ (bool ok,) = msg.sender.call{{value: {value}}}(\"\"); require(ok); }}")
}
