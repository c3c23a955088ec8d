//! The operations that are written with others, against plain words.

use crate::random::Random;
use crate::seeds;
use indenture_term::{Term, Terms, U256, low_mask};
use rand::Rng;

fn negative(word: U256) -> bool {
    word.bit(255)
}

fn with_sign(negative: bool, word: U256) -> U256 {
    if negative { word.wrapping_neg() } else { word }
}

#[test]
fn derived_operations_agree_with_plain_words() {
    for seed in seeds(3000) {
        let terms = Terms::default();
        let mut random = Random::new(&terms, seed);
        let made = random.terms(6);
        let (a, b) = [(made[5], made[4]), (random.variables[0], random.variables[1])][seed as usize % 2];
        let bits = random.rng.random_range(1..256usize);
        for model in (0..8).map(|_| random.model()) {
            let (x, y) = (model.value(&terms, a), model.value(&terms, b));
            let (size_x, size_y, shift) =
                (with_sign(negative(x), x), with_sign(negative(y), y), y.saturating_to::<usize>().min(256));
            let (sign, spare) = (U256::ONE << 255, 256 - bits);
            let check =
                |name: &str, term: Term, expected: U256| assert_eq!(model.value(&terms, term), expected, "{name}, seed {seed}");
            check("signed_lt", terms.signed_lt(a, b), U256::from(x ^ sign < y ^ sign));
            check(
                "signed_div",
                terms.signed_div(a, b),
                with_sign(negative(x ^ y), size_x.checked_div(size_y).unwrap_or_default()),
            );
            check("signed_rem", terms.signed_rem(a, b), with_sign(negative(x), size_x.checked_rem(size_y).unwrap_or_default()));
            check("signed_shift_right", terms.signed_shift_right(a, b), x.arithmetic_shr(shift.min(255)));
            check("sign_extend", terms.sign_extend(a, bits), (x << spare).arithmetic_shr(spare));
            check("product with a power of two", terms.mul(a, terms.power_of_two(b)), x << shift);
            check("quotient by a power of two", terms.div(a, terms.power_of_two(b)), x >> shift);
            check("shift_left", terms.shift_left(a, bits), x << bits);
            check("join", terms.join(a, b, bits), (x << bits) | (y & low_mask(bits)));
            check("complement", terms.complement(a), !x);
            check("add_wraps", terms.add_wraps(a, b), U256::from(x.checked_add(y).is_none()));
        }
    }
}

#[test]
fn a_concatenation_has_the_bits_of_its_parts() {
    for seed in seeds(5000) {
        let terms = Terms::default();
        let mut random = Random::new(&terms, seed);
        let sources = [random.terms(6)[5], random.variables[0], terms.constant(random.word())];
        let (mut cuts, mut left) = (Vec::new(), 256);
        while left > 0 {
            let len = 8 * random.rng.random_range(1..=left / 8);
            left -= len;
            // Pieces that stay in place are the ones that merge.
            let low = if random.rng.random() { left } else { 8 * random.rng.random_range(0..32usize) };
            cuts.push((sources[random.rng.random_range(0..3usize)], low, len));
        }
        let parts: Vec<(Term, usize)> = cuts.iter().map(|&(source, low, len)| (terms.slice(source, low, len), len)).collect();
        let whole = terms.concatenate(&parts);
        for model in (0..8).map(|_| random.model()) {
            let append = |word: U256, &(source, low, len): &(Term, usize, usize)| {
                (word << len) | ((model.value(&terms, source) >> low) & low_mask(len))
            };
            assert_eq!(model.value(&terms, whole), cuts.iter().fold(U256::ZERO, append), "seed {seed}");
        }
    }
}
