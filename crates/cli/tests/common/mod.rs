//! Runs the built commands.

#![allow(dead_code, reason = "each test file uses its own part")]

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, sync_channel};
use std::time::Duration;

use assert_cmd::Command;

pub const CANNON: &str = env!("CARGO_BIN_EXE_cannon");
pub const OCCUPANCY: &str = env!("CARGO_BIN_EXE_occupancy");

/// Only so that a command that hangs fails its test.
const PATIENCE: Duration = Duration::from_secs(120);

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
        .timeout(PATIENCE)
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

/// A command that is still running, to be read line by line. It is killed when dropped.
pub struct Live {
    child: Child,
    lines: Receiver<String>,
}

impl Live {
    pub fn start(program: &str, args: &str) -> Self {
        let mut child = std::process::Command::new(program)
            .args(args.split_whitespace())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = sync_channel(0);
        std::thread::spawn(move || {
            stdout
                .lines()
                .try_for_each(|line| sender.send(line.ok()?).ok())
        });
        Self { child, lines }
    }

    pub fn send(&mut self, text: &str) {
        let stdin = self.child.stdin.as_mut().unwrap();
        stdin.write_all(text.as_bytes()).unwrap();
    }

    pub fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap()
    }

    /// Closes the pipe, as `head` does, and asserts that the command ends quietly.
    pub fn hang_up(mut self) {
        self.lines = sync_channel(0).1;
        let stderr = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        assert_eq!((self.child.wait().unwrap().code(), &*stderr), (Some(0), ""));
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
