//! One comparison of a report: contenders, each timed on some cases.

use std::collections::HashMap;

/// What a table compares, which decides its ratios and its plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Ways to do the same work. Each is set against the first.
    Rivals,
    /// Rivals on cases that are sizes, written as numbers. They are plotted as curves.
    Growth,
    /// Different pieces of work, with no ratios.
    Parts,
}

pub(crate) struct Table {
    /// Names criterion's group and the plot's file.
    pub name: String,
    pub title: String,
    pub kind: Kind,
    pub contenders: Vec<String>,
    pub cases: Vec<String>,
    /// Seconds, by the indices of contender and case.
    pub times: HashMap<(usize, usize), f64>,
}

impl Table {
    pub fn new(name: &str, title: &str, kind: Kind) -> Self {
        Self {
            name: name.into(),
            title: title.into(),
            kind,
            contenders: Vec::new(),
            cases: Vec::new(),
            times: HashMap::new(),
        }
    }

    pub fn enter(&mut self, contender: &str, case: &str) {
        for (names, name) in [(&mut self.contenders, contender), (&mut self.cases, case)] {
            if !names.iter().any(|known| known == name) {
                names.push(name.into());
            }
        }
    }

    /// Takes its times from `seconds`, which is keyed by criterion's ids.
    pub fn fill(&mut self, seconds: &HashMap<String, f64>) {
        for (i, contender) in self.contenders.iter().enumerate() {
            for (j, case) in self.cases.iter().enumerate() {
                if let Some(&time) = seconds.get(&format!("{}/{contender}/{case}", self.name)) {
                    self.times.insert((i, j), time);
                }
            }
        }
    }

    pub fn time(&self, contender: usize, case: usize) -> Option<f64> {
        self.times.get(&(contender, case)).copied()
    }

    /// How many times faster than the first contender another one is.
    pub fn speedup(&self, contender: usize, case: usize) -> Option<f64> {
        let ratio = self.time(0, case)? / self.time(contender, case)?;
        (contender > 0 && self.kind != Kind::Parts).then_some(ratio)
    }

    /// The times as lines that run down the page, each with a time for every series. The lines are
    /// the cases or the contenders, whichever are more.
    pub fn layout(&self) -> Layout<'_> {
        let by_case = self.kind == Kind::Growth || self.cases.len() >= self.contenders.len();
        let (lines, series) = match by_case {
            true => (&self.cases, &self.contenders),
            false => (&self.contenders, &self.cases),
        };
        Layout {
            lines,
            series,
            by_case,
        }
    }
}

pub(crate) struct Layout<'a> {
    pub lines: &'a [String],
    pub series: &'a [String],
    by_case: bool,
}

impl Layout<'_> {
    /// The contender and the case at this place.
    pub fn at(&self, line: usize, series: usize) -> (usize, usize) {
        match self.by_case {
            true => (series, line),
            false => (line, series),
        }
    }
}
