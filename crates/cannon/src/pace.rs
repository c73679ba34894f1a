//! Estimates, progress and cancellation for a run of steps whose cost grows.

use occupancy::ring::Cost;
use occupancy::{Control, Error, Estimate};

/// Work between two reports, in nanoseconds.
const REPORT_EVERY: f64 = 1e6;

/// Keeps account of admitted work, and reports on it about once a millisecond.
pub(crate) struct Pace<'a> {
    control: &'a Control,
    /// In estimated nanoseconds, as are the others.
    total: f64,
    done: f64,
    reported: f64,
}

impl<'a> Pace<'a> {
    /// Admits work of `nanos` that holds `bytes`.
    pub fn start(control: &'a Control, bytes: f64, nanos: f64) -> Result<Self, Error> {
        let seconds = nanos / 1e9;
        control.admit(Estimate { bytes, seconds })?;
        control.report(0.0)?;
        Ok(Self {
            control,
            total: nanos,
            done: 0.0,
            reported: 0.0,
        })
    }

    /// How many steps of `nanos` each to take before the next call to [`Pace::spend`].
    pub fn stride(nanos: f64) -> u64 {
        ((REPORT_EVERY / nanos) as u64).clamp(1, 1 << 16)
    }

    /// Records work done, and fails if the rest is cancelled.
    pub fn spend(&mut self, nanos: f64) -> Result<(), Error> {
        self.done += nanos;
        if self.done - self.reported < REPORT_EVERY {
            return Ok(());
        }
        self.reported = self.done;
        self.control.report(self.done / self.total)
    }
}

/// The time of a step of `products` multiply-adds. Each waits for the last, where those of
/// [`Cost::nanos`] are in a long run, hence the constant.
pub(crate) fn step_nanos(products: f64, cost: Cost) -> f64 {
    products * (0.3 + cost.nanos)
}

/// The mean of `f` from 0 to 1, by the midpoint rule.
pub(crate) fn mean(f: impl Fn(f64) -> f64) -> f64 {
    [0.125, 0.375, 0.625, 0.875].map(f).iter().sum::<f64>() / 4.0
}
