//! Keeps text from the input from being taken as markup or as a terminal's commands.

/// One line, with control characters and changes of writing direction spelt out.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => shown.push_str("    "),
            '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
                shown.extend(character.escape_unicode())
            }
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

pub(crate) fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).chars() {
        if "\\`*_[]<>&|~#$@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// Like [`markdown`], but names between single backticks stay code.
pub(crate) fn markdown_prose(text: &str) -> String {
    if text.contains("``") || text.matches('`').count() % 2 == 1 {
        return markdown(text);
    }
    let parts = text.split('`').enumerate().map(|(index, part)| if index % 2 == 0 { markdown(part) } else { printable(part) });
    parts.collect::<Vec<_>>().join("`")
}

/// A fenced block that nothing in `text` can close.
pub(crate) fn markdown_block(text: &str) -> String {
    let longest_run = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let body: String = text.lines().map(|line| printable(line) + "\n").collect();
    format!("{fence}\n{body}{fence}\n")
}

/// For character data and for attributes in double quotes.
pub(crate) fn xml(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// For a quoted string. Graphviz reads backslashes and character entities in labels.
pub(crate) fn dot(text: &str) -> String {
    printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
