//! Tiny margins against the definition: every filling of the cells, one at a time.

use std::collections::{BTreeMap, BTreeSet};

use occupancy::{BigUint, Entries, Error, Margins, Sum};
use proptest::prelude::*;

use crate::support::{admits, around_a_matrix, seeded, shape};

/// Every matrix with the margins. Each cell must have a bound, from its row, column or kind.
fn all_matrices(margins: &Margins) -> BTreeSet<Vec<u32>> {
    let (height, width) = shape(margins);
    let binary = (margins.entries() == Entries::Binary).then_some(1);
    let largest = |cell: usize| {
        let (row, col) = (margins.rows()[cell / width], margins.cols()[cell % width]);
        let bounds = [row.high(), col.high(), binary];
        bounds.into_iter().flatten().min().unwrap() as u32
    };
    let (mut found, mut cells) = (BTreeSet::new(), vec![0; height * width]);
    loop {
        if admits(margins, &cells) {
            found.insert(cells.clone());
        }
        let Some(next) = (0..cells.len()).find(|&cell| cells[cell] < largest(cell)) else {
            return found;
        };
        cells[..next].fill(0);
        cells[next] += 1;
    }
}

/// Margins that a matrix has, and arbitrary ones, which mostly have none.
fn tiny_margins() -> impl Strategy<Value = Margins> {
    let sum = (0..3u64, 0..2u64).prop_map(|(low, width)| Sum::between(low, low + width));
    let sums = |most| prop::collection::vec(sum.clone(), 0..=most);
    let entries = prop_oneof![Just(Entries::Binary), Just(Entries::Integer)];
    let margins = prop_oneof![
        around_a_matrix(Entries::Binary, (0..=4usize, 0..=3usize), 0..2u32),
        around_a_matrix(Entries::Integer, (0..=2usize, 0..=3usize), 0..3u32),
        (sums(3), sums(2), entries)
            .prop_map(|(r, c, entries)| Margins::new(r, c, entries).unwrap()),
    ];
    (margins, prop::option::weighted(0.2, 0..8u64)).prop_map(|(margins, total)| match total {
        Some(total) => margins.with_total(total),
        None => margins,
    })
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn counts_and_obstacles_agree_with_enumeration(margins in tiny_margins()) {
        let matrices = all_matrices(&margins);
        let mut by_total = BTreeMap::<u64, BigUint>::new();
        for cells in &matrices {
            *by_total.entry(cells.iter().sum::<u32>().into()).or_default() += 1u32;
        }
        prop_assert_eq!(margins.count_exact()?, matrices.len().into());
        prop_assert_eq!(margins.count_by_total(&occupancy::ring::Exact)?, Vec::from_iter(by_total));
        prop_assert_eq!(margins.obstacle().is_some(), matrices.is_empty());
    }

    /// With 25 draws for each matrix, a given one is missed with probability e^−25.
    #[test]
    fn the_sampler_draws_the_enumerated_matrices_and_no_others(margins in tiny_margins()) {
        let matrices = all_matrices(&margins);
        match margins.sampler() {
            Ok(sampler) => {
                let draws = sampler.samples(1).take(25 * matrices.len() + 1);
                prop_assert_eq!(BTreeSet::from_iter(draws.map(|m| m.cells().to_vec())), matrices);
            }
            Err(error) => prop_assert!(matches!(error, Error::NoMatrix(_)) && matrices.is_empty()),
        }
    }
}
