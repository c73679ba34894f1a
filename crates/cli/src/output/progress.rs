//! The progress bar. The threads that do the work draw it, so it needs none of its own.

use std::io::{self, IsTerminal};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use occupancy::Control;

const DELAY: Duration = Duration::from_secs(1);
const STEPS: u64 = 10_000;

/// There is one terminal, so there is one bar.
static STATE: Mutex<State> = Mutex::new(State::Idle);

enum State {
    Idle,
    Waiting(Instant),
    Shown(ProgressBar),
}

/// Has the work under `control` fill the `part` of the bar, if stderr is a terminal.
pub fn watch(control: Control, part: Range<f64>) -> Control {
    match io::stderr().is_terminal() {
        true => {
            control.on_progress(move |done| advance(part.start + done * (part.end - part.start)))
        }
        false => control,
    }
}

/// Erases the bar. It returns after another second of work.
pub fn clear() {
    let mut state = STATE.lock().unwrap_or_else(PoisonError::into_inner);
    if let State::Shown(bar) = std::mem::replace(&mut *state, State::Idle) {
        bar.finish_and_clear();
    }
}

fn advance(fraction: f64) {
    // A worker does not wait for another to finish drawing.
    let Ok(mut state) = STATE.try_lock() else {
        return;
    };
    let position = (fraction * STEPS as f64) as u64;
    match &*state {
        State::Idle => *state = State::Waiting(Instant::now()),
        State::Waiting(since) if since.elapsed() >= DELAY => {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}% {elapsed:>4}");
            let bar = ProgressBar::new(STEPS)
                .with_style(style.expect("the template is valid"))
                .with_elapsed(since.elapsed());
            bar.set_position(position);
            *state = State::Shown(bar);
        }
        State::Waiting(_) => {}
        State::Shown(bar) => bar.set_position(position),
    }
}
