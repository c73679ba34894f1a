//! The primes of an exact count, and the Chinese remainder theorem.

use num_bigint::BigUint;
use num_modular::{ModularCoreOps, ModularUnaryOps};
use occupancy_ring::RESIDUE_LIMIT;

use crate::Estimate;

/// Every prime that a count can need has more bits than this.
const BITS_PER_PRIME: f64 = 47.999;

/// The primes below 2^48, from the greatest down.
pub(crate) fn primes() -> impl Iterator<Item = u64> {
    (1..=RESIDUE_LIMIT / 2)
        .map(|k| RESIDUE_LIMIT + 1 - 2 * k)
        .filter(|&n| machine_prime::is_prime(n))
}

/// How many primes have a product above 2^`bits`.
pub(crate) fn primes_for(bits: f64) -> usize {
    (bits / BITS_PER_PRIME) as usize + 1
}

/// What it takes to find this many primes, and to rebuild `numbers` numbers from residues.
pub(crate) fn estimate(primes: usize, numbers: usize) -> Estimate {
    let (primes, numbers) = (primes as f64, numbers as f64);
    let nanos = 2000.0 * primes + (numbers + 1.0) * primes * (100.0 + 2.0 * primes);
    Estimate {
        bytes: numbers * (24.0 * primes + 100.0),
        seconds: nanos * 1e-9,
    }
}

/// `residue / n!` modulo a prime above `n`.
pub(crate) fn over_factorial(residue: u64, n: u64, prime: u64) -> u64 {
    let factorial = (2..=n).fold(1, |product, factor| product.mulm(factor, &prime));
    quotient(residue, factorial, prime)
}

fn quotient(dividend: u64, divisor: u64, prime: u64) -> u64 {
    dividend.mulm(
        divisor
            .invm(&prime)
            .expect("no factor of the divisor is this prime"),
        &prime,
    )
}

/// Rebuilds numbers from their residues, by Garner's method.
pub(crate) struct Crt {
    primes: Vec<u64>,
    /// For each prime, 1 over the product of those before it.
    inverses: Vec<u64>,
}

impl Crt {
    pub fn new(primes: Vec<u64>) -> Self {
        let mut product = BigUint::from(1u8);
        let inverse = |&prime: &u64| {
            let inverse = quotient(1, remainder(&product, prime), prime);
            product *= prime;
            inverse
        };
        Self {
            inverses: primes.iter().map(inverse).collect(),
            primes,
        }
    }

    pub fn number(&self, residues: impl Iterator<Item = u64>) -> BigUint {
        let (mut number, mut product) = (BigUint::ZERO, BigUint::from(1u8));
        for ((residue, &prime), inverse) in residues.zip(&self.primes).zip(&self.inverses) {
            number += &product
                * residue
                    .subm(remainder(&number, prime), &prime)
                    .mulm(inverse, &prime);
            product *= prime;
        }
        number
    }
}

fn remainder(number: &BigUint, prime: u64) -> u64 {
    (number % prime).iter_u64_digits().next().unwrap_or(0)
}

/// The exact count, from the residues of all its [`shares`](crate::Job::shares) in their order.
pub fn join_shares(residues: &[u64]) -> BigUint {
    Crt::new(primes().take(residues.len()).collect()).number(residues.iter().copied())
}
