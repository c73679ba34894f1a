//! Sizes and times, rounded for people.

use std::fmt::{self, Display, Formatter};

/// A size in decimal units.
///
/// ```
/// assert_eq!(occupancy::units::Bytes(1.26e9).to_string(), "1.3 GB");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Bytes(pub f64);

/// A time in the largest unit that fits.
///
/// ```
/// assert_eq!(occupancy::units::Seconds(5400.0).to_string(), "1.5 h");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Seconds(pub f64);

impl Display for Bytes {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let units = [
            (1.0, "B"),
            (1e3, "kB"),
            (1e6, "MB"),
            (1e9, "GB"),
            (1e12, "TB"),
        ];
        write_rounded(f, self.0, &units)
    }
}

impl Display for Seconds {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let units = [
            (1e-3, "ms"),
            (1.0, "s"),
            (60.0, "min"),
            (3600.0, "h"),
            (86_400.0, "days"),
            (31_557_600.0, "years"),
        ];
        write_rounded(f, self.0, &units)
    }
}

fn write_rounded(f: &mut Formatter, amount: f64, units: &[(f64, &str)]) -> fmt::Result {
    let fitting = units.iter().rfind(|(size, _)| *size <= amount);
    let (size, name) = fitting.unwrap_or(&units[0]);
    match amount / size {
        n if n < 10.0 => write!(f, "{} {name}", (n * 10.0).round() / 10.0),
        n if n < 1e4 => write!(f, "{n:.0} {name}"),
        n => write!(f, "{n:.1e} {name}"),
    }
}
