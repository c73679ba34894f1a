//! Limits, progress and cancellation.

use std::fmt::{self, Debug, Display, Formatter};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use crate::units::{Bytes, Seconds};
use crate::{Error, Limit};

/// The limits that work must stay under, and the caller's ways to watch it and to stop it.
///
/// The default limits are half of the machine's memory and an estimated hour. Threads are those of
/// the current rayon pool.
///
/// ```
/// use std::time::Duration;
/// use occupancy::{Control, Estimate};
///
/// let control = Control::new().max_memory(500_000_000).max_time(Duration::from_secs(60));
/// assert!(control.admit(Estimate { bytes: 1e6, seconds: 1.0 }).is_ok());
/// assert!(control.admit(Estimate { bytes: 1e9, seconds: 1.0 }).is_err());
/// ```
#[derive(Clone, Default)]
pub struct Control {
    max_memory: Option<u64>,
    max_time: Option<Duration>,
    progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
    cancel: Option<Arc<AtomicBool>>,
}

/// What some work is expected to take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// Peak memory.
    pub bytes: f64,
    /// Wall time.
    pub seconds: f64,
}

const DEFAULT_MAX_TIME: Duration = Duration::from_secs(3600);

/// Work this small is admitted by default without asking the system how much memory it has.
const NEGLIGIBLE_BYTES: f64 = 32e6;

static HALF_OF_MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let container = system.cgroup_limits().map(|limits| limits.total_memory);
    container.unwrap_or(system.total_memory()) / 2
});

impl Control {
    /// The default limits, with no one watching.
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses work that needs more than `bytes` of memory.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.max_memory = Some(bytes);
        self
    }

    /// Refuses work that is expected to take longer than `time`. Work once accepted runs to its end.
    pub fn max_time(mut self, time: Duration) -> Self {
        self.max_time = Some(time);
        self
    }

    /// Calls `progress` with the fraction done, from any thread, up to thousands of times a second.
    pub fn on_progress(mut self, progress: impl Fn(f64) + Send + Sync + 'static) -> Self {
        self.progress = Some(Arc::new(progress));
        self
    }

    /// Stops the work with [`Error::Cancelled`] soon after `flag` is set.
    pub fn cancelled_by(mut self, flag: Arc<AtomicBool>) -> Self {
        self.cancel = Some(flag);
        self
    }

    /// Checks an estimate against the limits.
    pub fn admit(&self, estimate: Estimate) -> Result<(), Error> {
        let max_seconds = self.max_time.unwrap_or(DEFAULT_MAX_TIME).as_secs_f64();
        let limit = if !self.fits(estimate.bytes) {
            Limit::Memory(self.max_bytes())
        } else if estimate.seconds > max_seconds {
            Limit::Time(max_seconds)
        } else {
            return Ok(());
        };
        Err(Error::OverLimit { estimate, limit })
    }

    /// Passes on the fraction done, and fails if the work is cancelled.
    pub fn report(&self, fraction: f64) -> Result<(), Error> {
        if let Some(progress) = &self.progress {
            progress(fraction.min(1.0));
        }
        match &self.cancel {
            Some(flag) if flag.load(Ordering::Relaxed) => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    pub(crate) fn fits(&self, bytes: f64) -> bool {
        (self.max_memory.is_none() && bytes < NEGLIGIBLE_BYTES) || bytes <= self.max_bytes()
    }

    fn max_bytes(&self) -> f64 {
        self.max_memory.unwrap_or_else(|| *HALF_OF_MEMORY) as f64
    }
}

impl Debug for Control {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.debug_struct("Control")
            .field("max_memory", &self.max_memory)
            .field("max_time", &self.max_time)
            .finish_non_exhaustive()
    }
}

/// One piece of work after another, while the first one's memory is still held.
impl std::ops::Add for Estimate {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            seconds: self.seconds + other.seconds,
        }
    }
}

impl Display for Estimate {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(
            f,
            "about {} and {}",
            Bytes(self.bytes),
            Seconds(self.seconds)
        )
    }
}
