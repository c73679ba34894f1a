//! The integers modulo a word.

use std::fmt::{self, Display, Formatter};

use crate::lanes::{self, Lanes};
use crate::modulus::half_mul;
use crate::wide::{self, WideSum};
use crate::{Constant, Cost, Dynamic, Modulus, Ring, Term};

/// The integers modulo a `u64`, prime or not. An element is its least residue.
///
/// ```
/// use occupancy_ring::{Mod, Ring};
///
/// let ring = Mod::new(1000)?;
/// assert_eq!(ring.mul(&123, &ring.element(2456)), 88);
/// assert_eq!(Mod::constant::<7>().sub(&2, &5), 4);
/// # Ok::<(), occupancy_ring::ZeroModulus>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Mod<M = Dynamic> {
    modulus: M,
    /// How many products a `u64` that holds a residue can take on; 0 for a modulus from 2^32 up.
    batch: usize,
}

/// The error of a ring that was given the modulus 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ZeroModulus;

impl Display for ZeroModulus {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("the modulus must be at least 1")
    }
}

impl std::error::Error for ZeroModulus {}

impl Mod {
    /// The integers modulo `modulus`, which may be anything but 0.
    pub fn new(modulus: u64) -> Result<Self, ZeroModulus> {
        match modulus {
            0 => Err(ZeroModulus),
            _ => Ok(Self::with(Dynamic::new(modulus))),
        }
    }

    /// The integers modulo `Q`. A modulus of 0 does not compile:
    ///
    /// ```compile_fail
    /// occupancy_ring::Mod::constant::<0>();
    /// ```
    pub fn constant<const Q: u64>() -> Mod<Constant<Q>> {
        const { assert!(Q > 0, "the modulus must be at least 1") };
        Mod::with(Constant)
    }
}

impl<M: Modulus> Mod<M> {
    /// The ring that reduces by `modulus`.
    ///
    /// # Panics
    ///
    /// If [`Modulus::modulus`] breaks its contract and returns 0.
    pub fn with(modulus: M) -> Self {
        let q = modulus.modulus();
        assert!(q > 0, "{ZeroModulus}");
        // The largest count with (q − 1) + count · (q − 1)² < 2^64.
        let batch = match q >> 32 {
            0 => (u64::MAX - (q - 1)) / (q - 1).pow(2).max(1),
            _ => 0,
        };
        Self {
            modulus,
            batch: batch.try_into().unwrap_or(usize::MAX),
        }
    }

    /// The modulus.
    #[inline(always)]
    pub fn modulus(&self) -> u64 {
        self.modulus.modulus()
    }

    #[inline(always)]
    fn is_narrow(&self) -> bool {
        self.modulus() >> 32 == 0
    }

    #[inline(always)]
    fn combine_any<const EACH: bool>(
        &self,
        out: &mut [u64],
        terms: &[Term],
        weights: &[u64],
        values: &[u64],
    ) {
        if self.is_narrow() {
            lanes::combine::<_, EACH>(self, out, terms, weights, values);
        } else {
            wide::combine::<_, EACH>(self, &self.modulus, out, terms, weights, values);
        }
    }
}

impl<M: Modulus> Ring for Mod<M> {
    type Elem = u64;

    #[inline(always)]
    fn element(&self, n: u64) -> u64 {
        self.modulus.reduce(n.into())
    }

    #[inline(always)]
    fn zero(&self) -> u64 {
        0
    }

    #[inline(always)]
    fn add(&self, a: &u64, b: &u64) -> u64 {
        // a + b may not fit in a word, but a − (q − b) does.
        self.sub(a, &(self.modulus() - b))
    }

    #[inline(always)]
    fn sub(&self, a: &u64, b: &u64) -> u64 {
        let difference = a.wrapping_sub(*b);
        let wrapped = difference.wrapping_add(self.modulus());
        std::hint::select_unpredictable(a < b, wrapped, difference)
    }

    #[inline(always)]
    fn mul(&self, a: &u64, b: &u64) -> u64 {
        self.modulus.reduce(u128::from(*a) * u128::from(*b))
    }

    fn characteristic(&self) -> Option<u64> {
        Some(self.modulus())
    }

    fn cost(&self, _bits: f64) -> Cost {
        Cost {
            bytes: 8.0,
            nanos: if self.is_narrow() { 0.2 } else { 0.8 },
        }
    }

    #[inline(always)]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        let sum = pairs.fold(WideSum::ZERO, |sum, (a, b)| sum.add_product(*a, *b));
        sum.reduce(&self.modulus)
    }

    #[inline]
    fn combine(&self, out: &mut [u64], terms: &[Term], weights: &[u64], values: &[u64]) {
        self.combine_any::<false>(out, terms, weights, values);
    }

    #[inline]
    fn combine_each(&self, out: &mut [u64], terms: &[Term], weights: &[u64], values: &[u64]) {
        self.combine_any::<true>(out, terms, weights, values);
    }
}

impl<M: Modulus> Lanes for Mod<M> {
    #[inline(always)]
    fn batch(&self) -> usize {
        self.batch
    }

    #[inline(always)]
    fn product(a: u64, b: u64) -> u64 {
        half_mul(a, b)
    }

    #[inline(always)]
    fn reduce_lane(&self, sum: u64) -> u64 {
        self.modulus.reduce_lane(sum)
    }
}
