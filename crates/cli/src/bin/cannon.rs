//! The command `cannon`.

fn main() -> std::process::ExitCode {
    occupancy_cli::cannon()
}
