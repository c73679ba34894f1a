//! The `console` examples of the README and the manual print what they show.
//!
//! They run from the repository's root, without a shell. After a change that is meant,
//! `TRYCMD=overwrite cargo test -p occupancy-cli --test manual` rewrites them.

mod common;

use std::path::Path;

#[test]
fn the_examples_print_what_the_manual_shows() {
    std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).unwrap();
    assert!(Path::new("docs/files.md").exists());
    trycmd::TestCases::new()
        .register_bin("occupancy", Path::new(common::OCCUPANCY))
        .register_bin("cannon", Path::new(common::CANNON))
        .case("*.md")
        .case("docs/*.md");
}
