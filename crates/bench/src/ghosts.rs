//! Putting a property's ghost code into a contract, at the places that the tags of contracts-verification-benchmark mean.

use anyhow::{Context, Result};

const TAG: &str = "/// @custom:";
const STATE: &str = "ghost";
const BEFORE: &str = "preghost";
const AFTER: &str = "postghost";
const INVARIANT: &str = "invariant";

struct Section<'a> {
    kind: &'a str,
    /// The start of a function's declaration.
    target: &'a str,
    code: Vec<&'a str>,
}

/// A property with no tag is a function to add.
fn sections(property: &str) -> Vec<Section<'_>> {
    let mut sections = Vec::new();
    let mut code = Vec::new();
    for line in property.lines().rev() {
        let tag = line.split_once(TAG).map(|(_, tag)| tag.split_once(' ').unwrap_or((tag.trim(), "")));
        match tag.filter(|(kind, _)| [STATE, BEFORE, AFTER, INVARIANT].contains(kind)) {
            Some((kind, target)) => sections.insert(0, Section { kind, target: target.trim(), code: std::mem::take(&mut code) }),
            None => code.insert(0, line),
        }
    }
    match sections.first_mut() {
        Some(first) => first.code = [code, std::mem::take(&mut first.code)].concat(),
        None => sections.push(Section { kind: INVARIANT, target: "", code }),
    }
    sections
}

pub fn inject(contract: &str, property: &str) -> Result<String> {
    let mut lines: Vec<_> = contract.lines().collect();
    for Section { kind, target, code } in sections(property) {
        let declaration = || lines.iter().position(|line| line.contains(target));
        let place = match kind {
            STATE => lines.iter().rposition(|line| line.starts_with("contract ")).map(|line| line + 1),
            BEFORE => declaration().map(|line| line + 1),
            AFTER => declaration().and_then(|line| way_out(&lines, line)),
            _ => lines.iter().rposition(|line| line.contains('}')),
        };
        let place = place.with_context(|| format!("there is no place for `{kind} {target}`"))?;
        lines.splice(place..place, code);
    }
    Ok(lines.join("\n") + "\n")
}

/// The line of a function's first `return` of a value, or else of its closing brace.
fn way_out(lines: &[&str], declaration: usize) -> Option<usize> {
    let mut depth = 0;
    (declaration..lines.len()).find(|&number| {
        let line = lines[number];
        depth += line.matches('{').count() as isize - line.matches('}').count() as isize;
        depth == 0 || line.contains("return ")
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TILL: &str = "contract Till {\nfunction add() {\nif (a) {\nb;\n}\n}\nfunction sum() {\nreturn c;\n}\n}\n";

    #[test]
    fn each_section_goes_to_its_place() {
        let property = "/// @custom:ghost\nSTATE\n/// @custom:preghost function add\nBEFORE\n/// @custom:postghost function add\nAFTER\n\
                        /// @custom:postghost function sum\nLAST\n/// @custom:invariant\nCHECK";
        let expected =
            "contract Till { STATE function add() { BEFORE if (a) { b; } AFTER } function sum() { LAST return c; } CHECK } ";
        assert_eq!(inject(TILL, property).unwrap().replace('\n', " "), expected);
    }

    #[test]
    fn untagged_code_is_added_and_a_missing_function_is_an_error() {
        assert!(inject(TILL, "CHECK").unwrap().ends_with("}\nCHECK\n}\n"));
        assert!(inject(TILL, "/// @custom:preghost function absent\nBEFORE").is_err());
    }
}
