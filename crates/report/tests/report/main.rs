//! Renderers, suppression and exit codes, on hand-built reports.
#![cfg(test)]

mod exit;
mod graph;
mod junit;
mod markdown;
mod sample;
mod sarif;
mod schema;
mod suppression;
mod text;
mod verdicts;
