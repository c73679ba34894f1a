# Under `cargo test`, criterion runs each benchmark once and times nothing.
cargo test --locked --package occupancy-benches --benches --examples
