//! Finds where a path draws lots from block values: a hash or a clock cut down to a few outcomes.

use crate::machine::{Block, Cell, Event, Site};
use crate::replay::{Engine, Holdings, Names, Step};
use crate::search::Stage;
use crate::summary::Path;
use indenture_term::{Op, Term, U256};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// A hash cut down to more bits than this is an identifier.
const WIDEST_DRAW: u16 = 64;
/// A clock cut down to more bits than this is only being packed.
const WIDEST_CLOCK_DRAW: u16 = 8;
const SECONDS_PER_HOUR: u64 = 3600;
/// A payment large enough for a fraction of it to show.
pub const NOTICEABLE: U256 = U256::from_limbs([1_000_000_000_000_000, 0, 0, 0]);

/// The block values that a term is made from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entropy {
    pub time: bool,
    pub number: bool,
    /// The randomness, a hash, the miner, the fee or the gas limit.
    pub other: bool,
    /// It went through a hash, or is as good as one.
    pub scrambled: bool,
}

impl Entropy {
    pub fn any(self) -> bool {
        self.time || self.number || self.other
    }

    pub fn with(self, more: Entropy) -> Entropy {
        Entropy {
            time: self.time || more.time,
            number: self.number || more.number,
            other: self.other || more.other,
            scrambled: self.scrambled || more.scrambled,
        }
    }
}

pub struct Draws {
    /// Of all the draws together.
    pub drawn: Entropy,
    entropy: FxHashMap<Term, Entropy>,
}

/// The number given to `BLOCKHASH`, if the term is that block's hash.
pub fn hashed_block(stage: &Stage, term: Term) -> Option<Term> {
    let (seed, number) = stage.terms.binary(Op::Hash { bytes: 64 }, term)?;
    (stage.terms.value(seed) == Some(Block::HASH_SEED)).then_some(number)
}

impl Draws {
    pub fn new(stage: &Stage, path: &Path, block: &Block) -> Self {
        let terms = stage.terms;
        let parts = if path.events.iter().any(|event| matches!(event, Event::Observe { .. })) {
            terms.subterms(stage.deciders(path))
        } else {
            Vec::new()
        };
        let mut draws = Draws { drawn: Entropy::default(), entropy: FxHashMap::default() };
        for &term in &parts {
            let entropy = draws.derive(stage, term, block);
            draws.entropy.extend(entropy.any().then_some((term, entropy)));
        }
        // `x - x % period` only rounds.
        let rounding = |&term: &Term| {
            let (whole, rest) = terms.binary(Op::Sub, term).or_else(|| terms.binary(Op::Monus, term))?;
            terms.binary(Op::Rem, rest).filter(|&(of, _)| of == whole).map(|_| rest)
        };
        let roundings: Vec<Term> = parts.iter().filter_map(rounding).collect();
        let found = parts.iter().filter(|term| !roundings.contains(term)).filter_map(|&term| draws.draw(stage, term));
        draws.drawn = found.fold(Entropy::default(), Entropy::with);
        draws
    }

    pub fn of(&self, term: Term) -> Entropy {
        self.entropy.get(&term).copied().unwrap_or_default()
    }

    fn derive(&self, stage: &Stage, term: Term, block: &Block) -> Entropy {
        let (node, none) = (stage.terms.node(term), Entropy::default());
        let inherited = node.args.iter().fold(none, |entropy, &arg| entropy.with(self.of(arg)));
        match node.op {
            _ if term == block.timestamp => Entropy { time: true, ..none },
            _ if term == block.number => Entropy { number: true, ..none },
            _ if term == block.randomness => Entropy { other: true, scrambled: true, ..none },
            _ if [block.coinbase, block.gas_limit, block.base_fee].contains(&term) => Entropy { other: true, ..none },
            // The hash of a block that was chosen beforehand couldn't be read then.
            Op::Hash { .. } if hashed_block(stage, term).is_some() => {
                Entropy { other: inherited.any(), scrambled: inherited.any(), ..none }
            }
            Op::Hash { .. } => Entropy { scrambled: inherited.any(), ..inherited },
            Op::Ite => self.of(node.args[1]).with(self.of(node.args[2])),
            Op::Apply { .. } | Op::Eq | Op::Lt => none,
            _ => inherited,
        }
    }

    fn draw(&self, stage: &Stage, term: Term) -> Option<Entropy> {
        let (terms, node) = (stage.terms, stage.terms.node(term));
        let source = node.args.iter().map(|&arg| self.of(arg)).find(|entropy| entropy.any())?;
        let is_draw = match (node.op, &node.args[..]) {
            (Op::Rem, &[whole, modulus]) => {
                self.of(whole).any() && (source.scrambled || source.other || is_short_cycle(stage, whole, modulus))
            }
            // The remainder, spelt `x - x / m * m`.
            (Op::Sub | Op::Monus, &[whole, rounded]) => terms.binary(Op::Mul, rounded).is_some_and(|(turns, modulus)| {
                terms.binary(Op::Div, turns) == Some((whole, modulus))
                    && (source.scrambled || is_short_cycle(stage, whole, modulus))
            }),
            (Op::Slice { low, len }, _) if source.scrambled => len <= WIDEST_DRAW || low + len == 256 && len < 160,
            (Op::Slice { low, len }, _) => low + len <= WIDEST_CLOCK_DRAW,
            (Op::Lt, _) => {
                source.scrambled
                    && !node
                        .args
                        .iter()
                        .any(|&arg| terms.value(arg).is_some_and(|limit| limit.bit_len() == 256 && limit.count_ones() > 200))
            }
            (Op::Eq, &[a, b]) => {
                source.scrambled && [a, b].iter().any(|&side| stage.is_argument(side) || Cell::read_by(terms, side).is_some())
            }
            _ => false,
        };
        is_draw.then_some(source)
    }

    /// Where the path last reads a block value of the kind drawn from.
    pub fn site(&self, stage: &Stage, path: &Path, block: &Block) -> Option<Site> {
        let wanted = |value: Term| match self.drawn {
            Entropy { other: true, .. } => {
                value != block.timestamp && value != block.number && value != stage.system.template.origin
            }
            Entropy { number: true, .. } => value == block.number,
            _ => value == block.timestamp,
        };
        path.events
            .iter()
            .rev()
            .find_map(|event| if let Event::Observe { site, value, .. } = event { wanted(*value).then_some(*site) } else { None })
    }
}

/// Whether a clock's remainder comes round within the hour, or by the count of those taking part. A period that
/// someone sets is a schedule.
fn is_short_cycle(stage: &Stage, clock: Term, modulus: Term) -> bool {
    let terms = stage.terms;
    let tick = terms.binary(Op::Div, clock).map_or(Term::ONE, |(_, tick)| tick);
    let is_setting = |cell: Cell| {
        let writers = stage.writers(cell);
        let mut writes =
            writers.iter().flat_map(|&path| stage.path(path).stores()).filter(|write| stage.may_be(write.cell, cell));
        !writes.any(|write| stage.mentions([write.value], |term| terms.op(term) == Op::Add))
    };
    match terms.value(terms.mul(tick, modulus)) {
        Some(period) => period < U256::from(SECONDS_PER_HOUR),
        None => tick == Term::ONE && stage.reads([modulus]).into_iter().any(|cell| !is_setting(cell)),
    }
}

/// What every named account holds after a step.
pub struct Payouts {
    pub success: bool,
    holdings: Vec<Holdings>,
}

impl Payouts {
    pub fn of(engine: &Engine, step: &Step, names: &Names) -> Self {
        let mut after = engine.clone();
        let success = after.run(step).success;
        Self { success, holdings: names.accounts.keys().map(|&account| after.holdings(&[account])).collect() }
    }

    /// The first asset that someone has a different amount of, and by how much.
    pub fn difference(&self, other: &Payouts) -> Option<(usize, U256)> {
        self.holdings.iter().zip(&other.holdings).find_map(|(ours, theirs)| ours.excess_over(theirs).or(theirs.excess_over(ours)))
    }

    /// Whether some holding peaks or dips here. A deadline or an accrual moves each one way only.
    pub fn is_a_turn_between(&self, before: &Payouts, after: &Payouts) -> bool {
        let [before, here, after] = [before, self, after].map(|payouts| payouts.holdings.iter().flat_map(|holding| &holding.0));
        before.zip(here).zip(after).any(|((before, here), after)| here > before.max(after) || here < before.min(after))
    }
}
