//! A board with its method and its limits: where the way to count is chosen.

use std::borrow::Cow;

use occupancy::ring::Ring;
use occupancy::{Arithmetic, BigUint, Control, Error, RingVisitor};

use crate::integers::{self, Integers};
use crate::{Board, Row, diagonals, table};

/// How a single board is counted. Every method gives the same result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// The fastest way, which is the recurrence.
    #[default]
    Auto,
    /// The general engine, in a time that is cubic in the sides.
    Engine,
    /// The recurrence: a step for each line of the shorter side, once the period has cut both.
    Recurrence,
}

/// Work on a [`Board`], by a [`Method`] and under a [`Control`].
///
/// Work whose estimate passes a limit fails at once with [`Error::OverLimit`].
///
/// ```
/// use occupancy_cannon::{Arithmetic, Board, Control, Error, Method};
///
/// let control = Control::new().max_memory(100_000_000);
/// let job = Board::new(60, 71).method(Method::Engine).under(&control);
/// assert_eq!(job.count_in(&Arithmetic::modulo(1u64 << 32)?)?, 578_557_283u32.into());
///
/// let huge = Board::new(1 << 30, 1 << 30).under(&control);
/// assert!(matches!(huge.count_in(&Arithmetic::EXACT), Err(Error::OverLimit { .. })));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Job<'a> {
    board: Board,
    method: Method,
    control: Cow<'a, Control>,
}

impl Job<'_> {
    pub(crate) fn new(board: Board) -> Self {
        Self {
            board,
            method: Method::Auto,
            control: Cow::default(),
        }
    }

    /// Chooses the method of [`count`](Job::count) and [`count_in`](Job::count_in). Counts by
    /// pieces always use the engine, and tables a recurrence of their own.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Puts the work under `control`.
    pub fn under(self, control: &Control) -> Job<'_> {
        Job {
            board: self.board,
            method: self.method,
            control: Cow::Borrowed(control),
        }
    }

    /// The number of placements, in `ring`.
    pub fn count<R: Ring>(&self, ring: &R) -> Result<R::Elem, Error> {
        match self.method {
            Method::Engine => self.board.margins()?.under(&self.control).count(ring),
            Method::Auto | Method::Recurrence => diagonals::count(self.board, ring, &self.control),
        }
    }

    /// The number of placements, in the fastest ring for `arithmetic`.
    pub fn count_in(&self, arithmetic: &Arithmetic) -> Result<BigUint, Error> {
        match (self.method, arithmetic.modulus()) {
            (Method::Engine, _) => self
                .board
                .margins()?
                .under(&self.control)
                .count_in(arithmetic),
            (_, None) => diagonals::count(self.board, &Integers, &self.control).map(integers::lift),
            (_, Some(_)) => arithmetic.dispatch(Count(self)),
        }
    }

    /// The number of placements of exactly `pieces` cannons, in `ring`.
    pub fn count_pieces<R: Ring>(&self, pieces: u64, ring: &R) -> Result<R::Elem, Error> {
        let margins = self.board.margins()?.with_total(pieces);
        margins.under(&self.control).count(ring)
    }

    /// Like [`count_pieces`](Job::count_pieces), in the fastest ring for `arithmetic`.
    pub fn count_pieces_in(&self, pieces: u64, arithmetic: &Arithmetic) -> Result<BigUint, Error> {
        let margins = self.board.margins()?.with_total(pieces);
        margins.under(&self.control).count_in(arithmetic)
    }

    /// The number of placements of `k` cannons, at index `k`, up to the most that fit.
    pub fn count_by_pieces<R: Ring>(&self, ring: &R) -> Result<Vec<R::Elem>, Error> {
        let counts = self
            .board
            .margins()?
            .under(&self.control)
            .count_by_total(ring)?;
        Ok(counts.into_iter().map(|(_, count)| count).collect())
    }

    /// Like [`count_by_pieces`](Job::count_by_pieces), in the fastest ring for `arithmetic`.
    pub fn count_by_pieces_in(&self, arithmetic: &Arithmetic) -> Result<Vec<BigUint>, Error> {
        let counts = self
            .board
            .margins()?
            .under(&self.control)
            .count_by_total_in(arithmetic)?;
        Ok(counts.into_iter().map(|(_, count)| count).collect())
    }

    /// Counts every board that fits in this one, at a constant cost each, keeping only a few rows.
    /// For each n from 1, `each_row` gets the counts of n × 1, n × 2 and so on. Its error stops the
    /// work.
    ///
    /// ```
    /// use occupancy_cannon::{Board, Control, Error, ring::Wrapping64};
    ///
    /// let mut rows = Vec::new();
    /// Board::new(2, 3).under(&Control::new()).table(&Wrapping64, |row| {
    ///     rows.push(row.to_vec());
    ///     Ok::<(), Error>(())
    /// })?;
    /// assert_eq!(rows, [[2, 4, 7], [4, 16, 49]]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn table<R: Ring, E: From<Error>>(
        &self,
        ring: &R,
        each_row: impl FnMut(&[R::Elem]) -> Result<(), E>,
    ) -> Result<(), E> {
        table::stream(self.board, ring, &self.control, each_row)
    }

    /// Like [`table`](Job::table), in the fastest ring for `arithmetic`.
    pub fn table_in<E: From<Error>>(
        &self,
        arithmetic: &Arithmetic,
        each_row: impl FnMut(Row) -> Result<(), E>,
    ) -> Result<(), E> {
        arithmetic.dispatch(Table(self, each_row))
    }
}

struct Count<'a>(&'a Job<'a>);

impl RingVisitor for Count<'_> {
    type Output = Result<BigUint, Error>;

    fn visit<R: Ring>(self, ring: &R, lift: impl Fn(R::Elem) -> BigUint) -> Self::Output {
        diagonals::count(self.0.board, ring, &self.0.control).map(lift)
    }
}

struct Table<'a, F>(&'a Job<'a>, F);

impl<E: From<Error>, F: FnMut(Row) -> Result<(), E>> RingVisitor for Table<'_, F> {
    type Output = Result<(), E>;

    fn visit<R: Ring>(mut self, ring: &R, lift: impl Fn(R::Elem) -> BigUint) -> Self::Output {
        self.0.table(ring, |row| {
            let row: Vec<_> = row.iter().cloned().map(&lift).collect();
            self.1(Row::Big(&row))
        })
    }

    fn visit_words<R: Ring<Elem = u64>>(mut self, ring: &R) -> Self::Output {
        self.0.table(ring, |row| self.1(Row::Words(row)))
    }
}
