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

/// Leaves out the row and the column of totals, and refuses those that disagree with the cells.
pub fn leave_out(counts: &mut Counts) -> Result<()> {
    for axis in Axis::BOTH {
        let lines = counts.lines(axis);
        let last = lines.iter().rposition(|line| line.kept);
        let kept = lines.iter().enumerate().filter(|(_, line)| line.kept);
        let claims = kept.filter_map(|(index, line)| Some((index, claim(line)?)));
        // Away from the end, SUM may be a season and ALL a diagnosis. "Total" is never data.
        let is_binding = |&(index, label): &(usize, &str)| {
            Some(index) == last || label.to_ascii_lowercase().contains("total")
        };
        let Some(claim) = claims.max_by_key(is_binding) else {
            continue;
        };
        let (index, label) = claim;
        let name = counts.name(axis, index);
        // The file's totals may or may not cover what --drop takes out.
        let with_dropped = || disagreement(counts, axis, index, true).is_some();
        match disagreement(counts, axis, index, false).filter(|_| with_dropped()) {
            Some(fault) if is_binding(&claim) => refuse!(
                "{name} (line {}) is not the sum of the other {axis}s: {fault}; correct it, or \
                 leave it out with --drop {}",
                lines[index].first_seen,
                quoted(label)
            ),
            Some(_) => {}
            None => {
                counts.lines[axis as usize][index].kept = false;
                (counts.left_out).push(format!("{name}, which holds the sums"));
                // Subtotals are no more data than totals are.
                let mut others = counts.lines(axis).iter().filter(|line| line.kept);
                if let Some(other) = others.find(|line| line.labels.contains(&label)) {
                    let (line, label) = (other.first_seen, quoted(label));
                    refuse!("line {line} has a second {label}; leave all out with --drop {label}");
                }
            }
        }
    }
    Ok(())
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
