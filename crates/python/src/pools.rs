//! Thread pools, kept between calls so that a small call starts no thread.
//!
//! Each call has a pool to itself. In a shared one, a call from another Python thread could take every
//! worker, and hold up both a small call and Ctrl-C. Rayon's global pool is never used: a forked child
//! would inherit it without its threads, and wait for them forever.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{mem, process};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Beyond this many idle pools, the oldest ends.
const MAX_IDLE: usize = 8;

/// What a main thread usually has: the work that it would do runs here.
const STACK_BYTES: usize = 8 << 20;

struct Idle {
    /// The process that has the threads.
    process: u32,
    /// Each with the number of threads that was asked for.
    pools: Vec<(usize, ThreadPool)>,
}

static IDLE: Mutex<Idle> = Mutex::new(Idle {
    process: 0,
    pools: Vec::new(),
});

/// Lends `work` a pool of `threads` threads, where 0 is rayon's default.
pub fn with_pool<T>(
    py: Python,
    threads: usize,
    work: impl FnOnce(&ThreadPool) -> T,
) -> PyResult<T> {
    let kept = {
        let pools = &mut idle(py).pools;
        let index = pools.iter().rposition(|(size, _)| *size == threads);
        index.map(|index| pools.remove(index).1)
    };
    let pool = kept.map_or_else(|| start(threads), Ok)?;
    let result = work(&pool);
    let pools = &mut idle(py).pools;
    pools.push((threads, pool));
    if pools.len() > MAX_IDLE {
        pools.remove(0);
    }
    Ok(result)
}

/// Python forks only under the GIL, so a lock taken under it is never inherited locked.
fn idle(_: Python) -> MutexGuard<'static, Idle> {
    let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    let process = process::id();
    if mem::replace(&mut idle.process, process) != process {
        // Dropping a parent's pool would take locks that its threads may have held at the fork.
        mem::forget(mem::take(&mut idle.pools));
    }
    idle
}

fn start(threads: usize) -> PyResult<ThreadPool> {
    let builder = ThreadPoolBuilder::new().num_threads(threads);
    (builder.stack_size(STACK_BYTES).build())
        .map_err(|error| PyOSError::new_err(format!("cannot start threads: {error}")))
}
