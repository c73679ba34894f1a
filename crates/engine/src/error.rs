//! What can go wrong.

use crate::Estimate;

/// Why a count, a plan or a sampler was not made.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The modulus was 0.
    #[error("the modulus must be at least 1")]
    ZeroModulus,
    /// The work was refused before it began.
    #[error("this needs {estimate}, which is over the {limit}")]
    OverLimit {
        /// What the work would take.
        estimate: Estimate,
        /// The limit that it passes.
        limit: Limit,
    },
    /// The caller asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// A limit of a [`Control`](crate::Control), with its value.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Limit {
    /// In bytes.
    #[error("memory limit of {}", crate::units::Bytes(*.0))]
    Memory(f64),
    /// In seconds.
    #[error("time limit of {}", crate::units::Seconds(*.0))]
    Time(f64),
}
