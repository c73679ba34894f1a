//! `occupancy count`.

use clap::Args;
use occupancy::{Arithmetic, BigUint, Margins};
use serde_json::{Value, json};

use super::args::{Limits, ModulusArg, Problem};
use crate::failure::Result;
use crate::output::{self, Output, decimal};

const EXAMPLES: &str = "\
Examples:
  occupancy count --rows 2x4 --cols 2x4
  occupancy count --rows 0-2x100 --cols 0-2x100 --mod 1e9+7
  occupancy count --rows 65,25,45 --cols 10,62,13,11,39 --entries integer
  occupancy count --rows 1-2x3 --cols 0-2x4 --by-total
  occupancy count birds.csv --json";

/// Count the matrices with given row and column sums
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Count {
    #[command(flatten)]
    modulus: ModulusArg,

    /// Print `K COUNT` for each total K, from the least to the greatest that some matrix has
    #[arg(long, conflicts_with = "total")]
    by_total: bool,

    /// Print a JSON object, with big numbers as strings
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    problem: Problem,

    #[command(flatten)]
    limits: Limits,
}

impl Count {
    pub fn run(self, out: &mut Output) -> Result<()> {
        let control = self.limits.control()?;
        let (margins, _) = self.problem.read()?;
        let (job, arithmetic) = (margins.under(&control), self.modulus.or_exact());
        if self.by_total {
            let counts = job.count_by_total_in(&arithmetic)?;
            let reason = counts.is_empty().then(|| explain(&margins)).flatten();
            if self.json {
                let term =
                    |(k, count): &(u64, _)| json!({"total": k, "count": decimal::string(count)});
                let terms = counts.iter().map(term).collect();
                return out.line(report("by_total", terms, &arithmetic, reason));
            }
            return counts.iter().try_for_each(|(k, count)| out.term(*k, count));
        }
        let count = job.count_in(&arithmetic)?;
        let reason = (count == BigUint::ZERO)
            .then(|| explain(&margins))
            .flatten();
        match self.json {
            true => out.line(report(
                "count",
                decimal::string(&count).into(),
                &arithmetic,
                reason,
            )),
            false => out.count(&count),
        }
    }
}

/// Says why there is no matrix, if there is none. A residue of 0 does not show that.
pub fn explain(margins: &Margins) -> Option<String> {
    let obstacle = margins.obstacle()?;
    let reason = obstacle.to_string();
    output::note(occupancy::Error::NoMatrix(obstacle));
    Some(reason)
}

fn report(key: &str, result: Value, arithmetic: &Arithmetic, reason: Option<String>) -> Value {
    json!({
        key: result,
        "modulus": arithmetic.modulus().map(decimal::string),
        "obstacle": reason,
    })
}
