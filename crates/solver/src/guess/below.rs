//! What to ask of one word so that an exact comparison comes out a given way.

use super::Guesser;
use indenture_term::{BigInt, Range, U256, exact_word, to_integer};
use smallvec::SmallVec;

impl Guesser<'_> {
    /// Changes that are each enough alone or, failing those, that each bring the two sides closer.
    pub(super) fn comparison_wishes(&self, index: usize, args: &[usize], holds: bool) -> SmallVec<[(usize, Option<Range>); 4]> {
        let mut movable: Vec<usize> = args.iter().copied().filter(|&arg| self.cells[arg].range.value().is_none()).collect();
        movable.sort_unstable();
        movable.dedup();
        let (mut enough, mut closer) = (SmallVec::new(), SmallVec::new());
        for arg in movable {
            // Not negative exactly when the comparison is as wanted.
            let margin = |value: U256| {
                let totals = self.cells[index].op.totals(args, |&other| if other == arg { value } else { self.values[other] });
                let [left, right] = totals.unwrap_or_default();
                if holds { right - left - 1 } else { left - right }
            };
            let (now, range) = (self.values[arg], self.cells[arg].range);
            let present = margin(now);
            for end in [range.low, range.high] {
                let best = margin(end);
                if best >= BigInt::ZERO {
                    let edge = first_enough(now, end, margin);
                    // An equality is two comparisons, and only the edge meets both.
                    let last = if self.noise(index).is_multiple_of(2) { edge } else { end };
                    enough.push((arg, Some(Range::new(edge.min(last), edge.max(last)))));
                } else if best > present {
                    closer.push((arg, Some(Range::exactly(end))));
                }
            }
        }
        if enough.is_empty() { closer } else { enough }
    }
}

/// A value at which the margin stops being negative, on the way from `short`, where it is, to `enough`, where it isn't.
fn first_enough(mut short: U256, mut enough: U256, margin: impl Fn(U256) -> BigInt) -> U256 {
    let upward = short < enough;
    let step = |from: U256, by: U256, up: bool| if up { from.saturating_add(by) } else { from.saturating_sub(by) };
    // Most margins are linear, and then the straight line between the ends gives the answer.
    let (lacking, distance) = (-margin(short), short.abs_diff(enough));
    let rise = (margin(enough) + &lacking).max(BigInt::from(1));
    let estimate = exact_word(&((lacking * to_integer(distance) + &rise - 1) / rise)).unwrap_or_default().min(distance);
    let estimate = step(short, estimate, upward);
    if margin(estimate) >= BigInt::ZERO && margin(step(estimate, U256::ONE, !upward)) < BigInt::ZERO {
        return estimate;
    }
    while short.abs_diff(enough) > U256::ONE {
        let middle = step(short, short.abs_diff(enough) >> 1, upward);
        *if margin(middle) < BigInt::ZERO { &mut short } else { &mut enough } = middle;
    }
    enough
}
