//! The command `occupancy`.

fn main() -> std::process::ExitCode {
    occupancy_cli::occupancy()
}
