//! What one cell holds.

/// The character before the decimals. The other one may group the thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Count(u64),
    Missing,
    Negative,
    Fraction,
    TooLarge,
    /// One number with a decimal point and another with a decimal comma.
    Ambiguous,
    /// Made of what numbers are made of, but not one. It is no sign of a label.
    Garbled,
    Text,
}

/// How R, pandas, spreadsheets and people write that a value is absent.
const MISSING: [&str; 14] = [
    "", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "n.a.", "-", "–", "—", "?", ".",
];

const GROUPING: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

impl Cell {
    pub fn of(text: &str) -> Self {
        Self::read(text, None)
    }

    pub fn read(text: &str, mark: Option<DecimalMark>) -> Self {
        if let Ok(count) = text.parse() {
            return Self::Count(count);
        }
        if MISSING.iter().any(|word| text.eq_ignore_ascii_case(word)) {
            return Self::Missing;
        }
        let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
        let negative = text.starts_with(['-', '−']);
        let read_with = |candidate| match mark.is_none_or(|mark| mark == candidate) {
            true => number(unsigned, candidate),
            false => None,
        };
        let is_numeric = |c: char| c.is_ascii_digit() || ".,".contains(c) || GROUPING.contains(&c);
        match (read_with(DecimalMark::Point), read_with(DecimalMark::Comma)) {
            (None, None) if unsigned.chars().all(is_numeric) => Self::Garbled,
            (None, None) => Self::Text,
            (Some(point), Some(comma)) if point != comma => Self::Ambiguous,
            (Some(cell), _) | (_, Some(cell)) => match negative && cell != Self::Count(0) {
                true => Self::Negative,
                false => cell,
            },
        }
    }

    /// Whether it is a number, though perhaps not a count.
    pub fn is_number(self) -> bool {
        !matches!(self, Self::Missing | Self::Garbled | Self::Text)
    }

    /// The count, or the end of a sentence that says why there is none.
    pub fn count(self) -> Result<u64, &'static str> {
        Err(match self {
            Self::Count(count) => return Ok(count),
            Self::Missing => "is a missing value; write 0 where nothing was counted",
            Self::Negative => "is negative",
            Self::Fraction => "is not a whole number",
            Self::TooLarge => "is too large",
            Self::Ambiguous => {
                "may have decimals or thousands; add --decimal point or --decimal comma"
            }
            Self::Garbled | Self::Text => "is not a count",
        })
    }
}

/// Reads an unsigned number digit by digit, since a float would round `1.0000000000000001` to 1.
fn number(text: &str, mark: DecimalMark) -> Option<Cell> {
    let (point, thousands) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = mantissa.split_once(point).unwrap_or((mantissa, ""));
    let mut groups = whole.split(|c| c == thousands || GROUPING.contains(&c));
    let first = groups.next()?;
    let may_lead = (1..=3).contains(&first.len()) && !first.starts_with('0') && mantissa == text;
    let mut digits = first.to_owned();
    for group in groups {
        digits += (may_lead && group.len() == 3).then_some(group)?;
    }
    digits += decimals;
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let significant = digits.trim_end_matches('0');
    let zeros = digits.len() - significant.len();
    let power = i64::from(exponent.parse::<i32>().ok()?) + zeros as i64 - decimals.len() as i64;
    let scaled = || {
        let scale = 10u64.checked_pow(power.try_into().ok()?)?;
        scale.checked_mul(significant.parse().ok()?)
    };
    Some(match () {
        _ if significant.is_empty() => Cell::Count(0),
        _ if power < 0 => Cell::Fraction,
        _ => scaled().map_or(Cell::TooLarge, Cell::Count),
    })
}

#[cfg(test)]
mod tests {
    use super::Cell::*;
    use super::*;

    #[test]
    fn cells_are_read_as_their_writers_meant() {
        for (texts, cell) in [
            (
                &[
                    "20",
                    "+20",
                    "20.0",
                    "20,00",
                    "2e1",
                    "2.000000e+01",
                    "200E-1",
                    "2.000E+01",
                ][..],
                Count(20),
            ),
            (&["0", "-0", "-0.0", "0.000", "0e99"], Count(0)),
            (
                &["1,234,000", "1.234.000", "1 234 000", "1'234'000.0"],
                Count(1_234_000),
            ),
            (
                &["0,25", ".5", "1e-1", "0.125", "1.0000000000000001"],
                Fraction,
            ),
            (&["1,000", "1.000", "12.345"], Ambiguous),
            (&["-1", "−2.5"], Negative),
            (&["1e20", "18446744073709551616"], TooLarge),
            (&["", "NA", "NaN", "-"], Missing),
            (&["1 0", "1,2,3"], Garbled),
            (&["wren", "e", "1e", "inf", "2020-01-05", "10%"], Text),
        ] {
            for text in texts {
                assert_eq!(Cell::of(text), cell, "{text}");
            }
        }
    }

    #[test]
    fn the_decimal_mark_settles_thousands() {
        assert_eq!(Cell::read("1,000", Some(DecimalMark::Point)), Count(1000));
        assert_eq!(Cell::read("1,000", Some(DecimalMark::Comma)), Count(1));
    }
}
