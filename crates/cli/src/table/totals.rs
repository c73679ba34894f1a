//! Rows and columns that hold the sums of the others.

use super::counts::{Axis, Counts, Line};
use crate::failure::{Result, quoted, refuse};

const NAMES: [&str; 9] = [
    "total",
    "all",
    "sum",
    "totals",
    "grand total",
    "row total",
    "row totals",
    "column total",
    "column totals",
];

pub fn is_name(label: &str) -> bool {
    let label = label.trim_end_matches(':');
    NAMES.iter().any(|name| label.eq_ignore_ascii_case(name))
}

/// The label by which `line` claims to be a total.
pub fn claim<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.labels.iter().copied().find(|label| is_name(label))
}

/// Leaves out the row and the column of totals. `stated` is the user's word on whether there are any.
pub fn leave_out(counts: &mut Counts, stated: Option<bool>) -> Result<()> {
    if stated == Some(false) {
        return Ok(());
    }
    let mut found = false;
    for axis in Axis::BOTH {
        let total = match labelled(counts, axis)? {
            Some(index) => Some(index),
            None => unlabelled(counts, axis, stated.is_some())?,
        };
        if let Some(index) = total {
            counts.lines[axis as usize][index].kept = false;
            let name = counts.name(axis, index);
            counts
                .left_out
                .push(format!("{name}, which holds the sums"));
            found = true;
        }
    }
    if stated.is_some() && !found {
        refuse!("--totals yes: neither the last row nor the last column is the sum of the others");
    }
    Ok(())
}

/// The line whose label says that it is the total, if the cells bear that out.
fn labelled(counts: &Counts, axis: Axis) -> Result<Option<usize>> {
    let lines = counts.lines(axis);
    let last = lines.iter().rposition(|line| line.kept);
    let kept = lines.iter().enumerate().filter(|(_, line)| line.kept);
    let claims = kept.filter_map(|(index, line)| Some((index, claim(line)?)));
    // Away from the end, SUM may be a season and ALL a diagnosis. "Total" is never data.
    let is_binding = |&(index, label): &(usize, &str)| {
        Some(index) == last || label.to_ascii_lowercase().contains("total")
    };
    let Some(claim @ (index, label)) = claims.clone().max_by_key(is_binding) else {
        return Ok(None);
    };
    let drop = format!("--drop {}", quoted(label));
    // Subtotals are no more data than totals are.
    if let Some((other, _)) = claims
        .into_iter()
        .find(|&(i, name)| i != index && name == label)
    {
        let line = lines[other].first_seen;
        refuse!("line {line} has one of several totals; leave them out with {drop}");
    }
    // The file's totals may or may not cover what --drop takes out.
    let with_dropped = || disagreement(counts, axis, index, true).is_some();
    match disagreement(counts, axis, index, false).filter(|_| with_dropped()) {
        None => Ok(Some(index)),
        Some(_) if !is_binding(&claim) => Ok(None),
        Some(fault) => refuse!(
            "{} (line {}) is not the sum of the other {axis}s: {fault}; correct it, leave it out \
             with {drop}, or keep it as data with --totals no",
            counts.name(axis, index),
            lines[index].first_seen
        ),
    }
}

/// The last line, if it is the total under another name or none. Only the user can be sure of that.
fn unlabelled(counts: &Counts, axis: Axis, confirmed: bool) -> Result<Option<usize>> {
    let last = counts.lines(axis).iter().rposition(|line| line.kept);
    let Some(last) = last.filter(|&last| disagreement(counts, axis, last, false).is_none()) else {
        return Ok(None);
    };
    // Small tables add up by chance. Three sums, each of several counts, seldom do.
    let mut terms = vec![0; counts.lines(axis.other()).len()];
    for entry in counts.kept().filter(|entry| entry.index(axis) != last) {
        terms[entry.index(axis.other())] += 1;
    }
    if !confirmed && terms.iter().filter(|&&terms| terms > 1).count() >= 3 {
        refuse!(
            "{} (line {}) equals the sum of the other {axis}s; add --totals yes to leave it out, \
             or --totals no to keep it",
            counts.name(axis, last),
            counts.lines(axis)[last].first_seen
        );
    }
    Ok(confirmed.then_some(last))
}

/// The first place where line `total` differs from the sum of the lines beside it.
fn disagreement(counts: &Counts, axis: Axis, total: usize, with_dropped: bool) -> Option<String> {
    let across = counts.lines(axis.other());
    let mut stated = vec![0; across.len()];
    let mut actual = vec![0; across.len()];
    for entry in &counts.entries {
        let (index, place) = (entry.index(axis), entry.index(axis.other()));
        if index == total {
            stated[place] = u128::from(entry.count);
        } else if with_dropped || counts.lines(axis)[index].kept {
            actual[place] += u128::from(entry.count);
        }
    }
    let is_blank_corner = |place: usize| stated[place] == 0 && claim(&across[place]).is_some();
    let place = (0..across.len()).find(|&place| {
        across[place].kept && stated[place] != actual[place] && !is_blank_corner(place)
    })?;
    Some(format!(
        "for {} (line {}) it has {}, but the cells add up to {}",
        counts.name(axis.other(), place),
        across[place].first_seen,
        stated[place],
        actual[place]
    ))
}
