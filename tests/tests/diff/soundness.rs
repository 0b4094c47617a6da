//! Whenever the `jsonschema` crate finds a document valid under one schema alone, `diff` reports the matching class;
//! and that crate agrees with every witness.

use serde_json::Value;

use crate::random::{self, Dice};
use crate::{CONSUMERS, RECORDS, classes, diff, has};

const PAIRS: u64 = 500;
const DOCUMENTS: usize = 150;

#[test]
fn no_break_between_two_shapes_goes_unreported() {
    assert_sound("shapes", random::of_shape);
}

#[test]
fn no_break_between_two_schemas_goes_unreported() {
    assert_sound("schemas", random::of_keywords);
}

fn assert_sound(what: &str, generate: fn(&mut Dice) -> Value) {
    let (mut shown_by_oracle, mut reported, mut witnessed, mut cleared) = (0, 0, 0, 0);
    for seed in 0..PAIRS {
        let schemas = Dice::pair(seed).map(|mut dice| generate(&mut dice));
        let validators =
            schemas.each_ref().map(|schema| jsonschema::options().should_validate_formats(true).build(schema).unwrap());
        let changes = diff(&schemas[0], &schemas[1]);
        let context = format!("seed {seed}\n{}\n{}\n{changes:?}", schemas[0], schemas[1]);
        let mut rng = fastrand::Rng::with_seed(seed);
        for (class, from, to) in [(RECORDS, 0, 1), (CONSUMERS, 1, 0)] {
            let shows = |document: &Value| validators[from].is_valid(document) && !validators[to].is_valid(document);
            let mut documents = (0..DOCUMENTS).map(|_| random::document(&mut rng, &schemas[from], &schemas[from], 0));
            if let Some(document) = documents.find(shows) {
                assert!(has(&changes, class), "{document} shows {class}: {context}");
                shown_by_oracle += 1;
            }
            let witnesses: Vec<_> = changes.iter().filter_map(|change| change["witnesses"].get(class)).collect();
            assert!(witnesses.iter().all(|witness| shows(witness)), "a false witness of {class}: {context}");
            reported += usize::from(changes.iter().any(|change| classes(change).contains(&class)));
            witnessed += usize::from(!witnesses.is_empty());
            cleared += usize::from(schemas[0] != schemas[1] && !has(&changes, class));
        }
    }
    println!(
        "{PAIRS} pairs of {what}, both ways: {shown_by_oracle} breaks found by sampling, {reported} reported, {witnessed} with a witness"
    );
    // Or the property would hold for a `diff` that calls everything a break, or for pairs that never differ.
    assert!(shown_by_oracle > 200 && witnessed > 200 && cleared > 50, "{shown_by_oracle} {witnessed} {cleared}");
}
