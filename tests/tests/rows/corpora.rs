//! `complete` on public documents, with their publishers' labels as the replies.

use extract_core::engine::source::Input;
use serde_json::Value;

use crate::tally::{Labelled, Tally};

fn labelled(folder: &str, file: &str, list: &str) -> Vec<(String, Labelled)> {
    let folder = extract_tests::data(folder);
    let read = |line: &str| {
        let mut case: Value = serde_json::from_str(line).unwrap();
        let mut rows = Vec::clone(case["expected"][list].take().as_array().unwrap());
        // A line of an e-invoice may be a mere note, with no value at all.
        rows.retain(|row| row.as_object().unwrap().values().any(|value| value.is_string() || value.is_number()));
        let source = Input::read(folder.join(case["file"].as_str().unwrap())).unwrap().source().clone();
        (case["name"].as_str().unwrap().to_owned(), Labelled { source, other: case["expected"].take(), rows })
    };
    std::fs::read_to_string(folder.join(file)).unwrap().lines().map(read).collect()
}

#[test]
fn rows_that_are_deleted_from_long_tables_are_found() {
    let mut random = fastrand::Rng::with_seed(1);
    for (name, table) in labelled("longlistbench", "lists.jsonl", "records") {
        let mut tally = Tally::default();
        for _ in 0..5 {
            let mut deleted = random.choose_multiple(0..table.rows.len(), table.rows.len().div_ceil(100));
            deleted.sort_unstable();
            tally.add(&table, &deleted);
        }
        println!("{name}: {tally}");
        assert!(
            100 * tally.found >= 95 * tally.deleted && 1000 * tally.false_alarms.len() <= tally.rows,
            "{name}: {tally}"
        );
    }
}

#[test]
fn lines_that_are_deleted_from_short_invoices_are_mostly_found() {
    let (mut whole, mut tally) = (Tally::default(), Tally::default());
    for (_, invoice) in labelled("zugferd", "invoices.jsonl", "lines") {
        whole.add(&invoice, &[]);
        (0..invoice.rows.len()).filter(|_| invoice.rows.len() > 1).for_each(|line| tally.add(&invoice, &[line]));
    }
    println!("zugferd as labelled: {whole}\nzugferd with each line deleted in turn: {tally}");
    assert!(whole.false_alarms.is_empty(), "{whole}");
    assert!(10 * tally.found >= 9 * tally.deleted, "{tally}");
}
