use indenture_report::*;

pub const BANK: &str = r#"contract Bank {
    mapping(address => uint) balances;
    function withdraw() external {
        (bool ok, ) = msg.sender.call{value: balances[msg.sender]}("");
        require(ok);
        balances[msg.sender] = 0;
    }
}
"#;

pub const HOSTILE: &str = "\u{1b}[2J\u{9b}\u{202e}<script>\"&amp; | ``` [a](b) {0}\n# x \\";

pub fn at(source: &str, code: &str) -> Location {
    let start = source.find(code).unwrap();
    Location {
        file: "src/Bank.sol".into(),
        line: Some(source[..start].matches('\n').count() as u32 + 1),
        bytes: Some((start as u32, (start + code.len()) as u32)),
        function: Some("withdraw".into()),
        ..Location::default()
    }
}

fn step(role: &str, call: &str, amount: Option<&str>) -> TraceStep {
    TraceStep { role: role.into(), call: call.into(), value: "0".into(), amount: amount.map(Into::into), ..TraceStep::default() }
}

pub fn reentrancy(source: &str) -> Finding {
    let withdraw = step("attacker", "withdraw", None);
    Finding {
        rule: "reentrancy".into(),
        severity: Severity::High,
        evidence: Evidence::Replayed,
        message: "`withdraw` pays out before it clears the balance".into(),
        location: at(source, "msg.sender.call"),
        label: "the attacker calls back in here".into(),
        related: vec![Label { location: at(source, "balances[msg.sender] = 0"), text: "cleared too late".into() }],
        witness: "the attacker pays in 1 ether and leaves with 2".into(),
        trace: vec![step("user", "deposit", Some("1 ether")), TraceStep { nested: vec![withdraw.clone()], ..withdraw }],
        help: "clear the balance before the call".into(),
        counterexample: None,
    }
}

pub fn result(subject: &str, source: &str) -> SubjectResult {
    let mut result = SubjectResult {
        input: "src/Bank.sol".into(),
        subject: subject.into(),
        status: Status::Complete,
        findings: vec![reentrancy(source)],
        coverage: Some(Coverage { blocks: 40, covered: 39 }),
        bounds: vec!["4 transactions".into(), "2 loop turns".into()],
        assumptions: vec!["time never goes back".into()],
        ..SubjectResult::default()
    };
    result.sources.add("src/Bank.sol", source);
    result
}

pub fn bank(source: &str) -> Report {
    Report::new(vec![result("Bank", source)])
}

/// Every text that can come from an input is [`HOSTILE`].
pub fn hostile() -> Report {
    let text = || HOSTILE.to_owned();
    let source = BANK.replace("(bool ok, )", &format!("/* {} */", HOSTILE.replace('\n', "")));
    let mut result = SubjectResult { input: text(), assumptions: vec![text()], ..result(HOSTILE, &source) };
    let finding = &mut result.findings[0];
    (finding.message, finding.label, finding.witness, finding.help) = (text(), text(), text(), text());
    finding.trace[0].arguments = vec![text()];
    finding
        .related
        .push(Label { location: Location { file: text(), function: Some(text()), ..Location::default() }, text: text() });
    result.suppressed.push(Suppressed { by: SuppressedBy::Comment, reason: text(), finding: result.findings[0].clone() });
    Report::new(vec![result, SubjectResult::failed(HOSTILE, "", text())])
}

/// Bytecode with an unconfirmed finding and a search cut short, and a file that doesn't compile.
pub fn troubled() -> Report {
    let location =
        Location { file: "my till.hex".into(), function: Some("0x3ccfd60b".into()), pc: Some(0x1a3), ..Location::default() };
    let finding = Finding { evidence: Evidence::Unconfirmed, location, related: vec![], trace: vec![], ..reentrancy(BANK) };
    let till = SubjectResult {
        input: "my till.hex".into(),
        status: Status::Incomplete,
        reasons: vec![Reason { kind: ReasonKind::Timeout, message: "time ran out".into() }],
        findings: vec![finding],
        ..result("till", BANK)
    };
    Report::new(vec![till, result("Bank", BANK), SubjectResult::failed("Bad.sol", "", "expected `;`".into())])
}

const SPEC: &str = "property solvent { always(total <= BALANCE(Bank)); }\nproperty capped { always(total < 9); }\n";

pub fn property(name: &str, verdict: Verdict, line: u32, grounds: Grounds) -> PropertyResult {
    let location = Location { file: "Bank.spec".into(), line: Some(line), ..Location::default() };
    PropertyResult { name: name.into(), verdict, location, vacuous: false, grounds }
}

pub fn because(reason: &str) -> Grounds {
    Grounds { reason: reason.into(), ..Grounds::default() }
}

pub fn proof_of(properties: Vec<PropertyResult>) -> Report {
    let mut result = SubjectResult { findings: vec![], coverage: None, bounds: vec![], properties, ..result("Bank", BANK) };
    result.sources.add("Bank.spec", SPEC);
    Report::of(Command::Prove, vec![result])
}

/// One property is proved and one violated.
pub fn proof() -> Report {
    let proved = Grounds { invariant: vec!["total == SUM(balances)".into()], ..because("by induction") };
    let violated = Grounds {
        trace: vec![step("user", "deposit", Some("9 wei"))],
        state: vec!["total = 9".into(), "cap = 8".into()],
        ..because("it fails after 1 transaction")
    };
    proof_of(vec![property("solvent", Verdict::Proved, 1, proved), property("capped", Verdict::Violated, 2, violated)])
}

/// Bounded, unknown and vacuous.
pub fn undecided() -> Report {
    let bounded = Grounds { bounds: vec!["8 transactions".into(), "2 loop turns".into()], ..because("no invariant was found") };
    proof_of(vec![
        property("deep", Verdict::Bounded, 1, bounded),
        property("hard", Verdict::Unknown, 2, because("the solver gave up")),
        PropertyResult { vacuous: true, ..property("idle", Verdict::Proved, 2, because("its premise never holds")) },
    ])
}

pub fn suite(outcomes: &[Outcome]) -> Report {
    let test = |(number, &outcome)| TestResult {
        name: format!("Bank:check_{number}"),
        outcome,
        location: at(BANK, "require(ok)"),
        grounds: because("so it went"),
    };
    let tests = outcomes.iter().enumerate().map(test).collect();
    Report::of(Command::Test, vec![SubjectResult { findings: vec![], tests, ..result("Bank", BANK) }])
}

/// Every text of a verdict is [`HOSTILE`].
pub fn hostile_proof() -> Report {
    let texts = || vec![HOSTILE.to_owned()];
    let trace = vec![step(HOSTILE, HOSTILE, None)];
    let grounds = Grounds { invariant: texts(), state: texts(), bounds: texts(), trace, ..because(HOSTILE) };
    let mut report =
        proof_of([Verdict::Proved, Verdict::Violated].map(|verdict| property(HOSTILE, verdict, 1, grounds.clone())).into());
    let result = &mut report.results[0];
    (result.subject, result.assumptions) = (HOSTILE.into(), texts());
    result.properties[0].location.file = HOSTILE.into();
    report
}
