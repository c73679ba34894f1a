//! Whole numbers as people write them: `1e9+7`, `10^18`, `2^61-1`, and `2n` in a sequence.
//!
//! ```text
//! sum     = product { ("+" | "-") product }
//! product = power { ("*" | "/" | nothing, before an n) power }
//! power   = atom [ "^" atom ]
//! atom    = "n" | digits [ "." digits ] [ "e" digits ]
//! ```

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};
use occupancy::BigUint;

use crate::failure::quoted;

/// Numbers end near a million digits, where a power still takes a fraction of a second.
const BIG_BITS: u64 = 1 << 22;

/// Room for the steps on the way to a word, as in `2^64-59` or `10^30/10^20`.
const WORD_BITS: u64 = 256;

/// A number of any sensible size.
pub fn big(text: &str) -> Result<BigUint, String> {
    evaluate(text, None, BIG_BITS).map_err(|fault| fault.describe(text, "2^(2^22)"))
}

/// A number below 2^64.
pub fn word(text: &str) -> Result<u64, String> {
    word_at(text, None)
}

/// A number below 2^64, which may depend on `n` if that is given.
pub fn word_at(text: &str, n: Option<u64>) -> Result<u64, String> {
    if let Ok(plain) = text.parse() {
        return Ok(plain);
    }
    evaluate(text, n, WORD_BITS)
        .and_then(|value| value.to_u64().ok_or(Fault::TooLarge))
        .map_err(|fault| fault.describe(text, "2^64"))
}

enum Fault {
    Syntax,
    Negative,
    Fraction,
    TooLarge,
    ZeroDivisor,
    UnknownN,
}

impl Fault {
    fn describe(self, text: &str, bound: &str) -> String {
        let problem = match self {
            Self::Syntax => "is not a number such as 100, 1e9+7, 10^18 or 2^61-1",
            Self::Negative => "is negative",
            Self::Fraction => "is not a whole number",
            Self::TooLarge => &format!("is too large: it must be below {bound}"),
            Self::ZeroDivisor => "divides by zero",
            Self::UnknownN => "is not a number: only `occupancy sequence` takes n",
        };
        format!("{} {problem}", quoted(text))
    }
}

fn evaluate(text: &str, n: Option<u64>, max_bits: u64) -> Result<BigUint, Fault> {
    let rest = text.trim();
    let mut parser = Parser { rest, n, max_bits };
    let value = parser.sum()?;
    if !parser.rest.is_empty() {
        return Err(Fault::Syntax);
    }
    value.to_biguint().ok_or(Fault::Negative)
}

struct Parser<'a> {
    rest: &'a str,
    n: Option<u64>,
    max_bits: u64,
}

impl<'a> Parser<'a> {
    fn sum(&mut self) -> Result<BigInt, Fault> {
        let mut value = match self.rest.starts_with('-') {
            true => BigInt::ZERO,
            false => self.product()?,
        };
        loop {
            if self.operator('+') {
                value += self.product()?;
            } else if self.operator('-') {
                value -= self.product()?;
            } else {
                return Ok(value);
            }
        }
    }

    fn product(&mut self) -> Result<BigInt, Fault> {
        let mut value = self.power()?;
        loop {
            if self.operator('*') || self.rest.starts_with('n') {
                value *= self.power()?;
            } else if self.operator('/') {
                let quotient = value.checked_div(&self.power()?);
                value = quotient.ok_or(Fault::ZeroDivisor)?;
            } else {
                return Ok(value);
            }
            if value.bits() > self.max_bits {
                return Err(Fault::TooLarge);
            }
        }
    }

    fn power(&mut self) -> Result<BigInt, Fault> {
        let base = self.atom()?;
        if !self.operator('^') {
            return Ok(base);
        }
        let exponent = self.atom()?;
        self.raise(base, &exponent)
    }

    fn atom(&mut self) -> Result<BigInt, Fault> {
        if self.eat(&['n']) {
            return self.n.map(BigInt::from).ok_or(Fault::UnknownN);
        }
        let whole = self.digits()?;
        let decimals = if self.eat(&['.']) { self.digits()? } else { "" };
        let mut value = integer(&[whole, decimals].concat())?;
        if self.eat(&['e', 'E']) {
            self.eat(&['+']);
            let exponent = integer(self.digits()?)?;
            value *= self.raise(10.into(), &exponent)?;
        }
        let scale = self.raise(10.into(), &decimals.replace('_', "").len().into())?;
        match (&value % &scale).is_positive() {
            true => Err(Fault::Fraction),
            false => Ok(value / scale),
        }
    }

    /// Refuses a power that is sure to be too large, before computing it.
    fn raise(&self, base: BigInt, exponent: &BigInt) -> Result<BigInt, Fault> {
        if base.bits() <= 1 && !exponent.is_zero() {
            return Ok(base);
        }
        let fits = |e: &u32| base.bits().saturating_sub(1) * u64::from(*e) < self.max_bits;
        let exponent = exponent.to_u32().filter(fits).ok_or(Fault::TooLarge)?;
        Ok(base.pow(exponent))
    }

    fn digits(&mut self) -> Result<&'a str, Fault> {
        let after = (self.rest).trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
        let digits = &self.rest[..self.rest.len() - after.len()];
        self.rest = after;
        (!digits.is_empty()).then_some(digits).ok_or(Fault::Syntax)
    }

    fn eat(&mut self, symbols: &[char]) -> bool {
        let after = self.rest.strip_prefix(symbols);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// Like `eat`, with spaces allowed on both sides.
    fn operator(&mut self, symbol: char) -> bool {
        let after = self.rest.trim_start().strip_prefix(symbol);
        self.rest = after.map_or(self.rest, str::trim_start);
        after.is_some()
    }
}

fn integer(digits: &str) -> Result<BigInt, Fault> {
    digits.parse().map_err(|_| Fault::Syntax)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_equal_the_same_arithmetic_in_rust() {
        for (text, value) in [
            ("1e9+7", 1_000_000_007),
            ("10^18+5", 10u64.pow(18) + 5),
            ("2^61 - 1", (1 << 61) - 1),
            ("2^64-59", u64::MAX - 58),
            ("119*2^23+1", 998_244_353),
            ("2.5E+3", 2500),
            ("1_000", 1000),
            ("1-2+3", 2),
            ("0^0", 1),
            ("1^99999999999", 1),
        ] {
            assert_eq!(word(text), Ok(value), "{text}");
        }
        assert_eq!(big("2^127-1"), Ok((u128::MAX >> 1).into()));
    }

    #[test]
    fn n_multiplies_and_division_rounds_down() {
        for (text, value) in [
            ("n", 7),
            ("2n", 14),
            ("2n^2+1", 99),
            ("n/2", 3),
            ("2^n", 128),
        ] {
            assert_eq!(word_at(text, Some(7)), Ok(value), "{text}");
        }
    }

    #[test]
    fn each_fault_is_named() {
        for (text, cause) in [
            ("", "not a number"),
            ("1 2", "not a number"),
            ("2^3^4", "not a number"),
            ("-1", "negative"),
            ("3.5", "whole"),
            ("2^64", "too large"),
            ("1e99999999999", "too large"),
            ("1/0", "zero"),
            ("2n", "sequence"),
        ] {
            assert!(word(text).unwrap_err().contains(cause), "{text}");
        }
        assert!(big("2^99999999999").unwrap_err().contains("too large"));
    }
}
