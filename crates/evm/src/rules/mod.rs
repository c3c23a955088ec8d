//! The rules. Each has a page, a symbolic search for candidates, and a claim that a concrete run bears out or not.

mod access_control;
mod arbitrary_write;
mod assertion_failure;
mod controlled_delegatecall;
mod denial_of_service;
mod draws;
mod front_running;
mod integer_overflow;
mod loot;
mod open_approval;
mod open_selfdestruct;
mod order_dependence;
mod read_only_reentrancy;
mod reentrancy;
mod roles;
mod signature_replay;
mod theft;
mod timestamp_dependence;
mod token_theft;
mod tx_origin;
mod unbounded_loop;
mod unchecked_call;
mod weak_randomness;
mod worth;

use crate::replay::{Names, Scenario, Step};
use crate::search::Search;
use indenture_report::{RulePage, Severity};
use serde::{Deserialize, Serialize};

pub struct Rule {
    pub page: RulePage,
    pub search: fn(&Search),
}

/// The slowest first, so that they start first.
pub static RULES: [&Rule; 15] = [
    &order_dependence::RULE,
    &integer_overflow::RULE,
    &reentrancy::RULE,
    &theft::RULE,
    &token_theft::RULE,
    &access_control::RULE,
    &assertion_failure::RULE,
    &unchecked_call::RULE,
    &denial_of_service::RULE,
    &timestamp_dependence::RULE,
    &weak_randomness::RULE,
    &open_selfdestruct::RULE,
    &controlled_delegatecall::RULE,
    &arbitrary_write::RULE,
    &tx_origin::RULE,
];

/// What a replay showed.
pub struct Witness {
    pub text: String,
    /// The pattern is there, but not the harm.
    pub lessened_to: Option<Severity>,
    /// Steps to run in place of the claim's own, with which the harm doesn't happen.
    pub control: Vec<Step>,
}

impl Witness {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), lessened_to: None, control: Vec::new() }
    }

    fn lessened_if(self, harmless: bool, severity: Severity) -> Self {
        Self { lessened_to: harmless.then_some(severity), ..self }
    }

    fn against(self, control: impl Into<Vec<Step>>) -> Self {
        Self { control: control.into(), ..self }
    }
}

trait Judge {
    /// How many of the scenario's last steps it speaks of.
    const OWN_STEPS: usize = 1;

    fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness>;

    /// Whether judging is cheap enough to do many times.
    fn shrinks(&self) -> bool {
        true
    }
}

macro_rules! claims {
    ($($module:ident::$name:ident),* $(,)?) => {
        /// What a scenario is said to show.
        #[derive(Clone, Serialize, Deserialize)]
        #[serde(tag = "kind", rename_all = "kebab-case")]
        pub enum Claim {
            $($name($module::$name)),*
        }

        impl Claim {
            pub fn judge(&self, scenario: &Scenario, names: &Names) -> Option<Witness> {
                match self { $(Claim::$name(claim) => claim.judge(scenario, names)),* }
            }

            pub fn own_steps(&self) -> usize {
                match self { $(Claim::$name(_) => <$module::$name>::OWN_STEPS),* }
            }

            pub fn shrinks(&self) -> bool {
                match self { $(Claim::$name(claim) => claim.shrinks()),* }
            }
        }

        $(impl From<$module::$name> for Claim {
            fn from(claim: $module::$name) -> Self {
                Claim::$name(claim)
            }
        })*
    };
}

claims! {
    access_control::OwnerReplaced,
    access_control::RoleTaken,
    arbitrary_write::ChosenSlot,
    assertion_failure::FailedAssertion,
    controlled_delegatecall::ForeignCode,
    denial_of_service::Blocked,
    front_running::AllowanceRace,
    front_running::PrizeCopied,
    integer_overflow::Wrapped,
    loot::Stolen,
    open_approval::ApprovalSpent,
    open_selfdestruct::Destroyed,
    order_dependence::Swapped,
    read_only_reentrancy::MisleadingView,
    reentrancy::Reentered,
    signature_replay::SignatureReused,
    timestamp_dependence::Shifted,
    token_theft::TokensTaken,
    tx_origin::ActedAsOrigin,
    unbounded_loop::OutOfGas,
    unchecked_call::IgnoredFailure,
    weak_randomness::Rerolled,
    weak_randomness::ExpiredHash,
}

/// Groups `(key, item)` pairs by key, in the order of first appearance.
fn grouped<K: PartialEq, T>(pairs: impl IntoIterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, items)) => items.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}
