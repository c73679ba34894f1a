//! The b-files under `docs/records`, as far as their terms are quick.

use occupancy::BigUint;
use occupancy::Entries::{Binary, Integer};
use occupancy::ring::Mod;

use crate::support::margins;

/// The sums of both sides, for a given n.
type SpecAt = fn(u64) -> String;

#[test]
fn the_records_agree_with_counts_modulo_a_fresh_prime() {
    const PRIME: u64 = 1_000_000_007;
    let sequences: [(_, SpecAt, _, _); 6] = [
        ("197458", |n| format!("0-2x{n}"), Binary, 60),
        ("247158", |n| format!("0-{}x{n}", n / 2), Binary, 14),
        ("110058", |n| format!("{n}x{n}"), Integer, 11),
        ("172806", |n| format!("4x{n}"), Integer, 40),
        ("172862", |n| format!("5x{n}"), Integer, 30),
        ("075754", |n| format!("5x{n}"), Binary, 30),
    ];
    for (sequence, sums, entries, last) in sequences {
        let path = format!(
            "{}/../docs/records/b{sequence}.txt",
            env!("CARGO_MANIFEST_DIR")
        );
        let file = std::fs::read_to_string(path).unwrap();
        let terms = file.lines().map(|line| line.split_once(' ').unwrap());
        let terms: Vec<(u64, BigUint)> = terms
            .map(|(n, term)| (n.parse().unwrap(), term.parse().unwrap()))
            .collect();
        assert!(terms.last().is_some_and(|(n, _)| *n > last));
        for (n, term) in terms.into_iter().take_while(|(n, _)| *n <= last) {
            let count = margins(&sums(n), &sums(n), entries).count(&Mod::constant::<PRIME>());
            assert_eq!(term % PRIME, count.unwrap().into(), "A{sequence} at {n}");
        }
    }
}
