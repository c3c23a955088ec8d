//! Which functions an invariant test has called, and by whom, as forge-std's getters say.

use super::model::deploy::{Plan, has_function, selector};
use super::model::explore::Explorer;
use super::model::moves::Action;
use super::model::world::Arena;
use crate::cast;
use crate::input::ContractKind;
use crate::machine::{Ending, Machine, Message, World};
use alloy_dyn_abi::{DynSolType, DynSolValue};
use alloy_json_abi::StateMutability;
use alloy_primitives::Address;
use indenture_term::Term;
use std::rc::Rc;

const SELECTORS: &str = "(address,bytes4[])[]";
/// These widen or narrow the targets in ways that aren't followed.
const UNSUPPORTED: [(&str, &str); 3] = [
    ("targetArtifacts()", "string[]"),
    ("targetArtifactSelectors()", "(string,bytes4[])[]"),
    ("targetInterfaces()", "(address,string[])[]"),
];

pub struct Targets {
    /// Each pair is what is wanted, and what isn't.
    contracts: [Vec<Address>; 2],
    senders: [Vec<Address>; 2],
    selectors: [Vec<(Address, Vec<u32>)>; 2],
}

/// The elements of the array that a getter returns after the set-up.
fn ask(arena: &Arena, plan: &Plan, signature: &str, kind: &str) -> Result<Vec<DynSolValue>, String> {
    if !has_function(plan.contract, signature) {
        return Ok(Vec::new());
    }
    let mut explorer = Explorer::new(arena);
    let message = Message {
        caller: Term::ZERO,
        address: plan.address,
        value: Term::ZERO,
        data: Rc::new(selector(signature)),
        is_static: true,
        stipend: false,
    };
    let tree = explorer.explore(Machine::transaction(&explorer.cx, message));
    let output = if let [(_, Ending::Returned(output))] = tree.leaves()[..] { output.value() } else { None };
    let value =
        output.zip(DynSolType::parse(&format!("({kind})")).ok()).and_then(|(output, kind)| kind.abi_decode_params(&output).ok());
    let elements = value.as_ref().and_then(|value| value.as_tuple()?.first()?.as_array());
    elements.map(<[_]>::to_vec).ok_or_else(|| format!("`{signature}` must return constants"))
}

impl Targets {
    /// To be asked while no slot has thawed.
    pub fn of(arena: &Arena, plan: &Plan) -> Result<Self, String> {
        for (signature, kind) in UNSUPPORTED {
            if !ask(arena, plan, signature, kind)?.is_empty() {
                return Err(format!("`{signature}` isn't supported; name the targets by their addresses"));
            }
        }
        let accounts = |signature: &str| {
            Ok::<_, String>(ask(arena, plan, signature, "address[]")?.iter().filter_map(DynSolValue::as_address).collect())
        };
        let functions = |value: &DynSolValue| {
            let [account, selectors] = value.as_tuple()? else { return None };
            let selectors = selectors
                .as_array()?
                .iter()
                .filter_map(|selector| Some(crate::replay::Call::selector_of(selector.as_fixed_bytes()?.0)));
            Some((account.as_address()?, selectors.collect()))
        };
        let selectors =
            |signature: &str| Ok::<_, String>(ask(arena, plan, signature, SELECTORS)?.iter().filter_map(functions).collect());
        Ok(Self {
            contracts: [accounts("targetContracts()")?, accounts("excludeContracts()")?],
            senders: [accounts("targetSenders()")?, accounts("excludeSenders()")?],
            selectors: [selectors("targetSelectors()")?, selectors("excludeSelectors()")?],
        })
    }

    pub fn actions(&self, arena: &Arena, plan: &Plan) -> Vec<Action> {
        let ([wanted, unwanted], [chosen, shunned]) = (&self.contracts, &self.selectors);
        let listed = |list: &[(Address, Vec<u32>)], target: Address| {
            list.iter().filter(|(own, _)| *own == target).flat_map(|(_, all)| all.clone()).collect::<Vec<u32>>()
        };
        let is_own = |target: Address| {
            target != plan.address
                && arena.members[&target].contract.is_none_or(|contract| contract.kind != ContractKind::Library)
        };
        let is_target = |&target: &Address| {
            !listed(chosen, target).is_empty()
                || wanted.contains(&target)
                || wanted.is_empty() && is_own(target) && !unwanted.contains(&target)
        };
        let is_wanted = |action: &Action| {
            let Action::Call { target, signature } = action else { return false };
            let mut functions =
                arena.members[target].contract.iter().flat_map(|contract| &contract.abi).flat_map(|abi| abi.functions());
            let only_reads = functions.any(|own| {
                own.selector() == signature.selector.to_be_bytes()
                    && matches!(own.state_mutability, StateMutability::Pure | StateMutability::View)
            });
            let (chosen, is_test) = (
                listed(chosen, *target),
                *target == plan.address
                    && (signature.name == "setUp" || super::tests::symbolic_tests(plan.contract).contains(&signature.name)),
            );
            !listed(shunned, *target).contains(&signature.selector)
                && if chosen.is_empty() { !only_reads && !is_test } else { chosen.contains(&signature.selector) }
        };
        arena.contracts().into_iter().filter(is_target).flat_map(|target| arena.calls(target)).filter(is_wanted).collect()
    }

    /// A contract sends only if it is listed.
    pub fn allows(&self, arena: &Arena, sender: Term) -> Term {
        let terms = arena.workshop.terms;
        let contracts = arena.members.iter().filter(|(_, member)| !member.code.plain.is_empty());
        let is_person = terms.all(contracts.map(|(&address, _)| terms.ne(sender, terms.constant(cast::word(address)))));
        let [wanted, unwanted] = self
            .senders
            .each_ref()
            .map(|list| terms.any(list.iter().map(|&account| terms.eq(sender, terms.constant(cast::word(account))))));
        terms.both(if self.senders[0].is_empty() { is_person } else { wanted }, terms.not(unwanted))
    }
}
