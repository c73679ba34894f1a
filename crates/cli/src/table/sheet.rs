//! Text split into records of trimmed cells, without the empty space around them.

use std::borrow::Cow;
use std::collections::HashMap;

use super::separator::Separator;
use crate::failure::{Result, quoted, refuse};

/// The cells of a file, packed end to end so that each costs four bytes beyond its text.
pub struct Sheet {
    text: String,
    /// Where each cell starts in `text`, and then where the last one ends.
    bounds: Vec<u32>,
    /// For each record that is not empty: its line, its first cell, and the end of its filled cells.
    spans: Vec<[u32; 3]>,
    /// How many columns on the left are empty in every record.
    indent: usize,
    separator: Separator,
}

/// One line of a table, up to its last cell that is not empty.
#[derive(Clone, Copy)]
pub struct Record<'a> {
    sheet: &'a Sheet,
    span: &'a [u32; 3],
}

impl Sheet {
    pub fn split(text: &str, separator: Separator) -> Self {
        let spaced = separator == Separator::Space;
        let text = match spaced {
            true => Cow::Owned(text.replace('\t', " ")),
            false => Cow::Borrowed(text),
        };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator.byte())
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let mut sheet = Self {
            text: String::new(),
            bounds: vec![0],
            spans: Vec::new(),
            indent: usize::MAX,
            separator,
        };
        let mut record = csv::StringRecord::new();
        loop {
            // The reader's position is before the blank lines that it is about to skip.
            let position = reader.position();
            let ahead = &text.as_bytes()[position.byte() as usize..];
            let line = position.line() as usize + ahead.iter().take_while(|&&b| b == b'\n').count();
            let more = reader.read_record(&mut record);
            if !more.expect("valid text in memory, read flexibly, has no errors") {
                return sheet;
            }
            let cells = record.iter().map(trim);
            sheet.push(line, cells.filter(|cell| !(spaced && cell.is_empty())));
        }
    }

    fn push<'a>(&mut self, line: usize, cells: impl Iterator<Item = &'a str>) {
        let first = self.bounds.len() - 1;
        let mut end = first;
        for (column, cell) in cells.enumerate() {
            self.text.push_str(cell);
            self.bounds.push(self.text.len() as u32);
            if !cell.is_empty() {
                self.indent = self.indent.min(column);
                end = first + column + 1;
            }
        }
        self.bounds.truncate(end + 1);
        if end > first {
            self.spans.push([line, first, end].map(|n| n as u32));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Record<'_>> {
        self.spans.iter().map(|span| Record { sheet: self, span })
    }

    /// The records, if there are some and none has swallowed its neighbours.
    pub fn records(&self) -> Result<Vec<Record<'_>>> {
        if self.spans.is_empty() {
            refuse!("there is no table: the input is empty");
        }
        // A label may wrap, but it does not hold a whole line of cells.
        let separator = char::from(self.separator.byte());
        for record in self.iter() {
            let is_record = |line: &str| line.split(separator).count() >= record.len().max(2);
            let swallows = |cell: &str| cell.contains('\n') && cell.lines().any(is_record);
            if let Some(column) = record.cells().position(swallows) {
                refuse!(
                    "{} opens a quote that its line does not close",
                    record.show(column)
                );
            }
        }
        Ok(self.iter().collect())
    }
}

/// Trims a cell. After a space, as in `1, "a"`, quotes reach us as part of the cell.
fn trim(cell: &str) -> &str {
    let trimmed = cell.trim_matches(|c: char| c.is_whitespace() || "\u{feff}\u{200b}".contains(c));
    match trimmed.strip_prefix('"').and_then(|c| c.strip_suffix('"')) {
        Some(inside) if cell.starts_with(' ') => inside.trim(),
        _ => trimmed,
    }
}

impl<'a> Record<'a> {
    /// The line of the file on which it starts, from 1.
    pub fn line(self) -> u32 {
        self.span[0]
    }

    pub fn len(self) -> usize {
        (self.span[2] - self.span[1]) as usize - self.sheet.indent
    }

    /// The cell in `column`, which is empty past the record's end.
    pub fn get(self, column: usize) -> &'a str {
        if column >= self.len() {
            return "";
        }
        let Sheet { text, bounds, .. } = self.sheet;
        let index = self.span[1] as usize + self.sheet.indent + column;
        &text[bounds[index] as usize..bounds[index + 1] as usize]
    }

    pub fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.len()).map(move |column| self.get(column))
    }

    /// How many cells are not empty.
    pub fn filled(self) -> usize {
        self.cells().filter(|cell| !cell.is_empty()).count()
    }

    /// Says so if it is longer than the table is wide.
    pub fn fit(self, width: usize) -> Result<(), String> {
        match self.len() <= width {
            true => Ok(()),
            false => Err(format!(
                "{} is past the {width} cells that other lines have",
                self.show(self.len() - 1)
            )),
        }
    }

    /// The start of a sentence about a cell: its place in the file, and its text.
    pub fn show(self, column: usize) -> String {
        let (line, number) = (self.line(), self.sheet.indent + column + 1);
        match self.get(column) {
            "" => format!("line {line}, cell {number}"),
            text => format!("line {line}, cell {number}: {}", quoted(text)),
        }
    }
}

/// The commonest length of a record, and the greater of two that tie.
pub fn usual_len(records: &[Record]) -> usize {
    let mut times = HashMap::<usize, usize>::new();
    for record in records {
        *times.entry(record.len()).or_default() += 1;
    }
    let commonest = times.into_iter().max_by_key(|&(len, times)| (times, len));
    commonest.map_or(0, |(len, _)| len)
}
