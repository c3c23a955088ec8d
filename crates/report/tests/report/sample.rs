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
