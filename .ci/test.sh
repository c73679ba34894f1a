# The README's test command.
cargo test

# It leaves out the Python crate and no other, though `default-members` is a list kept by hand.
members() { cargo tree --depth 0 --format '{p}' "$@" | sort; }
expect "$(members --workspace --exclude occupancy-python)" members
