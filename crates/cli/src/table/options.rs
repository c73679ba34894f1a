//! The flags that say how to read a file.

use clap::builder::BoolishValueParser;
use encoding_rs::Encoding;

use super::cell::DecimalMark;
use super::separator::Separator;

#[derive(clap::Args)]
#[group(id = "reading", requires = "file")]
#[command(next_help_heading = "Reading a file")]
pub struct Options {
    /// Read every positive count as 1
    #[arg(long)]
    pub presence: bool,

    /// Read the long form: row label, column label, and optionally a count
    #[arg(long)]
    pub edges: bool,

    /// Leave out every row and column with this label (may be repeated)
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    pub drop: Vec<String>,

    /// Whether the table's first line holds labels
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true)]
    pub header: Option<bool>,

    /// How many columns on the left hold labels
    #[arg(long, value_name = "K", conflicts_with = "edges")]
    pub label_columns: Option<usize>,

    /// Whether the last row or column holds the sums of the others, whatever its label
    #[arg(long, value_name = "yes|no", value_parser = BoolishValueParser::new())]
    #[arg(hide_possible_values = true)]
    pub totals: Option<bool>,

    /// With --edges, keep apart labels that differ only in case or spacing
    #[arg(long, requires = "edges")]
    pub exact_labels: bool,

    /// What separates the cells [default: found from the file]
    #[arg(long, value_name = "NAME")]
    pub separator: Option<Separator>,

    /// The decimal mark, which settles cells such as 1,000 and 1.000
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<DecimalMark>,

    /// The encoding of a file without a byte-order mark, such as windows-1252
    #[arg(long, value_name = "NAME", default_value = "utf-8", value_parser = encoding)]
    pub encoding: &'static Encoding,
}

impl Options {
    pub(super) fn drops(&self, label: &str) -> bool {
        self.drop.iter().any(|dropped| dropped.trim() == label)
    }
}

fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("name an encoding such as windows-1252, macintosh, gbk, shift_jis or utf-16le")
}
