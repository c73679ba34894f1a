//! The slice kernels of rings whose sums of products fit in a vector lane of 64 bits.
//!
//! The output is cut into blocks of a fixed width. A block's sums stay in registers while every
//! term passes over them, and a term that covers part of a block is masked, so no loop has a tail.

use multiversion::multiversion;

use crate::ring::combine_by_dot;
use crate::{Ring, Term};

/// A ring that can put off reducing, within one `u64`.
pub(crate) trait Lanes: Ring<Elem = u64> {
    /// How many products may be added to an element before it must be reduced: at least 1.
    fn batch(&self) -> usize;

    /// The product of two elements, not reduced.
    fn product(a: u64, b: u64) -> u64;

    /// [`Ring::element`], in a form that vectorises.
    fn reduce_lane(&self, sum: u64) -> u64;
}

/// The widths of blocks: one AVX-512 register, and enough of them to hide a term's bookkeeping.
const SMALL: usize = 8;
const LARGE: usize = 32;

/// [`Ring::combine`], or with `EACH` [`Ring::combine_each`].
#[inline(always)]
pub(crate) fn combine<R: Lanes, const EACH: bool>(
    ring: &R,
    out: &mut [u64],
    terms: &[Term],
    weights: &[u64],
    values: &[u64],
) {
    if out.len() < SMALL {
        combine_by_dot::<_, EACH>(ring, out, terms, weights, values);
    } else {
        combine_blocks::<_, EACH>(ring, out, terms, weights, values);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+bmi2", "x86_64+avx2+bmi2"))]
fn combine_blocks<R: Lanes, const EACH: bool>(
    ring: &R,
    out: &mut [u64],
    terms: &[Term],
    weights: &[u64],
    values: &[u64],
) {
    let mut at = 0;
    while at + LARGE <= out.len() {
        let sums = block::<_, EACH, LARGE>(ring, at, terms, weights, values);
        out[at..at + LARGE].copy_from_slice(&sums);
        at += LARGE;
    }
    while at < out.len() {
        // The last block steps back over outputs that are done, and writes them again.
        at = at.min(out.len() - SMALL);
        let sums = block::<_, EACH, SMALL>(ring, at, terms, weights, values);
        out[at..at + SMALL].copy_from_slice(&sums);
        at += SMALL;
    }
}

/// The `N` outputs from `at` on.
#[inline(always)]
fn block<R: Lanes, const EACH: bool, const N: usize>(
    ring: &R,
    at: usize,
    terms: &[Term],
    weights: &[u64],
    values: &[u64],
) -> [u64; N] {
    let mut sums = [0u64; N];
    let mut room = ring.batch();
    for term in terms {
        if term.at >= at + N || term.at + term.len <= at {
            continue;
        }
        if room == 0 {
            reduce(ring, &mut sums);
            room = ring.batch();
        }
        room -= 1;
        // Where lane 0 is within the term. It wraps if the term starts inside the block.
        let offset = at.wrapping_sub(term.at);
        let values = window::<N>(values, term.start.wrapping_add(offset));
        let weights = match EACH {
            true => window::<N>(weights, term.weight.wrapping_add(offset)),
            false => [weights[term.weight]; N],
        };
        for lane in 0..N {
            let covered = offset.wrapping_add(lane) < term.len;
            let product = R::product(weights[lane], values[lane]);
            sums[lane] = sums[lane].wrapping_add(if covered { product } else { 0 });
        }
    }
    reduce(ring, &mut sums);
    sums
}

#[inline(always)]
fn reduce<R: Lanes, const N: usize>(ring: &R, sums: &mut [u64; N]) {
    for sum in sums {
        *sum = ring.reduce_lane(*sum);
    }
}

/// The `N` words from `start` on, with zeros for those before or after the slice.
#[inline(always)]
fn window<const N: usize>(words: &[u64], start: usize) -> [u64; N] {
    match words.get(start..).and_then(<[u64]>::first_chunk) {
        Some(window) => *window,
        None => padded_window(words, start),
    }
}

#[cold]
#[inline(never)]
fn padded_window<const N: usize>(words: &[u64], start: usize) -> [u64; N] {
    std::array::from_fn(|lane| words.get(start.wrapping_add(lane)).map_or(0, |word| *word))
}
