//! The formats of sampled matrices.

use std::collections::{HashMap, HashSet};

use unicode_width::UnicodeWidthStr;

use super::decimal;
use crate::failure::printable;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Aligned grids, for people
    Text,
    /// A line `sample,row,column,value` for each cell, for R and pandas
    Csv,
    /// A line for each matrix, as a JSON array of rows
    Jsonl,
}

/// The labels of the rows and of the columns, where a file had them.
pub type Labels = [Option<Vec<String>>; 2];

/// Prints matrices of one shape.
pub struct Printer {
    format: Format,
    shape: [usize; 2],
    /// As the format writes them.
    labels: Labels,
    usual_bytes: usize,
}

impl Printer {
    pub fn new(format: Format, shape: [usize; 2], labels: Labels) -> Self {
        let labels = labels.map(|labels| match format {
            Format::Text => Some(labels?.iter().map(|label| printable(label)).collect()),
            Format::Csv => Some(distinct(labels?).map(|label| csv_field(&label)).collect()),
            Format::Jsonl => None,
        });
        let [row, column] = labels.each_ref().map(|labels: &Option<Vec<String>>| {
            labels.iter().flatten().map(String::len).max().unwrap_or(0)
        });
        let cell = match format {
            Format::Csv => row + column + 20,
            Format::Text | Format::Jsonl => column + 2,
        };
        let line = shape[1].saturating_mul(cell).saturating_add(row + 2);
        Self {
            format,
            shape,
            labels,
            usual_bytes: line.saturating_mul(shape[0] + 1),
        }
    }

    pub fn cells(&self) -> usize {
        self.shape[0] * self.shape[1]
    }

    /// About how long the text of one matrix is. It is never 0.
    pub fn usual_bytes(&self) -> usize {
        self.usual_bytes
    }

    /// What comes before the first matrix.
    pub fn header(&self) -> &'static [u8] {
        match self.format {
            Format::Csv => b"sample,row,column,value\n",
            Format::Text | Format::Jsonl => b"",
        }
    }

    /// Appends the matrix that is `number` in its stream, from 1.
    pub fn push(&self, out: &mut Vec<u8>, number: u64, cells: &[u32]) {
        let [height, width] = self.shape;
        let rows = (0..height).map(|row| &cells[row * width..][..width]);
        let largest = cells.iter().copied().max().unwrap_or(0);
        match self.format {
            Format::Text => self.push_text(out, number, rows, largest),
            Format::Csv => self.push_csv(out, number, rows),
            Format::Jsonl => push_json(out, rows, largest),
        }
    }

    fn push_text<'a>(&self, out: &mut Vec<u8>, number: u64, rows: impl Rows<'a>, largest: u32) {
        let digits = |n: u32| n.checked_ilog10().unwrap_or(0) as usize + 1;
        let pad = |out: &mut Vec<u8>, spaces: usize| out.resize(out.len() + spaces, b' ');
        let [row_labels, col_labels] = &self.labels;
        let margin = row_labels.iter().flatten().map(|label| label.width() + 1);
        let margin = margin.max().unwrap_or(0);
        let mut widths = vec![digits(largest); self.shape[1]];
        if number > 1 {
            out.push(b'\n');
        }
        if let Some(labels) = col_labels {
            pad(out, margin);
            for (label, width) in labels.iter().zip(&mut widths) {
                *width = label.width().max(*width);
                pad(out, *width - label.width());
                out.extend_from_slice(label.as_bytes());
                out.push(b' ');
            }
            close(out, b' ', b'\n');
        }
        let is_narrow = widths.iter().all(|&width| width == 1);
        for (index, row) in rows.enumerate() {
            if let Some(labels) = row_labels {
                out.extend_from_slice(labels[index].as_bytes());
                pad(out, margin - labels[index].width());
            }
            if is_narrow {
                push_digits(out, row, b' ');
            } else {
                for (&cell, width) in row.iter().zip(&widths) {
                    pad(out, width - digits(cell));
                    decimal::push(out, cell.into());
                    out.push(b' ');
                }
            }
            close(out, b' ', b'\n');
        }
    }

    fn push_csv<'a>(&self, out: &mut Vec<u8>, number: u64, rows: impl Rows<'a>) {
        let push_label = |out: &mut Vec<u8>, side: usize, index: usize| {
            match &self.labels[side] {
                Some(labels) => out.extend_from_slice(labels[index].as_bytes()),
                None => decimal::push(out, index as u64 + 1),
            }
            out.push(b',');
        };
        let mut start = Vec::new();
        for (index, row) in rows.enumerate() {
            start.clear();
            decimal::push(&mut start, number);
            start.push(b',');
            push_label(&mut start, 0, index);
            for (column, &cell) in row.iter().enumerate() {
                out.extend_from_slice(&start);
                push_label(out, 1, column);
                decimal::push(out, cell.into());
                out.push(b'\n');
            }
        }
    }
}

trait Rows<'a>: Iterator<Item = &'a [u32]> {}
impl<'a, I: Iterator<Item = &'a [u32]>> Rows<'a> for I {}

fn push_json<'a>(out: &mut Vec<u8>, rows: impl Rows<'a>, largest: u32) {
    out.push(b'[');
    for row in rows {
        out.push(b'[');
        if largest < 10 {
            push_digits(out, row, b',');
        } else {
            for &cell in row {
                decimal::push(out, cell.into());
                out.push(b',');
            }
        }
        close(out, b',', b']');
        out.push(b',');
    }
    close(out, b',', b']');
    out.push(b'\n');
}

/// Appends cells below 10, each with its separator, in a loop that compiles to vector code.
fn push_digits(out: &mut Vec<u8>, row: &[u32], separator: u8) {
    out.extend(row.iter().flat_map(|&cell| [b'0' + cell as u8, separator]));
}

/// Ends a list with `end`, in place of the separator after its last item.
fn close(out: &mut Vec<u8>, separator: u8, end: u8) {
    out.pop_if(|last| *last == separator);
    out.push(end);
}

/// A label that stays text: an apostrophe goes before whatever a spreadsheet would take for a formula.
fn csv_field(label: &str) -> String {
    let guard = if label.starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("\"{guard}{}\"", label.replace('"', "\"\""))
}

/// Numbers the repeats of a label, since the long form knows a row by nothing else.
fn distinct(labels: Vec<String>) -> impl Iterator<Item = String> {
    let mut taken: HashSet<String> = labels.iter().cloned().collect();
    let mut times = HashMap::<String, u64>::new();
    labels.into_iter().map(move |label| {
        let times = times.entry(label.clone()).or_default();
        loop {
            *times += 1;
            let numbered = format!("{label} ({times})");
            match *times {
                1 => return label,
                _ if taken.insert(numbered.clone()) => return numbered,
                _ => {}
            }
        }
    })
}
