//! The program as users run it.
#![cfg(test)]

mod bad_input;
mod config;
mod graph;
mod subjects;
mod workspace;
