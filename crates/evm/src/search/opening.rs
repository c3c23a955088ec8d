//! The points at which a path hands control to an account that may be the attacker's.

use super::{Conduct, Found, Goal, Search, Stage, Story, Suspect};
use crate::machine::{Cell, Event, Site, Space, Write};
use crate::summary::{Path, Summary, writes};
use indenture_term::Term;
use std::rc::Rc;

pub struct Opening {
    pub entry: usize,
    /// Flattened for a callback at this point.
    pub path: Rc<Path>,
    /// Which of the path's outside calls it is, and where that stands among the events.
    pub call: usize,
    pub event: usize,
    pub site: Site,
    late_reads: Vec<Cell>,
}

/// What an entry's effects depend on, and what they change.
pub struct Access {
    pub reads: Vec<Cell>,
    writes: Vec<Cell>,
}

impl Access {
    pub fn of_entries(stage: &Stage) -> Vec<Access> {
        let of_entry = |entry: usize| {
            let acting = || stage.system.paths(entry).map(|(_, path)| path).filter(|path| path.acts());
            let looked_at = |path| stage.reads(stage.deciders(path)).into_iter().filter(move |&cell| stage.looks_at(path, cell));
            let written = acting().flat_map(Path::writes).map(|write| write.cell);
            Access { reads: stage.distinct(acting().flat_map(looked_at).collect()), writes: stage.distinct(written.collect()) }
        };
        (0..stage.system.entries.len()).map(of_entry).collect()
    }
}

impl Opening {
    pub fn late_writes(&self) -> impl Iterator<Item = &Write> {
        writes(&self.path.events[self.event..])
    }

    pub fn first_late_write(&self, stage: &Stage, read: &[Cell]) -> Option<Site> {
        self.late_writes()
            .find(|write| write.cell.space == Space::Storage && stage.overlap(&[write.cell], read))
            .map(|write| write.site)
    }

    /// Whether it can matter that the other entry runs here, and not after the path.
    pub fn conflicts_with(&self, stage: &Stage, other: &Access) -> bool {
        let late: Vec<Cell> = self.late_writes().map(|write| write.cell).filter(|cell| cell.space != Space::Purse).collect();
        let overwritten: Vec<Cell> = late.iter().copied().filter(|cell| cell.space == Space::Storage).collect();
        stage.overlap(&late, &other.reads)
            || stage.overlap(&overwritten, &other.writes)
            || stage.overlap(&self.late_reads, &other.writes)
    }
}

impl<'a> Search<'a> {
    /// The openings of the paths that `wanted` accepts.
    pub fn openings(&self, wanted: impl Fn(&Path) -> bool) -> impl Iterator<Item = Opening> {
        let summaries =
            self.system.summaries.iter().filter(move |summary| summary.interruptible.is_some() && wanted(&summary.path));
        summaries.flat_map(|summary| {
            let calls = summary.path.calls().enumerate().filter(|(_, call)| call.opens_epoch).zip(1..);
            let open = calls.filter(|((_, call), _)| !call.undone && self.is_hostile(call.callee) != Term::FALSE);
            open.filter_map(|((call, outside), epoch)| self.opening(summary, call, outside.site, epoch))
        })
    }

    fn opening(&self, summary: &Summary, call: usize, site: Site, epoch: u32) -> Option<Opening> {
        let (terms, explored) = (self.terms, summary.interruptible.as_ref().filter(|_| self.may_go_on())?);
        let path = explored.flatten(terms, Some(epoch), &|cell| self.system.constant(terms, cell))?;
        let event = (0..path.events.len()).filter(|&index| matches!(path.events[index], Event::Call(_))).nth(call)?;
        let reads = self.parts(self.deciders(&path), |_| true).into_iter().filter_map(|term| Cell::read_by(terms, term));
        let late_reads = reads.filter(|&(cell, epoch)| epoch > 0 && self.looks_at(&path, cell)).map(|(cell, _)| cell).collect();
        Some(Opening { entry: summary.entry, path: Rc::new(path), call, event, site, late_reads })
    }

    /// Looks for a story in which the attacker takes one of the suspect's paths during a callback, while a cell that
    /// it tests has a value that is later written over.
    pub fn find_nested<K>(&self, suspect: &Suspect<K>, prefix: Conduct) -> Option<Found<()>> {
        let tested = self.distinct(self.reads(suspect.paths.iter().flat_map(|&(path, _)| self.path(path).conditions())));
        let is_state = |write: &Write| matches!(write.cell.space, Space::Storage | Space::Transient);
        let writes_it =
            |path: &Path| path.commits() && path.writes().any(|write| is_state(write) && self.overlap(&[write.cell], &tested));
        let leaves_it_halfway =
            |opening: &Opening| opening.late_writes().any(|write| is_state(write) && self.overlap(&[write.cell], &tested));
        let tell = |story: &mut Story<'a>, opening: &Opening| {
            story.endow(suspect.target);
            let (_, inner) = story.interrupt(prefix.by_attacker().last(), opening, suspect.entry)?;
            story.require(inner.takes_any(&suspect.paths))
        };
        let goal = Goal::new(suspect.entry, prefix).of_length(2);
        self.openings(writes_it).filter(leaves_it_halfway).find_map(|opening| self.find(goal, |story| tell(story, &opening)))
    }
}
