//! The figures as text for a terminal, or as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::curve::Point;
use super::score::{Flag, Scored};
use super::tally::{Comparison, Fate, FieldTally, Fields, Tally};
use crate::table::Table;
use crate::text::{percent, printable};

/// How many names are listed for each kind of change.
const NAMED: usize = 10;

pub(super) fn json(
    out: &mut impl Write,
    document: &str,
    tally: &Tally,
    without_reply: usize,
    against: Option<&Comparison>,
    curve: Option<&[Point]>,
) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Line<'a> {
        document: &'a str,
        without_reply: usize,
        #[serde(flatten)]
        tally: &'a Tally,
        against: Option<&'a Comparison>,
        #[serde(skip_serializing_if = "Option::is_none")]
        curve: Option<&'a [Point]>,
    }
    Ok(writeln!(out, "{}", serde_json::to_string(&Line { document, without_reply, tally, against, curve })?)?)
}

pub(super) fn figures(out: &mut impl Write, tally: &Tally, without_reply: usize) -> io::Result<()> {
    let Tally { documents, accepted, accepted_wrong, stopped_wrong, stopped_right, .. } = *tally;
    writeln!(
        out,
        "Accepted and wrong: {accepted_wrong} of {accepted} accepted documents ({})",
        percent(accepted_wrong, accepted)
    )?;
    writeln!(
        out,
        "Stopped: {} of {documents} documents, {stopped_wrong} wrong and {stopped_right} right",
        documents - accepted
    )?;
    if let Some(tokens) = tally.tokens {
        let each = tally.tokens_per_accepted.map(|each| format!(", which is {each} for each accepted document"));
        writeln!(out, "Tokens: {tokens}{}", each.unwrap_or_default())?;
    }
    if without_reply > 0 {
        writeln!(out, "Not scored, as they have no reply: {without_reply}")?;
    }
    let row = |field: &FieldTally| {
        let FieldTally { right, wrong, caught, warned, missed, accepted_wrong, right_flagged, .. } = *field;
        let counts =
            [right, wrong, caught, warned, missed, accepted_wrong, right_flagged].map(|count| count.to_string());
        [field.field.clone(), percent(right, right + wrong)].into_iter().chain(counts).collect()
    };
    let heading =
        ["field", "accuracy", "right", "wrong", "caught", "warned", "missed", "wrong accepted", "right flagged"];
    table(out, &heading, tally.fields.iter().map(row))?;
    let stops = tally
        .stopped_by
        .iter()
        .map(|(code, stops)| vec![code.clone(), stops.wrong.to_string(), stops.right.to_string()]);
    table(out, &["stopped by", "wrong documents", "right documents"], stops)
}

pub(super) fn comparison(out: &mut impl Write, Comparison { before, after, changes }: &Comparison) -> io::Result<()> {
    let row = |name: String, [before, after]: [usize; 2]| {
        let sign = if after < before { "-" } else { "+" };
        let change = if after == before { String::new() } else { format!("{sign}{}", after.abs_diff(before)) };
        vec![name, before.to_string(), after.to_string(), change]
    };
    let both = |count: &dyn Fn(&Tally) -> usize| [before, after].map(count);
    let mut rows = vec![
        row("accepted and wrong".into(), both(&|tally| tally.accepted_wrong)),
        row("accepted and right".into(), both(&|tally| tally.accepted - tally.accepted_wrong)),
        row("stopped and wrong".into(), both(&|tally| tally.stopped_wrong)),
        row("stopped and right".into(), both(&|tally| tally.stopped_right)),
    ];
    if let [Some(before), Some(after)] = [before, after].map(|tally| usize::try_from(tally.tokens_per_accepted?).ok()) {
        rows.push(row("tokens for each accepted".into(), [before, after]));
    }
    let lost = before.fields.iter().filter(|old| after.fields.iter().all(|new| new.field != old.field));
    for FieldTally { field, .. } in after.fields.iter().chain(lost) {
        let of = |count: fn(&FieldTally) -> usize| {
            both(&|tally| tally.fields.iter().find(|each| each.field == *field).map_or(0, count))
        };
        rows.push(row(format!("{field} wrong"), of(|field| field.wrong)));
        rows.push(row(format!("{field} wrong accepted"), of(|field| field.accepted_wrong)));
        rows.push(row(format!("{field} right flagged"), of(|field| field.right_flagged)));
    }
    table(out, &[&format!("in both runs: {}", after.documents), "before", "now", "change"], rows.into_iter())?;
    writeln!(out, "{}", if changes.is_empty() { "\nNo document changed its outcome." } else { "" })?;
    for alike in changes.chunk_by(|one, other| (one.before, one.after) == (other.before, other.after)) {
        let Some(first) = alike.first() else { continue };
        let names: Vec<_> = alike.iter().take(NAMED).map(|change| printable(&change.name)).collect();
        let more = if alike.len() > NAMED { format!(" and {} more", alike.len() - NAMED) } else { String::new() };
        writeln!(out, "Now {}, before {}: {}{more}", words(first.after), words(first.before), names.join(", "))?;
    }
    Ok(())
}

/// This shows document data, so it is asked for.
pub(super) fn values(out: &mut impl Write, scores: &[Scored], fields: &Fields) -> io::Result<()> {
    for scored in scores {
        let mut notable = fields.of(scored).filter(|value| !value.right || value.flag == Flag::Error).peekable();
        if notable.peek().is_some() {
            let codes = Vec::from_iter(scored.stopped_by.iter().map(String::as_str)).join(", ");
            let verdict = if scored.accepted { String::from("accepted") } else { format!("stopped by {codes}") };
            writeln!(out, "\n{}", printable(&format!("{}: {verdict}", scored.name)))?;
        }
        for value in notable {
            let [label, got] = value.shown.each_ref().map(|json| json.as_deref().unwrap_or("nothing"));
            let line = match value.flag {
                _ if value.right => format!("flagged {}: {got} is right", value.path),
                Flag::Error => format!("caught  {}: {got}, expected {label}", value.path),
                Flag::Warning => format!("warned  {}: {got}, expected {label}", value.path),
                Flag::None => format!("missed  {}: {got}, expected {label}", value.path),
            };
            writeln!(out, "  {}", printable(&line))?;
        }
    }
    Ok(())
}

fn words(fate: Fate) -> &'static str {
    match fate {
        Fate::AcceptedWrong => "accepted and wrong",
        Fate::AcceptedRight => "accepted and right",
        Fate::StoppedWrong => "stopped and wrong",
        Fate::StoppedRight => "stopped and right",
    }
}

/// After a blank line. Nothing, if there are no rows.
pub(super) fn table(out: &mut impl Write, heading: &[&str], rows: impl Iterator<Item = Vec<String>>) -> io::Result<()> {
    let heading = heading.iter().map(|cell| (*cell).to_owned()).collect();
    let rows: Vec<Vec<String>> = [heading].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return Ok(());
    }
    writeln!(out)?;
    Table::of_figures().write(out, &rows)
}
