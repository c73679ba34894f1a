//! Users' tables are read rightly or refused. The expected sums are added up by hand.

mod common;

use common::{OCCUPANCY, Run, occupancy, run};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const MOTHS: &str = "moth,Oak,Elm,Ash\ntiger,1,0,1\nplume,0,0,1\nhawk,1,1,1\n";
const MOTH_SUMS: &str = "--rows 2,1,3\n--cols 2,1,3\n";

fn margins(file: impl AsRef<[u8]>, flags: &str) -> Run {
    run(OCCUPANCY, &format!("margins - {flags}"), file)
}

#[test]
fn a_grid_has_the_same_margins_however_it_is_saved() {
    let utf16 = format!("\u{feff}{}", MOTHS.replace(',', "\t"));
    let utf16: Vec<u8> = utf16.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(margins(utf16, "").output(), MOTH_SUMS);
    for file in [
        MOTHS,
        &format!("\u{feff}{MOTHS}"),
        &MOTHS.replace('\n', "\r\n"),
        &MOTHS.replace('\n', "\r"),
        &MOTHS.replace('\n', ",,\n\n"),
        &MOTHS.replace(',', " , "),
        &MOTHS.replace(',', ";").replace('1', "1,0"),
        &MOTHS.replace(',', "   "),
        &MOTHS.replace('1', "1.000000e+00"),
        &MOTHS.replace("moth", ""),
        &MOTHS.replace("moth,", ""),
        &MOTHS.replace("plume", "\"plume,\nwhite\""),
        &format!("sep=,\nTrap nights\nYear:,2024\n,,,\n{MOTHS}"),
        &format!("{MOTHS}\nSource: light traps\n"),
        &format!("Moths at three old trees\n{}", MOTHS.replace(',', " ")),
        ",,,\n,moth,Oak,Elm,Ash\n,tiger,1,0,1\n,plume,0,0,1\n,hawk,1,1,1\n",
        "1,0,1\n0,0,1\n1,1,1",
        "# written by NumPy\n1 0 1\n0 0 1\n1 1 1\n",
        "Oak,Elm,Ash\n1,0,1\n0,0,1\n1,1,1\n",
        "tiger,1,0,1\nplume,0,0,1\nhawk,1,1,1\n",
        ",0,1,2\n0,1,0,1\n1,0,0,1\n2,1,1,1\n",
        "\"Oak\" \"Elm\" \"Ash\"\n\"1\" 1 0 1\n\"2\" 0 0 1\n\"3\" 1 1 1\n",
        "Oak\tElm\tAsh\t\nTrap 1\t1\t0\t1\nTrap 2\t0\t0\t1\nTrap 3\t1\t1\t1\n",
        "taxon,Oak,Elm,Ash\nk;p;a,1,0,1\nk;p;b,0,0,1\nk;q;c,1,1,1\n",
        "family,moth,Oak,Elm,Ash\nE,tiger,1,0,1\n,plume,0,0,1\nS,hawk,1,1,1\n",
        ",moth,Oak,Elm,Ash\n1,tiger,1,0,1\n2,plume,0,0,1\n3,hawk,1,1,1\n",
        "moth,Oak,Elm,Ash,SUM\ntiger,1,0,1,2\nplume,0,0,1,1\nhawk,1,1,1,3\nTotal,2,1,3,\n",
        "moth,7,8,9,All\n4,1,0,1,2\n5,0,0,1,1\n6,1,1,1,3\nAll,2,1,3,6\n",
    ] {
        assert_eq!(margins(file, "").output(), MOTH_SUMS, "{file:?}");
    }
}

#[test]
fn what_was_read_and_left_out_is_on_stderr() {
    let file = format!("Trap nights\n{MOTHS}Total,2,1,3\n");
    let said = [
        "3 × 2",
        "total 5",
        "'tiger' to 'hawk'",
        "'Trap nights'",
        "'Total'",
        "'Elm'",
    ];
    margins(file, "--drop Elm").says(0, &said);
}

#[test]
fn a_doubt_is_refused_with_the_flag_that_settles_it() {
    let integer = |file: &[u8], flags: &str| margins(file, &format!("--entries integer {flags}"));
    for (file, flags, sums) in [
        (
            &b"moth,1998,1999\na,4,0\nb,1,2\n"[..],
            "--header yes",
            "4,3\n--cols 5,2",
        ),
        (b"a,4,0\nb,1,2\n", "--header no", "4,3\n--cols 5,2"),
        (b"1998,1999\n1,0\n1,2\n", "--header yes", "1,3\n--cols 2,2"),
        (
            b"trap,a,b\n17,4,0\n3,1,2\n",
            "--label-columns 1",
            "4,3\n--cols 5,2",
        ),
        (b"a,b\n4,0\n1,2\n", "--label-columns 0", "4,3\n--cols 5,2"),
        (
            b"1,0,1\n2,1,1\n3,0,0\n",
            "--label-columns 1",
            "1,2,0\n--cols 1,2",
        ),
        (
            b";a;b\nx;1.000;2\ny;0;3\n",
            "--decimal comma",
            "1002,3\n--cols 1000,5",
        ),
        (
            b",a,b\n\xe9,4,0\ny,1,2\n",
            "--encoding windows-1252",
            "4,3\n--cols 5,2",
        ),
        (
            b",a,b,notes\nx,4,0,wet\ny,1,2,\n",
            "--drop 'notes'",
            "4,3\n--cols 5,2",
        ),
        (
            b",a,b\nx,4,0\ny,1,2\n,5,2\n",
            "--drop ''",
            "4,3\n--cols 5,2",
        ),
        (
            b",a,b\nx,4,0\ny,1,2\nTotal,5,3\n",
            "--drop 'Total'",
            "4,3\n--cols 5,2",
        ),
        (
            b"plot,a,b\n1,4,0\n1,1,2\n",
            "--label-columns 1",
            "4,3\n--cols 5,2",
        ),
        (
            b"Site 1 2 2\nSite 2 1 2\n",
            "--label-columns 2",
            "4,3\n--cols 3,4",
        ),
        (
            b",a,b,c\nx,4,1,1\ny,1,2,1\nSumme,5,3,2\n",
            "--totals yes",
            "6,4\n--cols 5,3,2",
        ),
        (b"4,1,5\n1,2,3\n5,3,8\n", "--totals yes", "5,3\n--cols 5,3"),
        (
            b",SPR,SUM\nx,4,0\ny,1,2\n",
            "--totals no",
            "4,3\n--cols 5,2",
        ),
        (b"moth,tree,n\nx,a,4\ny,b,3\n", "--edges", "4,3\n--cols 4,3"),
    ] {
        integer(file, "").says(2, &["line", flags]);
        assert_eq!(integer(file, flags).output(), format!("--rows {sums}\n"));
    }
}

#[test]
fn larger_counts_need_a_choice_of_null_model() {
    let file = ",a,b\nx,4,0\ny,1,2\n";
    margins(file, "").says(2, &["line 2", "--presence", "--entries integer"]);
    assert_eq!(
        margins(file, "--presence").output(),
        "--rows 1,2\n--cols 2,1\n"
    );
}

#[test]
fn a_bad_cell_is_refused_with_its_place_and_cause() {
    for (cell, cause) in [
        ("", "missing"),
        ("NA", "missing"),
        ("-1", "negative"),
        ("0.5", "whole"),
        ("l", "not a count"),
        ("1e30", "too large"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            let file = MOTHS.replace("plume,0", &format!("\nplume,{cell}"));
            margins(file.replace('\n', line_end), "").says(2, &["line 4, cell 2", cell, cause]);
        }
    }
}

#[test]
fn a_damaged_table_is_never_read_as_another() {
    for (file, cause) in [
        ("1,x,1\n0,0,1\n1,1,1\n", "line 1, cell 2"),
        ("1,0,1\nl,0,1\n1,1,1\n", "line 2, cell 1"),
        (",0,1\n0,0,1\n0,1,1\n", "line"),
        ("1,0\n0,0,1\n1,1,1\n", "line 1, cell 3"),
        ("1,0,1\n0,0,1,1\n1,1,1\n", "line 2, cell 4"),
        ("m,a,b\nx,NA,NA\ny,1,0\n", "line 2, cell 2"),
        ("m,a,b\nx,yes,no\ny,1,0\nz,0,1\n", "line 2, cell 2"),
        ("m,a,b\nx,1,0\ny,,\n", "line 3, cell 2"),
        ("m,a,b\n\"x,1,0\n\"y\",0,1\nz,1,1\n", "quote"),
        ("m,a,b\nTotal,1,0\nx,1,1\ny,0,1\n", "Total"),
        ("m,a,b\n", "no counts"),
        ("\n \n", "empty"),
        (
            "%%MatrixMarket matrix array integer general\n1 1\n1\n",
            "Matrix Market",
        ),
        ("PK\x03\x04", "xlsx"),
    ] {
        margins(file, "").says(2, &[cause]);
    }
    margins(MOTHS, "--drop Yew").says(2, &["Yew"]);
    occupancy("margins nowhere.csv").says(2, &["nowhere.csv"]);
}

#[test]
fn sum_is_data_where_it_is_not_last_and_does_not_add_up() {
    let file = "moth,SPR,SUM,AUT\ntiger,1,0,1\nplume,0,0,1\nhawk,1,1,1\n";
    assert_eq!(margins(file, "").output(), MOTH_SUMS);
}

#[test]
fn an_edge_list_has_its_sums_in_order_of_first_appearance() {
    for file in [
        "y,b,3\nx,a,1\ny,a,2\n",
        "y b\nx a\ny a\ny b\ny a\ny b\n",
        "source,target\n9,8\n1,1\n9,1\n9,8\n9,1\n9,8\n",
        "Visits\n\nmoth;tree;n\ny;b;3\nx;a;1\ny;a;2\nTotal;;6\n",
        ",moth,tree,n\n0,y,b,3\n1,x,a,1\n2,y,a,2\n3,x,b,0\n",
        "r,c,n\ny,b,3\nx,a,1\ny,a,2\nSum,b,3\nSum,a,3\n",
        "y\u{a0}z,b,3\nx,\u{e9},1\ny  z,e\u{301},2\n",
    ] {
        let read = margins(file, "--edges --entries integer");
        assert_eq!(read.output(), "--rows 5,1\n--cols 3,3\n", "{file:?}");
    }
}

#[test]
fn a_doubt_in_an_edge_list_is_refused_with_the_flag_that_settles_it() {
    for (file, flags) in [
        ("moth,tree\nx,a\ny,b\n", "--header yes"),
        ("x,a\ny,b\n", "--header no"),
        ("Aa,a,1\nAA,b,1\n", "--exact-labels"),
        ("x,a,1\ny,b,1\nTotal,,3\n", "--drop 'Total'"),
    ] {
        margins(file, "--edges").says(2, &["line", flags]);
        let read = margins(file, &format!("--edges {flags}"));
        assert_eq!(read.output(), "--rows 1,1\n--cols 1,1\n");
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    margins(vec![b'0'; 64_000_001], "").says(3, &["64 MB", "--rows"]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_random_grid_gives_its_own_sums_or_names_a_flag(
        cells in (2..6usize).prop_flat_map(|width| {
            prop::collection::vec(prop::collection::vec(0..4u64, width), 2..6)
        }),
        separator in prop::sample::select(vec![",", ";", "\t", " "]),
        header: bool,
        labels: bool,
    ) {
        let width = cells[0].len();
        let line = |label: String, cells: Vec<String>| {
            let cells: Vec<_> = labels.then_some(label).into_iter().chain(cells).collect();
            cells.join(separator) + "\n"
        };
        let heads = line("name".into(), (0..width).map(|j| format!("c{j}")).collect());
        let rows = cells.iter().enumerate()
            .map(|(i, row)| line(format!("r{i}"), row.iter().map(u64::to_string).collect()));
        let file: String = header.then_some(heads).into_iter().chain(rows).collect();

        let rows: Vec<u64> = cells.iter().map(|row| row.iter().sum()).collect();
        let cols: Vec<u64> = (0..width).map(|j| cells.iter().map(|row| row[j]).sum()).collect();
        let list = |sums| format!("{sums:?}").replace(['[', ']', ' '], "");
        let mut read = margins(&file, "--entries integer");
        if read.status == Some(2) {
            prop_assert!(["--header", "--label-columns", "--totals"].iter().any(|flag| read.stderr.contains(flag)));
            let flags = format!("--totals no --header {header} --label-columns {}", u8::from(labels));
            read = margins(&file, &format!("--entries integer {flags}"));
        }
        prop_assert_eq!(read.output(), format!("--rows {}\n--cols {}\n", list(rows), list(cols)));
    }

    #[test]
    fn any_jumble_of_cells_is_read_or_refused_without_a_panic(
        pieces in prop::collection::vec(
            prop::sample::select(vec![",", ",", "\n", "\n", " ", ";", "\"", "0", "1", "7", "a", "é", "Total"]),
            0..24,
        ),
        flags in prop::sample::select(vec![
            "", "--edges", "--edges --header yes", "--header yes", "--label-columns 2", "--drop a",
        ]),
    ) {
        let read = margins(pieces.concat(), &format!("--presence {flags}"));
        prop_assert!(matches!(read.status, Some(0 | 2)), "{read:?}");
    }
}
