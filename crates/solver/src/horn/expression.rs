//! The S-expressions of Z3's replies.

/// Dropping an expression recurses, on whatever stack the caller has.
const DEEPEST: usize = 2_000;

pub(super) enum Expression<'a> {
    Atom(&'a str),
    List(Vec<Expression<'a>>),
}

impl<'a> Expression<'a> {
    /// `None` if the brackets don't match or nest too deep.
    pub(super) fn parse_all(text: &'a str) -> Option<Vec<Self>> {
        let (mut enclosing, mut current) = (Vec::new(), Vec::new());
        for piece in text.split_inclusive(['(', ')']) {
            current.extend(piece.trim_end_matches(['(', ')']).split_whitespace().map(Self::Atom));
            if piece.ends_with('(') {
                if enclosing.len() == DEEPEST {
                    return None;
                }
                enclosing.push(std::mem::take(&mut current));
            } else if piece.ends_with(')') {
                let items = std::mem::replace(&mut current, enclosing.pop()?);
                current.push(Self::List(items));
            }
        }
        enclosing.is_empty().then_some(current)
    }

    pub(super) fn list(&self) -> Option<&[Self]> {
        match self {
            Self::Atom(_) => None,
            Self::List(items) => Some(items),
        }
    }

    /// A list that begins with an atom, as that atom and the rest.
    pub(super) fn call(&self) -> Option<(&'a str, &[Self])> {
        let [Self::Atom(first), rest @ ..] = self.list()? else { return None };
        Some((first, rest))
    }
}
