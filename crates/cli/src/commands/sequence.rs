//! `occupancy sequence`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use clap::Args;
use occupancy::{BigUint, Control, Error, Margins, Task};
use occupancy_cannon::Board;

use super::args::{EntriesArg, Limits, ModulusArg, from_specs, with_total};
use crate::failure::{Failure, Result, refuse};
use crate::output::{Output, progress};
use crate::parse::number;

const EXAMPLES: &str = "\
Examples:
  occupancy sequence --rows 0-2xn --cols 0-2xn --from 0 --to 16
  occupancy sequence --rows nx3 --cols nx3 --entries integer --to 50
  occupancy sequence --rows 0-n/2xn --cols 0-n/2xn --max-time 1m";

/// How long terms are still printed once it is known that the last one will be refused.
const GRACE: Duration = Duration::from_millis(100);

/// Print `n COUNT` for margins that depend on n, as in an OEIS b-file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Sequence {
    /// The row sums as for `count`, with n in any number: 0-2xn, nx3, nx2n, 0-n/2xn
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    rows: String,

    /// The column sums, in the same form
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    cols: String,

    /// The first n
    #[arg(long, value_name = "A", default_value = "1", value_parser = number::word)]
    from: u64,

    /// The last n [default: go on until a term is over a limit]
    #[arg(long, value_name = "B", value_parser = number::word)]
    to: Option<u64>,

    #[command(flatten)]
    entries: EntriesArg,

    /// Only the matrices whose entries add up to K, which may hold n
    #[arg(long, value_name = "K")]
    total: Option<String>,

    #[command(flatten)]
    modulus: ModulusArg,

    #[command(flatten)]
    limits: Limits,
}

impl Sequence {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let control = self.limits.control()?;
        let (first, last) = (self.from, self.to.unwrap_or(u64::MAX));
        if first > last {
            refuse!("--from {first} is past --to {last}");
        }
        let at = |n| move |failure: Failure| failure.at(format_args!("n = {n}"));
        self.margins(first).map_err(at(first))?;
        if let Some(Err(refusal)) = self.to.map(|n| self.admit(n, &control).map_err(at(n))) {
            let (start, brief) = (Instant::now(), control.max_time(GRACE));
            for n in (first..last).take_while(|_| start.elapsed() < GRACE) {
                let Ok(count) = self.count(n, &brief) else {
                    break;
                };
                out.term(n, &count)?;
            }
            out.flush()?;
            return Err(refusal);
        }
        for n in first..=last {
            let part = match self.to {
                None => 0.0..1.0,
                Some(_) => {
                    let (done, terms) = ((n - first) as f64, (last - first) as f64 + 1.0);
                    done / terms..(done + 1.0) / terms
                }
            };
            let count = self.count(n, &progress::watch(control.clone(), part));
            out.term(n, &count.map_err(at(n))?)?;
            out.flush()?;
        }
        Ok(())
    }

    fn margins(&self, n: u64) -> Result<Margins> {
        let total = self
            .total
            .as_ref()
            .map(|total| number::word_at(total, Some(n)));
        let total = total
            .transpose()
            .map_err(|cause| Failure::BadInput(cause).at("--total"))?;
        let margins = from_specs(&self.rows, &self.cols, &self.entries, Some(n))?;
        Ok(with_total(margins, total))
    }

    fn admit(&self, n: u64, control: &Control) -> Result<()> {
        let (margins, arithmetic) = (self.margins(n)?, self.modulus.or_exact());
        let Some(board) = Board::with_margins(&margins) else {
            let plan = margins.under(control).plan(Task::Count, &arithmetic)?;
            return Ok(control.admit(plan.estimate)?);
        };
        // The recurrence has no plan. It is held against the limits, and then stops before its first step.
        let cancelled = control.clone().cancelled_by(Arc::new(true.into()));
        match board.under(&cancelled).count_in(&arithmetic) {
            Ok(_) | Err(Error::Cancelled) => Ok(()),
            Err(refusal) => Err(refusal.into()),
        }
    }

    fn count(&self, n: u64, control: &Control) -> Result<BigUint> {
        let (margins, arithmetic) = (self.margins(n)?, self.modulus.or_exact());
        Ok(match Board::with_margins(&margins) {
            Some(board) => board.under(control).count_in(&arithmetic)?,
            None => margins.under(control).count_in(&arithmetic)?,
        })
    }
}
