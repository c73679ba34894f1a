//! Labelled counts: what a grid and an edge list both come to.

use std::fmt::{self, Display, Formatter};

use super::Side;
use crate::failure::{Result, quoted, refuse};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    Row,
    Column,
}

/// A row or a column.
pub struct Line<'a> {
    /// One for each label column; none if this side has no labels.
    pub labels: Vec<&'a str>,
    /// The line of the file on which it first appears.
    pub first_seen: u32,
    pub kept: bool,
}

/// A positive count, and the row and column that it is in.
#[derive(Clone, Copy)]
pub struct Entry {
    pub at: [u32; 2],
    pub count: u64,
}

pub struct Counts<'a> {
    /// The rows and the columns. Those left out stay, since the file's totals may include them.
    pub lines: [Vec<Line<'a>>; 2],
    /// At most one for each row and column.
    pub entries: Vec<Entry>,
    /// The parts of the file that are not in the table, described for the user.
    pub left_out: Vec<String>,
    /// The names of an edge list's fields that `--drop` took out.
    pub dropped_fields: Vec<&'a str>,
}

impl Axis {
    pub const BOTH: [Self; 2] = [Self::Row, Self::Column];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl Display for Axis {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(["row", "column"][*self as usize])
    }
}

impl Line<'_> {
    pub fn label(&self) -> String {
        let filled = self.labels.iter().filter(|label| !label.is_empty());
        filled.copied().collect::<Vec<_>>().join(" ")
    }
}

impl Entry {
    pub fn index(self, axis: Axis) -> usize {
        self.at[axis as usize] as usize
    }
}

impl<'a> Counts<'a> {
    pub fn lines(&self, axis: Axis) -> &[Line<'a>] {
        &self.lines[axis as usize]
    }

    /// The entries whose row and column are both kept.
    pub fn kept(&self) -> impl Iterator<Item = Entry> {
        let is_kept = |entry: &Entry| {
            Axis::BOTH
                .iter()
                .all(|&a| self.lines(a)[entry.index(a)].kept)
        };
        self.entries.iter().copied().filter(is_kept)
    }

    /// A row or column by its label, or else by its number.
    pub fn name(&self, axis: Axis, index: usize) -> String {
        match &self.lines(axis)[index] {
            line if line.labels.is_empty() => format!("{axis} {}", index + 1),
            line => format!("{axis} {}", quoted(&line.label())),
        }
    }

    pub fn place(&self, entry: Entry) -> String {
        let [row, column] = Axis::BOTH.map(|axis| self.name(axis, entry.index(axis)));
        let line = self.lines(Axis::Row)[entry.index(Axis::Row)].first_seen;
        format!("{row} (line {line}), {column}")
    }

    /// Notes what each `--drop` took out. One that took nothing is probably misspelt.
    pub fn account_for_drops(&mut self, labels: &[String]) -> Result<()> {
        for label in labels.iter().map(|label| label.trim()) {
            let has_label = |line: &&Line| !line.kept && line.labels.contains(&label);
            let [rows, cols] = Axis::BOTH.map(|a| self.lines(a).iter().filter(has_label).count());
            let fields = self.dropped_fields.iter().filter(|&&f| f == label).count();
            let taken: Vec<_> = [(rows, "row"), (cols, "column"), (fields, "field")]
                .into_iter()
                .filter(|&(count, _)| count > 0)
                .map(|(count, noun)| format!("{count} {noun}{}", if count > 1 { "s" } else { "" }))
                .collect();
            let label = quoted(label);
            if taken.is_empty() {
                refuse!("--drop {label}: no row or column has that label");
            }
            (self.left_out).push(format!("{} labelled {label}", taken.join(" and ")));
        }
        Ok(())
    }

    /// The sums and labels of the kept rows or columns. With `presence`, each entry counts as 1.
    pub fn side(&self, axis: Axis, presence: bool) -> Result<Side> {
        let lines = self.lines(axis);
        let mut sums = vec![0u64; lines.len()];
        for entry in self.kept() {
            let index = entry.index(axis);
            match sums[index].checked_add(if presence { 1 } else { entry.count }) {
                Some(sum) => sums[index] = sum,
                None => refuse!("the sum of {} is too large", self.name(axis, index)),
            }
        }
        let kept = || lines.iter().zip(&sums).filter(|(line, _)| line.kept);
        let Some((first, _)) = kept().next() else {
            refuse!("no {axis} of counts is left");
        };
        let labels = || kept().map(|(line, _)| line.label()).collect();
        Ok(Side {
            sums: kept().map(|(_, &sum)| sum).collect(),
            labels: (!first.labels.is_empty()).then(labels),
        })
    }
}
