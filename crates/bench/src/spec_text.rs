//! Finding the properties in a specification's text, to cut and join them.

use std::ops::Range;

use anyhow::{Context, Result};
use regex::{Captures, Regex};

pub struct Property {
    pub name: String,
    /// From `property` to the closing brace.
    pub whole: Range<usize>,
    /// The first statement, without its semicolon. Those after it are hints.
    pub formula: Range<usize>,
}

pub fn properties(text: &str) -> Result<Vec<Property>> {
    // Comments and strings are blanked, so that nothing in them counts and offsets hold.
    let unread = Regex::new(r#"//[^\n]*|/\*(?s:.*?)\*/|"(?:[^"\\\n]|\\.)*""#)?;
    let code = unread.replace_all(text, |found: &Captures| " ".repeat(found[0].len()));
    let property = |head: Captures| {
        let (name, opening) = (head[1].to_owned(), head.get(0)?.range());
        let mut depth = 1;
        let length = code[opening.end..].bytes().position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        })?;
        let closing = opening.end + length;
        let formula = opening.end..opening.end + code[opening.end..closing].find(';').unwrap_or(length);
        Some(Property { name, whole: opening.start..closing + 1, formula })
    };
    let heads = Regex::new(r"\bproperty\s+(\w+)\s*\{")?;
    heads.captures_iter(&code).map(|head| property(head).context("a property isn't closed")).collect()
}

/// The other properties are blanked, so that lines keep their numbers.
pub fn keeping(text: &str, keeps: impl Fn(&str) -> bool) -> Result<String> {
    let mut kept = text.to_owned();
    for property in properties(text)?.into_iter().rev().filter(|property| !keeps(&property.name)) {
        kept.replace_range(property.whole.clone(), &"\n".repeat(text[property.whole].matches('\n').count()));
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "// property none { é; }\nproperty a { name == \"};\"; hint; }\nproperty b {\n x; }\nassume y;";

    #[test]
    fn comments_and_strings_hold_no_structure() {
        let found: Vec<_> = properties(TEXT).unwrap().into_iter().map(|found| (found.name, TEXT[found.formula].trim())).collect();
        assert_eq!(found, [("a".into(), "name == \"};\""), ("b".into(), "x")]);
        assert!(properties("property open { x;").is_err());
    }

    #[test]
    fn all_but_the_dropped_properties_stays_in_place() {
        assert_eq!(keeping(TEXT, |name| name == "a").unwrap(), TEXT.replace("property b {\n x; }", "\n"));
    }
}
