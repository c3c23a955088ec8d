//! Compiling a file or a project in as few compiler runs as its pragmas and its errors allow.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use indenture_evm::input::Bundle;
use indenture_toolchain::{Toolchain, solc_releases};
use semver::Version;

use crate::compiler::Compilation;
use crate::files::Input;
use crate::project::Project;
use crate::source::{FileId, Graph};
use crate::{LoadError, LoadOptions, Loaded};

/// Tests, scripts and mocks may take one part in this many of the time that is left.
const AUXILIARY_SHARE: u32 = 4;

/// A file that is compiled for its own sake, and not just because another imports it.
struct Root {
    file: FileId,
    closure: BTreeSet<FileId>,
    auxiliary: bool,
    /// An index into the project's profiles.
    profile: usize,
    /// The releases that can compile it, narrowed to the configured ones if any of those can.
    versions: BTreeSet<Version>,
}

struct Build<'a> {
    input: &'a Input,
    project: &'a Project,
    graph: Graph<'a>,
    deadline: Option<Instant>,
    toolchain: &'a Toolchain,
    loaded: Loaded,
    /// Why the first of the tests, scripts and mocks that are left out failed.
    auxiliary_failure: Option<LoadError>,
}

pub fn build(input: &Input, options: &LoadOptions, toolchain: &Toolchain) -> Result<Loaded, LoadError> {
    let project = Project::around(input, options)?;
    let paths = if input.canonical.is_dir() { project.sources(input)? } else { vec![(input.canonical.clone(), false)] };
    let graph = Graph::new(input, &project.resolver);
    let mut build = Build {
        input,
        project: &project,
        graph,
        deadline: options.deadline,
        toolchain,
        loaded: Loaded::default(),
        auxiliary_failure: None,
    };

    let mut roots = Vec::new();
    for (path, auxiliary) in paths {
        let auxiliary = auxiliary && !options.with_tests;
        match build.root(path, auxiliary) {
            Ok(root) => roots.push(root),
            Err(error) => build.fail(error, auxiliary),
        }
    }
    // Tests can take far longer to compile than the contracts, so they come last, apart, and on a share of the time.
    let (auxiliary, own): (Vec<_>, Vec<_>) = roots.iter().partition(|root| root.auxiliary);
    let imported: BTreeSet<FileId> = own.iter().flat_map(|root| &root.closure).copied().collect();
    groups(own).iter().for_each(|group| build.compile(group));
    let now = Instant::now();
    build.deadline = build.deadline.map(|deadline| now + deadline.saturating_duration_since(now) / AUXILIARY_SHARE);
    groups(auxiliary.into_iter().filter(|root| !imported.contains(&root.file)).collect())
        .iter()
        .for_each(|group| build.compile(group));

    match build.loaded.failures.first().or(build.auxiliary_failure.as_ref()) {
        Some(error) if build.loaded.bundles.is_empty() => Err(error.clone()),
        _ => Ok(build.loaded),
    }
}

/// Roots that one compiler can take together. Those with the least choice go first, and the others join them.
fn groups(mut roots: Vec<&Root>) -> Vec<Vec<&Root>> {
    roots.sort_by_key(|root| root.versions.len());
    let mut groups: Vec<(BTreeSet<Version>, Vec<&Root>)> = Vec::new();
    for root in roots {
        let fitting = groups
            .iter_mut()
            .find(|(versions, members)| members[0].profile == root.profile && !versions.is_disjoint(&root.versions));
        match fitting {
            Some((versions, members)) => {
                versions.retain(|version| root.versions.contains(version));
                members.push(root);
            }
            None => groups.push((root.versions.clone(), vec![root])),
        }
    }
    groups.into_iter().map(|(_, members)| members).collect()
}

impl Build<'_> {
    fn root(&mut self, path: PathBuf, auxiliary: bool) -> Result<Root, LoadError> {
        let (file, closure) = self.graph.closure(&path)?;
        let pragmas = || closure.iter().flat_map(|id| &self.graph.file(*id).pragmas);
        let allowed = solc_releases().filter(|version| pragmas().all(|pragma| pragma.requirement.allows(version))).collect();
        let (profile, versions) = self.project.profile_for(&path, allowed);
        Ok(Root { file, closure, auxiliary, profile, versions })
    }

    fn compile(&mut self, group: &[&Root]) {
        match self.compile_together(group) {
            Ok(bundle) if bundle.contracts.is_empty() && group[0].auxiliary => {}
            Ok(bundle) => self.loaded.bundles.push(bundle),
            Err(error) => match self.split(group, &error) {
                Some(parts) => parts.iter().for_each(|part| self.compile(part)),
                None => self.fail(error, group[0].auxiliary),
            },
        }
    }

    fn compile_together(&self, group: &[&Root]) -> Result<Bundle, LoadError> {
        let files: BTreeSet<FileId> = group.iter().flat_map(|root| &root.closure).copied().collect();
        let scanned: BTreeSet<FileId> = group.iter().filter(|root| !root.auxiliary).map(|root| root.file).collect();
        let (sources, remappings) = self.graph.for_compiler(&files, |file| scanned.contains(&file));
        let profile = &self.project.profiles[group[0].profile];
        let compilation = Compilation {
            subject: match group {
                [root] => self.graph.file(root.file).shown.clone(),
                _ => self.input.typed.display().to_string(),
            },
            sources,
            settings: profile.settings(remappings),
            pragmas: files.iter().flat_map(|id| &self.graph.file(*id).pragmas).collect(),
            configured: profile.version.as_ref(),
            executable: self.project.executable.as_ref(),
            deadline: self.deadline,
        };
        compilation.run(self.toolchain)
    }

    /// Two smaller groups of which one may compile, or `None` if the error is every root's.
    fn split<'r>(&self, group: &[&'r Root], error: &LoadError) -> Option<[Vec<&'r Root>; 2]> {
        let LoadError::Compile { place, .. } = error else { return None };
        let divided = |test: &dyn Fn(&Root) -> bool| {
            let (passing, others): (Vec<_>, Vec<_>) = group.iter().partition(|root| test(root));
            (!passing.is_empty() && !others.is_empty()).then_some([others, passing])
        };
        let affected = |root: &Root| root.closure.iter().any(|id| self.graph.file(*id).shown == place.file);
        if !group.iter().any(|root| affected(root)) {
            let middle = group[group.len() / 2].file;
            let half: BTreeSet<FileId> = group.iter().map(|root| root.file).take_while(|file| *file != middle).collect();
            return divided(&|root| half.contains(&root.file));
        }
        // A root with a wider choice of compilers may do better without the others.
        divided(&affected).or_else(|| divided(&|root| root.versions == group[0].versions))
    }

    /// Tests and scripts aren't scanned, so one that doesn't compile spoils nothing.
    fn fail(&mut self, error: LoadError, auxiliary: bool) {
        if auxiliary {
            tracing::debug!("a test, script or mock is left out: {error}");
            self.auxiliary_failure.get_or_insert(error);
        } else if !self.loaded.failures.iter().any(|known| known.to_string() == error.to_string()) {
            self.loaded.failures.push(error);
        }
    }
}
