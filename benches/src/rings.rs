//! Rings side by side, on the same boards.

use std::hint::black_box;

use occupancy_cannon::ring::{Mod, Modulus, Ring, laws};
use occupancy_cannon::{Board, Method};

use crate::{Group, Kind, Suite, textbook};

/// The sides of the boards: small enough for the rings of big integers to join in.
const ENGINE_SIDES: [u64; 2] = [100, 200];
const RECURRENCE_SIDES: [u64; 2] = [1000, 3000];

/// Two tables of a [`Suite`], for the engine and for the recurrence, with a line for each ring.
pub struct Rings<'a> {
    suite: &'a mut Suite,
    engine: Group,
    recurrence: Group,
}

impl<'a> Rings<'a> {
    /// Starts the tables, with the textbook DP modulo `Q` as the engine's baseline.
    pub fn beside_textbook<const Q: u64>(suite: &'a mut Suite) -> Self {
        let engine = suite.group("rings-engine", "Rings in the engine", Kind::Rivals);
        let recurrence = suite.group("rings-recurrence", "Rings in the recurrence", Kind::Rivals);
        for side in ENGINE_SIDES {
            suite.time(engine, "textbook DP", square(side), || {
                textbook::count::<Q>(black_box(side), black_box(side))
            });
        }
        Self {
            suite,
            engine,
            recurrence,
        }
    }

    /// Times a ring.
    pub fn ring(&mut self, name: &str, ring: impl Ring) {
        let methods = [
            (self.engine, Method::Engine, ENGINE_SIDES),
            (self.recurrence, Method::Recurrence, RECURRENCE_SIDES),
        ];
        for (group, method, sides) in methods {
            for side in sides {
                self.suite.time(group, name, square(side), || {
                    let job = black_box(Board::new(side, side)).method(method);
                    job.count(black_box(&ring)).expect("the board is small")
                });
            }
        }
    }

    /// Times a way of reducing, once it has passed the law suite.
    ///
    /// # Panics
    ///
    /// If it breaks a law, with the law's name.
    pub fn modulus(&mut self, name: &str, modulus: impl Modulus) {
        let ring = Mod::with(modulus);
        laws::check(&ring);
        self.ring(name, ring);
    }
}

fn square(side: u64) -> String {
    format!("{side}x{side}")
}
