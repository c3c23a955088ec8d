//! solc's standard JSON input and output, build info, which holds both, and combined JSON.

use std::collections::BTreeMap;

use indenture_evm::input::Bundle;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use super::metadata::Metadata;
use super::{Document, Prebuilt, Reader, Texts, as_sources};
use crate::compiler::Compilation;
use crate::files::{self, JSON_LIMIT, TEXT_LIMIT};
use crate::output::{Compiled, cached, records_unoptimized};
use crate::project::Project;
use crate::source::Header;
use crate::{LoadError, Place};

#[derive(Deserialize)]
struct InputSource {
    content: Option<String>,
    #[serde(default)]
    urls: Vec<String>,
}

impl Reader<'_> {
    pub(super) fn standard_input(&self, document: &Document) -> Result<Bundle, LoadError> {
        let language: String = document.field("language")?.unwrap_or_default();
        if language != "Solidity" {
            return Err(
                document.invalid(format!("the language is `{language}`; compile it, and scan the output or the bytecode"))
            );
        }
        let texts = self.input_texts(document)?;
        let headers = texts.values().map(|(text, path)| Header::read(path, text)).collect::<Result<Vec<_>, _>>()?;
        let mut settings: Map<String, Value> = document.field("settings")?.unwrap_or_default();
        // These would stop the compiler short of bytecode, start a solver, or link in addresses that hold no code here.
        settings.retain(|key, _| !["stopAfter", "modelChecker", "libraries"].contains(&key.as_str()));
        let compilation = Compilation {
            subject: document.path.display().to_string(),
            sources: as_sources(&texts),
            settings,
            pragmas: headers.iter().flat_map(|header| &header.pragmas).collect(),
            configured: None,
            executable: None,
            deadline: self.options.deadline,
        };
        compilation.run(self.toolchain)
    }

    pub(super) fn standard_output(&self, document: &Document) -> Result<Prebuilt, LoadError> {
        Ok(self.with_recorded_texts(self.output(document, document.text)?))
    }

    pub(super) fn combined_output(&self, document: &Document) -> Result<Prebuilt, LoadError> {
        let compiled = Compiled::read_combined(document.text);
        Ok(self.with_recorded_texts(compiled.map_err(|cause| document.invalid(format!("not solc's combined JSON: {cause}")))?))
    }

    fn with_recorded_texts(&self, mut compiled: Compiled) -> Prebuilt {
        for contract in compiled.contracts.values_mut().flat_map(BTreeMap::values_mut) {
            contract.unoptimized = contract.metadata.as_deref().is_some_and(records_unoptimized);
        }
        let all = compiled.contracts.values().flat_map(BTreeMap::values);
        let recorded = all.filter_map(|contract| serde_json::from_str::<Metadata>(contract.metadata.as_ref()?).ok());
        let texts = self.verified_texts(recorded.flat_map(|metadata| metadata.sources).collect());
        Prebuilt { compiled, texts }
    }

    pub(super) fn build_info(&self, document: &Document) -> Result<Prebuilt, LoadError> {
        let input: &RawValue = document.field("input")?.ok_or_else(|| document.invalid("the build info has no `input`"))?;
        let input = Document::parse(document.path, input.get())?;
        let texts = self.input_texts(&input)?;
        let output_of = |document: &Document| {
            let output: &RawValue =
                document.field("output")?.ok_or_else(|| document.invalid("the build info has no `output`"))?;
            self.output(document, output.get())
        };
        // Hardhat 3 keeps the output in a file of its own.
        let apart = document.path.with_extension("output.json");
        let mut compiled = match apart.is_file() {
            true => output_of(&Document::parse(&apart, &files::read(&apart, JSON_LIMIT)?)?)?,
            false => output_of(document)?,
        };
        if let (Ok(Some("Solidity")), Ok(Some(settings))) = (input.field("language"), input.field("settings")) {
            compiled.note_settings(&settings);
        }
        Ok(Prebuilt { compiled, texts })
    }

    fn output(&self, document: &Document, output: &str) -> Result<Compiled, LoadError> {
        let read = || Compiled::read(output).map_err(|cause| document.invalid(format!("not solc's standard output: {cause}")));
        let compiled = cached(self.toolchain, &[output], read)?;
        let all = || compiled.contracts.values().flat_map(BTreeMap::values);
        if all().next().is_some()
            && all().all(|contract| contract.evm.bytecode.is_none() && contract.evm.deployed_bytecode.is_none())
        {
            return Err(document.invalid("the output has no bytecode; add `evm.bytecode` to the `outputSelection`"));
        }
        Ok(compiled)
    }

    fn input_texts(&self, input: &Document) -> Result<Texts, LoadError> {
        let sources: BTreeMap<String, InputSource> = input.field("sources")?.unwrap_or_default();
        let mut texts = Texts::new();
        for (name, source) in sources {
            let found = match source.content {
                Some(content) => (content, self.path_of_embedded(&name)),
                None => self.text_at(input, &name, &source.urls)?,
            };
            texts.insert(name, found);
        }
        Ok(texts)
    }

    /// Only local paths are followed, under the same rules as imports.
    fn text_at(&self, input: &Document, name: &str, urls: &[String]) -> Result<(String, String), LoadError> {
        let resolver = Project::around(self.input, self.options)?.resolver;
        let mut cause = "it has neither `content` nor `urls`".to_owned();
        for url in urls {
            match resolver.resolve(&self.input.canonical, url.strip_prefix("file://").unwrap_or(url)) {
                Ok(path) => return Ok((files::read(&path, TEXT_LIMIT)?, self.input.show(&path))),
                Err(refusal) => cause = refusal,
            }
        }
        Err(LoadError::Import { place: Place::file(input.path.display()), import: name.into(), cause })
    }
}
