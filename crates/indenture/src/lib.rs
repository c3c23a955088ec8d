//! A smart-contract verifier that replays every attack it reports. Every door calls this library.
//!
//! ```no_run
//! let request = indenture::Request { paths: vec!["Bank.sol".into()], ..Default::default() };
//! let report = indenture::run(&request, &|_| {})?;
//! print!("{}", indenture::report::render::text(&report, false));
//! # Ok::<(), indenture::Error>(())
//! ```

mod config;
mod counterexamples;
mod daml;
mod doctor;
mod error;
mod fork;
mod graph;
mod inputs;
mod job;
mod plan;
mod prove;
mod recheck;
mod request;
mod rules;
mod runner;
mod scan;
mod schedule;
mod selection;
mod task;

pub use alloy_primitives::Address;
pub use config::{Accept, Config};
pub use counterexamples::{emit, emit_with, save};
pub use doctor::doctor;
pub use error::Error;
pub use fork::Fork;
pub use graph::{Drawing, graph, present_policy};
pub use indenture_daml::Remote;
pub use indenture_evm::{Engine, Recheck, Replay};
pub use indenture_report as report;
pub use indenture_toolchain::ProgramStatus;
pub use prove::{prove, test};
pub use recheck::{Rerun, recheck, replay};
pub use request::{ChainState, Filters, Limit, Request, Timeout};
pub use rules::{pages, rule, rules, rules_of};
pub use runner::Progress;
pub use scan::run;
