//! The groups of arguments that several commands share.

use std::path::Path;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use occupancy::Entries;

use crate::failure::Result;
use crate::output;
use crate::table::{self, Table};

/// Reads a file, and says on stderr what it held.
pub fn read_table(file: &Path, options: &table::Options, entries: &EntriesArg) -> Result<Table> {
    table::read(file, options, entries.entries).inspect(|table| output::note(table))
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
