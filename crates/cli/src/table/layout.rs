//! Where a grid's labels are.
//!
//! Text, an empty corner and a header one cell short are signs of labels. Without a sign, numbers
//! are counts; but where they could well be labels, the user is asked.

use std::collections::HashSet;

use super::cell::Cell;
use super::sheet::{Record, usual_len};
use super::{Options, totals};
use crate::failure::{Result, refuse};

pub struct Layout {
    pub header: bool,
    pub label_columns: usize,
    /// The cells in a row, its labels included.
    pub width: usize,
}

/// `records` is not empty.
pub fn find(records: &[Record], options: &Options) -> Result<Layout> {
    let (first, below) = (records[0], &records[1..]);
    let is_kept = |record: &&Record| !options.drops(record.get(0));
    let mut body: Vec<_> = below.iter().filter(is_kept).copied().collect();
    if body.is_empty() {
        body.push(first);
    }
    let usual = usual_len(&body);
    let worded = options
        .label_columns
        .unwrap_or_else(|| worded_columns(&body, usual));
    let header = match options.header {
        Some(header) => header,
        None => has_header(first, &body, worded, usual, options)?,
    };
    let width = match header {
        true => usual.max(first.len()),
        false => usual_len(records),
    };
    let label_columns = match options.label_columns {
        Some(columns) => columns,
        None if header => label_columns(Some(first), &body, worded, width)?,
        None => label_columns(None, records, worded, width)?,
    };
    if label_columns >= width {
        refuse!(
            "{} and the cells before it are text, which leaves no counts; for a list of pairs \
             add --edges, or name the --separator",
            body[0].show(width - 1)
        );
    }
    Ok(Layout {
        header,
        label_columns,
        width,
    })
}

fn is_text(text: &str) -> bool {
    Cell::of(text) == Cell::Text
}

fn column<'a>(body: &[Record<'a>], index: usize) -> impl Iterator<Item = &'a str> + Clone {
    body.iter().map(move |record| record.get(index))
}

/// How many columns on the left are labels by their text.
fn worded_columns(body: &[Record], width: usize) -> usize {
    let is_worded = |&index: &usize| {
        let words = column(body, index).filter(|text| is_text(text)).count();
        let numbers = column(body, index).filter(|text| Cell::of(text).is_number());
        // A stray word in a column of counts is a typing error, not a sign.
        match index {
            0 => words > numbers.count() || column(body, 0).any(totals::is_name),
            _ => words > 0 && numbers.count() == 0,
        }
    };
    // Row numbers often stand before the names.
    let numbered = width > 2 && is_worded(&1) && are_distinct(column(body, 0));
    let start = usize::from(numbered);
    start + (start..width).take_while(is_worded).count()
}

fn has_header(
    first: Record,
    body: &[Record],
    worded: usize,
    width: usize,
    options: &Options,
) -> Result<bool> {
    let heads = || first.cells().skip(worded.min(first.len() - 1));
    let words = heads().filter(|text| is_text(text)).count();
    let numbers = heads().filter(|text| Cell::of(text).is_number()).count();
    let is_short = first.len() + worded == width && worded > 0 && !is_text(first.get(0));
    let has_corner = first.get(0).is_empty() && are_distinct(heads());
    let is_named = |text| totals::is_name(text) || options.drops(text);
    if words > numbers || is_short || has_corner || heads().skip(1).any(is_named) {
        return Ok(true);
    }
    let below = body.iter().flat_map(|record| record.cells().skip(worded));
    if body[0].line() > first.line() && could_be_labels(heads(), below, worded > 0) {
        refuse!(
            "{} may be a column's label or a count; add --header yes or --header no",
            first.show(worded.min(first.len() - 1))
        );
    }
    Ok(false)
}

fn label_columns(
    header: Option<Record>,
    body: &[Record],
    worded: usize,
    width: usize,
) -> Result<usize> {
    let unheaded = header.map_or(0, |header| match header.len() + 1 == width {
        true => 1,
        false => header.cells().take_while(|text| text.is_empty()).count(),
    });
    let columns = worded.max(unheaded);
    if columns == 2 && width == 3 {
        refuse!(
            "line {} has two labels and one number; add --edges if this is a list of pairs, or \
             --label-columns 2 if it is a table of one column",
            body[0].line()
        );
    }
    // Numbers that repeat are not row names: a cell is missing from the first line.
    let is_corner_missing = worded == 0 && unheaded == 1 && !are_distinct(column(body, 0));
    // Labels that are all the same, as in `Site 1` split at its space, must go on.
    let is_prefix = columns == 1 && body.len() > 1 && column(body, 0).all(|l| l == body[0].get(0));
    let corner = header.filter(|_| columns == 0).map(|header| header.get(0));
    let right = body.iter().flat_map(|row| row.cells().skip(columns + 1));
    let is_doubtful = corner.is_some_and(names_labels)
        || could_be_labels(column(body, columns), right, corner.is_some() || is_prefix);
    if is_corner_missing || is_doubtful && columns + 1 < width {
        let index = if is_corner_missing { 0 } else { columns };
        refuse!(
            "{} may be a row's label or a count; add --label-columns {} if it is a label, or \
             --label-columns {index} if it is a count",
            body[0].show(index),
            index + 1
        );
    }
    Ok(columns)
}

/// Whether the numbers along one edge of a table are unlike the counts in the `rest` of it.
/// Less evidence is needed after a `named_corner`, where labels are to be expected.
fn could_be_labels<'a>(
    edge: impl Iterator<Item = &'a str> + Clone,
    rest: impl Iterator<Item = &'a str>,
    named_corner: bool,
) -> bool {
    let count = |text| Cell::of(text).count().ok();
    let Some(values) = edge.clone().map(count).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let (Some(&least), Some(&most)) = (values.iter().min(), values.iter().max()) else {
        return false;
    };
    let most_of_rest = rest.filter_map(count).max().unwrap_or(0);
    if most.max(most_of_rest) <= 1 {
        return false;
    }
    let stands_out = most_of_rest <= 1 || least > most_of_rest;
    if named_corner {
        return stands_out || values.len() > 3 && values.is_sorted() || are_distinct(edge);
    }
    let counts_up = values.windows(2).all(|w| w[1].checked_sub(w[0]) == Some(1));
    let are_years = least >= 1800 && most < 2200 && most_of_rest < least;
    match values.len() {
        ..=1 => false,
        2 => are_years,
        3..=5 => are_years || counts_up && most_of_rest <= 1,
        _ => are_years || counts_up,
    }
}

/// Whether a heading is one that people put over the names of their rows.
fn names_labels(heading: &str) -> bool {
    const NAMES: [&str; 12] = [
        "id", "no", "#", "index", "row", "site", "plot", "station", "sample", "species", "group",
        "year",
    ];
    let mut words = heading
        .split([' ', '_', '.'])
        .rev()
        .skip_while(|word| word.is_empty());
    let last = words.next().unwrap_or_default();
    NAMES.iter().any(|name| last.eq_ignore_ascii_case(name))
}

fn are_distinct<'a>(mut labels: impl Iterator<Item = &'a str>) -> bool {
    let mut seen = HashSet::new();
    labels.all(|label| label.is_empty() || seen.insert(label))
}
