//! Rings as values: the arithmetic that the `occupancy` engine counts in.

mod exact;
mod ring;

pub use exact::Exact;
pub use num_bigint::BigUint;
pub use ring::{Cost, Ring, Term};
