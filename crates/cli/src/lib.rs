//! The commands `occupancy` and `cannon`. All reading of files and all printing happen here.
//!
//! This library exists so that the two binaries can share code. To count from Rust, use the
//! crates `occupancy` and `occupancy-cannon`.

mod commands;
mod failure;
mod output;
mod parse;
mod table;
mod words;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

use failure::{Failure, Result};
use output::Output;

/// Runs `occupancy` on the arguments of this process.
pub fn occupancy() -> ExitCode {
    run(|out| commands::Occupancy::parse().run(out))
}

/// Runs `cannon` on the arguments of this process.
pub fn cannon() -> ExitCode {
    run(|out| commands::Cannon::parse().run(out))
}

fn run(command: impl FnOnce(&mut Output) -> Result<()>) -> ExitCode {
    let mut out = Output::new();
    let result = command(&mut out);
    output::progress::clear();
    let flushed = out.flush();
    match result.and(flushed) {
        Ok(()) => ExitCode::SUCCESS,
        // The reader has all that it wants, as `head` does.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            output::note(format_args!("error: {failure}"));
            ExitCode::from(failure.status())
        }
    }
}
