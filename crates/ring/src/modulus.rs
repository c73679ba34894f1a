//! The [`Modulus`] trait, and the two stock ways to reduce.

use num_modular::Normalized2by1Divisor;

/// A modulus of up to 64 bits, with its way of reducing. [`Mod::with`](crate::Mod::with) makes a
/// ring of it, in which every reduction is a call to this trait.
///
/// ```
/// use occupancy_ring::{Mod, Modulus, laws};
///
/// struct Thousand;
///
/// impl Modulus for Thousand {
///     fn modulus(&self) -> u64 { 1000 }
///     fn reduce(&self, x: u128) -> u64 { (x % 1000) as u64 }
/// }
///
/// laws::check(&Mod::with(Thousand));
/// ```
pub trait Modulus: Sync {
    /// The modulus: at least 1, and the same at every call.
    fn modulus(&self) -> u64;

    /// The least residue of `x`, which may be any `u128`, not only the product of two residues.
    fn reduce(&self, x: u128) -> u64;

    /// The least residue of `x`, inside a vector loop. Only a modulus below 2^32 is asked for it.
    /// Override it with code that has no branch and no 128-bit product, so that it vectorises.
    #[inline(always)]
    fn reduce_lane(&self, x: u64) -> u64 {
        self.reduce(x.into())
    }
}

/// A modulus known at run time: see [`Mod::new`](crate::Mod::new). It reduces by Barrett's method.
#[derive(Clone, Copy, Debug)]
pub struct Dynamic {
    modulus: u64,
    /// The two words of ⌊(2^128 − 1) / modulus⌋.
    inverse_high: u64,
    inverse_low: u64,
    /// Division by the modulus with its leading zeros shifted out.
    normalized: Normalized2by1Divisor<u64>,
}

impl Dynamic {
    /// `modulus` must not be 0.
    pub(crate) const fn new(modulus: u64) -> Self {
        let inverse = u128::MAX / modulus as u128;
        Self {
            modulus,
            inverse_high: (inverse >> 64) as u64,
            inverse_low: inverse as u64,
            normalized: Normalized2by1Divisor::<u64>::new(modulus << modulus.leading_zeros()),
        }
    }

    /// The least residue of `x`, which is below four times the modulus.
    #[inline(always)]
    fn settle(&self, x: u64) -> u64 {
        let x = x.min(x.wrapping_sub(2 * self.modulus));
        x.min(x.wrapping_sub(self.modulus))
    }

    /// Reduces by a modulus of 63 or 64 bits: modulo its normalized multiple first.
    #[inline]
    fn reduce_full_width(&self, high: u64, low: u64) -> u64 {
        let multiple = self.modulus << self.modulus.leading_zeros();
        let high = high.min(high.wrapping_sub(multiple));
        let (_, rest) = self.normalized.div_rem_2by1(join(high, low));
        rest.min(rest.wrapping_sub(self.modulus))
    }
}

// Both reductions estimate the quotient as the top half of x · inverse, without the product of the
// low halves. The estimate is short of x / modulus by less than 4: by less than 1 each for the
// rounding of the inverse, for that product, and for the two truncated cross products.
impl Modulus for Dynamic {
    #[inline(always)]
    fn modulus(&self) -> u64 {
        self.modulus
    }

    #[inline(always)]
    fn reduce(&self, x: u128) -> u64 {
        let (high, low) = split(x);
        if self.modulus >= 1 << 62 {
            return self.reduce_full_width(high, low);
        }
        let top = |a: u64, b: u64| split(u128::from(a) * u128::from(b)).0;
        let quotient = high
            .wrapping_mul(self.inverse_high)
            .wrapping_add(top(high, self.inverse_low))
            .wrapping_add(top(low, self.inverse_high));
        self.settle(low.wrapping_sub(quotient.wrapping_mul(self.modulus)))
    }

    #[inline(always)]
    fn reduce_lane(&self, x: u64) -> u64 {
        let (high, inverse) = (x >> 32, self.inverse_high);
        let crossed = (half_mul(high, inverse) >> 32) + (half_mul(x, inverse >> 32) >> 32);
        let quotient = half_mul(high, inverse >> 32) + crossed;
        self.settle(x - quotient * self.modulus)
    }
}

/// A modulus known at compile time: see [`Mod::constant`](crate::Mod::constant).
#[derive(Clone, Copy, Debug, Default)]
pub struct Constant<const Q: u64>;

impl<const Q: u64> Constant<Q> {
    const FOLDED: Dynamic = Dynamic::new(Q);
}

impl<const Q: u64> Modulus for Constant<Q> {
    #[inline(always)]
    fn modulus(&self) -> u64 {
        Q
    }

    #[inline(always)]
    fn reduce(&self, x: u128) -> u64 {
        Self::FOLDED.reduce(x)
    }

    #[inline(always)]
    fn reduce_lane(&self, x: u64) -> u64 {
        Self::FOLDED.reduce_lane(x)
    }
}

/// The product of the low halves of two words, which is one instruction in every vector unit.
#[inline(always)]
pub(crate) fn half_mul(a: u64, b: u64) -> u64 {
    u64::from(a as u32) * u64::from(b as u32)
}

/// The high and the low word of `x`.
#[inline(always)]
pub(crate) fn split(x: u128) -> (u64, u64) {
    ((x >> 64) as u64, x as u64)
}

/// The inverse of [`split`].
#[inline(always)]
pub(crate) fn join(high: u64, low: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}
