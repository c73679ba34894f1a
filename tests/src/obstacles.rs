//! What users are told when no matrix exists. The figures in the messages are worked out by hand.

use occupancy::Entries::{Binary, Integer};
use occupancy::{Error, Margins};

use crate::support::margins;

fn assert_blocked(margins: Margins, message: &str) {
    let obstacle = margins.obstacle().expect(message);
    assert_eq!(obstacle.to_string(), message);
    assert_eq!(margins.count_exact(), Ok(0u32.into()));
    assert_eq!(margins.sampler().err(), Some(Error::NoMatrix(obstacle)));
}

#[test]
fn a_sum_over_the_side_is_named() {
    assert_blocked(
        margins("1,4", "2,2,1", Binary),
        "the sum 4 of row 2 exceeds the number of columns, 3",
    );
    assert_blocked(
        margins("0-x2", "0,1,3-", Binary),
        "the sum 3 of column 3 exceeds the number of rows, 2",
    );
}

#[test]
fn totals_that_differ_are_both_given() {
    assert_blocked(
        margins("3,3", "1,0-2", Integer),
        "the totals differ: the rows ask for 6, and the columns allow at most 3",
    );
    assert_blocked(
        margins("1x3", "2x2", Binary),
        "the totals differ: the columns ask for 4, and the rows allow at most 3",
    );
}

#[test]
fn lines_that_ask_too_much_are_listed_in_the_users_order() {
    assert_blocked(
        margins("3,1,3", "3,3,1", Binary),
        "rows 1, 3 ask for 6 ones, but the columns can give them at most 5",
    );
    assert_blocked(
        margins("0-2,0", "0,2", Binary),
        "column 2 asks for 2 ones, but the rows can give it at most 1",
    );
    assert_blocked(
        margins("2x14,0", "0-15,0-13", Binary),
        "rows 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12 and 2 more ask for 28 ones, \
         but the columns can give them at most 27",
    );
}

#[test]
fn a_total_out_of_reach_comes_with_those_in_reach() {
    for (margins, reach) in [
        (margins("2x3", "2x3", Binary), "only 6"),
        (margins("1-2x3", "0-2x4", Binary), "3 to 6"),
        (margins("1-x2", "2-x2", Integer), "4 or more"),
    ] {
        let message = format!("the total 2 is out of reach: these margins allow {reach}");
        assert_blocked(margins.with_total(2), &message);
    }
}
