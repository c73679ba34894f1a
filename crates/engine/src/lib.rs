//! Count matrices with given row and column sums, exactly or in any ring, and draw them uniformly.

mod arithmetic;
mod control;
mod error;
pub mod units;

pub use arithmetic::Arithmetic;
pub use control::{Control, Estimate};
pub use error::{Error, Limit};
pub use occupancy_ring as ring;
pub use occupancy_ring::BigUint;
