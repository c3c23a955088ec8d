//! From an input to the subjects in it.

use crate::inputs::Inputs;
use crate::job::Job;
use crate::schedule::Mishap;
use crate::selection::Selection;
use crate::task::Task;
use crate::{ChainState, Request};
use indenture_evm::input::{AllocState, Bundle, Chain, Contract, Layout, RpcChain, implementation};
use indenture_evm::{Subject, proof_subjects, stand_ins, symbolic_tests};
use indenture_report::SubjectResult;
use indenture_solidity::{LoadError, LoadOptions, Loaded, compile_text, is_auxiliary, read_layout};
use indenture_toolchain::Toolchain;
use std::collections::HashSet;
use std::error::Error;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

#[derive(Default)]
pub(crate) struct Plan {
    pub tasks: Vec<Task>,
    pub failures: Vec<SubjectResult>,
}

pub(crate) struct Planner {
    pub request: Request,
    pub job: Job,
    pub selection: Selection,
    pub inputs: Inputs,
    pub toolchain: Toolchain,
    layout: Option<Layout>,
    /// The contracts that the filters have let through so far.
    pub met: Mutex<HashSet<String>>,
    pub policy: indenture_daml::Policy,
}

impl Planner {
    pub fn new(request: &Request, job: Job) -> Result<Self, crate::Error> {
        let selection = Selection::new(&request.filters)?;
        let inputs = Inputs::discover(&request.paths, &selection, &job);
        let layout =
            request.layout.as_deref().map(read_layout).transpose().map_err(|error| crate::Error::Usage(error.to_string()))?;
        if layout.is_some() && inputs.paths.len() > 1 {
            return Err(crate::Error::Usage("--layout describes one contract, so it takes one input".into()));
        }
        let toolchain = Toolchain::new(request.offline);
        Ok(Self {
            request: request.clone(),
            job,
            selection,
            inputs,
            toolchain,
            layout,
            met: Mutex::default(),
            policy: crate::daml::read_policy(request)?,
        })
    }

    pub fn has_met(&self, contract: &str) -> bool {
        self.met.lock().unwrap_or_else(PoisonError::into_inner).contains(contract)
    }

    pub fn of_path(&self, path: &Path, deadline: Option<Instant>) -> Plan {
        if crate::daml::recognises(path) {
            return self.of_package(path);
        }
        let mut plan = Plan::default();
        let mut bundles = self.load(path, deadline, &mut plan.failures);
        if self.request.setup.is_some() {
            bundles.iter_mut().for_each(|bundle| mark_by_place(bundle, path));
        }
        let stand_ins = match self.stand_ins(deadline) {
            Ok(stand_ins) => stand_ins,
            Err(error) => {
                plan.failures.push(load_failure(path, &error));
                return plan;
            }
        };
        for bundle in bundles {
            match self.tasks(bundle, &stand_ins, path) {
                Ok(tasks) => plan.tasks.extend(tasks),
                Err(error) => plan.failures.push(SubjectResult::failed(&path.display().to_string(), "", error)),
            }
        }
        // Tests are compiled apart, with their own copies of what they import.
        let is_own = |task: &Task| task.contract().is_some_and(|contract| !contract.auxiliary);
        let own: Vec<String> = plan.tasks.iter().filter(|task| is_own(task)).map(|task| task.name.clone()).collect();
        plan.tasks.retain(|task| is_own(task) || !own.contains(&task.name));
        plan
    }

    /// The contracts that the specifications' summaries stand for.
    fn stand_ins(&self, deadline: Option<Instant>) -> Result<Bundle, LoadError> {
        stand_ins(self.job.specs()).into_iter().try_fold(Bundle::default(), |all, (name, text)| {
            Ok(append(all, compile_text(&format!("{name}.sol"), text, deadline, &self.toolchain)?))
        })
    }

    /// The contracts that the filters let through.
    fn candidates(&self, bundle: &Bundle, input: &Path) -> Vec<usize> {
        let passes = |contract: &Contract| {
            let taken = match &self.request.setup {
                Some(name) => contract.name == *name,
                None => self.selection.wants(contract) && (self.job.is_test() || self.selection.matches(&contract.name)),
            };
            let file = contract.source.and_then(|source| bundle.sources.get(source)).map(|source| Path::new(&source.path));
            taken && !file.is_some_and(|file| self.selection.excludes(file) || self.inputs.has_own_turn(file, input))
        };
        let candidates: Vec<_> = (0..bundle.contracts.len()).filter(|&index| passes(&bundle.contracts[index])).collect();
        let names = candidates.iter().map(|&index| bundle.contracts[index].name.clone());
        self.met.lock().unwrap_or_else(PoisonError::into_inner).extend(names);
        candidates
    }

    fn tasks(&self, mut bundle: Bundle, stand_ins: &Bundle, input: &Path) -> Result<Vec<Task>, String> {
        let candidates = self.candidates(&bundle, input);
        match (&self.layout, &candidates[..]) {
            (None, _) | (_, []) => {}
            (Some(layout), &[only]) => bundle.contracts[only].layout = Some(layout.clone()),
            (Some(_), _) => return Err("--layout describes one contract; pick it with --contract NAME".into()),
        }
        // They join once the candidates are picked, so that no filter makes one a subject.
        let bundle = &Arc::new(append(bundle, stand_ins.clone()));
        let subjects = match &self.job {
            _ if candidates.is_empty() => Vec::new(),
            _ if self.request.setup.is_some() => candidates.into_iter().map(Subject::Fixture).collect(),
            Job::Scan => candidates.into_iter().map(Subject::Contract).collect(),
            Job::Prove(brief) => proof_subjects(bundle, brief, &candidates)?,
            Job::Test(_) => return Ok(candidates.into_iter().filter_map(|index| self.test_task(bundle, index)).collect()),
        };
        Ok(subjects.into_iter().map(|subject| Task::new(bundle, subject)).collect())
    }

    fn test_task(&self, bundle: &Arc<Bundle>, index: usize) -> Option<Task> {
        let contract = &bundle.contracts[index];
        let mut tests = symbolic_tests(contract);
        tests.retain(|test| self.selection.matches(&format!("{}:{test}", contract.name)));
        (!tests.is_empty()).then(|| Task { tests, ..Task::new(bundle, Subject::Fixture(index)) })
    }

    pub fn of_chain(&self, state: &ChainState, deadline: Option<Instant>) -> Plan {
        let mut failures = Vec::new();
        let bundles = self.inputs.paths.iter().flat_map(|path| self.load(path, deadline, &mut failures));
        let bundle = Arc::new(bundles.fold(Bundle::default(), append));
        let tasks = deployed(state, &bundle).unwrap_or_else(|error| {
            failures.push(SubjectResult::failed(&state.name(), "", error.to_string()));
            Vec::new()
        });
        Plan { tasks, failures }
    }

    fn load(&self, path: &Path, deadline: Option<Instant>, failures: &mut Vec<SubjectResult>) -> Vec<Bundle> {
        let options = LoadOptions {
            trust_project: self.request.trust_project,
            remappings: self.request.remappings.clone(),
            deadline,
            with_tests: self.job.is_test(),
        };
        let loaded = indenture_solidity::load(path, &options, &self.toolchain);
        let loaded = loaded.unwrap_or_else(|error| Loaded { bundles: Vec::new(), failures: vec![error] });
        failures.extend(loaded.failures.iter().map(|error| load_failure(path, error)));
        loaded.bundles
    }
}

fn load_failure(path: &Path, error: &LoadError) -> SubjectResult {
    let input = path.display().to_string();
    match error.is_timeout() {
        true => SubjectResult { input, ..Mishap::Overran.during("compiling") },
        false => SubjectResult::failed(&input, "", error.to_string()),
    }
}

/// A fixture imports the contracts that are to be scanned, so only a file's place can tell that it is a mock or a dependency.
fn mark_by_place(bundle: &mut Bundle, input: &Path) {
    for contract in &mut bundle.contracts {
        let Some(file) = contract.source.and_then(|source| bundle.sources.get(source)).map(|file| Path::new(&file.path)) else {
            continue;
        };
        contract.auxiliary = is_auxiliary(file.strip_prefix(input).ok().filter(|_| input.is_dir()).unwrap_or(file));
    }
}

fn deployed(state: &ChainState, bundle: &Arc<Bundle>) -> Result<Vec<Task>, Box<dyn Error>> {
    let (chain, addresses): (Arc<dyn Chain>, _) = match state {
        ChainState::Rpc { url, address } => (Arc::new(RpcChain::connect(url)?), vec![*address]),
        ChainState::File { path, address } => {
            let alloc = AllocState::parse(&std::fs::read_to_string(path)?)?;
            let addresses = address.map_or_else(|| alloc.contracts(), |address| vec![address]);
            (Arc::new(alloc), addresses)
        }
    };
    let mut tasks = Vec::new();
    for address in addresses {
        if chain.account(address)?.code.is_empty() {
            return Err(format!("there is no code at {address}").into());
        }
        let name = implementation(&*chain, address)?.map_or(address.to_string(), |code| format!("{address} (proxy for {code})"));
        tasks.push(Task { name, ..Task::new(bundle, Subject::Deployed { chain: chain.clone(), address }) });
    }
    Ok(tasks)
}

fn append(mut all: Bundle, mut more: Bundle) -> Bundle {
    let shift = all.sources.len();
    for contract in &mut more.contracts {
        contract.source = contract.source.map(|source| source + shift);
        let codes = contract.creation.iter_mut().chain(&mut contract.runtime);
        codes.flat_map(|code| code.source_map.iter_mut().flatten()).for_each(|span| span.source += shift as u32);
    }
    all.contracts.append(&mut more.contracts);
    all.sources.append(&mut more.sources);
    all
}
