//! One contract's artifact, as Foundry, Hardhat, Truffle and Waffle write it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use indenture_evm::input::Bundle;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::metadata::Metadata;
use super::{Document, Prebuilt, Reader};
use crate::LoadError;
use crate::files::{self, JSON_LIMIT, TEXT_LIMIT};
use crate::output::{Code, Compiled, CompiledContract, CompiledFile, Evm, Outline, records_unoptimized};

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected hexadecimal text, or an object with it in `object`")]
enum CodeField {
    Hex(String),
    Object(Code),
}

/// What Foundry keeps of a build by default.
#[derive(Deserialize)]
struct BuildIndex {
    source_id_to_path: BTreeMap<u32, String>,
}

impl Reader<'_> {
    pub(super) fn artifact(&self, document: &Document) -> Result<Bundle, LoadError> {
        let metadata = metadata(document);
        let target = metadata.settings.compilation_target.first_key_value();
        let stem = document.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = document.field("contractName")?.or_else(|| target.map(|(_, name)| name.clone())).unwrap_or(stem);
        let named_file = document.field("inputSourceName")?.or(document.field("sourceName")?);
        let file: String = named_file.or_else(|| target.map(|(file, _)| file.clone())).unwrap_or_default();
        let contract = CompiledContract {
            abi: document.field("abi")?,
            evm: evm(document)?,
            metadata: None,
            storage_layout: document.field("storageLayout")?,
            transient_storage_layout: document.field("transientStorageLayout")?,
            unoptimized: metadata_text(document).is_some_and(|text| records_unoptimized(&text)),
        };

        let prebuilt = match self.hardhat_build(document, &file, &name, &contract) {
            Some(prebuilt) => prebuilt,
            None => self.on_its_own(document, metadata, &file, &name, contract)?,
        };
        let own_path = prebuilt.texts.get(&file).map(|(_, path)| path.clone());
        let mut bundle = prebuilt.into_bundle(document)?;
        for contract in &mut bundle.contracts {
            contract.auxiliary =
                contract.name != name || contract.source.map(|index| &bundle.sources[index].path) != own_path.as_ref();
        }
        Ok(bundle)
    }

    /// The whole build, which has source maps and libraries, if it is still there and made this very code.
    fn hardhat_build(&self, document: &Document, file: &str, name: &str, contract: &CompiledContract) -> Option<Prebuilt> {
        let path = self.hardhat_build_info(document)?;
        let text = files::read(&path, JSON_LIMIT).ok()?;
        let prebuilt = self.build_info(&Document::parse(&path, &text).ok()?).ok()?;
        let object =
            |contract: &CompiledContract| Some(contract.evm.bytecode.as_ref()?.object.trim_start_matches("0x").to_owned());
        let built = object(prebuilt.compiled.contracts.get(file)?.get(name)?)?;
        (!built.is_empty() && built == object(contract)?).then_some(prebuilt)
    }

    fn hardhat_build_info(&self, document: &Document) -> Option<PathBuf> {
        if let Some(id) = document.field::<String>("buildInfoId").ok()? {
            return Some(self.build_info_folder()?.join(format!("{id}.json")));
        }
        let pointer = document.path.with_extension("dbg.json");
        let relative: String =
            Document::parse(&pointer, &files::read(&pointer, TEXT_LIMIT).ok()?).ok()?.field("buildInfo").ok()??;
        Some(pointer.with_file_name(relative.replace('\\', "/")))
    }

    fn build_info_folder(&self) -> Option<PathBuf> {
        self.input.folder().ancestors().map(|above| above.join("build-info")).find(|folder| folder.is_dir())
    }

    fn on_its_own(
        &self,
        document: &Document,
        metadata: Metadata,
        file: &str,
        name: &str,
        contract: CompiledContract,
    ) -> Result<Prebuilt, LoadError> {
        let mut compiled = Compiled::default();
        compiled.contracts.entry(file.into()).or_default().insert(name.into(), contract);

        let tree: Option<&RawValue> = document.field("ast")?;
        let outline = tree.map(Outline::read).transpose().map_err(|cause| document.invalid(cause))?.unwrap_or_default();
        let id = document.field("id").ok().flatten().or_else(|| file_id(tree?));
        for (other, id) in id.map(|id| self.foundry_ids(id, file, &metadata)).unwrap_or_default() {
            compiled.files.insert(other, CompiledFile { id: Some(id), ..CompiledFile::default() });
        }
        compiled.files.insert(file.into(), CompiledFile { id, outline });

        let mut texts = self.verified_texts(metadata.sources);
        if let Some(text) = document.field("source").ok().flatten() {
            let path: String = document.field("sourcePath")?.unwrap_or_else(|| format!("{name}.sol"));
            texts.entry(file.into()).or_insert((text, self.path_of_embedded(&path)));
        }
        Ok(Prebuilt { compiled, texts })
    }

    /// The ids of the contract's sources. An artifact doesn't say which build made it, so all that could have must agree.
    fn foundry_ids(&self, id: u32, file: &str, metadata: &Metadata) -> BTreeMap<String, u32> {
        let entries = self.build_info_folder().and_then(|folder| std::fs::read_dir(folder).ok()).into_iter().flatten().flatten();
        let builds =
            entries.filter_map(|entry| serde_json::from_str::<BuildIndex>(&files::read(&entry.path(), JSON_LIMIT).ok()?).ok());
        let numberings = builds.map(|build| {
            let used = build.source_id_to_path.into_iter().filter(|(_, path)| metadata.sources.contains_key(path));
            used.map(|(id, path)| (path, id)).collect::<BTreeMap<_, _>>()
        });
        let mut possible: BTreeSet<_> =
            numberings.filter(|ids| ids.len() == metadata.sources.len() && ids.get(file) == Some(&id)).collect();
        possible.pop_first().filter(|_| possible.is_empty()).unwrap_or_default()
    }
}

/// Foundry keeps solc's text in `rawMetadata`; the others keep it in `metadata`.
fn metadata_text(document: &Document) -> Option<String> {
    ["rawMetadata", "metadata"].into_iter().find_map(|key| document.field(key).ok()?)
}

/// Only source lines depend on it.
fn metadata(document: &Document) -> Metadata {
    let from_text = metadata_text(document).and_then(|text| serde_json::from_str(&text).ok());
    from_text.or_else(|| document.field("metadata").ok()?).unwrap_or_default()
}

/// The last number of the root's `start:length:file`.
fn file_id(tree: &RawValue) -> Option<u32> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(tree.get()).ok()?;
    fields.get("src")?.get().trim_matches('"').rsplit(':').next()?.parse().ok()
}

fn evm(document: &Document) -> Result<Evm, LoadError> {
    if let Some(evm) = document.field("evm")? {
        return Ok(evm);
    }
    let code = |[object, source_map, links]: [&str; 3]| -> Result<_, LoadError> {
        Ok(match document.field(object)? {
            Some(CodeField::Hex(object)) => Some(Code {
                object,
                source_map: document.field(source_map)?,
                link_references: document.field(links)?.unwrap_or_default(),
                immutable_references: document.field("immutableReferences").ok().flatten(),
            }),
            Some(CodeField::Object(code)) => Some(code),
            None => None,
        })
    };
    Ok(Evm {
        bytecode: code(["bytecode", "sourceMap", "linkReferences"])?,
        deployed_bytecode: code(["deployedBytecode", "deployedSourceMap", "deployedLinkReferences"])?,
    })
}
