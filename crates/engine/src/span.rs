//! Closed intervals of integers.

use std::ops::{Add, Sub};

/// The integers from `low` to `high`, both included; empty if `high < low`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Span {
    pub low: i64,
    pub high: i64,
}

impl Span {
    pub const EMPTY: Self = Self::new(0, -1);

    /// Wider than any sum of margins, with room left to add two of them.
    pub const ALL: Self = Self::new(-(1 << 60), 1 << 60);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn len(self) -> usize {
        (self.high - self.low + 1).max(0) as usize
    }

    pub fn is_empty(self) -> bool {
        self.high < self.low
    }

    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    /// The intersection.
    pub fn and(self, other: Self) -> Self {
        self.at_least(other.low).at_most(other.high)
    }

    /// The least span that holds both.
    pub fn hull(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self::new(self.low.min(other.low), self.high.max(other.high)),
        }
    }

    pub fn at_least(self, low: i64) -> Self {
        Self::new(self.low.max(low), self.high)
    }

    pub fn at_most(self, high: i64) -> Self {
        Self::new(self.low, self.high.min(high))
    }

    pub fn ascending(self) -> std::ops::Range<i64> {
        self.low..self.high + 1
    }

    pub fn descending(self) -> impl ExactSizeIterator<Item = i64> + Clone {
        (0..self.len()).map(move |below| self.high - below as i64)
    }
}

/// Every sum of one value from each.
impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.low + other.low, self.high + other.high)
    }
}

/// Every difference of one value from each.
impl Sub for Span {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.low - other.high, self.high - other.low)
    }
}

impl std::iter::Sum for Span {
    fn sum<I: Iterator<Item = Self>>(spans: I) -> Self {
        spans.fold(Self::only(0), Add::add)
    }
}
