//! The command lines, with one module for each command.

mod args;
mod margins;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::failure::Result;
use crate::output::Output;

/// Count matrices with given row and column sums, and draw them uniformly
#[derive(Parser)]
#[command(name = "occupancy", version)]
pub struct Occupancy {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Margins(margins::Margins),
    /// Print a script that completes this command in a shell
    Completions {
        shell: Shell,
    },
}

impl Occupancy {
    pub fn run(self, out: &mut Output) -> Result<()> {
        match self.command {
            Command::Margins(command) => command.run(out),
            Command::Completions { shell } => completions::<Self>(shell, out),
        }
    }
}

fn completions<C: CommandFactory>(shell: Shell, out: &mut Output) -> Result<()> {
    let mut command = C::command();
    let name = command.get_name().to_owned();
    // Through a buffer, because `generate` panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, name, &mut script);
    out.bytes(&script)
}
