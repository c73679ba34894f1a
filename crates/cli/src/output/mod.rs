//! Results go to stdout, and everything else to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use crate::failure::Result;

/// The size of a pipe on Linux. Larger writes gain nothing.
const BUFFER_BYTES: usize = 1 << 16;

/// Buffered stdout.
pub struct Output {
    buffer: Vec<u8>,
}

impl Output {
    pub fn new() -> Self {
        Self { buffer: Vec::new() }
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        if bytes.len() >= BUFFER_BYTES {
            self.flush()?;
            return self.send(bytes);
        }
        self.buffer.extend_from_slice(bytes);
        self.flush_if_full()
    }

    pub fn line(&mut self, text: impl Display) -> Result<()> {
        self.bytes(format!("{text}\n").as_bytes())
    }

    pub fn flush(&mut self) -> Result<()> {
        let result = self.send(&self.buffer);
        self.buffer.clear();
        result
    }

    fn flush_if_full(&mut self) -> Result<()> {
        match self.buffer.len() < BUFFER_BYTES {
            true => Ok(()),
            false => self.flush(),
        }
    }

    fn send(&self, bytes: &[u8]) -> Result<()> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(bytes)?;
        Ok(stdout.flush()?)
    }
}

/// Tells the user something that is not a result. A closed stderr is no reason to stop.
pub fn note(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}
