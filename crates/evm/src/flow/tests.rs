use super::*;
use crate::input::Bytecode;
use alloy_json_abi::JsonAbi;
use alloy_primitives::hex;

fn code(text: &str) -> Option<Bytecode> {
    Some(Bytecode { bytes: hex::decode(text.replace(' ', "")).unwrap(), ..Bytecode::default() })
}

fn graph_of(runtime: &str, flagged: &[FlaggedPath]) -> Graph {
    graph(&Bundle::default(), &Contract { runtime: code(runtime), ..Contract::default() }, flagged).unwrap()
}

fn edges(graph: &Graph, keep: fn(&Edge) -> bool) -> Vec<String> {
    graph.edges.iter().filter(|edge| keep(edge)).map(|edge| format!("{}>{}", &edge.from[4..], &edge.to[4..])).collect()
}

/// Calls the function at 0x0d twice, then stops.
const TWO_CALLS: &str = "6005 600d 56  5b 600b 600d 56  5b 00  5b 56";

#[test]
fn a_function_returns_to_each_of_its_callers() {
    let graph = graph_of(TWO_CALLS, &[]);
    assert_eq!(edges(&graph, |_| true), ["00>0d", "05>0d", "0d>05", "0d>0b"]);
    assert_eq!(graph.nodes[2].resumes.as_deref(), Some("0x0005"));
}

#[test]
fn push_data_is_no_destination() {
    let graph = graph_of("6004 56 605b 00", &[]);
    assert_eq!((graph.nodes.len(), graph.edges.len()), (1, 0));
}

#[test]
fn a_computed_jump_is_marked_and_a_run_fills_it_in() {
    let computed = "5f 35 56  5b 00";
    assert_eq!(graph_of(computed, &[]).nodes[0].lines, ["PUSH0", "CALLDATALOAD", "JUMP", "(target not resolved)"]);
    let run = FlaggedPath { pcs: vec![0, 1, 2, 3, 4], ..FlaggedPath::default() };
    assert_eq!(edges(&graph_of(computed, &[run]), |edge| edge.flagged), ["00>03"]);
}

#[test]
fn a_call_back_into_the_contract_adds_no_edge() {
    let path = FlaggedPath { rule: "reentrancy".into(), pc: Some(0x0e), pcs: vec![0, 2, 0, 2, 4, 0x0d, 0x0e, 5, 4, 0x0d] };
    let graph = graph_of(TWO_CALLS, &[path]);
    assert_eq!(edges(&graph, |edge| edge.flagged), ["00>0d", "0d>05"]);
    assert_eq!(graph.nodes.iter().map(|node| node.flagged).collect::<Vec<_>>(), [true, true, false, true]);
    assert_eq!(graph.nodes[3].findings, ["reentrancy"]);
}

#[test]
fn endless_recursion_and_cut_off_code_are_drawn() {
    assert_eq!(edges(&graph_of("5b 6000 6000 56", &[]), |_| true), ["00>00"]);
    assert_eq!(graph_of("61ff", &[]).nodes[0].lines, ["PUSH2 0xff"]);
    assert!(graph_of("", &[]).nodes.is_empty());
}

#[test]
fn functions_are_named_from_the_abi_or_by_selector() {
    let runtime = code("5f 35 60e0 1c 80 638da5cb5b 14 601a 57  80 63aabbccdd 14 601c 57  00  5b 00  5b 00");
    let contract = Contract { runtime, abi: JsonAbi::parse(["function owner()"]).ok(), ..Contract::default() };
    let groups: Vec<_> = graph(&Bundle::default(), &contract, &[]).unwrap().nodes.into_iter().map(|node| node.group).collect();
    assert_eq!(groups, ["dispatcher", "dispatcher", "dispatcher", "owner()", "0xaabbccdd"]);
}

#[test]
fn creation_code_gives_the_graph_of_its_runtime() {
    let drawn = |creation: &str| graph(&Bundle::default(), &Contract { creation: code(creation), ..Contract::default() }, &[]);
    assert_eq!(drawn(&format!("600f 80 6009 5f 39 5f f3 {TWO_CALLS}")).unwrap(), graph_of(TWO_CALLS, &[]));
    assert!(drawn("33 5f 52 6020 5f f3").is_err());
}
