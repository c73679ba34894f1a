//! A SPEC: the sums of one side, as in `3,0-2x5,1-`.

use std::iter::repeat_n;

use occupancy::Sum;

use super::number::word_at;
use crate::failure::quoted;

/// Runs of equal sums. They stay runs, so that an absurd count is refused without being expanded.
#[derive(Debug)]
pub struct Spec(Vec<(Sum, usize)>);

impl Spec {
    /// Reads `text`, in which `n` may appear if its value is given.
    pub fn parse(text: &str, n: Option<u64>) -> Result<Self, String> {
        let runs = text.split(',').map(|item| run(item.trim(), n));
        runs.collect::<Result<_, _>>().map(Self)
    }

    pub fn sums(&self) -> impl Iterator<Item = Sum> + '_ {
        self.0.iter().flat_map(|&(sum, count)| repeat_n(sum, count))
    }
}

fn run(item: &str, n: Option<u64>) -> Result<(Sum, usize), String> {
    let number = |text: &str| match text.trim() {
        text if text.is_empty() || text.contains('-') => Err(format!(
            "{} is not SUM or SUMxCOUNT, where a SUM is like 3, 0-2 or 1-",
            quoted(item)
        )),
        text => word_at(text, n),
    };
    let (sum, count) = item.split_once(['x', 'X', '×']).unwrap_or((item, "1"));
    let sum = match sum.split_once('-') {
        None => Sum::exactly(number(sum)?),
        Some((low, high)) if high.trim().is_empty() => Sum::at_least(number(low)?),
        Some((low, high)) => Sum::between(number(low)?, number(high)?),
    };
    Ok((sum, number(count)?.try_into().unwrap_or(usize::MAX)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expand(text: &str, n: Option<u64>) -> String {
        let spec = Spec::parse(text, n).unwrap();
        let sums: Vec<_> = spec.sums().map(|sum| sum.to_string()).collect();
        sums.join(",")
    }

    #[test]
    fn runs_expand_in_order() {
        assert_eq!(expand("3, 0-2x2,1-x2,9x0", None), "3,0-2,0-2,1-,1-");
        assert_eq!(expand("nx2n,0-n/2", Some(2)), "2,2,2,2,0-1");
    }

    #[test]
    fn a_dash_is_always_a_range() {
        assert_eq!(expand("2^2-5", None), "4-5");
        for text in ["-1", "1-2-3", "2x3-1", "2x", "x2", "1,,2", ""] {
            assert!(Spec::parse(text, None).is_err(), "{text}");
        }
    }
}
