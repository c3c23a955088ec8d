//! For each operator, what to ask of an argument so that the result lands in a range.

use super::Guesser;
use indenture_term::{Op, Range, U256, low_mask, recurse};
use smallvec::{SmallVec, smallvec};

type Wish = (usize, Option<Range>);

const TRUE: Range = Range { low: U256::ONE, high: U256::ONE };
const FALSE: Range = Range { low: U256::ZERO, high: U256::ZERO };

impl Guesser<'_> {
    pub(super) fn want(&mut self, index: usize, target: Range) {
        let Some(target) = self.cells[index].range.meet(&target) else { return };
        if target.contains(self.values[index]) || std::mem::replace(&mut self.visited[index], self.moves) == self.moves {
            return;
        }
        let args: SmallVec<[usize; 4]> = self.cells[index].args.iter().map(|&arg| arg as usize).collect();
        let holds = !target.low.is_zero();
        recurse(|| match (self.cells[index].op, &args[..]) {
            (Op::Var, _) => self.assign(index, self.pick(index, target)),
            (Op::Apply { function, .. }, _) => {
                self.model.functions.insert((function, self.arguments(index)), self.pick(index, target));
            }
            (Op::Not, &[a]) => self.want(a, if holds { FALSE } else { TRUE }),
            (op @ (Op::Both | Op::Either), &[a, b]) if holds == (op == Op::Both) => {
                self.want(a, target);
                self.want(b, target);
            }
            (Op::Ite, &[condition, yes, no]) => self.want_branch(index, condition, [yes, no], target),
            (Op::Hash { bytes }, _) => {
                let preimage = target.value().and_then(|hash| self.terms.preimage_of(hash)).filter(|(len, _)| *len == bytes);
                match preimage {
                    Some((_, words)) => args.iter().zip(words).for_each(|(&arg, word)| self.want(arg, self.terms.range(word))),
                    None => self.shake(index, &args),
                }
            }
            (op, _) => {
                let possible = |&(arg, range): &Wish| Some((arg, self.cells[arg].range.meet(&range?)?));
                let wishes: SmallVec<[_; 4]> = self.wishes(index, op, &args, target).iter().filter_map(possible).collect();
                match wishes.get(self.habit(index) % wishes.len().max(1)) {
                    Some(&(arg, range)) => self.want(arg, range),
                    None => self.shake(index, &args),
                }
            }
        });
    }

    fn want_branch(&mut self, index: usize, condition: usize, [yes, no]: [usize; 2], target: Range) {
        let (taken, other, flipped) = if self.values[condition].is_zero() { (no, yes, TRUE) } else { (yes, no, FALSE) };
        let reaches = |branch: usize| self.cells[branch].range.meet(&target).is_some();
        let odds = if target.contains(self.values[other]) { 3 } else { 2 };
        let may_flip = reaches(other) && self.cells[condition].range.meet(&flipped).is_some();
        if may_flip && (!reaches(taken) || self.habit(index) % 4 < odds) {
            self.want(condition, flipped);
            self.want(other, target);
        } else {
            self.want(taken, target);
        }
    }

    /// Changes, each enough by itself if the other arguments keep their values.
    fn wishes(&self, index: usize, op: Op, args: &[usize], target: Range) -> SmallVec<[Wish; 4]> {
        let (a, b) = (args[0], args[args.len() - 1]);
        let (x, y) = (self.values[a], self.values[b]);
        let below = |value: U256| value.checked_sub(U256::ONE).map(Range::up_to);
        let above = |value: U256| value.checked_add(U256::ONE).map(|low| Range::new(low, U256::MAX));
        let exactly = |value: U256| Some(Range::exactly(value));
        let both_ways = |wish: &dyn Fn(U256) -> Option<Range>| smallvec![(a, wish(y)), (b, wish(x))];
        let holds = !target.low.is_zero();
        let aim = self.pick(index, target);
        match op {
            Op::Both | Op::Either => smallvec![(a, Some(target)), (b, Some(target))],
            Op::Eq if holds => both_ways(&exactly),
            Op::Eq => smallvec![(a, above(y)), (b, above(x)), (a, below(y)), (b, below(x))],
            Op::Lt if holds => smallvec![(a, below(y)), (b, above(x))],
            Op::Lt => smallvec![(a, Some(Range::new(y, U256::MAX))), (b, Some(Range::up_to(x)))],
            Op::Below { .. } => self.comparison_wishes(index, args, holds),
            Op::MulWraps if holds => both_ways(&|other| above(U256::MAX / other.max(U256::from(2)))),
            Op::MulWraps => both_ways(&|other| U256::MAX.checked_div(other).map(Range::up_to)),
            Op::Add => {
                both_ways(&|other| Some(self.around(index, target.low.wrapping_sub(other), target.high.wrapping_sub(other))))
            }
            Op::Sub => smallvec![
                (a, Some(self.around(index, target.low.wrapping_add(y), target.high.wrapping_add(y)))),
                (b, Some(self.around(index, x.wrapping_sub(target.high), x.wrapping_sub(target.low)))),
            ],
            Op::Monus => smallvec![(a, exactly(aim.saturating_add(y))), (b, x.checked_sub(aim).map(Range::exactly))],
            Op::Mul => both_ways(&|other| match target.high.checked_div(other) {
                Some(high) => Range::up_to(high).meet(&Range::new(target.low.div_ceil(other), U256::MAX)),
                None => above(U256::ZERO),
            }),
            Op::Div | Op::Rem if y.is_zero() => smallvec![(b, above(y))],
            Op::Div => {
                let last = target.high.saturating_mul(y).saturating_add(y - U256::ONE);
                smallvec![
                    (a, target.low.checked_mul(y).map(|first| Range::new(first, last))),
                    (b, x.checked_div(aim).and_then(exactly))
                ]
            }
            Op::Rem if aim < y => {
                let start = x - x % y;
                smallvec![(a, exactly(start.saturating_add(aim))), (a, exactly(start.saturating_add(y).saturating_add(aim)))]
            }
            Op::Rem => smallvec![(b, above(aim))],
            Op::Slice { low, len } => {
                let (low, field) = (usize::from(low), low_mask(len.into()) << usize::from(low));
                smallvec![(a, exactly((x & !field) | (aim << low)))]
            }
            Op::Join { at } => {
                let (at, high) = (usize::from(at), aim >> usize::from(at));
                let last = if target.high >> at > high { high + U256::ONE } else { high };
                if high == x {
                    smallvec![(b, exactly(aim & low_mask(at))), (a, (last != x).then_some(Range::exactly(last)))]
                } else {
                    smallvec![(a, exactly(high))]
                }
            }
            Op::Xor => both_ways(&|other| exactly(aim ^ other)),
            Op::And => smallvec![(a, exactly((x & !y) | aim)), (b, exactly((y & !x) | aim))],
            Op::Or => both_ways(&|_| exactly(aim)),
            Op::Exp if x > U256::ONE && !aim.is_zero() => smallvec![(b, exactly(U256::from(aim.log(x) + self.noise(index) % 2)))],
            _ => SmallVec::new(),
        }
    }

    /// The range from `first` up to `last`, or one of its halves if it passes through zero.
    fn around(&self, index: usize, first: U256, last: U256) -> Range {
        match self.noise(index) % 4 {
            _ if first <= last => Range::new(first, last),
            0 => Range::new(first, U256::MAX),
            _ => Range::up_to(last),
        }
    }

    /// With no way to invert, moves some argument a little and hopes.
    fn shake(&mut self, index: usize, args: &[usize]) {
        let movable: SmallVec<[usize; 4]> = args.iter().copied().filter(|&arg| self.cells[arg].range.value().is_none()).collect();
        let Some(&arg) = movable.get(self.noise(index) % movable.len().max(1)) else { return };
        let (value, range) = (self.values[arg], self.cells[arg].range);
        let upward = value < range.high && (value <= range.low || !self.noise(arg).is_multiple_of(4));
        self.want(
            arg,
            if upward { Range::new(value + U256::ONE, U256::MAX) } else { Range::up_to(value.saturating_sub(U256::ONE)) },
        );
    }

    /// A value in `target`: the preferred one, the nearest, or a round one.
    fn pick(&self, index: usize, target: Range) -> U256 {
        let preferred = self.terms.preferred(self.cells[index].term);
        if self.cells[index].op == Op::Var && target.contains(preferred) {
            return preferred;
        }
        let nearest = self.values[index].clamp(target.low, target.high);
        let scale = U256::from(10).pow(U256::from(nearest.checked_log10().unwrap_or(0)));
        let down = nearest - nearest % scale;
        let round = [down, down.saturating_add(scale)].into_iter().find(|&value| target.contains(value));
        round.filter(|_| !self.noise(index).is_multiple_of(3)).unwrap_or(nearest)
    }
}
