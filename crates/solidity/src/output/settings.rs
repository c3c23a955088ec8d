//! What a compilation's settings say about its code.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::Compiled;

impl Compiled {
    /// Takes the `settings` of the standard JSON input that made this output.
    pub fn note_settings(&mut self, settings: &Value) {
        let unoptimized = is_unoptimized(settings);
        self.contracts.values_mut().flat_map(BTreeMap::values_mut).for_each(|contract| contract.unoptimized = unoptimized);
    }
}

/// Takes solc's own text, since a tool that rewrites the metadata may drop `viaIR`.
pub fn records_unoptimized(metadata: &str) -> bool {
    #[derive(Deserialize)]
    struct Metadata {
        settings: Value,
    }
    serde_json::from_str(metadata)
        .is_ok_and(|Metadata { settings }| settings["optimizer"]["enabled"] == false && is_unoptimized(&settings))
}

/// `details` turns steps of the optimizer on whatever `enabled` says.
fn is_unoptimized(settings: &Value) -> bool {
    let optimizer = &settings["optimizer"];
    let is_off = |flag: &Value| flag.is_null() || *flag == false;
    let mut details = optimizer["details"].as_object().into_iter().flat_map(|steps| steps.values());
    is_off(&optimizer["enabled"]) && is_off(&settings["viaIR"]) && details.all(is_off)
}
