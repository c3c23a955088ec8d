//! Decodes updates.

use super::Result;
use super::expr::unsupported;
use super::reference::Decoder;
use super::wire::Message;
use crate::lf::{Action, Expr, Name};

/// For the forms that are functions of their operands.
fn awaiting(action: Action, operands: usize) -> Expr {
    let parameters = &Name::TEMPORARIES[..operands];
    Expr::lambda(parameters.to_vec(), Expr::update(action, parameters.iter().copied().map(Expr::Variable).collect()))
}

impl<'a> Decoder<'_, 'a> {
    pub fn update(&mut self, update: &Message<'a>) -> Result<Expr> {
        let (form, content) = update.chosen(0)?;
        let message = content.message()?;
        let mut data = || self.data_ref(message.get(1));
        let (action, operands): (Action, &[u32]) = match form {
            1 => return Ok(Expr::pure(self.expr(message.get(2))?)),
            2 => return Ok(Expr::block(self.bindings(&message)?, self.expr(message.get(2))?)),
            3 | 12 => (Action::Create(data()?), &[2]),
            4 => (Action::Exercise(data()?, self.name(&message, 2, [6, 6])?), &[3, 5]),
            5 | 14 => (Action::Fetch(data()?), &[2]),
            6 => (Action::GetTime, &[]),
            7 => return Ok(Expr::embedded(self.expr(message.get(2))?)),
            8 | 9 => {
                let action = if form == 8 { Action::LookupByKey(data()?) } else { Action::FetchByKey(data()?) };
                if self.major == 2 {
                    return Ok(awaiting(action, 1));
                }
                (action, &[2])
            }
            10 => (Action::ExerciseByKey(data()?, self.string(message.get(2))?), &[3, 4]),
            11 => {
                let body = Expr::lambda([Name::IGNORED], self.expr(message.get(2))?);
                let handler = Expr::lambda([self.string(message.get(3))?], self.expr(message.get(4))?);
                return Ok(Expr::update(Action::Try, vec![body, handler]));
            }
            13 => (
                Action::Exercise(data()?, self.string(message.get(2))?),
                if message.find(5).is_some() { &[3, 4, 5] } else { &[3, 4] },
            ),
            15 if self.major == 2 => return Ok(Expr::update(Action::IsTimeBelow, vec![self.expr(content)?])),
            16 if self.major == 2 => return Ok(awaiting(Action::QueryByKey(self.data_ref(message.get(1))?), 2)),
            _ => return Ok(Expr::embedded(unsupported("an update that no supported version of Daml-LF has"))),
        };
        Ok(Expr::update(action, self.operands(&message, operands)?))
    }
}
