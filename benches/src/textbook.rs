//! The baseline: the O(NM²) DP for cannons, as a careful contestant would write it.

/// The placements on a board, modulo `Q`. The modulus is a constant, so that the compiler may turn
/// `%` into a multiplication.
///
/// ```
/// assert_eq!(occupancy_benches::textbook::count::<9_999_973>(1, 3), 7);
/// ```
pub fn count<const Q: u64>(rows: u64, cols: u64) -> u64 {
    let cols = cols as usize;
    let at = |ones: usize, twos: usize| ones * (cols + 1) + twos;
    let pairs = |n: usize| n * n.saturating_sub(1) / 2;
    // The ways to fill the rows so far, by the numbers of columns with one cannon and with two.
    let mut ways = vec![0; at(cols + 1, 0)];
    let mut next = ways.clone();
    ways[0] = 1 % Q;
    for _ in 0..rows {
        next.fill(0);
        for ones in 0..=cols {
            for twos in 0..=cols - ones {
                let (here, empty) = (ways[at(ones, twos)], cols - ones - twos);
                // The row's cannons go to `fresh` empty columns and to `used` ones with a cannon.
                let mut place = |fresh: usize, used: usize, choices: usize| {
                    if choices > 0 {
                        let sum = &mut next[at(ones + fresh - used, twos + used)];
                        *sum = multiply_add::<Q>(here, choices as u64, *sum);
                    }
                };
                place(0, 0, 1);
                place(1, 0, empty);
                place(0, 1, ones);
                place(2, 0, pairs(empty));
                place(1, 1, empty * ones);
                place(0, 2, pairs(ones));
            }
        }
        std::mem::swap(&mut ways, &mut next);
    }
    ways.iter().fold(0, |sum, &w| multiply_add::<Q>(w, 1, sum))
}

/// `choices` is below 2^32 on any board whose table fits in memory, so one word holds the product
/// with a residue below 2^32.
#[inline(always)]
fn multiply_add<const Q: u64>(residue: u64, choices: u64, sum: u64) -> u64 {
    if Q < 1 << 32 {
        (residue * choices + sum) % Q
    } else {
        ((u128::from(residue) * u128::from(choices) + u128::from(sum)) % u128::from(Q)) as u64
    }
}

#[test]
fn the_textbook_dp_agrees_with_the_recurrence() {
    use occupancy_cannon::{Board, ring::Mod};

    fn agree<const Q: u64>() {
        for (rows, cols) in [(0, 0), (0, 3), (3, 0), (1, 3), (7, 2), (30, 41)] {
            let expected = Board::new(rows, cols).count(&Mod::new(Q).unwrap());
            assert_eq!(Ok(count::<Q>(rows, cols)), expected, "{rows} × {cols}");
        }
    }
    agree::<1>();
    agree::<9_999_973>();
    agree::<{ (1 << 32) - 1 }>();
    agree::<{ u64::MAX }>();
}
