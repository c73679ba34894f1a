//! Defines a modulus with its own reduction, checks its laws, and counts cannons with it.

use occupancy_cannon::ring::{Mod, Modulus, laws};
use occupancy_cannon::{Board, Error, Method};

/// The prime 2^61 − 1. Since 2^61 is 1 modulo it, a number reduces to the sum of its 61-bit digits.
struct Mersenne61;

impl Modulus for Mersenne61 {
    fn modulus(&self) -> u64 {
        (1 << 61) - 1
    }

    fn reduce(&self, x: u128) -> u64 {
        let q = self.modulus();
        let digits = (x as u64 & q) + ((x >> 61) as u64 & q) + (x >> 122) as u64;
        let folded = (digits & q) + (digits >> 61);
        if folded >= q { folded - q } else { folded }
    }
}

fn main() -> Result<(), Error> {
    let ring = Mod::with(Mersenne61);
    laws::check(&ring);

    let board = Board::new(100, 100);
    println!(
        "100 × 100, by the engine:     {}",
        board.method(Method::Engine).count(&ring)?
    );
    println!("100 × 100, by the recurrence: {}", board.count(&ring)?);
    println!(
        "10^6 × 10^6:                  {}",
        Board::new(1_000_000, 1_000_000).count(&ring)?
    );
    Ok(())
}
