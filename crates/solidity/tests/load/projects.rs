use indenture_solidity::{LoadOptions, Loaded, is_project, recognises};

use crate::{Folder, compiler_of, names, runtime};

const COUNTER: &str = "pragma solidity >=0.6.0; contract Counter { uint n; function up(uint by) external { n += by * 2; } }";

#[test]
fn a_foundry_project() {
    let folder = Folder::with(&[
        (
            "foundry.toml",
            "[profile.default]\nsrc = 'core'\nsolc = '0.8.7'\nevm_version = 'cancun'\nremappings = ['@gears/=lib/gears/src']",
        ),
        ("remappings.txt", "@pins/=lib/pins/contracts/\r\n\r\n"),
        ("core/App.sol", "import '@gears/Gear.sol'; import 'gears/Gear.sol'; import '@pins/Pin.sol'; contract App is Gear {}"),
        ("core/mocks/Coin.sol", "contract Coin {}"),
        ("test/App.t.sol", "import 'core/App.sol'; contract AppTest {}"),
        ("test/Broken.t.sol", "import 'forge-std/Test.sol';"),
        ("script/Deploy.s.sol", "contract Deploy { broken }"),
        ("lib/gears/src/Gear.sol", "import 'pins/Pin.sol'; import 'oil/Oil.sol'; contract Gear is InnerPin {}"),
        ("lib/gears/src/Unused.sol", "contract Unused {}"),
        ("lib/gears/remappings.txt", "pins/=lib/old-pins/"),
        ("lib/gears/lib/old-pins/Pin.sol", "contract InnerPin {}"),
        ("lib/gears/lib/oil/src/Oil.sol", "contract Oil {}"),
        ("lib/pins/contracts/Pin.sol", "contract Pin {}"),
    ]);
    let Loaded { bundles, failures } = folder.load("");
    assert!(failures.is_empty(), "{failures:?}");
    assert_eq!(names(&bundles[..1]), "App [Gear] [InnerPin] [Oil] [Pin]");
    assert_eq!(names(&bundles[1..]), "[AppTest] [App] [Coin] [Gear] [InnerPin] [Oil] [Pin]");
    assert_eq!(compiler_of(&bundles[0], "App"), [0, 8, 7]);

    let alone = folder.bundle("test/App.t.sol");
    assert_eq!(names([&alone]), "AppTest [App] [Gear] [InnerPin] [Oil] [Pin]");
    assert_eq!(compiler_of(&alone, "App"), [0, 8, 7]);
}

#[test]
fn only_a_project_turns_the_optimizer_on() {
    let source = COUNTER.replace(">=0.6.0", "0.8.39");
    let size = |name, text| {
        runtime(&Folder::with(&[(name, text), ("contracts/C.sol", &source)]).bundle("contracts/C.sol"), "Counter").len()
    };
    let plain = size("README", "");
    assert_eq!(size("foundry.toml", ""), plain);
    assert_eq!(size("brownie-config.yaml", "compiler:\n  solc:\n    optimizer:\n      enabled: false # slow"), plain);
    assert!(size("brownie-config.yaml", "") < plain);
    assert!(size("foundry.toml", "[profile.default]\noptimizer = true") < plain);
    assert!(
        size("truffle-config.js", "module.exports = { compilers: { solc: { settings: { optimizer: { enabled: true } } } } }")
            < plain
    );
}

#[test]
fn a_hardhat_project_with_two_compilers_is_read_but_not_run() {
    let config = "require('fs').writeFileSync(__dirname + '/ran', '');
        module.exports = { paths: { sources: './sol' }, solidity: { compilers: [{ version: '0.6.12' }, { version: '0.8.7' }] } };";
    let folder = Folder::with(&[
        ("hardhat.config.js", config),
        ("sol/Counter.sol", COUNTER),
        ("sol/Old.sol", "pragma solidity ^0.6.0; import './Counter.sol'; contract Old {}"),
        ("flattened/Copy.sol", "contract Copy {}"),
    ]);
    let loaded = folder.load("");
    assert_eq!(names(&loaded.bundles), "Counter Old [Counter]");
    let mut compilers: Vec<_> = loaded.bundles.iter().map(|bundle| (names([bundle]), compiler_of(bundle, "Counter"))).collect();
    compilers.sort();
    assert_eq!(compilers, [("Counter".into(), [0, 8, 7]), ("Old [Counter]".into(), [0, 6, 12])]);
    assert!(!folder.path("ran").exists());
}

#[test]
fn a_brownie_project() {
    let config = "compiler:\n  vyper:\n    version: 0.2.8\n  solc:\n    version: '0.6.12'\n    remappings:\n    - \"@kit=vendor/kit@1.0\"\n";
    let folder = Folder::with(&[
        ("brownie-config.yaml", config),
        ("contracts/A.sol", "import '@kit/Counter.sol'; contract A {}"),
        ("vendor/kit@1.0/Counter.sol", COUNTER),
    ]);
    let bundle = folder.bundle("");
    assert_eq!((names([&bundle]).as_str(), compiler_of(&bundle, "A")), ("A [Counter]", [0, 6, 12]));
}

#[test]
fn bad_files_do_not_stop_the_rest() {
    let folder = Folder::with(&[
        ("contracts/Good.sol", "pragma solidity 0.8.39; contract Good {}"),
        ("contracts/Syntax.sol", "pragma solidity 0.8.39; contract {"),
        ("contracts/Heir.sol", "import './Syntax.sol'; contract Heir {}"),
        ("contracts/Types.sol", "pragma solidity 0.8.39; contract Types { uint x = true; }"),
        ("contracts/Lost.sol", "import './Nowhere.sol';"),
        ("contracts/Ancient.sol", "pragma solidity 0.3.6;"),
    ]);
    let loaded = folder.load("");
    assert_eq!(names(&loaded.bundles), "Good");
    let mut files: Vec<_> =
        loaded.failures.iter().map(|error| folder.describe(error).split(':').next().unwrap().to_owned()).collect();
    files.sort();
    assert_eq!(files, ["contracts/Ancient.sol", "contracts/Lost.sol", "contracts/Syntax.sol", "contracts/Types.sol"]);
}

#[test]
fn a_project_whose_own_code_is_all_broken_is_an_error() {
    let folder = Folder::with(&[
        ("contracts/A.sol", "pragma solidity 0.8.39; contract {"),
        ("contracts/mocks/B.sol", "pragma solidity 0.8.39; contract B {}"),
    ]);
    assert_eq!(folder.load("").failures.len(), 1);
    folder.write("contracts/mocks/B.sol", "import './Absent.sol';");
    assert!(folder.error("").starts_with("contracts/A.sol:1:34: ParserError"));
    std::fs::remove_file(folder.path("contracts/A.sol")).unwrap();
    assert!(folder.error("").starts_with("contracts/mocks/B.sol:1:1: cannot import"));
}

#[cfg(unix)]
#[test]
fn a_named_compiler_runs_only_with_trust() {
    let folder = Folder::with(&[
        ("foundry.toml", "[profile.default]\nsolc = './own-solc'"),
        ("src/A.sol", "pragma solidity 0.8.39; contract A {}"),
    ]);
    std::os::unix::fs::symlink("/usr/bin/false", folder.path("own-solc")).unwrap();
    assert_eq!(names([&folder.bundle("")]), "A");
    let error = folder.load_with("", &LoadOptions { trust_project: true, ..LoadOptions::default() }).unwrap_err();
    assert!(error.to_string().contains("own-solc failed"), "{error}");
}

#[test]
fn a_bad_configuration_is_placed() {
    assert!(
        Folder::with(&[("foundry.toml", "[profile.default]\nsrc = 5")]).error("").starts_with("foundry.toml:2:7: invalid type")
    );
    assert!(Folder::with(&[("remappings.txt", "a/=b/\nc")]).error("").starts_with("remappings.txt:2:1: the remapping is not"));
    assert!(Folder::with(&[("foundry.toml", "")]).error("").contains("no Solidity sources"));
    let escaping =
        Folder::with(&[("app/foundry.toml", "[profile.default]\nsrc = '../private'"), ("private/A.sol", "contract A {}")]);
    assert!(escaping.error("app").contains("outside the project"));
}

#[test]
fn what_is_recognised() {
    let folder = Folder::with(&[
        ("forge/foundry.toml", ""),
        ("plain/contracts/deep/A.sol", ""),
        ("loose/A.SOL", ""),
        ("loose/package.json", r#"{"name": "bytecode"}"#),
        ("loose/cut.json", r#"{"abi": [], "bytecode": "0x60"#),
        ("loose/combined.json", r#"{"contracts": {}, "sources": {}, "version": "0.5.16"}"#),
    ]);
    assert_eq!(["forge", "plain", "loose"].map(|name| is_project(&folder.path(name))), [true, true, false]);
    assert!(
        ["forge", "loose/A.SOL", "loose/cut.json", "a.rt.hex", "a.bin-runtime"].iter().all(|name| recognises(&folder.path(name)))
    );
    assert!(!["loose", "loose/package.json", "loose/combined.json", "a.wasm"].iter().any(|name| recognises(&folder.path(name))));
}
