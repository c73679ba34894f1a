//! From the last layer to the count.

use occupancy_ring::Ring;

use super::axes::Kind;
use super::layer::Layer;
use super::schedule::Schedule;
use super::weights::WeightIndex;
use crate::Entries;
use crate::span::Span;

impl Schedule {
    /// The count for each total if the schedule is by total, and else the whole count under the least.
    pub fn finish<R: Ring>(
        &self,
        ring: &R,
        last: &Layer<R::Elem>,
        previous: &Layer<R::Elem>,
    ) -> Vec<(i64, R::Elem)> {
        let index = self.finishing_index();
        let binomials = index.table(ring, Entries::Binary);
        let times_binomial = |value: R::Elem, n: i64, k: i64| match k == 0 || k == n {
            true => value,
            false => ring.mul(&value, &binomials[index.falling(n, k.min(n - k))]),
        };
        let axes = &self.axes.axes;

        if self.meets_halfway {
            let other = if self.height().is_multiple_of(2) {
                last
            } else {
                previous
            };
            let factorials = self.factorials(ring);
            let count = last.sum(ring, 0..last.shape.len(), |state, value| {
                let Some(other) = other.get(&self.mirror(state)) else {
                    return ring.zero();
                };
                let product = ring.mul(value, other);
                let with_none_taken = [axes[0].start.high]
                    .into_iter()
                    .chain(state.iter().copied());
                let classes = with_none_taken.zip(state.iter().copied().chain([0]));
                match (self.entries(), axes[0].kind) {
                    (_, Kind::Column) => product,
                    // Each half counted one labelling of the columns; there are this many.
                    (Entries::Binary, _) => {
                        classes.fold(product, |product, (n, k)| times_binomial(product, n, k))
                    }
                    // Each half counted every labelling; this brings all states to `columns!` of them.
                    (Entries::Integer, _) => classes
                        .filter(|(n, k)| n - k > 1)
                        .fold(product, |product, (n, k)| {
                            ring.mul(&product, &factorials[(n - k) as usize])
                        }),
                }
            });
            return vec![(self.problem.totals.low, count)];
        }

        // By usage, a state stands for each way to give its sums to columns that allow them.
        let labelled = |state: &[i64], value: &R::Elem| {
            let ranged = axes
                .iter()
                .enumerate()
                .filter(|(_, axis)| axis.kind == Kind::Class);
            let ranged = ranged.filter(|_| self.style.by_usage);
            ranged.fold(value.clone(), |value, (t, axis)| {
                let above = if axis.chained { state[t + 1] } else { 0 };
                times_binomial(value, axis.start.high - above, state[t] - above)
            })
        };
        let (shape, start) = (
            &last.shape,
            axes.iter().map(|axis| axis.start.high).sum::<i64>(),
        );
        if !self.by_total {
            return vec![(
                self.problem.totals.low,
                last.sum(ring, 0..shape.len(), labelled),
            )];
        }
        let root = shape.list(shape.axes(), 0);
        let by_sum = root.values().descending().map(|sum| {
            let total = if self.style.by_usage {
                sum
            } else {
                start - sum
            };
            (
                total,
                last.sum(ring, shape.block(root, Span::only(sum)), labelled),
            )
        });
        by_sum.collect()
    }

    /// The extent of the binomials that finishing needs.
    pub fn finishing_index(&self) -> WeightIndex {
        let meets = self.meets_halfway && self.entries() == Entries::Binary;
        let needed = |axis: &&super::axes::Axis| {
            axis.kind == Kind::Class && (meets || !axis.start.is_exact())
        };
        let class = self
            .axes
            .axes
            .iter()
            .filter(needed)
            .map(|axis| axis.start.high)
            .max()
            .unwrap_or(0);
        let amount = (class / 2).min(self.problem.totals.high);
        WeightIndex {
            class: class as usize,
            amount: amount as usize,
            for_runs: false,
        }
    }

    /// The result is the count times the factorial of this. Only residues can divide it out again.
    pub fn surplus_factorial(&self) -> u64 {
        let bottom = &self.axes.axes[0];
        let scaled =
            self.meets_halfway && self.entries() == Entries::Integer && bottom.kind == Kind::Class;
        if scaled { bottom.start.high as u64 } else { 0 }
    }

    fn factorials<R: Ring>(&self, ring: &R) -> Vec<R::Elem> {
        let mut factorials = vec![ring.one()];
        for n in 1..=self.surplus_factorial() {
            factorials.push(ring.mul(&factorials[n as usize - 1], &ring.element(n)));
        }
        factorials
    }

    /// The state whose columns can take just what this one's have taken.
    fn mirror(&self, state: &[i64]) -> Vec<i64> {
        let starts = self.axes.axes.iter().map(|axis| axis.start.high);
        match self.axes.axes[0].kind {
            Kind::Column => starts
                .zip(state)
                .map(|(start, value)| start - value)
                .collect(),
            _ => starts
                .zip(state.iter().rev())
                .map(|(start, value)| start - value)
                .collect(),
        }
    }
}
