//! One board, by a walk along three neighbouring diagonals. `docs/cannons.md` has the formulas.
//!
//! With an odd D and m = n + D, step n stands on the boards n × (m − 1), n × m and n × (m + 1):
//! the left, middle and right diagonals.

use std::hint::black_box;

use multiversion::multiversion;
use occupancy::ring::Ring;
use occupancy::{Control, Error};

use crate::Board;
use crate::coefficients::{COUNT, Coefficients, half_product, product};
use crate::pace::{Pace, mean, step_nanos};

/// The multiply-adds of a step, and the elements alive during one.
const PRODUCTS: f64 = 24.0;
const ELEMENTS: f64 = 32.0;

/// The number of placements on `board`.
pub(crate) fn count<R: Ring>(board: Board, ring: &R, control: &Control) -> Result<R::Elem, Error> {
    let board = board.reduced(ring);
    let ((steps, long), bits) = (board.sides(), board.bits());
    let nanos_at = |share: f64| step_nanos(PRODUCTS, ring.cost(share * bits));
    let bytes = ELEMENTS * ring.cost(bits).bytes;
    let mut pace = Pace::start(control, bytes, steps as f64 * mean(nanos_at))?;

    let offset = (long - steps) | 1;
    let mut coefficients = Coefficients::new(ring, |n| coefficients(ring, n, offset));
    let mut state = State::new(ring, offset);
    let mut n = 0;
    while n < steps {
        // A stride is short beside the way behind it, so that its steps cost about the same.
        let most = (n / 4).max(128).min(steps - n);
        let nanos = nanos_at((n + most / 2) as f64 / steps as f64);
        let stride = Pace::stride(nanos).min(most);
        state = walk(ring, state, &mut coefficients, stride);
        n += stride;
        pace.spend(stride as f64 * nanos)?;
    }
    Ok(if offset == long - steps {
        state.middle.a
    } else {
        state.left.a
    })
}

/// The coefficients of step `n`, as [`State::step`] names them. Because D is odd, pq is even.
fn coefficients<R: Ring>(ring: &R, n: u64, offset: u64) -> [R::Elem; COUNT] {
    let (n, d) = (u128::from(n), u128::from(offset));
    let m = n + d;
    let (p, q) = (n + 1, m + 1);
    [
        product(ring, [p, m]),
        product(ring, [p, q]),
        product(ring, [p, q + 1]),
        half_product(ring, [p, q]),
        half_product(ring, [q, m]),
        half_product(ring, [n, m, m - 1]),
        half_product(ring, [q, p, n]),
        half_product(ring, [n, n.saturating_sub(1), q, m]),
        product(ring, [m]),
        product(ring, [p]),
        product(ring, [q]),
        product(ring, [m, d - 1]),
        product(ring, [p, d + 1]),
        half_product(ring, [d - 1, q]),
        half_product(ring, [d + 1, p]),
        ring.one(),
    ]
}

#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl+bmi2", "x86_64+avx2+bmi2"))]
fn walk<R: Ring>(
    ring: &R,
    mut state: State<R::Elem>,
    coefficients: &mut Coefficients<R::Elem>,
    steps: u64,
) -> State<R::Elem> {
    ring.specialized(
        #[inline(always)]
        || {
            for _ in 0..steps {
                // Loading a coefficient from memory is cheaper than taking it out of a vector.
                state = state.step(ring, black_box(&coefficients.values));
                coefficients.advance(ring);
            }
            state
        },
    )
}

/// A board's count a, and its sums U and V along the diagonal.
#[derive(Clone)]
struct Point<E> {
    a: E,
    u: E,
    v: E,
}

impl<E> Point<E> {
    /// The next point of the diagonal, from its count and the product of its sides.
    #[inline(always)]
    fn next<R: Ring<Elem = E>>(&self, ring: &R, a: E, area: &E) -> Self {
        let u = ring.mul_add(area, &self.u, &a);
        let v = ring.mul_add(area, &self.v, &u);
        Self { a, u, v }
    }
}

/// Everything that step n needs.
struct State<E> {
    left: Point<E>,
    middle: Point<E>,
    right: Point<E>,
    /// U one step back on the left and on the right, and V one and two steps back on the right.
    left_u_back: E,
    right_u_back: E,
    right_v_back: [E; 2],
    /// In the middle, V − H and V + H, where H = nm/2 · U(n − 1, m − 1) is half of U − a.
    below: E,
    above: E,
    /// (D − 1)/2 · X and (D + 1)/2 · Y.
    x: E,
    y: E,
}

impl<E: Clone> State<E> {
    /// Step 0: a board without rows has one placement, and there is nothing behind it.
    fn new<R: Ring<Elem = E>>(ring: &R, offset: u64) -> Self {
        let empty = Point {
            a: ring.one(),
            u: ring.one(),
            v: ring.one(),
        };
        Self {
            left: empty.clone(),
            middle: empty.clone(),
            right: empty,
            left_u_back: ring.zero(),
            right_u_back: ring.zero(),
            right_v_back: [ring.zero(), ring.zero()],
            below: ring.one(),
            above: ring.one(),
            x: half_product(ring, [offset - 1, offset].map(u128::from)),
            y: ring.zero(),
        }
    }

    /// From n to p = n + 1, with q = m + 1. A name such as `m2` stands for C(m, 2).
    #[inline(always)]
    #[rustfmt::skip]
    fn step<R: Ring<Elem = E>>(self, ring: &R, coefficients: &[E; COUNT]) -> Self {
        let [pm, pq, pq_plus_p, h, q2, n_m2, q_p2, twice_n2_q2, m, p, q, m_less, p_more, x_gain, y_gain, one] =
            coefficients;
        let Self { left, middle, right, .. } = &self;
        macro_rules! dot {
            ($($a:ident * $b:expr),+) => { ring.dot([$(($a, &$b)),+].into_iter()) };
        }
        let add = |a: &E, b: &E| ring.add(a, b);

        let gain = dot!(m * left.v, m_less * left.u, n_m2 * self.left_u_back, one * self.below);
        let a = ring.sub(&gain, &self.x);
        let x = dot!(x_gain * a, h * self.x);
        let next_left = left.next(ring, a, pm);

        let a = dot!(q * self.above, q2 * left.v, twice_n2_q2 * self.right_v_back[1], one * right.u);
        let half = dot!(h * middle.u);
        let between = add(&a, &half);
        let below = ring.mul_add(pq, &middle.v, &between);
        let next_middle = Point { u: add(&between, &half), v: add(&below, &half), a };
        let above = add(&next_middle.v, &half);

        let y = dot!(y_gain * right.a, h * self.y);
        let gain = add(&dot!(p * right.v, q_p2 * self.right_u_back, one * y), &below);
        let a = ring.sub(&gain, &dot!(p_more * right.u));
        let next_right = right.next(ring, a, pq_plus_p);

        let [v_back, _] = self.right_v_back;
        Self {
            left_u_back: self.left.u,
            right_u_back: self.right.u,
            right_v_back: [self.right.v, v_back],
            left: next_left,
            middle: next_middle,
            right: next_right,
            below,
            above,
            x,
            y,
        }
    }
}
