//! Sums of 128-bit products, and the slice kernels of moduli too wide for vector lanes.

use crate::modulus::{join, split};
use crate::{Modulus, Term};

/// A sum of products of words. Its 192 bits hold 2^64 of them, whatever the modulus.
#[derive(Clone, Copy)]
pub(crate) struct WideSum {
    low: u128,
    carries: u64,
}

impl WideSum {
    pub const ZERO: Self = Self { low: 0, carries: 0 };

    #[inline(always)]
    pub fn add_product(self, a: u64, b: u64) -> Self {
        let (low, carry) = self.low.overflowing_add(u128::from(a) * u128::from(b));
        let carries = self.carries + u64::from(carry);
        Self { low, carries }
    }

    #[inline(always)]
    pub fn reduce(self, modulus: &impl Modulus) -> u64 {
        let (mut high, low) = split(self.low);
        // The test of the modulus keeps the branch predictable where carries come and go.
        if modulus.modulus() >> 63 != 0 || self.carries != 0 {
            high = modulus.reduce(join(self.carries, high));
        }
        modulus.reduce(join(high, low))
    }
}

/// Outputs are summed this many at a time, on the stack.
const CHUNK: usize = 32;

/// [`Ring::combine`](crate::Ring::combine), or with `EACH` its `combine_each`.
pub(crate) fn combine<M: Modulus, const EACH: bool>(
    modulus: &M,
    out: &mut [u64],
    terms: &[Term],
    weights: &[u64],
    values: &[u64],
) {
    for (out, at) in out.chunks_mut(CHUNK).zip((0..).step_by(CHUNK)) {
        let mut sums = [WideSum::ZERO; CHUNK];
        for term in terms {
            let span = term.at.max(at)..(term.at + term.len).min(at + out.len());
            if span.is_empty() {
                continue;
            }
            let (offset, len) = (span.start - term.at, span.len());
            let values = &values[term.start + offset..][..len];
            let weights = match EACH {
                true => &weights[term.weight + offset..][..len],
                false => &weights[term.weight..][..1],
            };
            for (i, sum) in sums[span.start - at..][..len].iter_mut().enumerate() {
                *sum = sum.add_product(weights[if EACH { i } else { 0 }], values[i]);
            }
        }
        for (out, sum) in out.iter_mut().zip(&sums) {
            *out = sum.reduce(modulus);
        }
    }
}
