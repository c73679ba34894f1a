//! What the benchmarks share: the textbook baseline, and a [`Suite`] that times with criterion and
//! then writes a report. `docs/benchmarks.md` has the commands.

mod estimates;
mod plot;
mod report;
mod rings;
mod suite;
mod table;
pub mod textbook;

pub use rings::Rings;
pub use suite::{Group, Suite};
pub use table::Kind;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
