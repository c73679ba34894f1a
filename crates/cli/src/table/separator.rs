//! Which character separates the cells.

use std::fmt::{self, Display, Formatter};

use super::cell::Cell;
use super::sheet::Sheet;

/// In rising order of trust: a label is likelier to hold a space than a tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Separator {
    Space,
    Comma,
    Semicolon,
    Tab,
}

use Separator::{Comma, Semicolon, Space, Tab};

/// How many lines the choice rests on.
const SAMPLE_LINES: usize = 100;

/// The separator that splits most lines and lays bare the most numbers. Spaces yield to any other
/// that splits most lines, or the label `Site 1` would lose its number to the table.
pub fn find(text: &str) -> Separator {
    let lines = text.split_inclusive('\n').take(SAMPLE_LINES);
    let sample = &text[..lines.map(str::len).sum()];
    let merit = |separator| {
        let sheet = Sheet::split(sample, separator);
        let split = || sheet.iter().filter(|record| record.len() > 1);
        let cells = split().flat_map(|record| record.cells());
        let numbers = cells.filter(|text| Cell::of(text).is_number()).count();
        let splits_most = separator != Space && 2 * split().count() >= sheet.iter().count();
        (splits_most, numbers, split().count(), separator)
    };
    let merits = [Comma, Semicolon, Tab].map(merit);
    merits.into_iter().fold(merit(Space), Ord::max).3
}

impl Separator {
    pub fn byte(self) -> u8 {
        match self {
            Space => b' ',
            Comma => b',',
            Semicolon => b';',
            Tab => b'\t',
        }
    }
}

impl Display for Separator {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Space => "spaces",
            Comma => "commas",
            Semicolon => "semicolons",
            Tab => "tabs",
        })
    }
}
