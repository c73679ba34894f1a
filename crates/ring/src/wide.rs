//! Sums of 128-bit products, and the slice kernels of moduli from 2^32 up.

use std::ops::Range;

use multiversion::multiversion;

use crate::modulus::{join, split};
use crate::ring::combine_by_dot;
use crate::{Modulus, Ring, Term};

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
        if self.carries != 0 || modulus.modulus() >> 63 != 0 {
            high = modulus.reduce(join(self.carries, high));
        }
        modulus.reduce(join(high, low))
    }
}

/// Outputs are summed this many at a time, on the stack.
const CHUNK: usize = 64;

/// [`Ring::combine`], or with `EACH` [`Ring::combine_each`], for the `ring` of `modulus`.
#[inline(always)]
pub(crate) fn combine<M: Modulus, const EACH: bool>(
    ring: &impl Ring<Elem = u64>,
    modulus: &M,
    out: &mut [u64],
    terms: &[Term],
    weights: &[u64],
    values: &[u64],
) {
    if out.len() < 8 {
        combine_by_dot::<_, EACH>(ring, out, terms, weights, values);
    } else {
        let runs = Runs::<M, EACH> {
            modulus,
            terms,
            weights,
            values,
        };
        combine_long(runs, out);
    }
}

// BMI2 has a multiplication that leaves the carry flag alone.
#[multiversion(targets("x86_64+avx2+bmi2"))]
fn combine_long<M: Modulus, const EACH: bool>(runs: Runs<M, EACH>, out: &mut [u64]) {
    // Four products of residues below 2^63 fit in a `u128`.
    match (runs.terms.len(), runs.modulus.modulus() >> 63) {
        (1, _) => runs.few_terms::<1>(out),
        (2, 0) => runs.few_terms::<2>(out),
        (3, 0) => runs.few_terms::<3>(out),
        (4, 0) => runs.few_terms::<4>(out),
        _ => runs.many_terms(out),
    }
}

/// The inputs of a slice kernel.
struct Runs<'a, M, const EACH: bool> {
    modulus: &'a M,
    terms: &'a [Term],
    weights: &'a [u64],
    values: &'a [u64],
}

impl<M: Modulus, const EACH: bool> Runs<'_, M, EACH> {
    /// The weights and the values that `term` brings to the outputs `span`, which it covers.
    #[inline(always)]
    fn run(&self, term: &Term, span: &Range<usize>) -> (&[u64], &[u64]) {
        let (offset, len) = (span.start - term.at, span.len());
        let weights = match EACH {
            true => &self.weights[term.weight + offset..][..len],
            false => &self.weights[term.weight..][..1],
        };
        (weights, &self.values[term.start + offset..][..len])
    }

    /// One pass over the outputs that all `N` terms cover, with each sum in registers.
    #[inline(always)]
    fn few_terms<const N: usize>(&self, out: &mut [u64]) {
        let terms = &self.terms[..N];
        let shared = terms.iter().fold(0..out.len(), overlap);
        if shared.is_empty() {
            return self.many_terms(out);
        }
        let mut runs = [(self.weights, self.values); N];
        for (run, term) in runs.iter_mut().zip(terms) {
            *run = self.run(term, &shared);
        }
        for (i, out) in out[shared.clone()].iter_mut().enumerate() {
            let mut sum = 0;
            for (weights, values) in runs {
                sum += u128::from(weights[if EACH { i } else { 0 }]) * u128::from(values[i]);
            }
            *out = self.modulus.reduce(sum);
        }
        for index in (0..shared.start).chain(shared.end..out.len()) {
            let mut sum = WideSum::ZERO;
            for term in terms {
                self.add_term(std::slice::from_mut(&mut sum), index, term);
            }
            out[index] = sum.reduce(self.modulus);
        }
    }

    /// One pass for each term over a chunk of sums.
    #[inline(always)]
    fn many_terms(&self, out: &mut [u64]) {
        for (chunk, out) in out.chunks_mut(CHUNK).enumerate() {
            let sums = &mut [WideSum::ZERO; CHUNK][..out.len()];
            for term in self.terms {
                self.add_term(sums, chunk * CHUNK, term);
            }
            for (out, sum) in out.iter_mut().zip(sums) {
                *out = sum.reduce(self.modulus);
            }
        }
    }

    /// Adds `term` to the sums of the outputs from `at` on.
    #[inline(always)]
    fn add_term(&self, sums: &mut [WideSum], at: usize, term: &Term) {
        let span = overlap(at..at + sums.len(), term);
        if !span.is_empty() {
            let (weights, values) = self.run(term, &span);
            for (i, sum) in sums[span.start - at..][..span.len()].iter_mut().enumerate() {
                *sum = sum.add_product(weights[if EACH { i } else { 0 }], values[i]);
            }
        }
    }
}

/// The outputs of `span` that `term` covers.
#[inline(always)]
fn overlap(span: Range<usize>, term: &Term) -> Range<usize> {
    span.start.max(term.at)..span.end.min(term.at + term.len)
}
