//! The categories of smartbugs-curated, and the rules that belong to each.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Category {
    AccessControl,
    Arithmetic,
    BadRandomness,
    DenialOfService,
    FrontRunning,
    Reentrancy,
    TimeManipulation,
    UncheckedLowLevelCalls,
    Other,
    ShortAddresses,
}

impl Category {
    pub fn name(self) -> &'static str {
        match self {
            Self::AccessControl => "access_control",
            Self::Arithmetic => "arithmetic",
            Self::BadRandomness => "bad_randomness",
            Self::DenialOfService => "denial_of_service",
            Self::FrontRunning => "front_running",
            Self::Reentrancy => "reentrancy",
            Self::TimeManipulation => "time_manipulation",
            Self::UncheckedLowLevelCalls => "unchecked_low_level_calls",
            Self::Other => "other",
            Self::ShortAddresses => "short_addresses",
        }
    }

    pub fn rules(self) -> &'static [&'static str] {
        match self {
            Self::AccessControl => &[
                "access-control",
                "ether-theft",
                "token-theft",
                "open-selfdestruct",
                "controlled-delegatecall",
                "arbitrary-write",
                "tx-origin",
            ],
            Self::Arithmetic => &["integer-overflow"],
            Self::BadRandomness => &["weak-randomness"],
            Self::DenialOfService => &["denial-of-service"],
            Self::FrontRunning => &["order-dependence"],
            Self::Reentrancy => &["reentrancy"],
            Self::TimeManipulation => &["timestamp-dependence"],
            Self::UncheckedLowLevelCalls => &["unchecked-call"],
            Self::Other | Self::ShortAddresses => &[],
        }
    }

    pub fn has_rule(self, rule: &str) -> bool {
        self.rules().contains(&rule)
    }

    pub fn is_oyente_class(self) -> bool {
        matches!(self, Self::Reentrancy | Self::FrontRunning | Self::TimeManipulation | Self::UncheckedLowLevelCalls)
    }
}
