//! The text that locations point into.

use crate::Location;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

/// Files' texts by their names in [`Location::file`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sources(BTreeMap<String, Arc<str>>);

/// The first line of a location.
pub(crate) struct Excerpt<'a> {
    pub file_text: &'a str,
    pub number: usize,
    /// Without the line break.
    pub line: Range<usize>,
    /// The part of `line` that the location covers.
    pub marked: Range<usize>,
}

impl<'a> Excerpt<'a> {
    pub fn line_text(&self) -> &'a str {
        &self.file_text[self.line.clone()]
    }

    pub fn line_above(&self) -> Option<&'a str> {
        self.file_text[..self.line.start].lines().next_back()
    }
}

impl Sources {
    pub fn add(&mut self, file: &str, text: &str) {
        self.0.entry(file.into()).or_insert_with(|| text.into());
    }

    /// `None` without source, and for a location that doesn't fit it.
    pub(crate) fn excerpt(&self, location: &Location) -> Option<Excerpt<'_>> {
        let file_text = &**self.0.get(&location.file)?;
        let span = match location.bytes {
            Some((start, end)) => start as usize..end as usize,
            None => whole_line(file_text, location.line?)?,
        };
        file_text.get(span.clone())?;
        let before = &file_text[..span.start];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let end = span.start + file_text[span.start..].lines().next().map_or(0, str::len);
        Some(Excerpt {
            file_text,
            number: before.matches('\n').count() + 1,
            line: start..end,
            marked: span.start..span.end.min(end),
        })
    }
}

fn whole_line(text: &str, number: u32) -> Option<Range<usize>> {
    let index = (number as usize).checked_sub(1)?;
    let line = text.split_inclusive('\n').nth(index)?.trim_end();
    let start: usize = text.split_inclusive('\n').take(index).map(str::len).sum();
    Some(start + line.len() - line.trim_start().len()..start + line.len())
}
