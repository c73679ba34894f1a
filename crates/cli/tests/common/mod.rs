//! Runs the built commands.

#![allow(dead_code, reason = "each test file uses its own part")]

use std::time::Duration;

use assert_cmd::Command;

pub const OCCUPANCY: &str = env!("CARGO_BIN_EXE_occupancy");

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// Runs `program` with `args`, which are split at spaces, on the given stdin.
pub fn run(program: &str, args: &str, stdin: impl AsRef<[u8]>) -> Run {
    let output = Command::new(program)
        .args(args.split_whitespace().map(|arg| arg.trim_matches('\'')))
        .write_stdin(stdin.as_ref())
        .timeout(Duration::from_secs(120))
        .output()
        .unwrap();
    Run {
        status: output.status.code(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

pub fn occupancy(args: &str) -> Run {
    run(OCCUPANCY, args, "")
}

impl Run {
    /// The stdout of a command that must have succeeded.
    #[track_caller]
    pub fn output(&self) -> &str {
        assert_eq!(self.status, Some(0), "{self:?}");
        &self.stdout
    }

    /// Asserts the exit status, and that stderr holds each of `words`.
    #[track_caller]
    pub fn says(&self, status: i32, words: &[&str]) -> &Self {
        assert_eq!(self.status, Some(status), "{self:?}");
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in {self:?}");
        }
        self
    }
}
