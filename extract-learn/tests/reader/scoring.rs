//! What is learned, doubted and suggested.

use extract_core::Source;
use extract_core::ground::PageWords;
use extract_learn::{Example, Mode, Score};
use serde_json::{Value as Json, json};

use crate::{claim, examples, learner, reader};

fn doubted(scores: &[Score]) -> Vec<&str> {
    scores.iter().filter(|score| score.is_doubted()).map(Score::path).collect()
}

#[test]
fn by_default_it_learns_the_printed_amounts_and_dates_outside_lists() {
    assert_eq!(reader(&[]).fields().collect::<Vec<_>>(), ["/interest", "/loss", "/sums/excess", "/sums/payable"]);
}

#[test]
fn a_wrong_value_of_any_kind_is_doubted_and_the_right_one_suggested() {
    let reader = reader(&["/holder", "/interest", "/loss", "/reference", "/sums/excess", "/sums/payable"]);
    for claim in (100..110).map(claim) {
        let source = claim.source();
        assert_eq!(doubted(&reader.score(&source, &claim.right).unwrap()), [""; 0], "{}", claim.text);
        let printed = claim.at("/items/0/cost");
        for (path, wrong) in [
            ("/sums/payable", printed.clone()),
            ("/sums/payable", json!(123_456.78)),
            ("/sums/payable", json!(null)),
            ("/sums/payable", json!("text")),
            ("/sums/payable", json!(-claim.at("/sums/payable").as_f64().unwrap())),
            ("/sums/excess", json!(-claim.at("/sums/excess").as_f64().unwrap())),
            ("/interest", if claim.at("/interest").is_null() { printed } else { json!(null) }),
            ("/loss", json!("2025-12-28")),
            ("/holder", json!("Claim settlement")),
            ("/reference", claim.at("/holder")),
        ] {
            let scores = reader.score(&source, &claim.with(path, wrong)).unwrap();
            assert_eq!(doubted(&scores), [path]);
            let suggested: Vec<Json> =
                scores.iter().filter_map(Score::suggestion).map(|own| own.json().parse().unwrap()).collect();
            let right = claim.at(path);
            assert_eq!(suggested.len(), 1);
            assert_eq!((suggested[0].as_f64(), suggested[0].as_str()), (right.as_f64(), right.as_str()));
            assert!(scores.iter().all(|score| score.correction().is_none()));
        }
    }
}

#[test]
fn a_value_from_another_column_of_a_list_is_doubted() {
    let (reader, claim) = (reader(&["/items/*/cost"]), claim(101));
    let scores = reader.score(&claim.source(), &claim.with("/items/1/cost", claim.at("/sums/payable"))).unwrap();
    assert_eq!((scores.len(), doubted(&scores)), (4, vec!["/items/1/cost"]));
    assert!(scores.iter().all(|score| score.choice().is_none()));
}

#[test]
fn a_correction_has_its_box_whatever_the_order_of_the_text() {
    let boxed = |text: &str| {
        let mut page = PageWords::new(100.0, 200.0);
        for column in 0..3 {
            for (line, row) in text.lines().zip(0..) {
                let (left, top) = (30.0 * column as f64, 10.0 * f64::from(row));
                let cell = line.split("  ").filter(|cell| !cell.is_empty()).nth(column);
                page.push(cell.unwrap_or_default(), [left, top, left + 20.0, top + 8.0]);
            }
        }
        Source::from_pages([page])
    };
    let examples = (0..30).map(claim).map(|claim| Example::new(boxed(&claim.text), claim.right));
    let reader = learner(&["/sums/payable"]).learn(examples).unwrap().with_mode(Mode::Correct).unwrap();
    let (claim, source) = (claim(102), boxed(&claim(102).text));
    let scores = reader.score(&source, "{}").unwrap();
    let place = scores[0].correction().unwrap().place().unwrap();
    assert_eq!(source.text()[place.range()].parse().ok(), claim.at("/sums/payable").as_f64());
    let edges: Vec<_> = place.regions().iter().map(|at| [at.left(), at.top(), at.right(), at.bottom()]).collect();
    assert_eq!(edges, [[0.3, 0.5, 0.5, 0.54]]);
    assert!(!format!("{scores:?}").contains(scores[0].choice().unwrap().json()));
}

#[test]
fn digits_beyond_a_float_count() {
    let (reader, source) = (reader(&["/sums/payable"]), Source::new("Excess  -1.00\nWe will pay  90071992547409.93"));
    let confidence = |digits: &str| {
        reader.score(&source, &format!(r#"{{"sums": {{"payable": {digits}}}}}"#)).unwrap()[0].confidence()
    };
    assert!(confidence("90071992547409.930") > 0.5 && confidence("9.007199254740993e13") > 0.5);
    assert_eq!([confidence("90071992547409.931"), confidence("1e999")], [0.0; 2]);
}

#[test]
fn text_as_users_save_it_scores_like_clean_text() {
    let (reader, claim) = (reader(&["/holder", "/loss", "/sums/payable"]), claim(103));
    let confidences = |text: &str, value: &str| -> Vec<f64> {
        reader.score(&Source::new(text), value).unwrap().iter().map(Score::confidence).collect()
    };
    let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n\r\n"));
    assert_eq!(confidences(&saved(&claim.text), &saved(&claim.right)), confidences(&claim.text, &claim.right));
}

#[test]
fn without_text_every_field_is_doubted_and_nothing_suggested() {
    let scores = reader(&["/interest"]).score(&Source::new(" \n"), "{}").unwrap();
    assert!(matches!(&scores[..], [score] if score.is_doubted() && score.choice().is_none()));
}

#[test]
fn any_text_gives_probabilities() {
    let reader = reader(&["/holder", "/items/*/cost", "/loss", "/sums/excess"]);
    let parts = [
        "1",
        "0",
        ".",
        ",",
        "-",
        "(",
        ")",
        " ",
        "  ",
        "\n",
        "\u{c}",
        "½",
        "ﬁ",
        "٣",
        "年",
        "%",
        ":",
        "a",
        "\u{301}",
        "12.50",
        "03/04/25",
        "79228162514264337593543950335",
    ];
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let words: Vec<String> =
            (0..rng.usize(..12)).map(|_| (0..4).map(|_| parts[rng.usize(..parts.len())]).collect()).collect();
        let mut page = PageWords::new(10.0, 10.0);
        words.iter().for_each(|word| {
            page.push(word, [0; 4].map(|_| if rng.u8(..30) == 0 { f64::NAN } else { rng.f64() * 12.0 }))
        });
        for source in [Source::new(words.concat()), Source::from_pages([page])] {
            let scores = reader.score(&source, r#"{"items": [{"cost": 12.5}], "holder": "a"}"#).unwrap();
            assert!(scores.len() == 4 && scores.iter().all(|score| (0.0..=1.0).contains(&score.confidence())));
        }
    }
}

#[test]
fn what_cannot_be_learned_is_refused_without_quoting_a_document() {
    let refusal = |fields: &[&str], right: &str| {
        learner(fields).learn([Example::new(Source::new("secret"), right)]).unwrap_err().to_string()
    };
    for (refusal, words) in [
        (learner(&[]).learn([]).unwrap_err().to_string(), "no examples"),
        (learner(&[]).with_group("/who").learn(examples(1)).unwrap_err().to_string(), "a value at `/who`"),
        (refusal(&[], "secret"), "example 1 is not JSON"),
        (refusal(&[], &("[".repeat(500) + &"]".repeat(500))), "nested too deeply"),
        (refusal(&[], r#"{"a": "secret", "b": 1}"#), "name the fields"),
        (refusal(&["a"], r#"{"a": 1}"#), "JSON Pointer"),
        (refusal(&["/a"], r#"{"a": true}"#), "cannot learn `/a`"),
        (refusal(&["/a/*"], r#"{"a": [1, "secret"]}"#), "cannot learn `/a/*`"),
    ] {
        assert!(refusal.contains(words) && !refusal.contains("secret"), "{refusal}");
    }
}
