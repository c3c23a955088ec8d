//! The declarations of one compilation, across its files.

use std::collections::{BTreeMap, HashMap};

use super::NodeId;
use super::declaration::{Contract, Declaration, Declarations, Meaning};

pub struct Index<'a> {
    /// `None` where two declarations claim a number, as when the trees are from different runs.
    by_id: HashMap<NodeId, Option<&'a Declaration>>,
    /// `None` where enums of one name differ.
    enums: BTreeMap<&'a str, Option<&'a [String]>>,
}

impl<'a> Index<'a> {
    pub fn new(files: impl Iterator<Item = &'a Declarations>) -> Self {
        let mut index = Self { by_id: HashMap::new(), enums: BTreeMap::new() };
        for declaration @ Declaration(id, name, meaning) in files.flat_map(|file| &file.all) {
            index.by_id.entry(*id).and_modify(|known| *known = None).or_insert(Some(declaration));
            if let Meaning::Enum(members) = meaning {
                index.enums.entry(name).or_insert(Some(members)).take_if(|known| known != members);
            }
        }
        index
    }

    pub(super) fn get(&self, id: NodeId) -> Option<(&'a str, &'a Meaning)> {
        self.by_id.get(&id)?.map(|Declaration(_, name, meaning)| (name.as_str(), meaning))
    }

    pub(super) fn contract(&self, id: NodeId) -> Option<(&'a str, &'a Contract)> {
        match self.get(id)? {
            (name, Meaning::Contract(contract)) => Some((name, contract)),
            _ => None,
        }
    }

    /// One per name. Where enums of a name differ, it is the last of those `in_scope`, or none.
    pub(super) fn enums(&self, in_scope: &[NodeId]) -> Vec<(String, Vec<String>)> {
        let mut enums = self.enums.clone();
        for (name, meaning) in in_scope.iter().filter_map(|id| self.get(*id)) {
            if let Meaning::Enum(members) = meaning {
                enums.insert(name, Some(members));
            }
        }
        enums.into_iter().filter_map(|(name, members)| Some((name.into(), members?.to_vec()))).collect()
    }
}
