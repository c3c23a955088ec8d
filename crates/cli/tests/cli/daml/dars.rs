//! The official compiler's output, whole and damaged.

use super::*;
use sha2::{Digest, Sha256};
use std::io::{Cursor, Read, Write};
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const FIRST: &str = "TestingTypes-1_9_0-sdk_1_18_1-lf_1_14.dar";
const SECOND: &str = "TestingTypes-3_0_0-sdk_3_4_11-lf_2_1.dar";

fn real(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/{name}", std::env::var("INDENTURE_DARS").expect("run scripts/test"))).unwrap()
}

fn with_dar(bytes: &[u8]) -> Workspace {
    let workspace = Workspace::with(&[]);
    std::fs::write(workspace.path("code.dar"), bytes).unwrap();
    workspace
}

/// Lays the sources that are inside it out as the project `source`.
fn unpack_sources(workspace: &Workspace, dar: &[u8], sdk: &str) {
    let mut archive = ZipArchive::new(Cursor::new(dar)).unwrap();
    for index in 0..archive.len() {
        let (mut entry, mut text) = (archive.by_index(index).unwrap(), String::new());
        if entry.name().ends_with(".daml") {
            entry.read_to_string(&mut text).unwrap();
            workspace.write(&format!("source/daml/{}", entry.name().split_once('/').unwrap().1), &text);
        }
    }
    workspace.write("source/daml.yaml", &format!("sdk-version: {sdk}\nname: source\nsource: daml\n"));
}

#[test]
fn a_dar_and_the_source_inside_it_give_the_same_results() {
    let workspace = with_dar(&real(FIRST));
    unpack_sources(&workspace, &real(FIRST), "1.18.1");
    let [compiled, source] = ["code.dar", "source"].map(|input| {
        let tests = workspace.run(&format!("test {input} --format json"));
        let reasons: Vec<_> = tests.gather("tests").iter().map(|test| test["reason"].to_string()).collect();
        (tests.code, tests.names("tests"), reasons, workspace.run(&format!("scan {input} --format json")).alarms())
    });
    assert_eq!((compiled.0, compiled.1.len(), &compiled.3[..]), (0, 6, &["dead-choice".to_owned()][..]));
    assert_eq!(compiled, source);
}

#[test]
fn both_forms_of_a_package_have_one_data_model() {
    let workspace = with_dar(&real(SECOND));
    unpack_sources(&workspace, &real(SECOND), "3.4.11");
    workspace.run("scan code.dar").ends_with(0, &["complete"]);
    let [compiled, source] = ["code.dar", "source"].map(|input| workspace.run(&format!("scan {input} --emit-policy")).stdout);
    assert!(compiled.contains("controllers") && compiled == source, "{compiled}\n{source}");
}

#[test]
fn source_can_depend_on_a_dar() {
    let workspace = with_dar(&real(FIRST));
    workspace.write("daml.yaml", "sdk-version: 2.10.0\nname: user\nsource: daml\ndata-dependencies: [code.dar]\n");
    let script = "module Main where\nimport DA.Assert\nimport DA.Date\nimport Daml.Script\nimport Fuji.Vehicle\nrepaint = script do\n  \
        owner <- allocateParty \"Owner\"\n  let car = Car with owner; driver = owner; make = \"Old\"; color = Red; reg_year = runFoo (); purchase_time = runBar ()\n  \
        new <- submit owner (createAndExerciseCmd car (Repaint Blue))\n  Some painted <- queryContractId owner new\n  \
        (show painted.color, painted.reg_year, painted == car) === (\"Blue\", date 2991 Jan 1, False)\n";
    workspace.write("daml/Main.daml", script);
    workspace.run("test .").ends_with(0, &["passed[Main:repaint]"]);
}

#[test]
fn an_old_version_is_refused_by_name() {
    with_dar(&real("TestingTypes-1_0_0-sdk_0_13_36-lf_1_6.dar")).run("scan code.dar").is_refused_for("Daml-LF 1.6");
    with_dar(&real("TestingTypes-1_0_0-sdk_1_1_1-lf_1_8.dar")).run("scan code.dar").is_refused_for("Daml-LF 1.8");
}

fn field(number: u8, content: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for mut value in [usize::from(number) << 3 | 2, content.len()] {
        while value > 127 {
            bytes.push(value as u8 | 128);
            value >>= 7;
        }
        bytes.push(value as u8);
    }
    [&bytes, content].concat()
}

fn packed(dalf: &[u8]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("META-INF/MANIFEST.MF", &b"Main-Dalf: main.dalf\nDalfs: main.dalf\n"[..]), ("main.dalf", dalf)] {
        writer.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// In Daml-LF 2, with the right hash.
fn built(minor: &str, package: &[u8]) -> Vec<u8> {
    let payload = [field(3, minor.as_bytes()), field(4, package)].concat();
    packed(&[field(3, &payload), field(4, format!("{:x}", Sha256::digest(&payload)).as_bytes())].concat())
}

#[test]
fn a_bad_dar_is_refused_with_its_cause() {
    let whole = real(SECOND);
    let deep_type = (0..5000).fold(field(3, &[]), |inner, _| field(3, &field(2, &inner)));
    let cases = [
        (Vec::new(), "isn't a whole DAR"),
        (whole[..whole.len() / 2].to_vec(), "isn't a whole DAR"),
        (packed(&[field(3, b"changed"), field(4, b"00")].concat()), "doesn't match its hash"),
        (packed(&vec![0; 300 << 20]), "unpacks to 300 MB"),
        (built("1", &[0xff; 9]), "isn't valid protobuf"),
        (built("1", &field(5, &deep_type)), "1000"),
        (built("9", &[]), "Daml-LF 2.9"),
    ];
    cases.iter().for_each(|(bytes, cause)| with_dar(bytes).run("scan code.dar").is_refused_for(cause));
}

#[test]
fn no_damaged_byte_makes_a_fault() {
    use rand::prelude::*;
    let (whole, mut random) = (real(SECOND), SmallRng::seed_from_u64(5));
    for _ in 0..24 {
        let mut damaged = whole.clone();
        damaged[random.random_range(0..whole.len())] ^= random.random_range(1..=255);
        let run = with_dar(&damaged).run("graph code.dar");
        assert!(run.code == 0 || run.code == 2 && run.stderr.contains("code.dar"), "{}", run.stderr);
    }
}
