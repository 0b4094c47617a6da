//! The input is a JSON object. Its `reader` is the content of a learned file, which gets its checksum here, and its
//! `value` is scored against its `text`. With a `gain`, each field also gets truly learned weights, times that.

#![no_main]

use std::sync::LazyLock;

use extract_core::__private::Json;
use extract_core::Source;
use extract_learn::{Audits, Example, Learner, Mode, Rate, Reader};
use sha2::{Digest as _, Sha256};

/// The keys of the file's objects, in an order that agrees with the one that the checksum is taken in.
const KEYS: &str = "document version examples certifications fields pointer kind any_sign weights \
    max_wrong_per_million basis group sample threshold_per_thousand accepted wrong more_labels";

/// Slots that real features fall into, with their weights. A fuzzer would not find those among all the slots.
static WEIGHTS: LazyLock<Vec<(usize, i16)>> = LazyLock::new(|| {
    let bill = |due: u32| Source::new(format!("Amount due {due}.50\nCredit limit {}.00", due * 37 % 90 + 10));
    let examples = (10..20).map(|due| Example::new(bill(due), format!(r#"{{"due": {due}.50}}"#)));
    let file = Json::parse(Learner::new("bill", 1).learn(examples).unwrap().to_json()).unwrap();
    serde_json::from_str(&file.pointer("/reader/fields/0/weights").unwrap().to_string()).unwrap()
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    extract_fuzz::mutate(data, size, max_size, seed, include_str!("../../donors/values.json"))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert!(load(bytes).is_none(), "a file without its checksum is refused");
    let Ok(json) = Json::parse(bytes) else { return };
    let Some(mut content) = json.get("reader").cloned() else { return };
    prepare(&mut content, json.get("gain").and_then(|gain| gain.to_string().parse().ok()));
    let checksum: String = Sha256::digest(content.to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
    let Some(reader) = load(format!(r#"{{"extract_learned":1,"sha256":"{checksum}","reader":{content}}}"#)) else {
        return;
    };
    let again = load(reader.to_json()).expect("a file that was written is read");
    assert_eq!(again.fingerprint(), reader.fingerprint());
    for certification in [Mode::Doubt, Mode::Correct].into_iter().filter_map(|mode| reader.certification(mode)) {
        let target = certification.max_wrong();
        assert_eq!(target.to_string().parse::<Rate>().ok(), Some(target), "a target is a share");
        assert!([certification.wrong(), certification.accepted(), certification.sample()].is_sorted());
        assert!(certification.threshold().is_none_or(|threshold| threshold > 0.0 && threshold <= 1.0));
        assert!(!certification.to_string().is_empty() && !Audits::new([false]).contradict(target));
    }
    let source = Source::new(json.get("text").and_then(Json::as_str).unwrap_or_default());
    let value = json.get("value").unwrap_or(&Json::Null).to_string();
    check_scores(&again.with_mode(Mode::Correct).unwrap_or(reader), &source, &value);
});

fn load(file: impl AsRef<[u8]>) -> Option<Reader> {
    Reader::from_json(file).inspect_err(|error| assert!(!format!("{error} {error:?}").contains("SECRET"))).ok()
}

fn check_scores(reader: &Reader, source: &Source, value: &str) {
    for score in reader.score(source, value).unwrap_or_default() {
        assert!((0.0..=1.0).contains(&score.confidence()), "{score:?}");
        assert!(!score.explanation().is_empty() && !score.expectation().contains("SECRET"));
        let Some(choice) = score.choice() else { continue };
        assert!([score.confidence(), choice.confidence(), 1.0].is_sorted(), "the choice is the likeliest: {score:?}");
        assert!(Json::parse(choice.json()).is_ok(), "{}", choice.json());
        assert_eq!(choice.place().is_none(), choice.json() == "null", "{score:?}");
        assert!(choice.place().is_none_or(|place| source.text().get(place.range()).is_some()), "{score:?}");
    }
}

/// Puts the keys in order, and adds the learned weights.
fn prepare(json: &mut Json, gain: Option<i16>) {
    match json {
        Json::Array(items) => items.iter_mut().for_each(|item| prepare(item, gain)),
        Json::Object(members) => {
            members.sort_by_key(|(key, _)| KEYS.split(' ').position(|known| known == key));
            for (key, member) in members {
                prepare(member, gain);
                if let ("weights", Json::Array(weights), Some(gain)) = (key.as_str(), member, gain) {
                    let pair = |(slot, weight): &(usize, i16)| {
                        Json::Array(
                            [slot.to_string(), weight.saturating_mul(gain).to_string()].map(Json::Number).into(),
                        )
                    };
                    weights.extend(WEIGHTS.iter().map(pair));
                }
            }
        }
        _ => {}
    }
}
