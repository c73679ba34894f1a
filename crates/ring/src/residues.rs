//! Several residues side by side, in the lanes of the vector unit.
//!
//! A residue is a whole number in an `f64`, from `−p/2` to `p/2`. Fused multiply-adds split each product
//! into a high and a low part without error, so a sum of products is exact and is reduced once.

use std::array::from_fn;
use std::fmt::Debug;
use std::marker::PhantomData;

use multiversion::multiversion;

use crate::{Cost, Ring, Term};

/// The integers modulo each of `N` odd moduli below 2^48 at once.
///
/// `A` lends its alignment to the elements: give [`CacheLine`] when `N` is a multiple of 8.
///
/// ```
/// use occupancy_ring::{Residues, Ring};
///
/// let ring = Residues::<2>::new([7, 11]).unwrap();
/// assert_eq!(ring.residues(&ring.mul(&ring.element(5), &ring.element(6))), [2, 8]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Residues<const N: usize, A = ()> {
    moduli: [f64; N],
    inverses: [f64; N],
    alignment: PhantomData<fn() -> A>,
}

/// An element of [`Residues`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResidueSet<const N: usize, A = ()>([f64; N], [A; 0]);

/// An alignment for [`Residues`] that keeps a vector load within one cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct CacheLine;

/// The moduli of [`Residues`] are below this, so that a product of two residues is below 2^94.
pub const RESIDUE_LIMIT: u64 = 1 << 48;

/// The products in one sum: 24 of them stay below 2^99, and their low parts below 0.75 · 2^52.
const BATCH: usize = 24;

/// Within 2^99 of this, every `f64` is a multiple of 2^48.
const HIGH_BIAS: f64 = (3u128 << 99) as f64;

/// Adding this rounds a number of magnitude below 2^51 to a whole one.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// A sum of products, which is exactly `high − HIGH_BIAS + low`.
#[derive(Clone, Copy)]
struct Sum<const N: usize> {
    high: [f64; N],
    low: [f64; N],
}

impl<const N: usize> Sum<N> {
    const ZERO: Self = Self {
        high: [HIGH_BIAS; N],
        low: [0.0; N],
    };

    #[inline(always)]
    fn add_product(&mut self, a: &[f64; N], b: &[f64; N]) {
        for lane in 0..N {
            let high = a[lane].mul_add(b[lane], self.high[lane]);
            self.low[lane] += a[lane].mul_add(b[lane], self.high[lane] - high);
            self.high[lane] = high;
        }
    }
}

impl<const N: usize, A> Residues<N, A> {
    /// `None` unless every modulus is odd and below [`RESIDUE_LIMIT`].
    pub fn new(moduli: [u64; N]) -> Option<Self> {
        moduli
            .iter()
            .all(|&p| p % 2 == 1 && p < RESIDUE_LIMIT)
            .then(|| Self {
                moduli: moduli.map(|p| p as f64),
                inverses: moduli.map(|p| 1.0 / p as f64),
                alignment: PhantomData,
            })
    }

    /// The least non-negative residues of an element.
    pub fn residues(&self, element: &ResidueSet<N, A>) -> [u64; N] {
        from_fn(|lane| (element.0[lane] as i64).rem_euclid(self.moduli[lane] as i64) as u64)
    }

    /// The first step takes a multiple of `p` out of the high part, whose quotient is at most 6p, and
    /// leaves less than `p`. With the low part that is below 2^52, where the error of `1/p` cannot
    /// carry a quotient across a half, so the second step gives the one residue nearest to 0.
    #[inline(always)]
    fn reduce(&self, sum: &Sum<N>) -> [f64; N] {
        let mut residues = [0.0; N];
        for (lane, residue) in residues.iter_mut().enumerate() {
            let (p, inverse) = (self.moduli[lane], self.inverses[lane]);
            let high = sum.high[lane] - HIGH_BIAS;
            let rest = (ROUNDER - high.mul_add(inverse, ROUNDER)).mul_add(p, high) + sum.low[lane];
            *residue = (ROUNDER - rest.mul_add(inverse, ROUNDER)).mul_add(p, rest);
        }
        residues
    }

    /// Makes room for another batch. The residue adds less than 2^47 to the low part.
    #[inline(always)]
    fn restart(&self, sum: &mut Sum<N>) {
        *sum = Sum {
            low: self.reduce(sum),
            ..Sum::ZERO
        };
    }

    /// `a + sign · b`.
    #[inline(always)]
    fn add_signed(&self, a: &[f64; N], sign: f64, b: &[f64; N]) -> [f64; N] {
        let mut sums = [0.0; N];
        for (lane, residue) in sums.iter_mut().enumerate() {
            let sum = a[lane] + sign * b[lane];
            *residue = sum - (sum * self.inverses[lane] + ROUNDER - ROUNDER) * self.moduli[lane];
        }
        sums
    }
}

impl<const N: usize, A: Copy + Debug + PartialEq + Send + Sync + 'static> Ring for Residues<N, A> {
    type Elem = ResidueSet<N, A>;

    fn element(&self, n: u64) -> Self::Elem {
        let residues = self.moduli.map(|p| (n % p as u64) as f64);
        ResidueSet(self.add_signed(&residues, 1.0, &[0.0; N]), [])
    }

    #[inline]
    fn zero(&self) -> Self::Elem {
        ResidueSet([0.0; N], [])
    }

    #[inline]
    fn add(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        ResidueSet(self.add_signed(&a.0, 1.0, &b.0), [])
    }

    #[inline]
    fn sub(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        ResidueSet(self.add_signed(&a.0, -1.0, &b.0), [])
    }

    #[inline]
    fn mul(&self, a: &Self::Elem, b: &Self::Elem) -> Self::Elem {
        self.dot([(a, b)].into_iter())
    }

    fn cost(&self, _bits: f64) -> Cost {
        Cost {
            bytes: size_of::<Self::Elem>() as f64,
            nanos: 0.25 + 0.05 * N as f64,
        }
    }

    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a Self::Elem, &'a Self::Elem)>) -> Self::Elem
    where
        Self::Elem: 'a,
    {
        ResidueSet(dot(self, pairs.map(|(a, b)| (&a.0, &b.0))), [])
    }

    #[inline]
    fn add_to(&self, out: &mut [Self::Elem], values: &[Self::Elem]) {
        add_to(self, out, values);
    }

    #[inline]
    fn combine(
        &self,
        out: &mut [Self::Elem],
        terms: &[Term],
        weights: &[Self::Elem],
        values: &[Self::Elem],
    ) {
        combine::<N, A, false>(self, out, terms, weights, values);
    }

    #[inline]
    fn combine_each(
        &self,
        out: &mut [Self::Elem],
        terms: &[Term],
        weights: &[Self::Elem],
        values: &[Self::Elem],
    ) {
        combine::<N, A, true>(self, out, terms, weights, values);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+fma", "x86_64+avx2+fma"))]
fn dot<'a, const N: usize, A>(
    ring: &Residues<N, A>,
    pairs: impl Iterator<Item = (&'a [f64; N], &'a [f64; N])>,
) -> [f64; N] {
    let mut sum = Sum::ZERO;
    for (count, (a, b)) in pairs.enumerate() {
        if count > 0 && count % BATCH == 0 {
            ring.restart(&mut sum);
        }
        sum.add_product(a, b);
    }
    ring.reduce(&sum)
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+fma", "x86_64+avx2+fma"))]
fn add_to<const N: usize, A>(
    ring: &Residues<N, A>,
    out: &mut [ResidueSet<N, A>],
    values: &[ResidueSet<N, A>],
) {
    for (out, value) in out.iter_mut().zip(values) {
        out.0 = ring.add_signed(&out.0, 1.0, &value.0);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+fma", "x86_64+avx2+fma"))]
fn combine<const N: usize, A, const EACH: bool>(
    ring: &Residues<N, A>,
    out: &mut [ResidueSet<N, A>],
    terms: &[Term],
    weights: &[ResidueSet<N, A>],
    values: &[ResidueSet<N, A>],
) {
    // About 32 lanes at a time hide the latency of a multiply-add, and stay in registers.
    let mut at = 0;
    if N <= 8 {
        at = blocks::<N, A, EACH, 4>(ring, at, out, terms, weights, values);
    } else if N <= 16 {
        at = blocks::<N, A, EACH, 2>(ring, at, out, terms, weights, values);
    }
    blocks::<N, A, EACH, 1>(ring, at, out, terms, weights, values);
}

/// Computes the outputs from `at` on in whole blocks of `B`, and returns where it stopped.
#[inline(always)]
fn blocks<const N: usize, A, const EACH: bool, const B: usize>(
    ring: &Residues<N, A>,
    mut at: usize,
    out: &mut [ResidueSet<N, A>],
    terms: &[Term],
    weights: &[ResidueSet<N, A>],
    values: &[ResidueSet<N, A>],
) -> usize {
    while let Some(out) = out[at..].first_chunk_mut::<B>() {
        let (mut sums, mut room) = ([Sum::<N>::ZERO; B], BATCH);
        for term in terms {
            if room == 0 {
                for sum in &mut sums {
                    ring.restart(sum);
                }
                room = BATCH;
            }
            room -= 1;
            for (output, sum) in sums.iter_mut().enumerate() {
                let i = (at + output).wrapping_sub(term.at);
                if i < term.len {
                    let weight = &weights[term.weight + if EACH { i } else { 0 }];
                    sum.add_product(&weight.0, &values[term.start + i].0);
                }
            }
        }
        for (out, sum) in out.iter_mut().zip(&sums) {
            out.0 = ring.reduce(sum);
        }
        at += B;
    }
    at
}
