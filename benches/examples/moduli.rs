//! Four ways to reduce modulo one prime, beside the stock ones. `docs/benchmarks.md` explains them.
//!
//!     cargo bench -p occupancy-benches --example moduli

use std::error::Error;

use occupancy::ring::{Mod, Modulus};
use occupancy_benches::{Rings, Suite};

/// A Mersenne prime, so that every way applies.
const Q: u64 = (1 << 31) - 1;

fn main() -> Result<(), Box<dyn Error>> {
    let mut suite = Suite::new("moduli")?;
    let mut rings = Rings::beside_textbook::<Q>(&mut suite);
    rings.modulus("plain %", Remainder(Q));
    rings.modulus("Barrett", Barrett::new(Q));
    rings.modulus("Montgomery", Montgomery::new(Q));
    rings.modulus("Mersenne", Mersenne31);
    rings.ring("Mod::new", Mod::new(Q)?);
    rings.ring("Mod::constant", Mod::constant::<Q>());
    suite.finish()
}

/// The processor's division.
struct Remainder(u64);

impl Modulus for Remainder {
    fn modulus(&self) -> u64 {
        self.0
    }

    fn reduce(&self, x: u128) -> u64 {
        (x % u128::from(self.0)) as u64
    }
}

/// Estimates the quotient with a reciprocal. The modulus is from 2 to 2^32 − 1.
struct Barrett {
    q: u64,
    /// 2^64 / q, and 2^64 % q.
    reciprocal: u64,
    radix: u64,
}

impl Barrett {
    fn new(q: u64) -> Self {
        assert!((2..1 << 32).contains(&q));
        let reciprocal = ((1 << 64) / u128::from(q)) as u64;
        let radix = reciprocal.wrapping_mul(q).wrapping_neg();
        Self {
            q,
            reciprocal,
            radix,
        }
    }
}

impl Modulus for Barrett {
    fn modulus(&self) -> u64 {
        self.q
    }

    fn reduce(&self, x: u128) -> u64 {
        let (high, low) = (self.reduce_word(high_word(x)), self.reduce_word(x as u64));
        self.reduce_word(high * self.radix + low)
    }

    #[inline(always)]
    fn reduce_word(&self, x: u64) -> u64 {
        // The estimate is short by at most 1.
        let rest = x - high_word(product(x, self.reciprocal)) * self.q;
        rest.min(rest.wrapping_sub(self.q))
    }
}

/// Cancels the low word with a multiple of the modulus, which must be odd.
struct Montgomery {
    q: u64,
    /// 1 / q modulo 2^64, and 2^128 % q.
    inverse: u64,
    radix_squared: u64,
}

impl Montgomery {
    fn new(q: u64) -> Self {
        assert!(q % 2 == 1);
        // q is its own inverse to 3 bits, and each of Newton's steps doubles them.
        let step = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(q.wrapping_mul(x)));
        let wide = u128::from(q);
        Self {
            q,
            inverse: (0..5).fold(q, step),
            radix_squared: ((u128::MAX % wide + 1) % wide) as u64,
        }
    }

    /// A word that is x / 2^64 modulo q. It is below q if the high word of `x` is.
    #[inline(always)]
    fn shift_down(&self, x: u128) -> u64 {
        let multiple = product((x as u64).wrapping_mul(self.inverse), self.q);
        let (rest, negative) = high_word(x).overflowing_sub(high_word(multiple));
        rest.wrapping_add(if negative { self.q } else { 0 })
    }
}

impl Modulus for Montgomery {
    fn modulus(&self) -> u64 {
        self.q
    }

    /// The trait wants plain residues, so a second shift undoes the factor that the first one left.
    #[inline(always)]
    fn reduce(&self, x: u128) -> u64 {
        self.shift_down(product(self.shift_down(x), self.radix_squared))
    }
}

/// 2^31 is 1 modulo 2^31 − 1, so a number reduces to the sum of its 31-bit digits.
struct Mersenne31;

impl Modulus for Mersenne31 {
    fn modulus(&self) -> u64 {
        Q
    }

    /// 2^64 is 4.
    fn reduce(&self, x: u128) -> u64 {
        self.reduce_word(4 * self.reduce_word(high_word(x)) + self.reduce_word(x as u64))
    }

    /// No branch and no product, so the engine's loops stay vectorised.
    #[inline(always)]
    fn reduce_word(&self, x: u64) -> u64 {
        let fold = |x: u64| (x & Q) + (x >> 31);
        let rest = fold(fold(x));
        rest.min(rest.wrapping_sub(Q))
    }
}

fn product(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

fn high_word(x: u128) -> u64 {
    (x >> 64) as u64
}
