//! Our prelude, `DA.*` and `Daml.Script`. Their sources are in the crate's `library` folder.

/// The names of its two packages.
pub const STANDARD: &str = "daml-stdlib";
pub const SCRIPT: &str = "daml-script";

macro_rules! modules {
    ($($path:literal),*) => {
        const MODULES: &[(&str, &str)] = &[$(($path, include_str!(concat!("../library/", $path, ".daml")))),*];
    };
}

modules!(
    "DA/Action",
    "DA/Action/State",
    "DA/Action/State/Class",
    "DA/Assert",
    "DA/Bifunctor",
    "DA/BigNumeric",
    "DA/Crypto/Text",
    "DA/Date",
    "DA/Either",
    "DA/Exception",
    "DA/Fail",
    "DA/Foldable",
    "DA/Functor",
    "DA/Internal/Action",
    "DA/Internal/Compatible",
    "DA/Internal/Enum",
    "DA/Internal/Exception",
    "DA/Internal/FirstPrelude",
    "DA/Internal/Interface",
    "DA/Internal/Ledger",
    "DA/Internal/List",
    "DA/Internal/Number",
    "DA/Internal/Order",
    "DA/Internal/RebindableSyntax",
    "DA/Internal/Show",
    "DA/Internal/Template",
    "DA/Internal/Time",
    "DA/List",
    "DA/List/BuiltinOrder",
    "DA/List/Total",
    "DA/Logic",
    "DA/Map",
    "DA/Math",
    "DA/Maybe",
    "DA/Monoid",
    "DA/NonEmpty",
    "DA/Numeric",
    "DA/Optional",
    "DA/Random",
    "DA/Record",
    "DA/Semigroup",
    "DA/Set",
    "DA/Stack",
    "DA/Text",
    "DA/TextMap",
    "DA/Time",
    "DA/Traversable",
    "DA/Tuple",
    "DA/Validation",
    "Daml/Script",
    "Daml/Script/Internal",
    "Daml/Script/Internal/Commands",
    "Daml/Script/Internal/Core",
    "Daml/Script/Internal/Error",
    "Daml/Script/Internal/Party",
    "Daml/Script/Internal/Query",
    "Daml/Script/Internal/Submit",
    "Daml/Script/Internal/Tree",
    "Prelude"
);

pub fn names() -> impl Iterator<Item = String> {
    MODULES.iter().map(|(path, _)| path.replace('/', "."))
}

pub fn text_of(module: &str) -> Option<&'static str> {
    let wanted = module.replace('.', "/");
    MODULES.iter().find(|(path, _)| *path == wanted).map(|(_, text)| *text)
}

/// Whether an SDK may have it.
pub fn is_official(module: &str) -> bool {
    ["DA.", "GHC.", "Daml.Script.", "Daml.Trigger"].iter().any(|prefix| module.starts_with(prefix))
}

/// Whether it is a name of an SDK's that ours lacks.
pub fn is_left_out(name: &str) -> bool {
    let names = "Scenario scenario getParty passToDate HasSubmit zipFormulas tryCommands FailedCmd Secp256k1KeyPair CryptoErrorType \
                 UpgradeErrorType secp256k1generatekeypair secp256k1sign secp256k1signWithEcdsaOnly vetPackages unvetPackages";
    names.split(' ').any(|known| known == name) || name.ends_with("Hex") || name.ends_with("HexBytes")
}
