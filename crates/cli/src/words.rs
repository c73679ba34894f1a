//! The words of a stream, each as soon as it has arrived.

use std::io::BufRead;

use encoding_rs::{Decoder, UTF_8};

use crate::failure::{Failure, Result, quoted, refuse};

/// Far longer than any number that fits in a word.
const MAX_WORD_BYTES: usize = 1000;

pub struct Words<R> {
    input: R,
    /// Gone once the input has ended.
    decoder: Option<Decoder>,
    text: String,
    /// How much of `text` has been taken.
    taken: usize,
    line: u64,
}

impl<R: BufRead> Words<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            decoder: Some(UTF_8.new_decoder()),
            text: String::new(),
            taken: 0,
            line: 1,
        }
    }

    /// The line of the last word, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The next word. `before_waiting` is called before any read that could block.
    pub fn next(&mut self, mut before_waiting: impl FnMut() -> Result<()>) -> Result<Option<&str>> {
        let len = loop {
            let rest = &self.text[self.taken..];
            let word = rest.trim_start();
            let gap = rest.len() - word.len();
            self.line += rest[..gap].matches('\n').count() as u64;
            self.taken += gap;
            match word.find(char::is_whitespace) {
                Some(len) => break len,
                None if self.decoder.is_none() => break word.len(),
                None if word.len() > MAX_WORD_BYTES => refuse!("{} is too long", quoted(word)),
                None => before_waiting().and_then(|()| self.refill())?,
            }
        };
        self.taken += len;
        Ok((len > 0).then(|| &self.text[self.taken - len..self.taken]))
    }

    fn refill(&mut self) -> Result<()> {
        self.text.drain(..std::mem::take(&mut self.taken));
        let unreadable = |error| Failure::Other(format!("cannot read the input: {error}"));
        let bytes = self.input.fill_buf().map_err(unreadable)?;
        let ended = bytes.is_empty();
        if let Some(decoder) = &mut self.decoder {
            (self.text).reserve(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
            let (_, read, _) = decoder.decode_to_string(bytes, &mut self.text, ended);
            self.input.consume(read);
        }
        self.decoder.take_if(|_| ended);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    #[test]
    fn words_and_lines_do_not_depend_on_how_the_input_is_cut() {
        let text = "\u{feff}12\t345\r\n\r\n6\u{a0}é7";
        for capacity in 1..text.len() {
            let mut words = Words::new(BufReader::with_capacity(capacity, text.as_bytes()));
            for (word, line) in [("12", 1), ("345", 1), ("6", 3), ("é7", 3)] {
                assert_eq!(words.next(|| Ok(())).unwrap(), Some(word));
                assert_eq!(words.line(), line);
            }
            assert_eq!(words.next(|| Ok(())).unwrap(), None);
        }
    }
}
