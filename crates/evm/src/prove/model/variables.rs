//! Tells the prover what each variable is called, and which values are worth trying.

use super::workshop::{Named, Setting};
use super::world::Arena;
use crate::cast;
use crate::machine::{Fresh, Meaning, ValueKind};
use alloy_primitives::U256;
use indenture_prover::System;
use indenture_term::Term;

const DAY: u64 = 86_400;
const NUMBERS: [u64; 14] =
    [0, 1, 1, 1, 2, 2, 3, 5, 10, 100, 1000, 1_000_000, 1_000_000_000_000_000_000, 5_000_000_000_000_000_000];
const WAITS: [u64; 12] = [0, 0, 0, 1, 12, 12, 12, 12, 3600, DAY, 8 * DAY, 400 * DAY];
const BLOCKS: [u64; 10] = [0, 0, 0, 1, 1, 1, 1, 10, 300, 100_000];
const START_TIMES: [u64; 3] = [1_800_000_000, 1_800_000_000, 1_000];

pub fn describe(arena: &Arena, system: &mut System) {
    let (workshop, terms) = (arena.workshop, arena.workshop.terms);
    let numbers = |values: &[u64]| values.iter().map(|&value| U256::from(value)).collect::<Vec<U256>>();
    let people = [cast::DEPLOYER, cast::DEPLOYER, cast::USER, cast::USER, cast::ATTACKER].map(cast::word).to_vec();
    let anyone = [people.clone(), people.clone(), arena.members.keys().take(2).copied().map(cast::word).collect()].concat();
    let by_width = |variable: Term| if terms.range(variable).high.bit_len() == 160 { anyone.clone() } else { numbers(&NUMBERS) };
    system.rigid = workshop.rigid.borrow().clone();
    system.labels = workshop.labels.borrow().clone();
    system.labels.extend(arena.members.keys().map(|&address| (terms.constant(cast::word(address)), arena.name_of(address))));
    for (symbols, prefix) in [(&workshop.start_symbols, "first "), (&workshop.move_symbols, "")] {
        for (variable, meaning) in symbols.meanings().into_iter().filter(|&(variable, _)| terms.value(variable).is_none()) {
            let (label, suggestions) = match meaning {
                Meaning::Caller if prefix.is_empty() => ("msg.sender".to_owned(), people.clone()),
                Meaning::Caller => ("deployer".to_owned(), vec![cast::word(cast::DEPLOYER)]),
                Meaning::Value => (format!("{}.value", if prefix.is_empty() { "msg" } else { "deployment" }), numbers(&NUMBERS)),
                Meaning::Argument(_, ValueKind::Bits(_)) => ("argument".to_owned(), Vec::new()),
                Meaning::Argument(nth, _) => (format!("argument{}", nth % 1000 + 1), by_width(variable)),
                Meaning::Fresh(nth, Fresh::Turns) => (format!("turns{nth}"), Vec::new()),
                Meaning::Fresh(nth, Fresh::Word(_)) => (format!("local{nth}"), by_width(variable)),
                Meaning::Fresh(_, Fresh::Gift) => ("gift".to_owned(), numbers(&[0, 0, 0, 1])),
                Meaning::DataLen(..) => ("msg.data.length".to_owned(), Vec::new()),
                _ => ("input".to_owned(), Vec::new()),
            };
            system.names.insert(variable, format!("{prefix}{meaning:?}"));
            system.labels.entry(variable).or_insert(label);
            system.suggestions.insert(variable, suggestions);
            match meaning {
                Meaning::Tag(_) | Meaning::Fresh(_, Fresh::Tag) => _ = system.tags.insert(variable),
                Meaning::Dirt(..) => _ = system.usual.insert(variable, Term::ZERO),
                Meaning::DataLen(_, usual) => _ = system.usual.insert(variable, terms.number(usual as usize)),
                _ => {}
            }
        }
    }
    for (named, &variable) in workshop.named.borrow().iter() {
        let (label, suggestions) = match named {
            Named::Chosen(key, _) | Named::Arbitrary(key, _) => (key.clone(), by_width(variable)),
            Named::Input(Setting::Timestamp) => ("block.timestamp".to_owned(), numbers(&WAITS)),
            Named::Input(Setting::Number) => ("block.number".to_owned(), numbers(&BLOCKS)),
            Named::Input(Setting::Origin) => ("tx.origin".to_owned(), people.clone()),
            Named::Input(setting) => (setting.describe().0.to_owned(), Vec::new()),
            Named::ChainId => ("block.chainid".to_owned(), Vec::new()),
            Named::Immutable(_) | Named::Marker(..) => ("immutable".to_owned(), Vec::new()),
        };
        system.names.insert(variable, format!("{named:?}"));
        system.labels.entry(variable).or_insert(label);
        system.suggestions.insert(variable, suggestions);
    }
    system.suggestions.insert(arena.first_setting(Setting::Timestamp), numbers(&START_TIMES));
    system.suggestions.insert(arena.first_setting(Setting::Number), numbers(&[24_000_000, 24_000_000, 1]));
}
