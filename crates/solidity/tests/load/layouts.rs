//! Layouts derived from syntax trees, against solc's own.

use indenture_evm::input::{Home, Layout, Position, Type, TypeId};
use indenture_solidity::read_layout;
use serde_json::json;

use crate::{Folder, compiled, contract, full_output, home, layout, runtime};

/// Every compiler takes these two.
const BASES: &str = "
    contract Root { uint8 a; uint constant N = 3; enum Phase { Open, Shut }
        struct Pair { uint128 x; bool y; uint128 z; }
        struct Tree { uint8 tag; mapping(uint => Branch) branches; Pair[2] pairs; int16 last; }
        struct Branch { Tree tree; bytes3 mark; } }
    contract Left is Root { address b; }
    contract Right is Root { uint96 c; bool private d; }";
const SHOP: &str = "import './Bases.sol';
    contract Shop is Right, Left { Phase e; Pair f; bool g; uint24[11] h; bytes1 i; Tree j; Branch[2][3] k;
        mapping(string => mapping(address => Pair[])) l; string m; Left n; function(uint) internal returns (uint) o;
        function(uint[7] memory) external p; int64 q; uint136[2 * 2] r; bytes s; bytes32 t; }";
const RECENT: &str = "
    type Price is int72; uint constant WIDTH = 5; struct Node { Price price; Node[] children; }
    contract Locks { bool transient locked; uint8 a; address transient holder; uint immutable b = 1; uint transient c; }
    contract Moved is Locks layout at 2**200 + 7 { Price d; Node e; Price[WIDTH * 2 - 1] f; Price transient g;
        mapping(Price key => Node) h; fixed128x18 i; address payable j; uint[2**100] k; function() external[3] l; }
    contract Named is Locks layout at erc7201('shop.main') { uint d; }
    contract ByConstant is Locks layout at WIDTH * 3 { uint d; }";

/// Leaves out what solc's layout doesn't say: the members of enums, and what value types stand for.
fn shape(layout: &Layout, kind: TypeId, depth: usize) -> String {
    let inner = |kind| if depth == 0 { String::new() } else { shape(layout, kind, depth - 1) };
    match &layout.types[kind] {
        Type::Enum { .. } => format!("{:?}", Type::Unsigned { bits: 8 }),
        Type::Signed { bits: 72 } => format!("{:?}", Type::Opaque { len: 9 }),
        Type::Mapping { key, value } => format!("({} => {})", inner(*key), inner(*value)),
        Type::Array { element, len } => format!("{}[{len:?}]", inner(*element)),
        Type::Struct { name, members, slots } => {
            let members: Vec<_> = members.iter().map(|(name, kind, at)| format!("{name} {at:?} {}", inner(*kind))).collect();
            format!("{name} of {slots} {{{}}}", members.join(", "))
        }
        other => format!("{other:?}"),
    }
}

fn shapes(layout: &Layout) -> Vec<String> {
    let stored = layout.variables.iter().filter(|variable| matches!(variable.home, Home::Storage(_) | Home::Transient(_)));
    let mut shapes: Vec<_> =
        stored.map(|each| format!("{} {:?} {}", each.name, each.home, shape(layout, each.kind, 6))).collect();
    shapes.sort();
    shapes
}

fn positions(layout: &Layout) -> String {
    let stored = layout.variables.iter().filter_map(|variable| match variable.home {
        Home::Storage(Position { slot, offset }) => Some(format!("{}@{slot}+{offset}", variable.name)),
        _ => None,
    });
    stored.collect::<Vec<_>>().join(" ")
}

fn assert_agrees_with_solc(version: &str, files: &[(&str, &str)]) {
    let (folder, output) = (Folder::with(files), full_output(version, files));
    let (main, text) = files[0];
    folder.write(main, format!("pragma solidity {version};{text}"));
    let bundle = folder.bundle(main);
    for (name, reported) in output["contracts"].as_object().unwrap().values().flat_map(|file| file.as_object().unwrap()) {
        folder.write("layout.json", reported);
        let expected = shapes(&read_layout(&folder.path("layout.json")).unwrap());
        assert!(!expected.is_empty());
        assert_eq!(shapes(layout(&bundle, name)), expected, "{name} under {version}");
    }
}

#[test]
fn derived_layouts_agree_with_solc() {
    for version in ["0.5.17", "0.6.12", "0.7.6", "0.8.39"] {
        assert_agrees_with_solc(version, &[("Shop.sol", SHOP), ("Bases.sol", BASES)]);
    }
    assert_agrees_with_solc("0.8.39", &[("Recent.sol", RECENT)]);
}

#[test]
fn compilers_without_a_layout_of_their_own_follow_the_same_rules() {
    for version in ["0.4.13", "0.4.24", "0.5.0"] {
        let folder = Folder::with(&[("Shop.sol", &format!("pragma solidity {version};{SHOP}")), ("Bases.sol", BASES)]);
        let bundle = folder.bundle("Shop.sol");
        let shop = layout(&bundle, "Shop");
        let expected = "a@0+0 c@0+1 d@0+13 b@1+0 e@1+20 f@2+0 g@4+0 h@5+0 i@7+0 j@8+0 k@15+0 l@63+0 m@64+0 n@65+0 o@65+20 \
            p@66+0 q@66+24 r@67+0 s@71+0 t@72+0";
        assert_eq!(positions(shop), expected, "{version}");
        assert_eq!(shop.lineage, ["Shop", "Left", "Right", "Root"]);
        assert_eq!(shop.enums, [("Phase".into(), vec!["Open".into(), "Shut".into()])]);
    }
}

#[test]
fn oddities_of_early_solidity() {
    let members: Vec<_> = (0..257).map(|index| format!("M{index}")).collect();
    let source = format!(
        "contract A {{ uint x; }} contract B is A {{ uint constant N = 33; struct Empty {{}} enum Wide {{ {} }}
            uint x; Empty e; Wide w; byte b; byte[N] list; int last; }} contract C {{ uint[0] none; uint next; }}",
        members.join(",")
    );
    let bundle = compiled("0.4.24", &source);
    assert_eq!(positions(layout(&bundle, "B")), "x@0+0 x@1+0 e@2+0 w@3+0 b@3+2 list@4+0 last@6+0");
    assert_eq!(contract(&bundle, "C").layout, None);
    assert_eq!(contract(&compiled("0.4.11", "contract A { uint x; }"), "A").layout, None);
}

#[test]
fn an_enum_name_means_the_one_in_scope() {
    let bundle = compiled("0.8.39", "contract A { enum E { X } } contract B { enum E { Y } enum F { Z } } contract C {}");
    let enums = |name| layout(&bundle, name).enums.iter().map(|(name, members)| name.clone() + &members[0]).collect::<Vec<_>>();
    assert_eq!([enums("A"), enums("B"), enums("C")], [vec!["EX", "FZ"], vec!["EY", "FZ"], vec!["FZ"]]);
}

const FIXED: &str = "contract A { uint immutable read = 7; uint immutable unread = 8; uint x;
    function f() external view returns (uint) { return read + x; } }";

#[test]
fn immutables_are_found_in_the_code() {
    for version in ["0.6.12", "0.8.39"] {
        let bundle = compiled(version, FIXED);
        let Home::Immutable(offsets) = home(layout(&bundle, "A"), "read") else { panic!("{version}") };
        assert_eq!(offsets.len(), 1);
        assert_eq!(runtime(&bundle, "A")[offsets[0]..][..32], [0; 32]);
        assert_eq!(home(layout(&bundle, "A"), "unread"), &Home::Immutable(Vec::new()));
        assert_eq!(positions(layout(&bundle, "A")), "x@0+0");
    }
}

#[test]
fn an_artifact_gives_only_what_it_is_sure_of() {
    let output = full_output("0.8.39", &[("A.sol", FIXED), ("B.sol", "import './A.sol'; contract B is A { bool y; }")]);
    let load = |name: &str, with_layout: bool| {
        let file = format!("{name}.sol");
        let built = &output["contracts"][&file][name];
        let mut artifact = json!({"deployedBytecode": built["evm"]["deployedBytecode"]["object"], "contractName": name});
        artifact["ast"] = output["sources"][&file]["ast"].clone();
        if with_layout {
            artifact["storageLayout"] = built["storageLayout"].clone();
        }
        Folder::with(&[("C.json", &artifact.to_string())]).bundle("C.json").contracts.remove(0).layout
    };
    assert_eq!(home(&load("A", false).unwrap(), "read"), &Home::Constant(None));
    assert_eq!(load("B", false), None);
    assert_eq!(positions(&load("B", true).unwrap()), "x@0+0 y@1+0");
}
