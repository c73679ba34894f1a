//! Count the ways to place cannons on a board so that none attacks another.
//!
//! A cannon captures by jumping one piece, so a placement is a 0/1 matrix with at most two ones in
//! each row and column. That is a small instance of the [`occupancy`] engine, and it also obeys
//! recurrences that reach far larger boards. Neither divides, so both work in any ring.
//!
//! ```
//! use occupancy_cannon::{Board, ring::Mod};
//!
//! assert_eq!(Board::new(1, 3).count_exact()?, 7u32.into());
//! assert_eq!(Board::new(100, 100).count(&Mod::constant::<9_999_973>())?, 792_607);
//! assert_eq!(Board::new(10u64.pow(18), 10u64.pow(18) + 5).count(&Mod::new(999_999)?)?, 22);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod coefficients;
mod diagonals;
mod integers;
mod job;
mod pace;
mod table;

pub use board::Board;
pub use job::{Job, Method};
pub use occupancy::{Arithmetic, BigUint, Control, Error, Estimate, ring};
pub use table::Row;
