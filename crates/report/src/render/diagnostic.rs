//! A finding or a marked place, in the manner of a compiler's diagnostic.

use super::digest::Shared;
use super::trace_lines;
use crate::source::Excerpt;
use crate::{Finding, Location, Severity, Sources, printable};
use annotate_snippets::{AnnotationKind, Group, Level, Padding, Renderer, Snippet};
use anstyle::{AnsiColor, Style};

#[derive(Clone, Copy)]
pub(super) struct Palette {
    pub colour: bool,
}

impl Palette {
    pub fn paint(self, style: Style, text: &str) -> String {
        if self.colour { format!("{style}{text}{style:#}") } else { text.into() }
    }

    pub fn bold(self, text: &str) -> String {
        self.paint(Style::new().bold(), text)
    }

    /// A labelled line under the code.
    pub fn note(self, margin: &str, label: &str, text: &str) -> String {
        format!("{margin} {} {}: {}", self.gutter("="), self.bold(label), printable(text)).trim_end().to_owned() + "\n"
    }

    fn gutter(self, text: &str) -> String {
        self.paint(AnsiColor::BrightBlue.on_default().bold(), text)
    }
}

pub(super) fn severity_style(severity: Severity) -> Style {
    let colour = match severity {
        Severity::High => AnsiColor::BrightRed,
        Severity::Medium => AnsiColor::Yellow,
        Severity::Low => AnsiColor::BrightCyan,
        Severity::Info => AnsiColor::BrightGreen,
    };
    colour.on_default().bold()
}

/// `level[id]: message`.
pub(super) struct Title<'a> {
    pub level: &'a str,
    pub style: Style,
    pub id: &'a str,
    pub message: &'a str,
}

struct Mark<'a> {
    kind: AnnotationKind,
    location: &'a Location,
    text: &'a str,
    excerpt: Option<Excerpt<'a>>,
}

fn marks<'a>(finding: &'a Finding, sources: &'a Sources) -> Vec<Mark<'a>> {
    let related = finding.related.iter().map(|label| (AnnotationKind::Context, &label.location, &label.text));
    std::iter::once((AnnotationKind::Primary, &finding.location, &finding.label))
        .chain(related)
        .map(|(kind, location, text)| Mark { kind, location, text, excerpt: sources.excerpt(location) })
        .collect()
}

pub(super) fn diagnostic(shared: &Shared<&Finding>, palette: Palette) -> String {
    let finding = shared.item;
    let (code, margin) = annotated_code(finding, &shared.first.sources, palette);
    let note = |label: &str, text: &str| palette.note(&margin, label, text);
    let mut out = code + &note(finding.evidence.name(), &finding.witness);
    out.extend(trace_lines(&finding.trace).iter().map(|line| format!("{margin}     {line}\n")));
    if !shared.others.is_empty() {
        out += &note("in", &shared.subjects());
    }
    out + &note("help", &finding.help)
}

pub(super) fn annotated_code(finding: &Finding, sources: &Sources, palette: Palette) -> (String, String) {
    let Finding { severity, rule, message, .. } = finding;
    let title = Title { level: severity.name(), style: severity_style(*severity), id: rule, message };
    annotated(&title, &marks(finding, sources), palette)
}

pub(super) fn annotated_place(title: &Title, location: &Location, sources: &Sources, palette: Palette) -> (String, String) {
    annotated(title, &[Mark { kind: AnnotationKind::Primary, location, text: "", excerpt: sources.excerpt(location) }], palette)
}

/// The title and the marked places, and the blanks that are as wide as their line numbers.
fn annotated(title: &Title, marks: &[Mark], palette: Palette) -> (String, String) {
    let last_line = marks.iter().filter_map(|mark| mark.excerpt.as_ref()).map(|excerpt| excerpt.number).max();
    let margin = " ".repeat(last_line.unwrap_or(0).to_string().len());

    let heading = Level::ERROR.with_name(title.level).primary_title(printable(title.message));
    let mut group = Group::with_title(heading.id(printable(title.id)));
    let mut files: Vec<&str> = Vec::new();
    for mark in marks {
        let file = mark.location.file.as_str();
        let Some(excerpt) = mark.excerpt.as_ref().filter(|_| !files.contains(&file)) else { continue };
        files.push(file);
        let annotations = marks.iter().filter(|mark| mark.location.file == file).filter_map(|mark| {
            let label = (!mark.text.is_empty()).then(|| printable(mark.text));
            Some(mark.kind.span(mark.excerpt.as_ref()?.marked.clone()).label(label))
        });
        group =
            group.element(Snippet::source(without_c1_controls(excerpt.file_text)).path(printable(file)).annotations(annotations));
    }
    if !files.is_empty() {
        group = group.element(Padding);
    }
    let renderer = if palette.colour { Renderer::styled().error(title.style) } else { Renderer::plain() };
    let mut out = renderer.render(&[group]).trim_end().to_owned() + "\n";

    for mark in marks.iter().filter(|mark| mark.excerpt.is_none()) {
        let arrow = palette.gutter(if mark.kind == AnnotationKind::Primary { "-->" } else { ":::" });
        let remark = if mark.text.is_empty() { String::new() } else { format!(": {}", mark.text) };
        out += &format!("{margin}{arrow} {}\n", printable(&format!("{}{remark}", mark.location)));
    }
    (out, margin)
}

/// The renderer disarms the other control characters. The stand-in has two bytes too, so offsets hold.
fn without_c1_controls(text: &str) -> String {
    text.replace(|character| ('\u{80}'..='\u{9f}').contains(&character), "¿")
}
