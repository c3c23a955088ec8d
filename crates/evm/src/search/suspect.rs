//! The places that a rule asks about, one question for each place and function.

use super::{Search, Stage};
use crate::machine::Site;
use crate::summary::Path;
use alloy_primitives::Address;
use indenture_term::Term;

pub struct Suspect<K = ()> {
    pub entry: usize,
    /// The contract that the entry belongs to.
    pub target: Address,
    pub site: Site,
    /// Whatever else tells two suspects at one place apart.
    pub kind: K,
    /// The paths through the place, each with the condition under which it shows the flaw.
    pub paths: Vec<(usize, Term)>,
}

impl<K> Suspect<K> {
    /// The same paths, with a further condition on each.
    pub fn provided(&self, stage: &Stage, condition: impl Fn(&Path) -> Term) -> Vec<(usize, Term)> {
        self.paths.iter().map(|&(path, known)| (path, stage.terms.both(known, condition(stage.path(path))))).collect()
    }
}

impl<'a> Search<'a> {
    /// Gathers what `look` sees in each scanned path. A place is passed over once a finding stands there.
    pub fn suspects<K: PartialEq, I: IntoIterator<Item = (Site, K, Term)>>(
        &self,
        look: impl Fn(&'a Path) -> I,
    ) -> impl Iterator<Item = Suspect<K>> {
        let of_entry = move |entry: usize| {
            let mut suspects: Vec<Suspect<K>> = Vec::new();
            let seen = self.system.paths(entry).flat_map(|(index, path)| look(path).into_iter().map(move |seen| (index, seen)));
            for (path, (site, kind, condition)) in seen.filter(|&(_, (_, _, condition))| condition != Term::FALSE) {
                match suspects.iter_mut().find(|known| known.site == site && known.kind == kind) {
                    Some(known) => known.paths.push((path, condition)),
                    None => suspects.push(Suspect {
                        entry,
                        target: self.system.entries[entry].target,
                        site,
                        kind,
                        paths: vec![(path, condition)],
                    }),
                }
            }
            suspects
        };
        self.scanned_entries()
            .take_while(|_| self.may_go_on())
            .flat_map(of_entry)
            .filter(|suspect| !self.has_reported(suspect.site))
    }
}
