//! The laws that every [`Ring`] must obey, as a test for your own.

use crate::{Ring, Term};

/// Checks the ring's laws, and every provided method against `add` and `mul`.
///
/// The operands are every element of a ring whose characteristic is at most 16, and otherwise
/// small integers, those around 2^31, 2^32, 2^63, 2^64 and the characteristic, and scattered ones.
///
/// ```
/// use occupancy_ring::{Mod, laws};
///
/// laws::check(&Mod::constant::<9_999_973>());
/// ```
///
/// # Panics
///
/// When a law fails, with its name.
pub fn check<R: Ring>(ring: &R) {
    let edges = [1 << 31, 1 << 32, 1 << 63, u64::MAX];
    let edges = edges.into_iter().chain(ring.characteristic());
    let around = edges.flat_map(|edge| [edge.saturating_sub(1), edge, edge.saturating_add(1)]);
    let mut scatter = Scatter::default();
    let scattered = (0..8).map(|_| scatter.next());
    check_on(ring, (0..16).chain(around).chain(scattered).collect());
}

/// Like [`check`], on integers so small that a ring that rounds, such as `f64`, is exact on them.
///
/// ```
/// use occupancy_ring::{Numbers, laws};
///
/// laws::check_small(&Numbers::<f64>::new());
/// ```
///
/// # Panics
///
/// When a law fails, with its name.
pub fn check_small<R: Ring>(ring: &R) {
    check_on(ring, (0..16).chain([255, 1000, 4097]).collect());
}

fn check_on<R: Ring>(ring: &R, integers: Vec<u64>) {
    let elements: Vec<_> = integers.iter().map(|&n| ring.element(n)).collect();
    images(ring, &integers);
    axioms(ring, &elements);
    kernels(ring, &elements);
    // Accumulators are fullest when every operand is the largest residue.
    let largest = ring.characteristic().map(|q| q - 1);
    kernels(
        ring,
        &[ring.element(largest.or(integers.into_iter().max()).unwrap_or(0))],
    );
}

/// `element` maps the integers' arithmetic to the ring's.
fn images<R: Ring>(ring: &R, integers: &[u64]) {
    assert_eq!(ring.zero(), ring.element(0), "zero is the image of 0");
    assert_eq!(ring.one(), ring.element(1), "one is the image of 1");
    if let Some(q) = ring.characteristic() {
        assert!(q > 0, "the characteristic is positive");
        assert_eq!(ring.element(q), ring.zero(), "the characteristic is zero");
    }
    let image = |n: u128| {
        if let Some(q) = ring.characteristic() {
            return ring.element((n % u128::from(q)) as u64);
        }
        let half = ring.element(1 << 32);
        let high = ring.mul(&ring.element((n >> 64) as u64), &ring.mul(&half, &half));
        ring.add(&high, &ring.element(n as u64))
    };
    for (&i, &j) in integers
        .iter()
        .flat_map(|i| integers.iter().map(move |j| (i, j)))
    {
        let (a, b) = (ring.element(i), ring.element(j));
        let (i, j) = (u128::from(i), u128::from(j));
        assert_eq!(ring.add(&a, &b), image(i + j), "the image of {i} + {j}");
        assert_eq!(ring.mul(&a, &b), image(i * j), "the image of {i} · {j}");
        if i >= j {
            assert_eq!(ring.sub(&a, &b), image(i - j), "the image of {i} − {j}");
        }
    }
}

fn axioms<R: Ring>(ring: &R, elements: &[R::Elem]) {
    let add = |a: &R::Elem, b: &R::Elem| ring.add(a, b);
    let mul = |a: &R::Elem, b: &R::Elem| ring.mul(a, b);
    for a in elements {
        assert_eq!(add(a, &ring.zero()), *a, "adding zero changes nothing");
        assert_eq!(
            mul(a, &ring.one()),
            *a,
            "multiplying by one changes nothing"
        );
        for b in elements {
            let (sum, product) = (add(a, b), mul(a, b));
            assert_eq!(sum, add(b, a), "addition commutes");
            assert_eq!(product, mul(b, a), "multiplication commutes");
            assert_eq!(ring.sub(&sum, b), *a, "subtraction undoes addition");
            for c in elements {
                assert_eq!(
                    ring.mul_add(a, b, c),
                    add(&product, c),
                    "mul_add is a · b + c"
                );
                assert_eq!(add(&sum, c), add(a, &add(b, c)), "addition associates");
                assert_eq!(
                    mul(&product, c),
                    mul(a, &mul(b, c)),
                    "multiplication associates"
                );
                assert_eq!(
                    mul(&sum, c),
                    add(&mul(a, c), &mul(b, c)),
                    "products distribute"
                );
            }
        }
    }
}

/// The provided methods equal their definitions, on shapes either side of every block width.
fn kernels<R: Ring>(ring: &R, elements: &[R::Elem]) {
    let mut scatter = Scatter::default();
    for len in [0, 1, 2, 3, 5, 7, 8, 9, 16, 31, 32, 33, 47, 64, 65, 139] {
        for count in [0, 1, 2, 3, 4, 5, 17, 70] {
            let weights = scatter.pick(elements, len + count);
            let values = scatter.pick(elements, len + count);
            let pairs = || weights.iter().zip(&values);
            let sum = pairs().fold(ring.zero(), |sum, (a, b)| ring.add(&sum, &ring.mul(a, b)));
            assert_eq!(ring.dot(pairs()), sum, "dot is a sum of products");
            let mut sums = weights.clone();
            ring.add_to(&mut sums, &values);
            assert!(
                pairs().map(|(a, b)| ring.add(a, b)).eq(sums),
                "add_to adds in place"
            );
            for slack in [0, 2, len] {
                let terms: Vec<_> = (0..count)
                    .map(|_| scatter.term(len, slack, count))
                    .collect();
                combinations(ring, len, &terms, &weights, &values);
            }
        }
    }
}

fn combinations<R: Ring>(
    ring: &R,
    len: usize,
    terms: &[Term],
    weights: &[R::Elem],
    values: &[R::Elem],
) {
    let by_definition = |stride: usize| {
        let mut out = vec![ring.zero(); len];
        for term in terms {
            for i in 0..term.len {
                let product = ring.mul(&weights[term.weight + stride * i], &values[term.start + i]);
                out[term.at + i] = ring.add(&out[term.at + i], &product);
            }
        }
        out
    };
    let mut out = vec![ring.one(); len];
    ring.combine(&mut out, terms, weights, values);
    assert_eq!(out, by_definition(0), "combine sums {terms:?}");
    out.fill(ring.one());
    ring.combine_each(&mut out, terms, weights, values);
    assert_eq!(out, by_definition(1), "combine_each sums {terms:?}");
}

/// A fixed stream of scattered words, so that a failure repeats.
#[derive(Default)]
struct Scatter(u64);

impl Scatter {
    fn next(&mut self) -> u64 {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        self.0 ^ self.0 >> 32
    }

    fn below(&mut self, bound: usize) -> usize {
        (self.next() % bound as u64) as usize
    }

    fn pick<T: Clone>(&mut self, from: &[T], count: usize) -> Vec<T> {
        (0..count)
            .map(|_| from[self.below(from.len())].clone())
            .collect()
    }

    /// A term that misses up to `slack` of `len` outputs at each end, in slices `spare` longer.
    fn term(&mut self, len: usize, slack: usize, spare: usize) -> Term {
        let at = self.below(slack.min(len) + 1);
        let run = (len - at).saturating_sub(self.below(slack + 1));
        Term {
            at,
            len: run,
            start: self.below(len + spare - run + 1),
            weight: self.below(len + spare - run.max(1) + 1),
        }
    }
}
