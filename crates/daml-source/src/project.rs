//! Reads `daml.yaml` and `multi-package.yaml`, and finds a project's files.

use indenture_daml::lf::{Package, Version};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

const SETTINGS: &str = "daml.yaml";
const WORKSPACE: &str = "multi-package.yaml";
/// For a file with no project: the last that has contract keys.
const USUAL_SDK: &str = "2.10.0";
const LARGEST_FILE: u64 = 16 << 20;

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Project {
    #[serde(skip)]
    pub folder: PathBuf,
    pub sdk_version: String,
    name: String,
    version: String,
    source: PathBuf,
    dependencies: Option<Vec<PathBuf>>,
    data_dependencies: Option<Vec<PathBuf>>,
    build_options: Option<Vec<String>>,
    /// By a package's name and version.
    pub module_prefixes: Option<BTreeMap<String, String>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workspace {
    packages: Option<Vec<PathBuf>>,
    projects: Option<Vec<PathBuf>>,
}

pub enum Dependency {
    Source(PathBuf),
    Compiled(PathBuf),
}

pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("daml"))
}

pub fn is_project(folder: &Path) -> bool {
    [SETTINGS, WORKSPACE].iter().any(|file| folder.join(file).is_file())
}

pub fn read_text(path: &Path) -> Result<String, String> {
    let failed = |error: std::io::Error| format!("{}: {error}", path.display());
    if path.metadata().map_err(failed)?.len() > LARGEST_FILE {
        return Err(format!("{} is over {} MB, which is the limit", path.display(), LARGEST_FILE >> 20));
    }
    Ok(std::fs::read_to_string(path).map_err(failed)?.trim_start_matches('\u{feff}').into())
}

/// As the SDK does, it puts the environment's variables in place of each `${NAME}`.
fn read_yaml<T: DeserializeOwned>(path: &Path) -> Result<T, String> {
    let mut text = String::new();
    for line in read_text(path)?.split_inclusive('\n').map(|line| if line.trim_start().starts_with('#') { "\n" } else { line }) {
        let mut rest = line;
        while let Some((plain, (name, after))) =
            rest.split_once("${").and_then(|(plain, open)| Some((plain, open.split_once('}')?)))
        {
            let value = std::env::var(name).map_err(|_| format!("{} needs the environment variable {name}", path.display()))?;
            (text, rest) = (text + plain + &value, after);
        }
        text += rest;
    }
    serde_norway::from_str(&text).map_err(|error| format!("{}: {error}", path.display()))
}

/// Without `.`, and without `..` where the path itself settles it.
pub fn tidied(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components().filter(|part| *part != Component::CurDir) {
        match (part, tidy.components().next_back()) {
            (Component::ParentDir, Some(Component::Normal(_))) if !tidy.is_symlink() => _ = tidy.pop(),
            _ => tidy.push(part),
        }
    }
    if tidy.as_os_str().is_empty() { ".".into() } else { tidy }
}

/// The folders of the packages that its `multi-package.yaml` lists, or else the folder itself.
pub fn packages_in(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let (mut pending, mut seen, mut packages) = (vec![folder.to_owned()], Vec::new(), Vec::new());
    while let Some(folder) = pending.pop() {
        let file = folder.join(WORKSPACE);
        match file.canonicalize() {
            Ok(canonical) if seen.contains(&canonical) => {}
            Ok(canonical) => {
                let Workspace { packages: own, projects } = read_yaml(&file)?;
                packages.extend(own.iter().flatten().map(|package| tidied(&folder.join(package))));
                pending.extend(projects.iter().flatten().map(|project| folder.join(project)));
                seen.push(canonical);
            }
            Err(_) => packages.push(folder),
        }
    }
    Ok(packages)
}

impl Project {
    pub fn read(folder: &Path) -> Result<Self, String> {
        let project = Self { folder: folder.into(), ..read_yaml(&folder.join(SETTINGS))? };
        match project.sdk_version.starts_with(|first: char| first.is_ascii_digit()) {
            true => Ok(project),
            false => Err(format!("{} needs an `sdk-version`, such as {USUAL_SDK}", folder.join(SETTINGS).display())),
        }
    }

    /// The project whose sources a file is among. One that stands alone is given the folder that its modules start from.
    pub fn around(file: &Path, module: &str) -> Result<Self, String> {
        let up =
            |levels: usize| tidied(&(0..levels).fold(file.parent().unwrap_or(file).to_owned(), |folder, _| folder.join("..")));
        let (root, depth) = (up(module.matches('.').count()), file.canonicalize().map_or(0, |whole| whole.components().count()));
        let project =
            (0..depth).map(up).find(|folder| folder.join(SETTINGS).is_file()).map(|folder| Self::read(&folder)).transpose()?;
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into();
        let own =
            project.filter(|project| project.roots().iter().any(|known| known.canonicalize().ok() == root.canonicalize().ok()));
        Ok(own.unwrap_or(Self { folder: root, name, sdk_version: USUAL_SDK.into(), ..Self::default() }))
    }

    /// Given as `--option=value` or as two words.
    fn options(&self, name: &str) -> Vec<String> {
        let all = self.build_options.clone().unwrap_or_default().join(" ").replace('=', " ");
        let words: Vec<&str> = all.split_whitespace().collect();
        words.windows(2).filter(|pair| pair[0] == name).map(|pair| pair[1].into()).collect()
    }

    /// Those that every module has.
    pub fn extensions(&self) -> Vec<String> {
        self.options("--ghc-option").iter().filter_map(|option| Some(option.strip_prefix("-X")?.into())).collect()
    }

    pub fn package(&self) -> Package {
        let target = self.options("--target").pop().and_then(|target| {
            target.split_once('.').and_then(|(major, minor)| Some(Version(major.parse().ok()?, minor.parse().ok()?)))
        });
        let usual = if self.sdk_version.starts_with(['1', '2']) { Version(1, 15) } else { Version(2, 1) };
        let name = if self.name.is_empty() { "unnamed" } else { &self.name };
        Package { hash: String::new(), name: name.into(), version: self.version.clone(), language: target.unwrap_or(usual) }
    }

    /// The folders in which imports are looked for.
    pub fn roots(&self) -> Vec<PathBuf> {
        let source = self.folder.join(&self.source);
        let own = if source.is_file() { source.parent().unwrap_or(&source) } else { &source };
        [own.to_owned()]
            .into_iter()
            .chain(self.options("--include").iter().map(|folder| self.folder.join(folder)))
            .map(|root| tidied(&root))
            .collect()
    }

    pub fn files(&self) -> Result<Vec<PathBuf>, String> {
        let walk = WalkDir::new(self.folder.join(&self.source)).follow_links(true).sort_by_file_name().into_iter();
        let entries = walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'));
        let paths = entries.map(|entry| entry.map(|entry| tidied(entry.path())).map_err(|error| error.to_string()));
        paths.filter(|path| path.as_ref().map_or(true, |path| is_source(path) && path.is_file())).collect()
    }

    /// A DAR that a project builds stands for that project's source, which is never stale.
    pub fn dependencies(&self) -> Result<Vec<Dependency>, String> {
        let listed = self.dependencies.iter().chain(&self.data_dependencies).flatten().filter(|path| {
            path.extension().is_some_and(|extension| extension == "dar")
                || self.folder.join(path).join(SETTINGS).is_file()
                || is_source(path)
        });
        let dependency = |path: &PathBuf| {
            let path = tidied(&self.folder.join(path));
            let builder = path.ancestors().find(|folder| folder.ends_with(".daml/dist")).map(|dist| tidied(&dist.join("../..")));
            match [builder, Some(path.clone())]
                .into_iter()
                .flatten()
                .find(|folder| folder.join(SETTINGS).is_file() || is_source(folder))
            {
                Some(folder) => Ok(Dependency::Source(folder)),
                None if path.is_file() => Ok(Dependency::Compiled(path)),
                None => self.sibling_for(&path).map(Dependency::Source).ok_or_else(|| {
                    format!("{} needs {}, which isn't there", self.folder.join(SETTINGS).display(), path.display())
                }),
            }
        };
        listed.map(dependency).collect()
    }

    /// The package of the same workspace that a DAR is named after.
    fn sibling_for(&self, dar: &Path) -> Option<PathBuf> {
        let whole = self.folder.canonicalize().ok()?;
        let workspace = whole.ancestors().find(|folder| folder.join(WORKSPACE).is_file())?;
        let is_named = |project: Self| {
            dar.file_stem()
                .is_some_and(|stem| *stem == *project.name || *stem == *format!("{}-{}", project.name, project.version))
        };
        packages_in(workspace).ok()?.into_iter().find(|folder| Self::read(folder).is_ok_and(is_named))
    }
}
