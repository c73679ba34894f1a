//! An exact sum of products of residues, in one vector.

use fearless_simd::prelude::*;

/// The products in one sum: 24 of them stay below 2^99, and their low parts below 0.75 · 2^52.
pub(super) const BATCH: usize = 24;

/// Within 2^99 of this, every `f64` is a multiple of 2^48.
const HIGH_BIAS: f64 = (3u128 << 99) as f64;

/// Adding this rounds a number of magnitude below 2^51 to a whole one.
pub(super) const ROUNDER: f64 = (3u64 << 51) as f64;

/// The moduli, repeated to fill the widest tile.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Moduli {
    pub values: [f64; 40],
    pub inverses: [f64; 40],
}

impl Moduli {
    pub fn new(moduli: &[u64]) -> Self {
        let values = std::array::from_fn(|lane| moduli[lane % moduli.len()] as f64);
        Self {
            values,
            inverses: values.map(|p| 1.0 / p),
        }
    }

    /// `x` less the multiple of `p` that is nearest to it, for lanes from `lane` on. Below 2^52 the error
    /// of `1/p` cannot carry a quotient across a half, so that is exact; above, it may be the next nearest.
    #[inline(always)]
    pub fn remainder<S: Simd, V: Vector<S>>(&self, simd: S, lane: usize, x: V) -> V {
        let rounder = V::splat(simd, ROUNDER);
        let (p, inverse): (V, V) = (
            load(simd, &self.values, lane),
            load(simd, &self.inverses, lane),
        );
        (rounder - x.mul_add_precise(inverse, rounder)).mul_add_precise(p, x)
    }
}

pub(super) trait Vector<S: Simd>: SimdFloat<S, Element = f64> {}

impl<S: Simd, V: SimdFloat<S, Element = f64>> Vector<S> for V {}

#[inline(always)]
pub(super) fn load<S: Simd, V: Vector<S>>(simd: S, lanes: &[f64], at: usize) -> V {
    V::from_slice(simd, &lanes[at..][..V::LEN])
}

/// Exactly `high − HIGH_BIAS + low`.
#[derive(Clone, Copy)]
pub(super) struct Sum<V> {
    high: V,
    low: V,
}

impl<V> Sum<V> {
    /// A sum that starts from a residue, which adds less than 2^47 to its low part.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, residue: V) -> Self
    where
        V: Vector<S>,
    {
        Self {
            high: V::splat(simd, HIGH_BIAS),
            low: residue,
        }
    }

    #[inline(always)]
    pub fn add_product<S: Simd>(&mut self, a: V, b: V)
    where
        V: Vector<S>,
    {
        let high = a.mul_add_precise(b, self.high);
        self.low += a.mul_add_precise(b, self.high - high);
        self.high = high;
    }

    /// The high part's quotient is at most 6p, and its remainder is below `p`; with the low part that
    /// is below 2^52.
    #[inline(always)]
    pub fn reduce<S: Simd>(self, simd: S, moduli: &Moduli, lane: usize) -> V
    where
        V: Vector<S>,
    {
        let high = moduli.remainder(simd, lane, self.high - V::splat(simd, HIGH_BIAS));
        moduli.remainder(simd, lane, high + self.low)
    }
}
