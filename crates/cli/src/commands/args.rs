//! The groups of arguments that several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use occupancy::{Arithmetic, Control, Entries, Margins};

use crate::failure::{Failure, Result, refuse};
use crate::output::matrices::Labels;
use crate::output::{self, progress};
use crate::parse::{self, number, spec::Spec};
use crate::table::{self, Table};

/// Margins from a file, or from two SPECs.
#[derive(Args)]
pub struct Problem {
    /// A table whose margins are taken (- is stdin)
    #[arg(value_hint = ValueHint::FilePath)]
    file: Option<PathBuf>,

    /// The row sums, as in 3,0-2x5,1-: a list of SUM or SUMxCOUNT, where a SUM is 3 (exactly),
    /// 0-2 (a range) or 1- (at least)
    #[arg(
        long,
        value_name = "SPEC",
        requires = "cols",
        allow_hyphen_values = true
    )]
    #[arg(conflicts_with_all = ["file", "reading"])]
    rows: Option<String>,

    /// The column sums, in the same form
    #[arg(
        long,
        value_name = "SPEC",
        requires = "rows",
        allow_hyphen_values = true
    )]
    #[arg(conflicts_with_all = ["file", "reading"])]
    cols: Option<String>,

    #[command(flatten)]
    entries: EntriesArg,

    /// Only the matrices whose entries add up to K
    #[arg(long, value_name = "K", value_parser = number::word)]
    total: Option<u64>,

    #[command(flatten)]
    reading: table::Options,
}

impl Problem {
    pub fn read(&self) -> Result<(Margins, Labels)> {
        let (margins, labels) = match (&self.file, &self.rows, &self.cols) {
            (Some(file), ..) => {
                let table = read_table(file, &self.reading, &self.entries)?;
                let margins = Margins::new(table.rows.sums, table.cols.sums, table.entries)?;
                (margins, [table.rows.labels, table.cols.labels])
            }
            (_, Some(rows), Some(cols)) => {
                (from_specs(rows, cols, &self.entries, None)?, [None, None])
            }
            _ => refuse!("give a FILE, or the sums, as in --rows 2x4 --cols 2x4"),
        };
        Ok((with_total(margins, self.total), labels))
    }
}

/// Reads a file, and says on stderr what it held.
pub fn read_table(file: &Path, options: &table::Options, entries: &EntriesArg) -> Result<Table> {
    table::read(file, options, entries.entries).inspect(|table| output::note(table))
}

pub fn from_specs(rows: &str, cols: &str, entries: &EntriesArg, n: Option<u64>) -> Result<Margins> {
    let spec = |flag, text| Spec::parse(text, n).map_err(|cause| Failure::BadInput(cause).at(flag));
    let (rows, cols) = (spec("--rows", rows)?, spec("--cols", cols)?);
    Ok(Margins::new(rows.sums(), cols.sums(), entries.entries)?)
}

pub fn with_total(margins: Margins, total: Option<u64>) -> Margins {
    total.into_iter().fold(margins, Margins::with_total)
}

#[derive(Args)]
pub struct EntriesArg {
    /// Whether entries are 0 and 1, or any non-negative integers
    #[arg(
        long,
        value_name = "KIND",
        default_value = "binary",
        ignore_case = true
    )]
    #[arg(value_parser = PossibleValuesParser::new(["binary", "integer"])
        .try_map(|name| name.to_lowercase().parse::<Entries>()))]
    entries: Entries,
}

#[derive(Args)]
pub struct ModulusArg {
    /// Count modulo Q, any integer from 1 up, as in 1e9+7 or 2^61-1
    #[arg(long = "mod", value_name = "Q", value_parser = parse::modulus)]
    #[arg(allow_hyphen_values = true)]
    pub modulus: Option<Arithmetic>,
}

impl ModulusArg {
    pub fn or_exact(&self) -> Arithmetic {
        self.modulus.clone().unwrap_or(Arithmetic::EXACT)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Refuse work that needs more memory, as in 500MB [default: half of the machine's]
    #[arg(long, value_name = "SIZE", value_parser = parse::size)]
    max_memory: Option<u64>,

    /// Refuse work that is expected to take longer, as in 10m [default: 1h]
    #[arg(long, value_name = "TIME", value_parser = parse::time)]
    max_time: Option<Duration>,
}

impl Limits {
    /// Sets up the threads, so a command calls it once.
    pub fn control(&self) -> Result<Control> {
        if let Some(threads) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
            pool.build_global().map_err(|error| {
                Failure::Other(format!("cannot start {threads} threads: {error}"))
            })?;
        }
        let mut control = progress::watch(Control::new(), 0.0..1.0);
        if let Some(bytes) = self.max_memory {
            control = control.max_memory(bytes);
        }
        if let Some(time) = self.max_time {
            control = control.max_time(time);
        }
        Ok(control)
    }
}
