//! The formulas of the specifications, and what each says of one step.

use super::moment::Moment;
use crate::lf::DataId;
use indenture_spec::{
    Domain, Expectation, Expr, Form, Judgement, Property, Spec, SpecFile, assume, judge, judge_hint, parse, predicate,
    predicate_of_formula,
};
use indenture_term::Term;
use rustc_hash::FxHashMap;

pub struct Specs<'s>(Vec<(&'s SpecFile, Spec)>);

/// A property's formula, or one of its hints. The properties come first.
pub struct Formula<'s> {
    pub file: &'s SpecFile,
    pub property: &'s Property,
    pub expr: &'s Expr,
    pub is_hint: bool,
}

/// What the formulas come to after one step.
pub struct Verdicts {
    pub judgements: Vec<Judgement>,
    /// The assumptions, and what defines the formulas' own unknowns.
    pub given: Term,
    pub monitors: FxHashMap<String, Term>,
}

impl<'s> Specs<'s> {
    pub fn read(files: &'s [SpecFile]) -> Result<Self, String> {
        let specs: Vec<_> = files
            .iter()
            .map(|file| parse(&file.text).map(|spec| (file, spec)).map_err(|error| file.complain(&error)))
            .collect::<Result<_, _>>()?;
        for (file, spec) in &specs {
            let must_succeed = |part: &&Expr| matches!(part.form, Form::Attempt { expectation: Expectation::SucceedsIf, .. });
            let attempts = spec
                .properties
                .iter()
                .flat_map(|property| property.formula.parts())
                .filter(must_succeed)
                .map(|part| (part.span, "`must succeed if`"));
            if let Some((span, what)) = attempts.chain(spec.summaries.iter().map(|summary| (summary.span, "a summary"))).next() {
                return Err(
                    file.complain(&indenture_spec::SpecError { span, message: format!("{what} isn't supported for Daml") })
                );
            }
        }
        Ok(Self(specs))
    }

    pub fn properties(&self) -> impl Iterator<Item = &Property> {
        self.0.iter().flat_map(|(_, spec)| &spec.properties)
    }

    /// `first` tells which hints can be understood.
    pub fn formulas(&self, first: &Moment) -> Vec<Formula<'_>> {
        let properties = || self.0.iter().flat_map(|(file, spec)| spec.properties.iter().map(move |property| (*file, property)));
        let hints = properties()
            .flat_map(|(file, property)| property.hints.iter().map(move |expr| Formula { file, property, expr, is_hint: true }));
        let own = properties().map(|(file, property)| Formula { file, property, expr: &property.formula, is_hint: false });
        own.chain(hints.filter(|hint| judge_hint(&first.terms, first, hint.expr).is_ok())).collect()
    }

    pub fn assumptions(&self) -> impl Iterator<Item = (&SpecFile, &Expr)> {
        self.0.iter().flat_map(|(file, spec)| spec.assumptions.iter().map(move |assumption| (*file, assumption)))
    }

    pub fn judge(&self, formulas: &[Formula], moment: &Moment) -> Result<Verdicts, String> {
        let terms = &moment.terms;
        let of_formula = |formula: &Formula| {
            if formula.is_hint { judge_hint(terms, moment, formula.expr) } else { judge(terms, moment, formula.expr) }
                .map_err(|error| formula.file.complain(&error))
        };
        let judgements: Vec<Judgement> = formulas.iter().map(of_formula).collect::<Result<_, _>>()?;
        let assumed: Vec<Judgement> = self
            .assumptions()
            .map(|(file, expr)| assume(terms, moment, expr).map_err(|error| file.complain(&error)))
            .collect::<Result<_, _>>()?;
        let all = || judgements.iter().chain(&assumed);
        let given = terms.all(
            assumed.iter().map(|judgement| judgement.holds).chain(all().flat_map(|judgement| judgement.definitions.clone())),
        );
        let monitors =
            all().flat_map(|judgement| &judgement.monitors).map(|monitor| (monitor.key.clone(), monitor.value)).collect();
        Ok(Verdicts { judgements, given, monitors })
    }
}

impl Formula<'_> {
    /// What its holding says of one state.
    pub fn of_state(&self, state: &Moment) -> Term {
        if self.is_hint {
            predicate(&state.terms, state, self.expr)
        } else {
            predicate_of_formula(&state.terms, state, self.expr)
        }
        .unwrap_or(Term::TRUE)
    }

    /// The template of each variable that ranges over contracts.
    pub fn quantified(&self, moment: &Moment) -> Vec<DataId> {
        let variables = self
            .expr
            .parts()
            .flat_map(|part| if let Form::Quantified(_, variables, _) = &part.form { &variables[..] } else { &[] });
        variables
            .filter_map(
                |variable| if let Domain::Named(name) = &variable.domain { moment.template_named(name).ok()? } else { None },
            )
            .collect()
    }
}
