//! Failures as a script sees them.

use super::Runner;
use crate::eval::{Failure, Refusal, Result, Status, unwrapped};
use crate::lf::{DataId, Type};
use crate::value::{Map, Value};

impl Runner<'_, '_> {
    /// Where the SDK has failure statuses, an exception that nothing catches becomes one.
    pub fn status_of(&mut self, failure: &Failure) -> Option<Status> {
        self.machine
            .standard("DA.Internal.Fail.Types:FailureStatus")
            .ok()
            .filter(|_| self.program[self.program.main].language.0 == 2)?;
        match failure {
            Failure::Status(status) => Some(status.clone()),
            Failure::Exception(exception) => Some(Status {
                id: format!("UNHANDLED_EXCEPTION/{}", self.program.qualified(unwrapped(exception).ok()?.0)),
                category: 1,
                message: self.machine.exception_message(exception).ok()?.as_str()?.into(),
                meta: Map::default(),
            }),
            _ => None,
        }
    }

    pub fn as_the_script_sees_it(&mut self, failure: Failure) -> Failure {
        self.status_of(&failure).map_or(failure, Failure::Status)
    }

    pub fn status_value(&mut self, status: Status) -> Result<Value> {
        let category = Value::Enum(self.machine.standard("DA.Internal.Fail.Types:FailureCategory")?, status.category as u32);
        self.standard(
            "DA.Internal.Fail.Types:FailureStatus",
            [Value::text(&status.id), category, Value::text(&status.message), Value::Map(status.meta)],
        )
    }

    pub fn status_from(&self, value: &Value) -> Result<Status> {
        let category = if let Value::Enum(_, position) = self.field(value, "category")? { i64::from(*position) } else { 0 };
        let meta = if let Value::Map(meta) = self.field(value, "meta")? { meta.clone() } else { Map::default() };
        Ok(Status { id: self.text(value, "errorId")?.into(), category, message: self.text(value, "message")?.into(), meta })
    }

    fn any_key(&mut self, template: DataId, key: &Value) -> Result<Value> {
        let of_type = self.machine.template(template)?.key.as_ref().map_or(Type::named(template), |key| key.of_type.clone());
        let template = self.type_rep(template)?;
        self.standard("DA.Internal.Any:AnyContractKey", [Value::Any((of_type, key.clone()).into()), template])
    }

    pub fn submit_error(&mut self, failure: &Failure) -> Result<Value> {
        let message = Value::text(&self.machine.explain(failure));
        let (constructor, fields) = match (self.status_of(failure), failure) {
            (Some(status), _) => ("FailureStatusError", vec![("failureStatus", self.status_value(status)?)]),
            (_, Failure::Exception(exception)) => ("UnhandledException", vec![("exc", Value::Some(exception.clone().into()))]),
            (_, Failure::Error(text)) => ("UserError", vec![("userErrorMessage", Value::text(text))]),
            (_, Failure::NotComparable) => ("NonComparableValues", Vec::new()),
            (_, Failure::Refused(refusal)) => self.refusal_error(refusal, &message)?,
            _ => ("", Vec::new()),
        };
        self.variant("SubmitError", constructor, &fields)
            .or_else(|_| self.variant("SubmitError", "UnknownError", &[("unknownErrorMessage", message)]))
    }

    fn refusal_error(&mut self, refusal: &Refusal, message: &Value) -> Result<(&'static str, Vec<(&'static str, Value)>)> {
        Ok(match *refusal {
            Refusal::Unauthorized { .. } | Refusal::IllFormed(_) => {
                ("AuthorizationError", vec![("authorizationErrorMessage", message.clone())])
            }
            Refusal::NotFound(id) | Refusal::NotActive(id) | Refusal::NotEffective(id) | Refusal::NotVisible(id) => {
                let ids = self.standard("DA.NonEmpty.Types:NonEmpty", [Value::text(&format!("00{:064x}", id.0)), Value::Nil])?;
                let archived = self
                    .machine
                    .ledger
                    .contract(id)
                    .map(|contract| contract.template)
                    .filter(|_| matches!(refusal, Refusal::NotActive(_)));
                let archived = archived.map(|template| self.any_id(template, id)).transpose()?;
                let detail = archived.and_then(|id| {
                    self.variant("ContractNotFoundAdditionalInfo", "NotActive", &[("additionalInfoCid", id)]).ok()
                });
                ("ContractNotFound", vec![("unknownContractIds", ids), ("additionalDebuggingInfo", Value::optional(detail))])
            }
            Refusal::KeyNotFound(template, ref key) => {
                ("ContractKeyNotFound", vec![("contractKey", self.any_key(template, key)?)])
            }
            Refusal::DuplicateKey(template, ref key) => {
                ("DuplicateContractKey", vec![("duplicateContractKey", Value::Some(self.any_key(template, key)?.into()))])
            }
            Refusal::KeyHoldsId => ("ContractIdInContractKey", Vec::new()),
            Refusal::Precondition(_) => ("TemplatePreconditionViolated", Vec::new()),
            Refusal::WronglyTyped { id, expected, actual } => (
                "WronglyTypedContract",
                vec![
                    ("contractId", self.any_id(actual, id)?),
                    ("expectedTemplateId", self.type_rep(expected)?),
                    ("actualTemplateId", self.type_rep(actual)?),
                ],
            ),
            Refusal::NotImplemented { id, interface, template } => (
                "ContractDoesNotImplementInterface",
                vec![
                    ("contractId", self.any_id(template, id)?),
                    ("templateId", self.type_rep(template)?),
                    ("interfaceId", self.type_rep(interface)?),
                ],
            ),
            Refusal::Nesting => ("ValueNesting", vec![("limit", Value::Int(crate::ledger::DEEPEST_VALUE as i64))]),
            Refusal::Upgrade(_) | Refusal::Other(_) => ("", Vec::new()),
        })
    }
}
