//! The integers modulo 2^64.

use crate::lanes::{self, Lanes};
use crate::{Cost, Ring, Term};

/// The integers modulo 2^64. An element is its least residue, a plain `u64`.
///
/// ```
/// use occupancy_ring::{Ring, Wrapping64};
///
/// assert_eq!(Wrapping64.add(&u64::MAX, &3), 2);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Wrapping64;

impl Ring for Wrapping64 {
    type Elem = u64;

    #[inline]
    fn element(&self, n: u64) -> u64 {
        n
    }

    #[inline]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        a.wrapping_add(*b)
    }

    #[inline]
    fn sub(&self, a: &u64, b: &u64) -> u64 {
        a.wrapping_sub(*b)
    }

    #[inline]
    fn mul(&self, a: &u64, b: &u64) -> u64 {
        a.wrapping_mul(*b)
    }

    fn cost(&self, _bits: f64) -> Cost {
        Cost {
            bytes: 8.0,
            nanos: 0.2,
        }
    }

    #[inline]
    fn combine(&self, out: &mut [u64], terms: &[Term], weights: &[u64], values: &[u64]) {
        lanes::combine::<_, false>(self, out, terms, weights, values);
    }

    #[inline]
    fn combine_each(&self, out: &mut [u64], terms: &[Term], weights: &[u64], values: &[u64]) {
        lanes::combine::<_, true>(self, out, terms, weights, values);
    }
}

impl Lanes for Wrapping64 {
    #[inline(always)]
    fn batch(&self) -> usize {
        usize::MAX
    }

    #[inline(always)]
    fn product(a: u64, b: u64) -> u64 {
        a.wrapping_mul(b)
    }

    #[inline(always)]
    fn reduce_lane(&self, sum: u64) -> u64 {
        sum
    }
}
