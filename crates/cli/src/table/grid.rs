//! The wide form: a line for each row, and a cell for each column.

use super::cell::Cell;
use super::counts::{Counts, Entry, Line};
use super::layout::{self, Layout};
use super::sheet::Record;
use super::{Options, title, totals};
use crate::failure::{Failure, Result, quoted, refuse};

pub fn read<'a>(records: &[Record<'a>], options: &Options) -> Result<Counts<'a>> {
    let mut left_out = Vec::new();
    let records = title::strip(records, options, &mut left_out)?;
    let layout = layout::find(records, options)?;
    let cols = columns(records[0], &layout, options)?;
    let (mut rows, mut entries) = (Vec::new(), Vec::new());
    for &record in &records[usize::from(layout.header)..] {
        let labels = (0..layout.label_columns).map(|column| record.get(column));
        let row = line(labels.collect(), record, 0, options)?;
        if row.kept {
            record.fit(layout.width).map_err(Failure::BadInput)?;
        }
        let is_total = totals::claim(&row).is_some();
        // A dropped row may be a short note, and must not cost the table's whole width.
        let end = if row.kept { layout.width } else { record.len() };
        for (column, (index, col)) in (layout.label_columns..end).zip(cols.iter().enumerate()) {
            let cell = Cell::read(record.get(column), options.decimal);
            match cell.count() {
                Ok(0) => {}
                Ok(count) => entries.push(Entry {
                    at: [rows.len() as u32, index as u32],
                    count,
                }),
                Err(_) if !(row.kept && col.kept) => {}
                Err(_) if cell == Cell::Missing && is_total && totals::claim(col).is_some() => {}
                Err(fault) => {
                    let first_line = rows.is_empty() && !layout.header;
                    let remedy = remedy(cell, [&row, col], first_line, index == 0, column);
                    refuse!("{} {fault}{remedy}", record.show(column));
                }
            }
        }
        rows.push(row);
    }
    Ok(Counts {
        lines: [rows, cols],
        entries,
        left_out,
        dropped_fields: Vec::new(),
    })
}

fn columns<'a>(first: Record<'a>, layout: &Layout, options: &Options) -> Result<Vec<Line<'a>>> {
    let len = layout.width - layout.label_columns;
    if !layout.header {
        return (0..len)
            .map(|_| line(Vec::new(), first, 0, options))
            .collect();
    }
    // A short header lacks its corner, so the labels line up on the right.
    let Some(start) = first.len().checked_sub(len) else {
        refuse!(
            "line {} has {} labels for {len} columns; add the missing ones, or say with \
             --label-columns how many columns hold the rows' labels",
            first.line(),
            first.len()
        );
    };
    (start..first.len())
        .map(|column| line(vec![first.get(column)], first, column, options))
        .collect()
}

/// A row or column whose labels start at `column` of `record`.
fn line<'a>(
    labels: Vec<&'a str>,
    record: Record,
    column: usize,
    options: &Options,
) -> Result<Line<'a>> {
    let is_blank = !labels.is_empty() && labels.iter().all(|label| label.is_empty());
    let is_dropped = |label: &&str| (is_blank || !label.is_empty()) && options.drops(label);
    let kept = !labels.iter().any(is_dropped);
    // Totals often go without a label.
    if kept && is_blank {
        let place = record.show(column);
        refuse!("{place} has no label; write one, or leave its counts out with --drop ''");
    }
    Ok(Line {
        labels,
        first_seen: record.line(),
        kept,
    })
}

/// The flags that would take a bad cell out of the counts.
fn remedy(cell: Cell, lines: [&Line; 2], top: bool, leftmost: bool, column: usize) -> String {
    let mut flags = Vec::new();
    if top && cell != Cell::Ambiguous {
        flags.push("--header yes reads its line as labels".to_owned());
    }
    if leftmost && cell != Cell::Ambiguous {
        flags.push(format!(
            "--label-columns {} reads its column as labels",
            column + 1
        ));
    }
    for (line, axis) in lines.into_iter().zip(["row", "column"]) {
        if let Some(label) = line.labels.iter().rfind(|label| !label.is_empty()) {
            flags.push(format!("--drop {} leaves out its {axis}", quoted(label)));
        }
    }
    flags.iter().map(|flag| format!("\n  {flag}")).collect()
}
