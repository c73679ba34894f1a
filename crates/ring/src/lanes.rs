//! The slice kernels of rings whose sums of products fit in vector lanes of 64 bits.
//!
//! The output is cut into blocks of a fixed width. A block's sums stay in registers while every
//! term passes over them, and a term that covers part of a block is masked, so no loop has a tail.

use multiversion::multiversion;

use crate::ring::add_each;
use crate::{Ring, Term};

/// Arithmetic that puts off reducing, with each sum in `D` words. An element is its own first word.
pub(crate) trait Lanes<const D: usize> {
    /// How many products may be added to an element before it must be reduced: at least 1.
    fn batch(&self) -> usize;

    /// The product of two elements, not reduced. It must not panic on words that are no elements.
    fn product(a: u64, b: u64) -> [u64; D];

    /// The element that a sum stands for, in a form that vectorises.
    fn reduce_lane(&self, sum: [u64; D]) -> u64;
}

/// The widths of blocks: one AVX-512 register, and enough of them to hide a term's bookkeeping.
const SMALL: usize = 8;
const LARGE: usize = 32;

/// Whether a call is so small that scalar code ends before a vector kernel is under way.
#[inline(always)]
pub(crate) fn is_short(out: &[u64], terms: &[Term]) -> bool {
    out.len() < 4 || out.len() * terms.len() < 16
}

/// [`Ring::combine`], or with `EACH` its `combine_each`.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+bmi2", "x86_64+avx2+bmi2"))]
pub(crate) fn combine<R: Lanes<D>, const EACH: bool, const D: usize>(
    ring: &R,
    out: &mut [u64],
    terms: &[Term],
    weights: &[u64],
    values: &[u64],
) {
    let mut at = 0;
    while at + LARGE <= out.len() {
        let sums = block::<_, EACH, D, LARGE>(ring, at, terms, weights, values);
        out[at..at + LARGE].copy_from_slice(&sums);
        at += LARGE;
    }
    while at < out.len() {
        // The last block steps back over outputs that are done, and writes them again.
        at = at.min(out.len().saturating_sub(SMALL));
        let sums = block::<_, EACH, D, SMALL>(ring, at, terms, weights, values);
        match out[at..].first_chunk_mut() {
            Some(out) => *out = sums,
            None => out.copy_from_slice(&sums[..out.len()]),
        }
        at += SMALL;
    }
}

/// [`Ring::add_to`]. A short run is added in line, with the caller's own vector instructions.
#[inline(always)]
pub(crate) fn add_to<R: Ring<Elem = u64>>(ring: &R, out: &mut [u64], values: &[u64]) {
    #[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+bmi2", "x86_64+avx2+bmi2"))]
    fn add_long<R: Ring<Elem = u64>>(ring: &R, out: &mut [u64], values: &[u64]) {
        add_each(ring, out, values);
    }
    if out.len() < LARGE {
        add_each(ring, out, values);
    } else {
        add_long(ring, out, values);
    }
}

/// The `N` outputs from `at` on.
#[inline(always)]
fn block<R: Lanes<D>, const EACH: bool, const D: usize, const N: usize>(
    ring: &R,
    at: usize,
    terms: &[Term],
    weights: &[u64],
    values: &[u64],
) -> [u64; N] {
    let mut sums = [[0u64; N]; D];
    let mut room = ring.batch();
    for term in terms {
        if term.at.max(at) >= (term.at + term.len).min(at + N) {
            continue;
        }
        if room == 0 {
            reduce(ring, &mut sums);
            room = ring.batch();
        }
        room -= 1;
        // Where lane 0 is within the term. It wraps if the term starts inside the block.
        let offset = at.wrapping_sub(term.at);
        let (mut spare_values, mut spare_weights) = (None, None);
        let values = window::<N>(values, term.start.wrapping_add(offset), &mut spare_values);
        let weights = match EACH {
            true => window::<N>(
                weights,
                term.weight.wrapping_add(offset),
                &mut spare_weights,
            ),
            false => &[weights[term.weight]; N],
        };
        for lane in 0..N {
            let covered = offset.wrapping_add(lane) < term.len;
            let product = R::product(weights[lane], values[lane]);
            for word in 0..D {
                sums[word][lane] =
                    sums[word][lane].wrapping_add(if covered { product[word] } else { 0 });
            }
        }
    }
    reduce(ring, &mut sums);
    sums[0]
}

/// Turns each sum into an element.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "lanes index several arrays")]
fn reduce<R: Lanes<D>, const D: usize, const N: usize>(ring: &R, sums: &mut [[u64; N]; D]) {
    for lane in 0..N {
        let mut sum = [0; D];
        for word in 0..D {
            sum[word] = std::mem::take(&mut sums[word][lane]);
        }
        sums[0][lane] = ring.reduce_lane(sum);
    }
}

/// The `N` words from `start` on. If some lie outside the slice, it is a copy in `spare`, padded
/// with zeros.
#[inline(always)]
fn window<'a, const N: usize>(
    words: &'a [u64],
    start: usize,
    spare: &'a mut Option<[u64; N]>,
) -> &'a [u64; N] {
    match words.get(start..).and_then(<[u64]>::first_chunk) {
        Some(window) => window,
        None => spare.insert(padded_window(words, start)),
    }
}

#[cold]
#[inline(never)]
fn padded_window<const N: usize>(words: &[u64], start: usize) -> [u64; N] {
    std::array::from_fn(|lane| words.get(start.wrapping_add(lane)).map_or(0, |word| *word))
}
