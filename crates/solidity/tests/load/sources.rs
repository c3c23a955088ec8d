use std::time::Instant;

use alloy_json_abi::StateMutability;
use indenture_evm::input::ContractKind;
use indenture_solidity::{LoadOptions, load};

use crate::{Folder, TOOLCHAIN, compiler_of, contract, maps_to, names, runtime};

const TILL: &str = "// Tällä rivillä on monitavuisia merkkejä.\r
library Fees { function cut(uint a) public VIEW returns (uint) { return a / 100; } }\r
contract Till {
    uint8 count;
    int64 drift;
    modifier counted() { count++; _; }
    CONSTRUCTOR {}
    function add(uint8 n) public payable counted { count += n; drift = int64(drift * 2) - int64(3 + 4); }
    function fee(uint a) public VIEW returns (uint) { return Fees.cut(a); }
    FALLBACK external {}
}";

#[test]
fn every_series_gives_the_same_facts() {
    for (version, view, constructor, fallback) in [
        ("0.4.9", "constant", "function Till()", "function ()"),
        ("0.4.11", "constant", "function Till()", "function ()"),
        ("0.4.26", "view", "constructor() public", "function ()"),
        ("0.5.17", "view", "constructor() public", "function ()"),
        ("0.8.39", "view", "constructor()", "fallback()"),
    ] {
        let body = TILL.replace("VIEW", view).replace("CONSTRUCTOR", constructor).replace("FALLBACK", fallback);
        let bundle = Folder::with(&[("Till.sol", &format!("\u{feff}pragma solidity {version};\n{body}"))]).bundle("Till.sol");
        let (file, till) = (&bundle.sources[0], contract(&bundle, "Till"));

        let definitions: Vec<_> = file.definitions.iter().map(|definition| definition.name.as_str()).collect();
        assert_eq!(definitions, ["cut", "counted", "constructor", "add", "fee", "fallback"], "{version}");
        let arithmetic =
            file.arithmetic.iter().map(|each| (&file.text[each.start as usize..each.end as usize], each.signed, each.bits));
        let expected = [
            ("count++", false, 8),
            ("count += n", false, 8),
            ("int64(drift * 2)", true, 64),
            ("int64(drift * 2) - int64(3 + 4)", true, 64),
            ("drift * 2", true, 64),
        ];
        assert_eq!(arithmetic.collect::<Vec<_>>(), expected, "{version}");
        assert!(maps_to(&bundle, "Till", "count += n"), "{version}");

        let mutability = |name| till.abi.as_ref().unwrap().function(name).unwrap()[0].state_mutability;
        assert_eq!([mutability("add"), mutability("fee")], [StateMutability::Payable, StateMutability::View], "{version}");
        assert_eq!((contract(&bundle, "Fees").kind, till.kind), (ContractKind::Library, ContractKind::Contract));
        let link = &till.runtime.as_ref().unwrap().links[0];
        assert_eq!((link.library.as_str(), &runtime(&bundle, "Till")[link.offset..][..20]), ("Fees", &[0; 20][..]), "{version}");
        for contract in &bundle.contracts {
            assert!(contract.creation.as_ref().unwrap().is_creation() && !contract.runtime.as_ref().unwrap().is_creation());
        }
    }
}

#[test]
fn library_types_and_internal_types() {
    let source = "pragma solidity 0.8.39; interface Token {} abstract contract Base {}
        library Sets { enum Side { In } struct Set { uint n; }
            function size(Set storage set, Side) external view returns (uint) { return set.n; }
            function of_(Token, Side) external pure {}
            function one() external pure returns (uint) { return 1; } }
        contract Shop { function pay(Token token) external {} }";
    let bundle = Folder::with(&[("A.sol", source)]).bundle("A.sol");
    assert_eq!(names([&bundle]), "Sets Shop");
    assert_eq!(contract(&bundle, "Sets").abi.as_ref().unwrap().functions.keys().collect::<Vec<_>>(), ["one"]);
    let token = &contract(&bundle, "Shop").abi.as_ref().unwrap().function("pay").unwrap()[0].inputs[0];
    assert_eq!(token.internal_type.as_ref().unwrap().to_string(), "contract Token");
}

#[test]
fn imports_are_followed_and_auxiliary() {
    for version in ["0.4.11", "0.8.39"] {
        let main = format!(
            "pragma solidity {version}; import '../Base.sol'; import '@acme/kit/Kit.sol'; contract Main is Base, Kit {{}}"
        );
        let folder = Folder::with(&[
            ("app/contracts/main/Main.sol", &main),
            ("app/contracts/Base.sol", "import 'bolts/Bolt.sol'; contract Base { uint x; function f() public { x = 7; } }"),
            ("node_modules/@acme/kit/Kit.sol", "import {Bolt as Old} from 'bolts/Bolt.sol'; contract Kit is Old {}"),
            ("node_modules/@acme/kit/node_modules/bolts/Bolt.sol", "contract Bolt {}"),
            ("node_modules/bolts/Bolt.sol", "import './Bolt.sol'; contract NewBolt {}"),
        ]);
        let bundle = folder.bundle("app/contracts/main/Main.sol");
        assert_eq!(names([&bundle]), "Main [Base] [Bolt] [Kit] [NewBolt]");
        assert!(maps_to(&bundle, "Main", "x = 7"));
        assert!(bundle.sources.iter().all(|source| std::fs::read_to_string(&source.path).unwrap() == source.text));
    }
}

#[test]
fn a_wide_range_falls_back_to_the_series_that_compiles() {
    let folder = Folder::with(&[("A.sol", "pragma solidity 0.5.17 || 0.8.39; contract A { function () external {} }")]);
    assert_eq!(compiler_of(&folder.bundle("A.sol"), "A"), [0, 5, 17]);
}

#[test]
fn a_stack_that_is_too_deep_is_compiled_another_way() {
    let variables: Vec<_> = (0..18).map(|index| format!("a{index}")).collect();
    let source = format!(
        "pragma solidity 0.8.39; contract A {{ function f(uint {}) external pure returns (uint) {{ return {}; }} }}",
        variables.join(", uint "),
        variables.join(" ^ ")
    );
    assert_eq!(names([&Folder::with(&[("A.sol", &source)]).bundle("A.sol")]), "A");
}

#[test]
fn a_long_chain_of_operators_is_read() {
    let source =
        format!("pragma solidity 0.8.39; contract A {{ function f(uint a) external pure {{ a{}; }} }}", " + a".repeat(200));
    assert_eq!(Folder::with(&[("A.sol", &source)]).bundle("A.sol").sources[0].arithmetic.len(), 200);
}

#[test]
fn errors_name_the_cause_and_the_place() {
    let folder = Folder::with(&[
        ("Typo.sol", "pragma solidity 0.8.39;\ncontract A {\n  /* é */ uint x = y;\n}"),
        ("Old.sol", "pragma solidity 0.4.11;\ncontract A {\n  uint x = y;\n}"),
        ("Outer.sol", "pragma solidity 0.8.39; import './Inner.sol';"),
        ("Inner.sol", "\n import 'gone/Gone.sol';"),
        ("Future.sol", "pragma solidity ^0.9.0;"),
        ("Clash.sol", "pragma solidity >=0.4.0;\npragma solidity ^0.8.0; import './Old.sol';"),
        ("Web.sol", "import 'https://example.invalid/A.sol';"),
        ("notes.txt", ""),
    ]);
    folder.write("Huge.sol", " ".repeat((16 << 20) + 1));
    for (name, message) in [
        ("Typo.sol", "Typo.sol:3:20: DeclarationError: Undeclared identifier."),
        ("Old.sol", "Old.sol:3:12: DeclarationError: Undeclared identifier. (solc 0.4.11"),
        ("Outer.sol", "Inner.sol:2:2: cannot import \"gone/Gone.sol\": there is no such file"),
        ("Future.sol", "Future.sol:1:1: no supported compiler (solc 0.4.9 to 0.8.39) satisfies `pragma solidity ^0.9.0`"),
        (
            "Clash.sol",
            "Clash.sol:2:1: no supported compiler (solc 0.4.9 to 0.8.39) satisfies `pragma solidity ^0.8.0` together with `pragma solidity 0.4.11` of Old.sol:1:1",
        ),
        ("Web.sol", "Web.sol:1:1: cannot import \"https://example.invalid/A.sol\": imports are not downloaded"),
        ("Huge.sol", "Huge.sol: the file is larger than the limit of 16 MB"),
        ("Absent.sol", "cannot read Absent.sol"),
        ("notes.txt", "notes.txt: expected a folder, or a .sol"),
    ] {
        assert!(folder.error(name).starts_with(message), "{}", folder.error(name));
    }
}

#[cfg(unix)]
#[test]
fn imports_stay_inside_the_project() {
    let folder = Folder::with(&[("private/Key.sol", "contract Key {}"), ("app/foundry.toml", ""), ("app/.env", "swordfish")]);
    folder.write("app/remappings.txt", "keys/=../private/");
    std::os::unix::fs::symlink(folder.path("private/Key.sol"), folder.path("app/Link.sol")).unwrap();
    let import = |path: &str| folder.write("app/A.sol", format!("pragma solidity 0.8.39; import '{path}';"));
    for path in ["../private/Key.sol", folder.path("private/Key.sol").to_str().unwrap(), "./Link.sol", "keys/Key.sol"] {
        import(path);
        assert!(folder.error("app/A.sol").contains("outside the project"), "{path}");
    }
    let remapped =
        LoadOptions { remappings: vec![format!("keys/={}", folder.path("private").display())], ..LoadOptions::default() };
    for options in [remapped, LoadOptions { trust_project: true, ..LoadOptions::default() }] {
        assert_eq!(names(&folder.load_with("app/A.sol", &options).unwrap().bundles), "[Key]");
    }
    import("./.env");
    assert!(folder.error("app/A.sol").contains("not a .sol file"));
}

#[test]
fn a_second_load_needs_no_compiler_but_an_edit_does() {
    let folder = Folder::with(&[("A.sol", "pragma solidity 0.8.39; contract Cached {}")]);
    let compiled = folder.bundle("A.sol");
    let without_node = TOOLCHAIN.clone().with_variable("PATH", "");
    let again = load(&folder.path("A.sol"), &LoadOptions::default(), &without_node).unwrap();
    assert_eq!(format!("{:?}", again.bundles), format!("{:?}", [compiled]));

    folder.write("A.sol", format!("pragma solidity 0.8.39; contract Edited {{}} // {:?}", folder.path("")));
    let overdue = LoadOptions { deadline: Some(Instant::now()), ..LoadOptions::default() };
    assert!(folder.load_with("A.sol", &overdue).unwrap_err().is_timeout());
}
