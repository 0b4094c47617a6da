//! A mutator that keeps JSON well-formed, so that a fuzzer's time goes to what lies behind the parser.

#[cfg(feature = "with-engine")]
pub mod package;

use extract_core::__private::Json;
use fastrand::Rng;
use libfuzzer_sys::fuzzer_mutate;

/// Changes the JSON that ends `data` as a tree, or, one time in three, the bytes. `donors` is a JSON list of parts to
/// graft. It gives the new size.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32, donors: &str) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let start = data[..size].iter().position(|byte| b"{[".contains(byte)).filter(|_| rng.u8(..3) > 0);
    if let Some((start, Ok(mut json))) = start.map(|start| (start, Json::parse(&data[start..size]))) {
        let donors = Json::parse(donors).expect("the donors are JSON");
        for _ in 0..rng.u8(1..=3) {
            let donor = if rng.bool() { &donors } else { &json };
            let graft = rng.choice(&parts(donor)[usize::from(donor == &donors)..]).map(|part| (*part).clone());
            let mut index = rng.usize(..parts(&json).len());
            change(nth(&mut json, &mut index).expect("it was counted"), graft.unwrap_or(Json::Null), &mut rng);
        }
        let text = json.to_string();
        if start + text.len() <= max_size {
            data[start..][..text.len()].copy_from_slice(text.as_bytes());
            return start + text.len();
        }
    }
    fuzzer_mutate(data, size, max_size)
}

/// A value and everything in it, outermost first.
fn parts(json: &Json) -> Vec<&Json> {
    let inner: Vec<_> = match json {
        Json::Array(items) => items.iter().flat_map(parts).collect(),
        Json::Object(members) => members.iter().flat_map(|(_, value)| parts(value)).collect(),
        _ => Vec::new(),
    };
    [vec![json], inner].concat()
}

fn nth<'a>(json: &'a mut Json, index: &mut usize) -> Option<&'a mut Json> {
    let Some(left) = index.checked_sub(1) else { return Some(json) };
    *index = left;
    match json {
        Json::Array(items) => items.iter_mut().find_map(|item| nth(item, index)),
        Json::Object(members) => members.iter_mut().find_map(|(_, value)| nth(value, index)),
        _ => None,
    }
}

fn change(json: &mut Json, graft: Json, rng: &mut Rng) {
    match (json, graft, rng.u8(..8)) {
        (Json::String(text), _, ..6) => *text = mutated(text),
        (Json::Number(digits), _, ..6) => {
            let mut attempts = (0..8).map(|_| Json::parse(mutated(digits)));
            if let Some(Ok(Json::Number(other))) = attempts.find(|parsed| matches!(parsed, Ok(Json::Number(_)))) {
                *digits = other;
            }
        }
        (Json::Array(items), _, 0) if !items.is_empty() => drop(items.remove(rng.usize(..items.len()))),
        (Json::Array(items), _, 1 | 2) if !items.is_empty() => items.push(items[rng.usize(..items.len())].clone()),
        (Json::Array(items), graft, ..7) => items.insert(rng.usize(..=items.len()), graft),
        (Json::Object(members), _, 0) if !members.is_empty() => drop(members.remove(rng.usize(..members.len()))),
        (Json::Object(members), _, 1) => rng.shuffle(members),
        (Json::Object(members), _, 2) if !members.is_empty() => {
            let at = rng.usize(..members.len());
            members[at].0 = mutated(&members[at].0);
        }
        (Json::Object(members), Json::Object(others), ..7) => {
            members.retain(|(key, _)| others.iter().all(|(other, _)| other != key));
            members.extend(others);
        }
        (json, graft, _) => *json = graft,
    }
}

fn mutated(text: &str) -> String {
    let mut bytes = [text.as_bytes(), &[0; 32]].concat();
    let size = fuzzer_mutate(&mut bytes, text.len(), text.len() + 32);
    String::from_utf8_lossy(&bytes[..size]).into_owned()
}
