//! Groups a row of operators by their fixities.

use super::Checker;
use super::scope::Entity;
use crate::diagnostic::{Result, refuse};
use crate::syntax::{Expr, ExprKind, Fixity, Link, Place, Side, Word};

const NEGATION: Fixity = Fixity(Side::Left, 6);

pub fn call(place: Place, name: &'static str, arguments: Vec<Expr>) -> Expr {
    place.holding(ExprKind::Apply(place.holding(ExprKind::Standard(name)), arguments))
}

fn negated(place: Place, operand: Expr) -> Expr {
    use crate::syntax::Constant::{Decimal, Int};
    let place = place.to(operand.place);
    match &*operand.kind {
        ExprKind::Constant(Int(number)) => place.holding(ExprKind::Constant(Int(-number))),
        ExprKind::Constant(Decimal(digits)) => place.holding(ExprKind::Constant(Decimal(format!("-{digits}")))),
        _ => call(place, "negate", vec![operand]),
    }
}

impl Checker {
    fn fixity(&self, operator: Word) -> Fixity {
        match self.value(operator) {
            // Constructors group as they do in patterns.
            _ if self.program[operator.name].starts_with(':') => Some(Fixity(Side::Right, 5)),
            Ok(Entity::Value(id)) if self.local_index(operator).is_none() => self.fixities.get(&id).copied(),
            _ => None,
        }
        .unwrap_or(Fixity(Side::Left, 9))
    }

    pub(super) fn grouped(&self, place: Place, mut links: &[Link<Expr>]) -> Result<Expr> {
        self.operand_after(place, None, &mut links)
    }

    /// Takes all that binds more tightly than the operator before it.
    fn operand_after(&self, place: Place, before: Option<Fixity>, links: &mut &[Link<Expr>]) -> Result<Expr> {
        let mut left = match links.split_off_first() {
            Some(Link::Operand(operand)) => operand.clone(),
            Some(Link::Minus(sign)) if before.is_none_or(|fixity| fixity.1 < NEGATION.1) => {
                negated(*sign, self.operand_after(place, Some(NEGATION), links)?)
            }
            _ => return refuse(place, "a negation after an operator needs brackets"),
        };
        while let Some(&Link::Operator(operator)) = links.first() {
            let own @ Fixity(side, level) = self.fixity(operator);
            match before {
                Some(Fixity(earlier, same)) if same == level && (earlier != side || side == Side::Neither) => {
                    return self.about(operator, "{} can't follow the operator before it without brackets");
                }
                Some(Fixity(_, earlier)) if earlier > level || earlier == level && side == Side::Left => break,
                _ => *links = &links[1..],
            }
            let right = indenture_term::recurse(|| self.operand_after(place, Some(own), links))?;
            left = left
                .place
                .to(right.place)
                .holding(ExprKind::Apply(operator.place.holding(ExprKind::Name(operator)), vec![left, right]));
        }
        Ok(left)
    }
}
