//! Compiles a project: finds each module, in the project, its dependencies or the library, and checks it after its imports.

use crate::check::{Checker, Exports};
use crate::diagnostic::{Diagnostic, refuse, unsupported};
use crate::library;
use crate::project::{Dependency, Project, is_source, read_text, tidied};
use crate::syntax::{self, Import, Place, Word, parse};
use indenture_daml::dar::read_file;
use indenture_daml::lf::{ModuleId, Name, Package, PackageId, Program, Source};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};
use std::rc::Rc;

const ERRORS_SHOWN: usize = 20;

pub struct Compiled {
    pub program: Program,
    /// Those of the quick checks.
    pub findings: Vec<indenture_report::Finding>,
}

#[derive(Debug)]
pub struct Failure {
    /// Each error, with the line that it is in.
    pub message: String,
    /// The places and the names of what isn't supported. Other errors may only follow from these.
    pub unsupported: Vec<String>,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self { message, unsupported: Vec::new() }
    }
}

/// A package that is compiled from source.
struct Built {
    roots: Vec<PathBuf>,
    extensions: Vec<String>,
    /// Each with the prefix that its modules get.
    dependencies: Vec<(PackageId, String)>,
}

#[derive(Clone)]
enum State {
    Parsed(Rc<syntax::Module>),
    BeingChecked,
    Checked(Rc<Exports>),
    Failed,
}

#[derive(Default)]
struct Builder {
    checker: Checker,
    built: FxHashMap<PackageId, Built>,
    /// By their canonical paths. `None` while its own dependencies are being read.
    opened: FxHashMap<PathBuf, Option<PackageId>>,
    modules: FxHashMap<ModuleId, State>,
    libraries: [PackageId; 2],
    errors: Vec<(Source, Diagnostic)>,
    digest: Sha256,
}

/// Of a project's folder, or of one file with what it imports.
pub fn compile(path: &Path) -> Result<Compiled, Failure> {
    let mut builder = Builder::default();
    let main = builder.open(path)?;
    let program = &mut builder.checker.program;
    program.main = main;
    let compiled: Vec<ModuleId> = program
        .module_ids()
        .filter(|&id| !builder.built.contains_key(&program[id].package) && !program[program[id].package].is_standard())
        .collect();
    let language = program[main].language;
    builder.libraries = [library::STANDARD, library::SCRIPT]
        .map(|name| program.add_package(Package { hash: name.into(), name: name.into(), version: String::new(), language }));
    if !compiled.is_empty() {
        library::names().for_each(|name| _ = builder.of_library(&name).map(|id| builder.checked(id)));
        builder
            .modules
            .extend(builder.checker.offer_compiled(&compiled).into_iter().map(|(id, exports)| (id, State::Checked(exports))));
    }
    let own: Vec<ModuleId> =
        builder.checker.program.module_ids().filter(|&id| builder.checker.program[id].package == main).collect();
    own.into_iter().for_each(|id| _ = builder.checked(id));
    builder.finish()
}

impl Builder {
    fn finish(self) -> Result<Compiled, Failure> {
        let (mut program, digest) = (self.checker.program, self.digest.finalize());
        for id in self.built.keys() {
            program[*id].hash = format!(
                "{:x}",
                Sha256::new()
                    .chain_update(digest)
                    .chain_update(&program[*id].name)
                    .chain_update(&program[*id].version)
                    .finalize()
            );
        }
        let mut shown: Vec<String> = self.errors.iter().take(ERRORS_SHOWN).map(|(source, error)| error.render(source)).collect();
        shown.extend(self.errors.len().checked_sub(ERRORS_SHOWN + 1).map(|more| format!("and {} more", more + 1)));
        let line = |source: &Source, place: Place| source.text[..place.start as usize].matches('\n').count() + 1;
        let unsupported = self
            .errors
            .iter()
            .filter(|(_, error)| error.is_unsupported)
            .map(|(source, error)| format!("{}:{}: {}", source.path, line(source, error.place), error.message));
        if shown.is_empty() {
            Ok(Compiled { findings: crate::quick::findings(&program, &self.checker.repeated), program })
        } else {
            Err(Failure { message: shown.join("\n"), unsupported: unsupported.collect() })
        }
    }

    /// Reads its settings and its dependencies, and parses its files.
    fn open(&mut self, path: &Path) -> Result<PackageId, String> {
        let canonical = path.canonicalize().map_err(|error| format!("{}: {error}", path.display()))?;
        match self.opened.get(&canonical) {
            Some(known) => return known.ok_or_else(|| format!("{} depends on itself", path.display())),
            None => self.opened.insert(canonical.clone(), None),
        };
        let (project, files) = match is_source(path) && path.is_file() {
            true => {
                let name = parse(&read_text(path)?, &mut self.checker.program).0.name;
                (Project::around(path, name.map_or("", |word| &self.checker.program[word.name]))?, vec![tidied(path)])
            }
            false => Project::read(path).and_then(|project| project.files().map(|files| (project, files)))?,
        };
        if self.checker.program.sdk.is_empty() {
            self.checker.program.sdk.clone_from(&project.sdk_version);
        }
        let (id, mut dependencies) = (self.checker.program.add_package(project.package()), Vec::new());
        for dependency in project.dependencies()? {
            let package = match dependency {
                Dependency::Source(folder) => self.open(&folder)?,
                Dependency::Compiled(file) => read_file(&file)
                    .and_then(|bytes| self.checker.program.add_dar(&bytes))
                    .map_err(|error| format!("{}: {error}", file.display()))?,
            };
            let Package { name, version, hash, .. } = &self.checker.program[package];
            self.digest.update(hash);
            let prefix = project.module_prefixes.as_ref().and_then(|prefixes| prefixes.get(&format!("{name}-{version}")));
            dependencies.push((package, prefix.map(|prefix| format!("{prefix}.")).unwrap_or_default()));
        }
        self.built.insert(id, Built { roots: project.roots(), extensions: project.extensions(), dependencies });
        files.iter().try_for_each(|file| self.read(id, file).map(drop))?;
        self.opened.insert(canonical, Some(id));
        Ok(id)
    }

    fn read(&mut self, package: PackageId, file: &Path) -> Result<ModuleId, String> {
        let (source, program) = (Source { path: file.display().to_string(), text: read_text(file)? }, &mut self.checker.program);
        let (mut module, errors) = parse(&source.text, program);
        module.extensions.extend(self.built.get(&package).into_iter().flat_map(|built| built.extensions.clone()));
        let name = module.name.map_or_else(|| program.name(&source.path), |word| word.name);
        let id = program.module_id(package, name);
        self.digest.update(&source.text);
        let state = if errors.is_empty() { State::Parsed(module.into()) } else { State::Failed };
        self.errors.extend(errors.into_iter().map(|error| (source.clone(), error)));
        match program[id].source.replace(source) {
            Some(earlier) => Err(format!("both {} and {} are the module {}", earlier.path, file.display(), &program[name])),
            None => Ok(id).inspect(|&id| _ = self.modules.insert(id, state)),
        }
    }

    fn of_library(&mut self, name: &str) -> Option<ModuleId> {
        let (text, program) = (library::text_of(name)?, &mut self.checker.program);
        let (package, name) = (self.libraries[usize::from(name.starts_with("Daml."))], program.name(name));
        let id = program.module_id(package, name);
        self.modules.entry(id).or_insert_with(|| match parse(text, program) {
            (module, errors) if errors.is_empty() => State::Parsed(module.into()),
            (_, errors) => {
                self.errors
                    .extend(errors.into_iter().map(|error| (Source { path: program[name].into(), text: text.into() }, error)));
                State::Failed
            }
        });
        Some(id)
    }

    /// Among its files, or else under one of its roots.
    fn in_package(&mut self, package: PackageId, name: &str) -> Result<Option<ModuleId>, String> {
        if let Some(id) = self.checker.program.find_module(package, name).filter(|id| self.modules.contains_key(id)) {
            return Ok(Some(id));
        }
        let files = self
            .built
            .get(&package)
            .into_iter()
            .flat_map(|built| &built.roots)
            .map(|root| tidied(&root.join(name.replace('.', "/") + ".daml")));
        let Some(file) = files.into_iter().find(|file| file.is_file()) else { return Ok(None) };
        let id = self.read(package, &file)?;
        if self.checker.program[self.checker.program[id].name] == *name {
            Ok(Some(id))
        } else {
            Err(format!("{} isn't the module {name}", file.display()))
        }
    }

    fn resolve(&mut self, package: PackageId, import: &Import) -> crate::diagnostic::Result<ModuleId> {
        let (name, place, program) =
            (self.checker.program[import.module.name].to_owned(), import.module.place, &self.checker.program);
        let direct = self
            .built
            .get(&package)
            .map(|built| [vec![(package, String::new())], built.dependencies.clone()].concat())
            .unwrap_or_default();
        // A DAR brings the packages that it depends on.
        let brought = program
            .package_ids()
            .filter(|id| !direct.is_empty() && !self.built.contains_key(id) && !program[*id].is_standard())
            .map(|id| (id, String::new()));
        let is_meant = |(id, _): &(PackageId, String)| {
            import.package.is_none_or(|wanted| program[wanted] == program[*id].name || &program[wanted] == "this")
        };
        for (package, prefix) in direct.iter().cloned().chain(brought).filter(is_meant).collect::<Vec<_>>() {
            if let Some(found) = name
                .strip_prefix(&prefix)
                .map(|name| self.in_package(package, name))
                .transpose()
                .or_else(|error| refuse(place, error))?
                .flatten()
            {
                return Ok(found);
            }
        }
        let is_first = name == "Prelude" && self.built.contains_key(&package) && self.checker.program.sdk.starts_with("1.");
        match self.of_library(if is_first { "DA.Internal.FirstPrelude" } else { &name }) {
            Some(found) => Ok(found),
            None if library::is_official(&name) => unsupported(place, &format!("the module `{name}`")),
            None => refuse(place, format!("cannot find the module `{name}`")),
        }
    }

    /// With that of the prelude, or of what stays of it where the module has its own.
    fn imports(&mut self, id: ModuleId, module: &syntax::Module) -> Vec<Import> {
        let program = &mut self.checker.program;
        let is_own = module.imports.iter().any(|import| &program[import.module.name] == "Prelude")
            || module.extensions.iter().any(|name| name == "NoImplicitPrelude");
        let name: Name = program.name(if is_own { "DA.Internal.RebindableSyntax" } else { "Prelude" });
        let word = Word { qualifier: None, name, place: Place::default() };
        let implied = Import { module: word, package: None, alias: name, is_qualified: false, is_hiding: false, items: None };
        (!is_own || program[id].source.is_some()).then_some(implied).into_iter().chain(module.imports.iter().cloned()).collect()
    }

    /// `None` if it, or one that it imports, has an error.
    fn checked(&mut self, id: ModuleId) -> Option<Rc<Exports>> {
        let module = match self.modules.get(&id)?.clone() {
            State::Parsed(module) => module,
            State::Checked(exports) => return Some(exports),
            State::BeingChecked | State::Failed => return None,
        };
        self.modules.insert(id, State::BeingChecked);
        if self.checker.program[id].source.is_some() {
            self.of_library("Prelude").and_then(|prelude| self.checked(prelude));
        }
        let (mut imports, mut errors) = (Vec::new(), Vec::new());
        for import in self.imports(id, &module) {
            let found =
                self.resolve(self.checker.program[id].package, &import).and_then(|found| match self.modules.get(&found) {
                    Some(State::BeingChecked) => refuse(import.module.place, "modules can't import one another in a circle"),
                    _ => Ok(found),
                });
            let exports =
                found.map_err(|error| errors.push(*error)).ok().and_then(|found| indenture_term::recurse(|| self.checked(found)));
            imports.push(exports.map(|exports| (import, exports)));
        }
        let imports: Option<Vec<_>> = imports.into_iter().collect();
        let exports = imports
            .and_then(|imports| self.checker.check_module(id, &module, &imports).map_err(|own| errors = own).ok())
            .map(Rc::new);
        errors.sort_by_key(|error| error.place.start);
        errors.dedup_by(|a, b| (a.place, &a.message) == (b.place, &b.message));
        for error in errors {
            let name = &self.checker.program[self.checker.program[id].name];
            let of_library = || Source { path: name.into(), text: library::text_of(name).unwrap_or_default().into() };
            self.errors.push((self.checker.program[id].source.clone().unwrap_or_else(of_library), error));
        }
        self.modules.insert(id, exports.clone().map_or(State::Failed, State::Checked));
        exports
    }
}
