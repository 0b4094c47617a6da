//! Whether a line that a command prints today gives all that the release's line gave.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

/// A row of CSV may gain cells at its end.
pub fn keeps_row(released: &str, today: &str) -> Result<(), String> {
    match today.strip_prefix(released) {
        Some(added) if added.is_empty() || added.starts_with(',') => Ok(()),
        _ => Err(format!("the row was {released}, and is {today}")),
    }
}

/// An object may gain keys. All else stays, down to the digits of a number, unless the recording has `<any text>` or
/// `<any time>` in its place.
pub fn keeps_json(released: &str, today: &str) -> Result<(), String> {
    keeps_at("", released, today)
}

fn keeps_at(path: &str, released: &str, today: &str) -> Result<(), String> {
    let object = |json| serde_json::from_str::<BTreeMap<String, &RawValue>>(json).ok();
    if let (Some(released), Some(today)) = (object(released), object(today)) {
        return released.iter().try_for_each(|(key, old)| {
            let new = today.get(key).ok_or_else(|| format!("{path}/{key} is gone"))?;
            keeps_at(&format!("{path}/{key}"), old.get(), new.get())
        });
    }
    let list = |json| serde_json::from_str::<Vec<&RawValue>>(json).ok();
    if let (Some(released), Some(today)) = (list(released), list(today))
        && released.len() == today.len()
    {
        let mut items = released.iter().zip(today).enumerate();
        return items.try_for_each(|(index, (old, new))| keeps_at(&format!("{path}/{index}"), old.get(), new.get()));
    }
    let string = |json| serde_json::from_str::<String>(json).ok();
    let is_kept = match (string(released).as_deref(), string(today)) {
        (Some("<any text>"), Some(_)) => true,
        (Some("<any time>"), Some(time)) => time.parse::<jiff::Timestamp>().is_ok(),
        (Some(old), Some(new)) => old == new,
        _ => released == today,
    };
    if is_kept { Ok(()) } else { Err(format!("{path} was {released}, and is {today}")) }
}

#[test]
fn a_line_may_gain_keys_and_lose_nothing() {
    let released = r#"{"a":[{"total":9.50,"note":null}],"at":"<any time>","message":"<any text>","id":"x"}"#;
    let today = r#"{"id":"x","a":[{"total":9.50,"new":1,"note":null}],"at":"2027-01-01T00:00:00Z","message":"Hi"}"#;
    assert_eq!(keeps_json(released, today), Ok(()));
    for (old, new, fault) in [
        (r#","note":null"#, "", "/a/0/note is gone"),
        ("9.50", "9.5", "/a/0/total was 9.50"),
        ("9.50", r#""9.50""#, "/a/0/total was 9.50"),
        ("}]", "},{}]", "/a was"),
        (r#""x""#, r#""y""#, "/id was"),
        ("T00:00:00Z", "", "/at was"),
        (r#""Hi""#, "null", "/message was"),
    ] {
        let found = keeps_json(released, &today.replace(old, new)).unwrap_err();
        assert!(found.starts_with(fault), "{found}");
    }
}

#[test]
fn a_row_may_gain_cells_at_its_end_alone() {
    assert_eq!(
        ["a,b", "a,b,c", "a,bc", "a,c,b", "a"].map(|row| keeps_row("a,b", row).is_ok()),
        [true, true, false, false, false]
    );
}
