//! The designer's quick checks. They read the code and run none of it, so their findings are low.

use indenture_daml::is_price;
use indenture_daml::lf::{DataId, Expr, Name, Operation, Primitive, Program, SpanId};
use indenture_daml::script::scripts;
use indenture_report::{Evidence, Finding, RulePage, Severity};
use rustc_hash::FxHashSet;

macro_rules! page {
    ($name:ident, $id:literal, $title:literal, $witness:literal, $not_a_finding:literal, $help:literal) => {
        static $name: RulePage = RulePage {
            id: $id,
            severity: Severity::Low,
            title: $title,
            witness: $witness,
            not_a_finding: $not_a_finding,
            help: $help,
            vulnerable: include_str!(concat!("examples/", $id, ".daml")),
            fixed: include_str!(concat!("examples/", $id, ".fixed.daml")),
        };
    };
}

page!(
    UNUSED_FIELD,
    "unused-field",
    "A field is never read",
    "No code of the project reads a field of a template or of a choice.",
    "A text, which is often there for people to read.",
    "use the field, or remove it"
);
page!(
    UNUSED_CHOICE,
    "unused-choice",
    "A choice is never exercised",
    "The project has scripts, and neither they nor any choice exercises this one.",
    "A project with no scripts.",
    "exercise it in a script, or remove it"
);
page!(
    MISSING_ENSURE,
    "missing-ensure",
    "An amount can be negative",
    "A template has a number that is named like an amount or a price, and its `ensure` never reads it.",
    "A number inside a list or another record.",
    "add an `ensure` that keeps it positive"
);
page!(
    REPEATED_ACTION,
    "repeated-action",
    "The same action stands twice",
    "Two statements of an update are the same, and nothing is bound between them.",
    "Statements of a script.",
    "remove one, or change it to what was meant"
);

pub fn rule_pages() -> Vec<&'static RulePage> {
    vec![&UNUSED_FIELD, &UNUSED_CHOICE, &MISSING_ENSURE, &REPEATED_ACTION]
}

/// The fields that code reads, and the records that it builds.
#[derive(Default)]
struct Uses {
    read: FxHashSet<(DataId, Name)>,
    built: FxHashSet<DataId>,
}

impl Uses {
    /// Of the code and all that it calls. Derived instances read every field, and don't count.
    fn of<'p>(program: &'p Program, mut pending: Vec<&'p Expr>) -> Self {
        let (mut uses, mut seen) = (Self::default(), FxHashSet::default());
        while let Some(expr) = pending.pop() {
            pending.extend(expr.children());
            match expr {
                Expr::Value(id) if !program[program[*id].name].starts_with("$derived") && seen.insert(*id) => {
                    pending.extend(&program[*id].body)
                }
                Expr::Operate(operation, _) if let Operation::Project(data, field) = **operation => {
                    _ = uses.read.insert((data, field))
                }
                Expr::Operate(operation, _) if let Operation::Record(data) = **operation => _ = uses.built.insert(data),
                _ => {}
            }
        }
        uses
    }
}

/// `repeated` has the statements that the checker has seen twice.
pub fn findings(program: &Program, repeated: &[SpanId]) -> Vec<Finding> {
    let finding = |page: &RulePage, span: Option<SpanId>, subject: Option<&str>, message: String| Finding {
        rule: page.id.into(),
        severity: page.severity,
        evidence: Evidence::Unconfirmed,
        message,
        location: program.locate(span, subject.map(str::to_owned)),
        label: String::new(),
        related: Vec::new(),
        witness: "this comes from reading the code".into(),
        trace: Vec::new(),
        help: page.help.into(),
        counterexample: None,
    };
    let own: Vec<Expr> =
        program.value_ids().filter(|&id| program[program[id].module].package == program.main).map(Expr::Value).collect();
    let (uses, has_scripts) = (Uses::of(program, own.iter().collect()), !scripts(program, program.main).is_empty());
    let repeated = repeated.iter().filter(|&&span| program[program[span].module].package == program.main);
    let mut findings: Vec<Finding> =
        repeated.map(|&span| finding(&REPEATED_ACTION, Some(span), None, "this action is done twice".into())).collect();
    for id in program.templates().filter(|&id| program.package_of(id) == program.main) {
        let choices = || {
            program[id]
                .choices
                .iter()
                .filter_map(|choice| choice.argument.data())
                .filter(|&argument| program.package_of(argument) == program.main)
        };
        let ensured = Uses::of(program, program[id].template.iter().map(|template| &template.precondition).collect());
        for data in [id].into_iter().chain(choices()) {
            let mut note = |page: &RulePage, text: String| {
                findings.push(finding(
                    page,
                    program[data].span,
                    Some(program.short(data)),
                    format!("`{}` {text}", program.short(data)),
                ))
            };
            for &(field, ref of_type) in program[data].fields() {
                let is_amount = data == id
                    && matches!(of_type.primitive(), Some(Primitive::Int | Primitive::Numeric))
                    && is_price(&program[field]);
                if is_amount && !ensured.read.contains(&(data, field)) {
                    note(&MISSING_ENSURE, format!("has no `ensure` on its `{}`", &program[field]));
                } else if !uses.read.contains(&(data, field)) && of_type.primitive() != Some(Primitive::Text) {
                    note(&UNUSED_FIELD, format!("has a field `{}` that nothing reads", &program[field]));
                }
            }
            if data != id && has_scripts && !uses.built.contains(&data) {
                note(&UNUSED_CHOICE, "is never exercised".into());
            }
        }
    }
    findings
}
