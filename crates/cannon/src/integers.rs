//! Exact arithmetic, shaped for the walk: sums of huge numbers with word-sized weights.

use dashu_int::{DoubleWord, UBig, Word};
use multiversion::multiversion;
use occupancy::BigUint;
use occupancy::ring::{Cost, Ring};

/// The non-negative integers. Unlike a [`BigUint`], a [`UBig`] lends its words as a slice and keeps
/// small values off the heap, so a whole weighted sum is one pass and a coefficient is nearly free.
pub(crate) struct Integers;

/// The most terms in one pass.
const FUSED: usize = 4;

/// Weights below this leave room in a double word for [`FUSED`] products and a carry.
const LIGHT: Word = Word::MAX / 4;

impl Ring for Integers {
    type Elem = UBig;

    fn element(&self, n: u64) -> UBig {
        n.into()
    }

    fn add(&self, a: &UBig, b: &UBig) -> UBig {
        a + b
    }

    fn sub(&self, a: &UBig, b: &UBig) -> UBig {
        a - b
    }

    fn mul(&self, a: &UBig, b: &UBig) -> UBig {
        a * b
    }

    fn mul_add(&self, a: &UBig, b: &UBig, c: &UBig) -> UBig {
        self.dot([(a, b), (&UBig::ONE, c)].into_iter())
    }

    fn cost(&self, bits: f64) -> Cost {
        Cost {
            bytes: 24.0 + bits / 7.0,
            nanos: 20.0 + bits / 140.0,
        }
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a UBig, &'a UBig)>) -> UBig {
        let (mut light, mut count) = ([(0, [].as_slice()); FUSED], 0);
        let mut rest = UBig::ZERO;
        for (a, b) in pairs {
            match *a.as_words() {
                [] => {}
                [weight] if weight < LIGHT && count < FUSED => {
                    light[count] = (weight, b.as_words());
                    count += 1;
                }
                _ => rest += a * b,
            }
        }
        match count {
            0 => rest,
            1 => weighted_sum([light[0]]) + rest,
            2 => weighted_sum([light[0], light[1]]) + rest,
            3 => weighted_sum([light[0], light[1], light[2]]) + rest,
            _ => weighted_sum(light) + rest,
        }
    }
}

/// The sum of `weight · number` over the terms, whose weights are below [`LIGHT`].
#[multiversion(targets("x86_64+avx2+bmi2"))]
fn weighted_sum<const N: usize>(terms: [(Word, &[Word]); N]) -> UBig {
    let lengths = terms.map(|(_, words)| words.len());
    let shared = lengths.into_iter().min().unwrap_or(0);
    let mut out = vec![0; lengths.into_iter().max().unwrap_or(0) + 1];
    let mut carry: Word = 0;
    let mut column = |words: [Word; N]| {
        let products = (0..N).map(|t| DoubleWord::from(terms[t].0) * DoubleWord::from(words[t]));
        let sum = products.sum::<DoubleWord>() + DoubleWord::from(carry);
        carry = (sum >> Word::BITS) as Word;
        sum as Word
    };
    let mut heads = [[].as_slice(); N];
    for t in 0..N {
        heads[t] = &terms[t].1[..shared];
    }
    let head = &mut out[..shared];
    for i in 0..shared {
        head[i] = column(std::array::from_fn(|t| heads[t][i]));
    }
    for (i, out) in out.iter_mut().enumerate().skip(shared) {
        *out = column(terms.map(|(_, words)| words.get(i).map_or(0, |word| *word)));
    }
    UBig::from_words(&out)
}

/// The same integer as a [`BigUint`].
pub(crate) fn lift(n: UBig) -> BigUint {
    BigUint::from_bytes_le(&n.to_le_bytes())
}

#[test]
fn the_integers_obey_the_ring_laws() {
    occupancy::ring::laws::check(&Integers);
}
