//! Reads a DAR: a zip of packages, each a hashed protobuf message, with the main one's sources.

mod expr;
mod package;
mod reference;
mod types;
mod update;
mod wire;

use crate::lf::{Package, PackageId, Program, Source, Span, Version};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};
use std::borrow::Cow;
use std::io::{Cursor, Read};
use wire::Field;
use zip::ZipArchive;

type Result<T> = std::result::Result<T, Cow<'static, str>>;
type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Of the file, and of all that is unpacked from it.
const MOST_BYTES: u64 = 256 << 20;
const MOST_ENTRIES: usize = 20_000;
const MANIFEST: &str = "META-INF/MANIFEST.MF";
const READABLE: &str = "Indenture reads 1.14 to 1.17 and 2.1 to 2.3";

pub fn read_file(path: &std::path::Path) -> std::result::Result<Vec<u8>, String> {
    if path.metadata().map_err(|error| error.to_string())?.len() > MOST_BYTES {
        return Err(format!("this DAR is over {} MB, which is the limit", MOST_BYTES >> 20));
    }
    std::fs::read(path).map_err(|error| error.to_string())
}

/// The error names the cause, and the entry that has it.
pub fn read_dar(bytes: &[u8]) -> std::result::Result<Program, String> {
    let mut program = Program::default();
    program.main = program.add_dar(bytes)?;
    Ok(program)
}

struct Payload<'a> {
    entry: &'a str,
    hash: String,
    language: Version,
    package: Field<'a>,
}

impl Program {
    /// Adds the packages that it doesn't have yet, and returns the DAR's main one.
    pub fn add_dar(&mut self, bytes: &[u8]) -> std::result::Result<PackageId, String> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| format!("this isn't a whole DAR: {error}"))?;
        check_size(&mut archive)?;
        let manifest = String::from_utf8_lossy(&unpack(&mut archive, MANIFEST)?).replace('\r', "").replace("\n ", "");
        let listed = |key: &str| {
            let line = manifest.lines().find_map(|line| line.strip_prefix(key));
            line.map(|line| line.split(',').map(str::trim)).ok_or_else(|| format!("{MANIFEST} has no `{key}` line"))
        };
        let mut entries: Vec<&str> = listed("Dalfs:")?.chain(listed("Main-Dalf:")?).collect();
        if self.sdk.is_empty() {
            self.sdk = listed("Sdk-Version:").into_iter().flatten().collect();
        }
        let main = entries.last().copied();
        entries.sort_unstable_by_key(|&entry| (Some(entry) != main, entry));
        entries.dedup();
        let unpacked: Vec<Vec<u8>> = entries
            .par_iter()
            .map_init(|| archive.clone(), |archive, entry| unpack(archive, entry))
            .collect::<std::result::Result<_, _>>()?;
        let open =
            |(&entry, bytes)| open(entry, bytes, Some(entry) == main).map_err(|cause| format!("{}: {cause}", shown(entry)));
        let payloads: Vec<Payload> = entries
            .iter()
            .zip(&unpacked)
            .map(|(entry, bytes)| open((entry, &bytes[..])))
            .collect::<std::result::Result<_, _>>()?;

        let mut ids: FxHashMap<String, PackageId> = self.package_ids().map(|id| (self[id].hash.clone(), id)).collect();
        let mut new = Vec::new();
        for payload in payloads.iter() {
            ids.entry(payload.hash.clone()).or_insert_with(|| {
                new.push(payload);
                self.add_package(Package { hash: payload.hash.clone(), language: payload.language, ..Package::default() })
            });
        }
        let mut fuel = reference::MOST_NODES;
        for payload in new {
            package::decode(self, &ids, ids[&payload.hash], payload.package, &mut fuel)
                .map_err(|cause| format!("{}: {cause}", shown(payload.entry)))?;
        }
        let main = ids[&payloads[0].hash];
        self.attach_sources(&mut archive, main)?;
        self.locate_choices();
        Ok(main)
    }

    /// Newer compilers give a choice no place of its own.
    fn locate_choices(&mut self) {
        for id in self.data_ids() {
            let (module, first) = (self[id].module, self[id].span.map_or(0, |span| self[span].start.0));
            for index in 0..self[id].choices.len() {
                let (Some(source), name) = (&self[module].source, &self[self[id].choices[index].name]) else { break };
                let found = source.text.lines().zip(0..).skip(first as usize).find_map(|(line, number)| {
                    let (before, after) = line.split_once("choice ").filter(|(before, _)| !before.contains("--"))?;
                    let column = (before.chars().count() + "choice ".len()) as u32;
                    let span = Span { module, start: (number, column), end: (number, column + name.chars().count() as u32) };
                    (after.split([' ', ':']).next() == Some(name)).then_some(span)
                });
                self[id].choices[index].span = found.map(|span| self.add_span(span)).or(self[id].choices[index].span);
            }
        }
    }

    fn attach_sources(&mut self, archive: &mut Archive, package: PackageId) -> std::result::Result<(), String> {
        let entries: Vec<String> = archive.file_names().filter(|entry| entry.ends_with(".daml")).map(str::to_owned).collect();
        for entry in entries {
            let path = entry.split_once('/').map_or(&*entry, |(_, path)| path);
            let module = path.trim_end_matches(".daml").replace('/', ".");
            if let Some(module) = self.find_module(package, &module) {
                let text = String::from_utf8_lossy(&unpack(archive, &entry)?).into_owned();
                self[module].source = Some(Source { path: path.into(), text });
            }
        }
        Ok(())
    }
}

/// Entries lie in a folder with a long name.
fn shown(entry: &str) -> &str {
    entry.rsplit('/').next().unwrap_or(entry)
}

fn check_size(archive: &mut Archive) -> std::result::Result<(), String> {
    if archive.len() > MOST_ENTRIES {
        return Err(format!("this DAR has {} entries, and the limit is {MOST_ENTRIES}", archive.len()));
    }
    let mut total = 0u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(|error| format!("this isn't a whole DAR: {error}"))?;
        total = total.saturating_add(entry.size());
    }
    match total > MOST_BYTES {
        true => Err(format!("this DAR unpacks to {} MB, and the limit is {} MB", total >> 20, MOST_BYTES >> 20)),
        false => Ok(()),
    }
}

/// An entry can lie about its size, so no more than that is read.
fn unpack(archive: &mut Archive, name: &str) -> std::result::Result<Vec<u8>, String> {
    let entry = archive.by_name(name).map_err(|error| format!("{}: {error}", shown(name)))?;
    let size = entry.size();
    let mut bytes = Vec::with_capacity(size as usize + 1);
    entry.take(size + 1).read_to_end(&mut bytes).map_err(|error| format!("{} is corrupt: {error}", shown(name)))?;
    if bytes.len() as u64 == size { Ok(bytes) } else { Err(format!("{} isn't of the size that it states", shown(name))) }
}

/// The SDK's own small packages keep the old versions that they were frozen in, so only the main one must be recent.
fn open<'a>(entry: &'a str, bytes: &'a [u8], is_main: bool) -> Result<Payload<'a>> {
    let archive = Field::Bytes(bytes).message()?;
    let hash = alloy_primitives::hex::encode(Sha256::digest(archive.get(3).bytes()));
    if archive.get(4).text()? != hash {
        return Err("it is corrupt, since its content doesn't match its hash".into());
    }
    let payload = archive.child(3)?;
    let minor = payload.get(3).text()?;
    let (major, package) = [(1, 2), (2, 4), (0, 1)]
        .into_iter()
        .find_map(|(major, field)| Some((major, payload.find(field)?)))
        .ok_or_else(|| format!("it is in a major version of Daml-LF after 2; {READABLE}"))?;
    let language = Version(major, minor.parse().unwrap_or(u8::MAX));
    let oldest = Version(1, if is_main { 14 } else { 6 });
    if !(oldest..=Version(1, 17)).contains(&language) && !(Version(2, 1)..=Version(2, 3)).contains(&language) {
        let advice = if language < oldest { "build it with a newer SDK" } else { "build it with `--target` set to one of those" };
        return Err(format!("it is in Daml-LF {major}.{minor}; {READABLE}, so {advice}").into());
    }
    Ok(Payload { entry, hash, language, package })
}
