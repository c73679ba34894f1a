//! The long form: on each line a row's label, a column's label, and perhaps a count.

use super::cell::Cell;
use super::counts::{Counts, Entry};
use super::sheet::{Record, usual_len};
use super::spelling::Roster;
use super::{Options, title, totals};
use crate::failure::{Result, quoted, refuse};

/// What graph tools call the two ends of an edge.
const USUAL_HEADERS: [[&str; 2]; 4] = [
    ["source", "target"],
    ["from", "to"],
    ["row", "column"],
    ["row", "col"],
];

pub fn read<'a>(records: &[Record<'a>], options: &Options) -> Result<Counts<'a>> {
    let mut left_out = Vec::new();
    let records = title::strip(records, options, &mut left_out)?;
    let first = records[0];
    let header = match options.header {
        Some(header) => header,
        None => has_header(records, options)?,
    };
    let mut body = &records[usize::from(header)..];
    let fields = Fields::find(header.then_some(first), body, options)?;
    if fields.numbered {
        left_out.push("the first field, which has no name".into());
    }
    let grand_total = body
        .last()
        .filter(|&&last| fields.is_grand_total(last, options));
    body = &body[..body.len() - usize::from(grand_total.is_some())];

    let (mut rows, mut cols) = (Roster::default(), Roster::default());
    let mut entries = Vec::new();
    for &record in body {
        let labels = fields.labels.map(|field| record.get(field));
        let at = [
            rows.index(labels[0], record.line(), options)?,
            cols.index(labels[1], record.line(), options)?,
        ];
        match fields.read(record, options) {
            Ok(0) => {}
            Ok(count) => entries.push(Entry { at, count }),
            Err(_) if labels.iter().any(|label| options.drops(label)) => {}
            Err(fault) => refuse!("{fault}\n  --drop {} leaves out its row", quoted(labels[0])),
        }
    }
    if let Some(&record) = grand_total {
        let sum: u128 = entries.iter().map(|entry| u128::from(entry.count)).sum();
        let (line, label) = (record.line(), quoted(record.get(fields.labels[0])));
        if fields.count(record, options).map(u128::from) != Ok(sum) {
            refuse!(
                "{label} on line {line} is not {sum}, the sum of the other lines; correct it, or \
                 leave it out with --drop {label}"
            );
        }
        left_out.push(format!("{label} on line {line}, which holds the sum"));
    }
    Ok(Counts {
        lines: [rows.lines, cols.lines],
        entries: merge_repeats(entries)?,
        left_out,
        dropped_fields: fields.dropped,
    })
}

/// Which cell of a line holds what.
struct Fields<'a> {
    labels: [usize; 2],
    count: Option<usize>,
    width: usize,
    header: Option<Record<'a>>,
    /// R and pandas number the lines in a first field that has no name.
    numbered: bool,
    dropped: Vec<&'a str>,
}

impl<'a> Fields<'a> {
    fn find(header: Option<Record<'a>>, body: &[Record], options: &Options) -> Result<Self> {
        let named = header.map_or(0, Record::len);
        let width = usual_len(body).max(named).max(2);
        let shift = usize::from(named + 1 == width && width > 3);
        let numbered = header.is_some_and(|header| shift == 1 || header.get(0).is_empty());
        let name = |field: usize| header.map(|header| header.get(field - shift));
        let (dropped, kept): (Vec<_>, Vec<_>) = (usize::from(numbered)..width)
            .partition(|&field| name(field).is_some_and(|name| options.drops(name)));
        if !(2..=3).contains(&kept.len()) {
            refuse!(
                "--edges needs a row label, a column label and perhaps a count, but there are {} \
                 fields; --drop leaves out a field by its name in the header",
                kept.len()
            );
        }
        Ok(Self {
            labels: [kept[0], kept[1]],
            count: kept.get(2).copied(),
            width,
            header,
            numbered,
            dropped: dropped.into_iter().filter_map(name).collect(),
        })
    }

    /// A line such as `Total,,12`.
    fn is_grand_total(&self, record: Record, options: &Options) -> bool {
        let [row, column] = self.labels.map(|field| record.get(field));
        self.count.is_some() && totals::is_name(row) && column.is_empty() && !options.drops(row)
    }

    /// What a line adds to its pair, or what is wrong with it.
    fn read(&self, record: Record, options: &Options) -> Result<u64, String> {
        if (self.header).is_some_and(|header| header.cells().eq(record.cells())) {
            return Err(format!("line {} repeats the header", record.line()));
        }
        record.fit(self.width)?;
        match self
            .labels
            .iter()
            .find(|&&field| record.get(field).is_empty())
        {
            Some(&field) => Err(format!("{} has no label", record.show(field))),
            None => self.count(record, options),
        }
    }

    fn count(&self, record: Record, options: &Options) -> Result<u64, String> {
        self.count.map_or(Ok(1), |field| {
            let count = Cell::read(record.get(field), options.decimal).count();
            count.map_err(|fault| format!("{} {fault}", record.show(field)))
        })
    }
}

fn has_header(records: &[Record], options: &Options) -> Result<bool> {
    let (first, below) = (records[0], &records[1..]);
    let is_number = |record: &Record, field| Cell::of(record.get(field)).is_number();
    let names_numbers = |field| {
        let is_name = Cell::of(first.get(field)) == Cell::Text;
        is_name && !below.is_empty() && below.iter().all(|record| is_number(record, field))
    };
    let is_usual = |names: &[&str; 2]| (0..2).all(|i| first.get(i).eq_ignore_ascii_case(names[i]));
    if first.len() > 2 {
        let last = first.get(first.len() - 1);
        return Ok(Cell::of(last) == Cell::Text || options.drops(last));
    }
    if USUAL_HEADERS.iter().any(is_usual) || (0..2).any(names_numbers) {
        return Ok(true);
    }
    // A label that comes again with another partner is not the name of a field.
    let shares_one =
        |record: &Record| (0..2).filter(|&i| record.get(i) == first.get(i)).count() == 1;
    if below.is_empty() || (0..2).any(|i| is_number(&first, i)) || below.iter().any(shares_one) {
        return Ok(false);
    }
    refuse!(
        "{} may name a field or label a row; add --header yes or --header no",
        first.show(0)
    )
}

/// Adds up the lines that name the same pair.
fn merge_repeats(mut entries: Vec<Entry>) -> Result<Vec<Entry>> {
    entries.sort_unstable_by_key(|entry| entry.at);
    let merge = |same: &[Entry]| {
        let sum = (same.iter()).try_fold(0u64, |sum, entry| sum.checked_add(entry.count));
        match sum {
            Some(count) => Ok(Entry { count, ..same[0] }),
            None => refuse!("the counts of one pair add up to more than 2^64"),
        }
    };
    entries.chunk_by(|a, b| a.at == b.at).map(merge).collect()
}
