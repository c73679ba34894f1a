//! When two labels of an edge list are the same.
//!
//! Spellings that look identical are one label. Those that only look alike, as `Ivy` and `ivy` do,
//! may be a slip or may be meant, as the genotypes `Aa` and `AA` are, and the user is asked.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::Options;
use super::counts::Line;
use crate::failure::{Result, quoted, refuse};

/// The rows, or the columns, in the order of their first appearance.
#[derive(Default)]
pub struct Roster<'a> {
    pub lines: Vec<Line<'a>>,
    by_bytes: HashMap<&'a str, u32>,
    by_likeness: HashMap<String, u32>,
}

impl<'a> Roster<'a> {
    /// The index of `label`, which stands on `line` of the file.
    pub fn index(&mut self, label: &'a str, line: u32, options: &Options) -> Result<u32> {
        if let Some(&index) = self.by_bytes.get(label) {
            return Ok(index);
        }
        // An empty label passes only on the line of a dropped one.
        let kept = !label.is_empty() && !options.drops(label);
        let next = self.lines.len() as u32;
        let index = match kept && !options.exact_labels {
            true => *self.by_likeness.entry(likeness(label)).or_insert(next),
            false => next,
        };
        match self.lines.get(index as usize) {
            None => self.lines.push(Line {
                labels: vec![label],
                first_seen: line,
                kept,
            }),
            Some(known) if looks(known.labels[0]) != looks(label) => refuse!(
                "{} on line {line} is nearly {} on line {}; spell them alike, or add \
                 --exact-labels to keep them apart",
                quoted(label),
                quoted(known.labels[0]),
                known.first_seen
            ),
            Some(_) => {}
        }
        self.by_bytes.insert(label, index);
        Ok(index)
    }
}

/// Forgets the kind of each space, and how accents are composed.
fn looks(label: &str) -> String {
    let words: Vec<_> = label.split_whitespace().collect();
    words.join(" ").nfc().collect()
}

/// Also forgets case, the width of letters, and a final period.
fn likeness(label: &str) -> String {
    let plain: String = looks(label.trim_end_matches('.')).nfkc().collect();
    plain.to_lowercase()
}
