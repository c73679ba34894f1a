//! Count matrices with given row and column sums, exactly or in any ring, and draw them uniformly.

mod arithmetic;
mod control;
mod error;
mod existence;
mod margins;
pub mod units;

pub use arithmetic::{Arithmetic, RingVisitor};
pub use control::{Control, Estimate};
pub use error::{Error, Limit};
pub use existence::Obstacle;
pub use margins::{Entries, MAX_LINES, MAX_SUM, Margins, Side, Sum};
pub use occupancy_ring as ring;
pub use occupancy_ring::BigUint;
