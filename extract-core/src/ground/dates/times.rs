//! Times of day: `09:30`, `9:30:15 p.m.`, `9h30`, `9 pm`, `9.30 Uhr`, `9時30分`.

use super::Found;
use crate::ground::printings::Key;
use crate::ground::tokens::{Gap, Token};

/// Reads the time that begins at the digits `first`.
pub(super) fn read(first: Token<'_>, found: &mut Found<'_>) -> Option<()> {
    let hour = first.number(1..=2).filter(|hour| *hour < 24)?;
    let sixtieth = |digits: &Token<'_>| digits.number(2..=2).is_some_and(|count| count < 60);
    let minutes = first.digits_after(&[":", "h", ".", "時", "时", "点"]).filter(sixtieth);
    let seconds = minutes.and_then(|minutes| minutes.digits_after(&[":", "分"])).filter(sixtieth);
    let last = seconds.or(minutes).unwrap_or(first);
    let half = half_of_day(last).filter(|_| (1..=12).contains(&hour));
    // Without a word that says so, `9` and `9.30` are amounts.
    let bare = minutes.is_none() || first.next()?.is(&["."]);
    if bare && half.is_none() && !last.after(Gap::Space)?.is(&["uhr", "uur"]) {
        return None;
    }
    let hour = half.map_or(hour, |(start, _)| hour % 12 + start);
    let [minute, second] = [minutes, seconds].map(|part| part.and_then(|part| part.number(2..=2)).map_or(0, i32::from));
    let span = (first, half.map_or(last, |(_, end)| end));
    found.printings.add(Key::Time(i32::from(hour) * 3600 + minute * 60 + second), span, false);
    if !bare {
        found.take(&[first, minutes.unwrap_or(first), last]);
    }
    Some(())
}

/// The hour at which the half named after `last` begins, and the end of its name.
fn half_of_day(last: Token<'_>) -> Option<(i16, Token<'_>)> {
    let word = last.after(Gap::Space)?;
    let end = match word.text() {
        "am" | "pm" => word,
        "a" | "p" => word.over(&["."]).after(Gap::Space).filter(|m| m.is(&["m"]))?,
        _ => return None,
    };
    Some((if word.text().starts_with('p') { 12 } else { 0 }, end))
}
