//! Count matrices with given row and column sums, exactly or in any ring, and draw them uniformly.

mod arithmetic;
mod control;
mod crt;
mod dp;
mod error;
mod exact;
mod existence;
mod job;
mod margins;
mod plan;
mod problem;
mod sample;
mod shares;
mod span;
#[cfg(test)]
mod tests;
pub mod units;
mod upper;

pub use arithmetic::{Arithmetic, RingVisitor};
pub use control::{Control, Estimate};
pub use error::{Error, Limit};
pub use existence::Obstacle;
pub use job::{Job, Plan, Task};
pub use margins::{Entries, MAX_LINES, MAX_SUM, Margins, Side, Sum};
pub use occupancy_ring as ring;
pub use occupancy_ring::BigUint;
pub use sample::{Batch, Matrix, Sampler};
pub use shares::join_shares;
