# The README's test command.
cargo test

# `default-members` is a list kept by hand. It may leave out only the crates that have their own stage.
members() { cargo tree --depth 0 --format '{p}' "$@" | sort; }
expect "$(members --workspace --exclude occupancy-python --exclude occupancy-benches)" members
