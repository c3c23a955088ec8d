//! What compilers emit, and other shapes that random terms seldom take.

use indenture_term::{Op, Term, Terms, U256, low_mask};

pub fn build(terms: &Terms, variables: [Term; 3]) {
    overflow_checks(terms, variables);
    packing(terms, variables);
    hashes(terms, variables);
    selections(terms, variables);
}

fn overflow_checks(terms: &Terms, [x, y, _]: [Term; 3]) {
    let (sum, difference, product, max) = (terms.add(x, y), terms.sub(x, y), terms.mul(x, y), terms.constant(U256::MAX));
    terms.lt(sum, x);
    terms.lt(x, sum);
    terms.lt(terms.sub(max, x), y);
    terms.lt(terms.sub(max, y), x);
    terms.lt(x, difference);
    terms.eq(terms.div(product, x), y);
    terms.lt(terms.div(max, x), y);
    let price = terms.number(1_000_000);
    terms.eq(terms.div(terms.mul(x, price), price), x);
    terms.mul_wraps(terms.add(x, terms.constant(low_mask(236))), price);
    for power in 0..5 {
        terms.make(Op::Exp, &[x, terms.number(power)]);
    }
    terms.add(difference, y);
    terms.sub(sum, y);
    terms.sub(x, difference);
    terms.monus(sum, y);
    terms.not(difference);
    terms.eq(terms.add(x, terms.number(32)), terms.add(x, terms.number(64)));
}

fn packing(terms: &Terms, [slot, value, offset]: [Term; 3]) {
    let and = |word: Term, mask: U256| terms.make(Op::And, &[word, terms.constant(mask)]);
    let shift = terms.constant(U256::ONE << 160);
    let stored = terms.make(Op::Or, &[and(slot, !(low_mask(64) << 160usize)), terms.mul(and(value, low_mask(64)), shift)]);
    and(terms.div(stored, shift), low_mask(64));
    and(stored, low_mask(160));
    terms.eq(and(value, low_mask(4)), value);
    terms.eq(terms.join(slot, value, 128), terms.join(value, offset, 128));
    terms.make(Op::Exp, &[terms.number(256), and(offset, low_mask(2))]);
    terms.make(Op::Xor, &[value, terms.constant(U256::MAX)]);
}

fn hashes(terms: &Terms, [x, y, _]: [Term; 3]) {
    let entry = |key: Term, slot: usize| terms.hash(&[key, terms.number(slot)], 64);
    terms.eq(entry(x, 1), entry(y, 1));
    terms.eq(entry(x, 1), entry(y, 2));
    terms.eq(entry(x, 1), entry(terms.number(7), 1));
    terms.eq(entry(x, 0), terms.hash(&[x], 32));
    terms.eq(terms.hash(&[y, entry(x, 1)], 64), terms.hash(&[x, entry(y, 1)], 64));
}

fn selections(terms: &Terms, [x, y, z]: [Term; 3]) {
    let xor = |a: Term, b: Term| terms.make(Op::Xor, &[a, b]);
    let less = terms.lt(x, y);
    xor(y, terms.mul(xor(x, y), less));
    terms.ite(less, terms.ite(less, x, y), z);
    terms.ite(less, x, terms.ite(z, x, y));
    terms.either(less, terms.not(less));
    terms.not(terms.make(Op::Or, &[x, y]));
    terms.make(Op::And, &[terms.make(Op::Or, &[x, y]), y]);
}
