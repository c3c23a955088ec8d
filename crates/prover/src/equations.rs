//! Linear equations with small coefficients that hold in every sampled state.

use indenture_term::BigInt;

const PRIME: u64 = (1 << 61) - 1;
const LARGEST_COEFFICIENT: u64 = 1 << 24;
const LARGEST_DENOMINATOR: u64 = 100;
const MOST_TERMS: usize = 6;

fn times(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}

fn inverse(value: u64) -> u64 {
    (0..61)
        .rev()
        .fold(1, |power, bit| if (PRIME - 2) >> bit & 1 == 1 { times(times(power, power), value) } else { times(power, power) })
}

/// Each equation is some columns with their coefficients, and the constant that those add up to in every row.
pub(crate) fn equations(rows: &[Vec<BigInt>]) -> Vec<(Vec<(usize, i64)>, BigInt)> {
    let Some(first) = rows.first() else { return Vec::new() };
    let residue = |value: BigInt| u64::try_from((value % PRIME + PRIME) % PRIME).unwrap_or_default();
    let mut matrix: Vec<Vec<u64>> = rows.iter().map(|row| row.iter().zip(first).map(|(a, b)| residue(a - b)).collect()).collect();
    let (mut pivots, mut found) = (Vec::new(), Vec::new());
    for column in 0..first.len() {
        let rank = pivots.len();
        let Some(row) = (rank..matrix.len()).find(|&row| matrix[row][column] != 0) else {
            let others = pivots.iter().enumerate().map(|(row, &pivot)| (pivot, (PRIME - matrix[row][column]) % PRIME));
            found.extend(whole(&others.filter(|&(_, coefficient)| coefficient != 0).chain([(column, 1)]).collect::<Vec<_>>()));
            continue;
        };
        matrix.swap(rank, row);
        let scale = inverse(matrix[rank][column]);
        let pivot: Vec<u64> = matrix[rank].iter().map(|&value| times(value, scale)).collect();
        for row in &mut matrix {
            let factor = PRIME - row[column];
            row.iter_mut().zip(&pivot).for_each(|(value, &above)| *value = (*value + times(factor, above)) % PRIME);
        }
        matrix[rank] = pivot;
        pivots.push(column);
    }
    let sum = |equation: &[(usize, i64)], row: &[BigInt]| {
        equation.iter().map(|&(column, factor)| &row[column] * factor).sum::<BigInt>()
    };
    found.retain(|equation| rows.iter().all(|row| sum(equation, row) == sum(equation, first)));
    found.into_iter().map(|equation| (sum(&equation, first), equation)).map(|(constant, equation)| (equation, constant)).collect()
}

/// Scales residues to small whole numbers.
fn whole(equation: &[(usize, u64)]) -> Option<Vec<(usize, i64)>> {
    let small = |residue: u64| match residue {
        0..LARGEST_COEFFICIENT => Some(residue as i64),
        _ => (PRIME - residue < LARGEST_COEFFICIENT).then(|| -((PRIME - residue) as i64)),
    };
    let scaled = |scale: u64| equation.iter().map(|&(column, residue)| Some((column, small(times(residue, scale))?))).collect();
    (1..=LARGEST_DENOMINATOR).filter(|_| (2..=MOST_TERMS).contains(&equation.len())).find_map(scaled)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relation_with_a_fraction_and_a_constant_is_found() {
        let rows: Vec<Vec<BigInt>> = (0..9).map(|n| [2 * n, n * n, 3 * n + 5].map(BigInt::from).to_vec()).collect();
        assert_eq!(equations(&rows), [(vec![(0, -3), (2, 2)], BigInt::from(10))]);
    }
}
