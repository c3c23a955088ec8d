//! The program as users run it.
#![cfg(test)]

mod bad_input;
mod cases;
mod chain;
mod config;
mod daml;
mod differential;
mod emit;
mod engines;
mod evidence;
mod fixture;
mod forge;
mod graph;
mod prove;
mod replay;
mod reports;
mod rules;
#[path = "../../../report/tests/report/schema.rs"]
mod schema;
mod spec_files;
mod subjects;
mod symbolic_tests;
mod workspace;
