//! What a certification counts, and what it says.

use extract_core::Source;
use extract_learn::{Certification, Example, Learner, Mode, Rate, Reader};
use serde_json::json;

use crate::{claim, examples, learner};

fn learned(examples: impl Iterator<Item = Example>) -> Reader {
    learner(&["/sums/payable"]).with_max_wrong("10%".parse().unwrap()).learn(examples).unwrap()
}

fn doubting(reader: &Reader) -> &Certification {
    reader.certification(Mode::Doubt).unwrap()
}

#[test]
fn without_a_target_nothing_is_promised() {
    let reader = learner(&["/loss"]).learn(examples(5)).unwrap();
    assert_eq!((reader.threshold(), reader.certification(Mode::Doubt)), (0.9, None));
}

#[test]
fn replies_and_corrections_are_certified_apart() {
    let reader = learned((0..44).map(|seed| {
        let claim = claim(seed);
        let wrong = claim.with("/sums/payable", claim.at("/items/0/cost"));
        claim.example().with_reply(if seed < 20 { wrong } else { claim.right })
    }));
    let (doubting, correcting) = (doubting(&reader), reader.certification(Mode::Correct).unwrap());
    assert_eq!((doubting.accepted(), doubting.wrong(), doubting.more_labels()), (24, 0, Some(10)));
    assert!(doubting.to_string().starts_with("not certified") && doubting.to_string().contains("10 more labels"));
    assert_eq!((correcting.accepted(), correcting.threshold()), (44, Some(0.5)));
    assert_eq!((reader.threshold(), reader.with_mode(Mode::Correct).unwrap().threshold()), (0.9, 0.5));
}

#[test]
fn labels_without_replies_certify_the_readers_own_choice_and_it_says_so() {
    let words = doubting(&learned(examples(32))).to_string();
    assert!(words.starts_with("certified") && words.contains("own choice") && words.contains("not cover new issuers"));
}

#[test]
fn copies_and_examples_that_were_not_drawn_at_random_certify_nothing() {
    let flagged = examples(32).skip(3).map(Example::for_training_only);
    let reader = learned((0..30).map(|copy| claim(copy % 3).example()).chain(flagged));
    assert_eq!((doubting(&reader).sample(), doubting(&reader).threshold(), reader.examples()), (3, None, 59));
    assert!(reader.with_mode(Mode::Correct).is_err());
}

#[test]
fn what_holds_only_for_known_issuers_is_not_certified_in_groups() {
    // Each issuer has a word of its own for what is due, and prints it above or below another amount.
    let examples = (0..100).map(|seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (issuer, due) = (["abab", "cdcd", "efef", "ghgh", "ijij"][seed as usize % 5], rng.u32(100..999));
        let mut rows =
            [format!("{issuer} {due}"), format!("{} {}", issuer.chars().rev().collect::<String>(), rng.u32(100..999))];
        rng.shuffle(&mut rows);
        Example::new(Source::new(rows.join("\n")), json!({"issuer": issuer, "due": due}).to_string())
    });
    let learner = Learner::new("bill", 1).with_max_wrong("10%".parse().unwrap());
    let threshold = |learner: &Learner| doubting(&learner.learn(examples.clone()).unwrap()).threshold();
    assert!(threshold(&learner).is_some());
    assert_eq!(threshold(&learner.with_group("/issuer")), None);
}

#[test]
fn a_target_is_a_share_between_none_and_all() {
    for text in ["0", "0%", "100%", "1", "-1%", "0.0000001", "one", "%", ""] {
        assert!(text.parse::<Rate>().is_err(), "{text}");
    }
}
