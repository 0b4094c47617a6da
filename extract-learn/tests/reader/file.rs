//! The learned file.

use extract_learn::{Mode, Reader};
use serde_json::Value as Json;
use sha2::{Digest as _, Sha256};

use crate::{claim, examples, learner, reader};

#[test]
fn the_same_examples_in_any_order_give_the_same_file() {
    let learner = learner(&["/holder", "/loss", "/sums/excess"]).with_max_wrong("30%".parse().unwrap());
    let reader = learner.learn(examples(12)).unwrap();
    assert!(reader.to_json() == learner.learn(examples(12).rev()).unwrap().to_json());
    // If features or training change, this does, and the number of the file's format may have to rise.
    assert_eq!(reader.fingerprint(), "6d19c51ee4e2b14bdbb3eacaac5f58d72ef4bbd42c8c3319ad32b211a3000a4d");
}

#[test]
fn a_loaded_reader_scores_as_the_learned_one_however_its_file_was_saved() {
    let learned = learner(&["/sums/excess"]).with_max_wrong("20%".parse().unwrap()).learn(examples(25)).unwrap();
    let pretty = serde_json::to_string_pretty(&learned.to_json().parse::<Json>().unwrap()).unwrap();
    let loaded = Reader::from_json(format!("\u{feff}{}\r\n", pretty.replace('\n', "\r\n"))).unwrap();
    let confidence = |reader: &Reader| reader.score(&claim(99).source(), &claim(99).right).unwrap()[0].confidence();
    assert_eq!((confidence(&loaded), loaded.fingerprint()), (confidence(&learned), learned.fingerprint()));
    assert_eq!(loaded.certification(Mode::Doubt), learned.certification(Mode::Doubt));
    assert_eq!((loaded.document(), loaded.version(), loaded.examples()), ("claim", 2, 25));
}

#[test]
fn a_file_that_is_damaged_or_newer_is_refused() {
    let file = reader(&["/loss"]).to_json();
    let refusal = |file: &str| Reader::from_json(file).unwrap_err().to_string();
    assert!(refusal(&file.replace(r#"learned":1"#, r#"learned":2"#)).contains("format 2"));
    for damaged in ["", "{}", &file[..file.len() / 2], &file.replace("/loss", "/less"), &file.replacen(",-", ",", 1)] {
        assert!(refusal(damaged).contains("damaged"));
    }
}

#[test]
fn a_certification_that_cannot_be_is_refused_though_the_checksum_is_right() {
    let loads = |[target, threshold, sample, accepted, wrong]: [u32; 5]| {
        let evidence = format!(
            r#"{{"max_wrong_per_million":{target},"basis":"replies","group":null,"sample":{sample},"threshold_per_thousand":{threshold},"accepted":{accepted},"wrong":{wrong},"more_labels":0}}"#
        );
        let content = format!(
            r#"{{"document":"claim","version":1,"examples":99,"certifications":[{evidence},{evidence}],"fields":[]}}"#
        );
        let checksum: String = Sha256::digest(&content).iter().map(|byte| format!("{byte:02x}")).collect();
        Reader::from_json(format!(r#"{{"extract_learned":1,"sha256":"{checksum}","reader":{content}}}"#)).is_ok()
    };
    assert!(loads([50_000, 900, 99, 70, 0]));
    for numbers in [
        [0, 900, 99, 70, 0],
        [1_000_000, 900, 99, 70, 0],
        [50_000, 0, 99, 70, 0],
        [50_000, 1001, 99, 70, 0],
        [50_000, 900, 9, 70, 0],
        [50_000, 900, 99, 70, 71],
    ] {
        assert!(!loads(numbers), "{numbers:?}");
    }
}

#[test]
fn the_file_holds_no_word_of_a_document() {
    let file = reader(&["/holder", "/sums/payable"]).to_json().to_lowercase().replace("claim", "");
    let text = claim(1).text.to_lowercase();
    let words: Vec<_> = text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3).collect();
    assert_eq!(words.into_iter().filter(|word| file.contains(word)).collect::<Vec<_>>(), ["holder"], "a field's name");
}

#[test]
fn a_reader_follows_a_renamed_field() {
    let (old, claim) = (reader(&["/sums/payable"]), claim(100));
    let new = old.clone().with_version(3, |_| Some("/paid".to_owned())).unwrap();
    let scores = new.score(&claim.source(), &format!(r#"{{"paid": {}}}"#, claim.at("/sums/payable"))).unwrap();
    assert_eq!((scores[0].path(), scores[0].is_doubted(), new.version()), ("/paid", false, 3));
    assert_eq!(new.fingerprint(), old.fingerprint());
    for (version, pointer) in [(3, None), (3, Some("/parts/*/paid")), (1, Some("/paid"))] {
        assert!(old.clone().with_version(version, |_| pointer.map(str::to_owned)).is_err());
    }
}
