//! The margins of a user's own table.
//!
//! A file passes through these steps, and any of them may refuse it:
//!
//! 1. [`source`]: bytes to text;
//! 2. [`separator`] and [`sheet`]: text to records of cells;
//! 3. [`grid`] (with [`title`] and [`layout`]) or [`edges`] (with [`spelling`]): records to labelled [`Counts`], each
//!    number read by [`cell`];
//! 4. [`totals`]: rows and columns of totals are checked and left out.

mod cell;
mod counts;
mod edges;
mod grid;
mod layout;
mod options;
mod separator;
mod sheet;
mod source;
mod spelling;
mod title;
mod totals;

use std::fmt::{self, Display, Formatter};
use std::path::Path;

use occupancy::Entries;

use crate::failure::{Result, quoted, refuse};
use counts::{Axis, Counts};
pub use options::Options;
use separator::Separator;
use sheet::Sheet;

/// What a file comes to. Its `Display` tells the user what was read.
pub struct Table {
    pub rows: Side,
    pub cols: Side,
    pub entries: Entries,
    separator: Separator,
    left_out: Vec<String>,
}

/// The rows, or the columns, in file order.
pub struct Side {
    pub sums: Vec<u64>,
    pub labels: Option<Vec<String>>,
}

/// Reads the file at `path`, or stdin for `-`.
pub fn read(path: &Path, options: &Options, entries: Entries) -> Result<Table> {
    source::read(path, options.encoding)
        .and_then(|text| parse(&text, options, entries))
        .map_err(|failure| failure.at(source::name(path)))
}

fn parse(text: &str, options: &Options, entries: Entries) -> Result<Table> {
    let separator = options.separator.unwrap_or_else(|| separator::find(text));
    let sheet = Sheet::split(text, separator);
    let records = sheet.records()?;
    let mut counts = match options.edges {
        true => edges::read(&records, options)?,
        false => grid::read(&records, options)?,
    };
    counts.account_for_drops(&options.drop)?;
    totals::leave_out(&mut counts, options.totals)?;
    if entries == Entries::Binary && !options.presence {
        require_binary(&counts)?;
    }
    Ok(Table {
        rows: counts.side(Axis::Row, options.presence)?,
        cols: counts.side(Axis::Column, options.presence)?,
        entries,
        separator,
        left_out: counts.left_out,
    })
}

/// A table with larger counts has two null models, and only the user knows which is meant.
fn require_binary(counts: &Counts) -> Result<()> {
    if let Some(entry) = counts.kept().find(|entry| entry.count > 1) {
        refuse!(
            "{} has a count of {}, so this is not a table of 0 and 1; add --presence to read \
             every positive count as 1, or --entries integer to keep the counts",
            counts.place(entry),
            entry.count
        );
    }
    Ok(())
}

impl Display for Table {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(
            f,
            "read a {} × {} table, separated by {}, with {} entries and total {}",
            self.rows.sums.len(),
            self.cols.sums.len(),
            self.separator,
            self.entries,
            self.rows.sums.iter().map(|&sum| sum as u128).sum::<u128>()
        )?;
        for (name, side) in [("row", &self.rows), ("column", &self.cols)] {
            match side.labels.as_deref().unwrap_or_default() {
                [] => write!(f, "\n{name} labels: none"),
                [only] => write!(f, "\n{name} label: {}", quoted(only)),
                [first, .., last] => {
                    write!(f, "\n{name} labels: {} to {}", quoted(first), quoted(last))
                }
            }?;
        }
        (self.left_out.iter()).try_for_each(|part| write!(f, "\nleft out: {part}"))
    }
}
