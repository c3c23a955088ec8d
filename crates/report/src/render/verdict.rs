//! One property or test, with what its verdict rests on.

use super::diagnostic::{Palette, Title, annotated_place};
use super::trace_lines;
use crate::claim::{Claim, Standing};
use crate::{Grounds, printable};
use anstyle::AnsiColor;

/// What holds takes a line and its invariant; the rest show their place. `names_subject` tells heirs' verdicts apart.
pub(super) fn verdict(claim: &Claim, names_subject: bool, palette: Palette) -> String {
    let title = title(claim);
    let (mut out, margin) = if claim.standing == Standing::Holds {
        let name = palette.paint(title.style, &printable(&format!("{}[{}]", title.level, title.id)));
        (format!("{name}: {}\n", printable(format!("{} ({})", title.message, claim.location).trim_start())), " ".into())
    } else {
        annotated_place(&title, claim.location, &claim.result.sources, palette)
    };
    for (label, lines) in parts(claim.grounds) {
        match &lines[..] {
            [line] if label != TRACE => out += &palette.note(&margin, label, line),
            _ => {
                out += &palette.note(&margin, label, "");
                out.extend(lines.iter().map(|line| format!("{margin}     {line}\n")));
            }
        }
    }
    if names_subject && !claim.is_test {
        out += &palette.note(&margin, "in", claim.result.name());
    }
    out
}

pub(super) fn title<'a>(claim: &Claim<'a>) -> Title<'a> {
    let colour = match claim.standing {
        Standing::Broken => AnsiColor::BrightRed,
        Standing::Unknown | Standing::Bounded | Standing::Vacuous => AnsiColor::Yellow,
        Standing::Holds => AnsiColor::BrightGreen,
    };
    Title { level: claim.word(), style: colour.on_default().bold(), id: claim.name, message: &claim.grounds.reason }
}

const TRACE: &str = "trace";

/// The labelled lines that there are, safe to print.
fn parts(grounds: &Grounds) -> impl Iterator<Item = (&'static str, Vec<String>)> {
    let shown = |lines: &[String]| lines.iter().map(|line| printable(line)).collect();
    let bounds = (!grounds.bounds.is_empty()).then(|| grounds.bounds.join(", "));
    let parts: [(_, Vec<_>); 4] = [
        (TRACE, trace_lines(&grounds.trace)),
        ("state", shown(&grounds.state)),
        ("invariant", shown(&grounds.invariant)),
        ("bounds", shown(bounds.as_slice())),
    ];
    parts.into_iter().filter(|(_, lines)| !lines.is_empty())
}

/// The trace, the state, the invariant and the bounds, each indented under its label.
pub fn grounds_lines(grounds: &Grounds) -> Vec<String> {
    let labelled = |(label, lines): (_, Vec<String>)| {
        std::iter::once(format!("{label}:")).chain(lines.into_iter().map(|line| format!("    {line}")))
    };
    parts(grounds).flat_map(labelled).collect()
}
