//! What is wrong with a source, and where.

use crate::syntax::Place;
use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indenture_daml::lf::Source;

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub place: Place,
    pub message: String,
    pub label: String,
    /// The official compiler may well accept it.
    pub is_unsupported: bool,
}

pub fn refuse<T>(place: Place, message: impl Into<String>) -> Result<T> {
    refuse_with(place, message, "")
}

pub fn refuse_with<T>(place: Place, message: impl Into<String>, label: impl Into<String>) -> Result<T> {
    Err(Diagnostic { place, message: message.into(), label: label.into(), is_unsupported: false }.into())
}

pub fn unsupported<T>(place: Place, what: &str) -> Result<T> {
    Err(Diagnostic { place, message: format!("Indenture doesn't support {what}"), label: String::new(), is_unsupported: true }
        .into())
}

impl Diagnostic {
    pub fn render(&self, source: &Source) -> String {
        let start = (self.place.start as usize).min(source.text.len());
        // The first line of a long expression is enough to find it.
        let end = start + source.text[start..(self.place.end as usize).max(start)].lines().next().map_or(0, str::len);
        let annotation = AnnotationKind::Primary.span(start..end).label(&self.label);
        let snippet = Snippet::source(&source.text).path(&source.path).annotation(annotation);
        Renderer::plain().render(&[Level::ERROR.no_name().primary_title(&self.message).element(snippet)])
    }
}
