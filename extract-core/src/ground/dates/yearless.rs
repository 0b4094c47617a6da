//! A day and a month that are printed without a year, as in the rows of a bank statement: `02 Apr`, `2.4.`, `04/02`.

use super::{Span, civil, east_asian, month_names, named, numeric};
use crate::ground::DateOrder;
use crate::ground::printings::{Key, Printings};
use crate::ground::tokens::{Gap, Kind, Token, Tokens};

/// The key of a day in any year. It is the date in a leap year, which has every day.
pub(in crate::ground) fn key(month: i16, day: i16) -> Option<Key> {
    civil(2000, month, day).map(Key::Date)
}

/// Every day and month that is no part of one of the full dates in `dated`.
pub(in crate::ground) fn scan(tokens: &Tokens, dated: &Printings, order: Option<DateOrder>) -> Printings {
    let mut scan = Scan { date_starts: date_starts(tokens, dated), free: 0, found: Printings::default() };
    let mut pairs = Vec::new();
    for token in tokens.iter() {
        if token.index < scan.free {
            continue;
        }
        if let Some((month, day, last)) = east_asian::month_and_day(token) {
            if scan.take((token, last)) {
                scan.add(key(month, day), (token, last), false);
            }
        } else if token.is_digits() {
            pairs.extend(Pair::read(token).filter(|pair| scan.take(pair.span)));
        } else {
            scan.named(token);
        }
    }
    let shows = |first: fn(&Pair<'_>) -> [Option<Key>; 2]| {
        pairs.iter().any(|pair| pair.telling && matches!(first(pair), [Some(_), None]))
    };
    let order = order.or(numeric::order_shown(
        shows(|it| [it.day_first, it.month_first]),
        shows(|it| [it.month_first, it.day_first]),
    ));
    for Pair { span, day_first, month_first, may_be_amount, .. } in pairs {
        let readings = match (order, day_first.is_some() && month_first.is_some() && day_first != month_first) {
            (_, false) => [day_first.or(month_first), None],
            (None, true) => [day_first, month_first],
            (Some(DateOrder::Dmy), true) => [day_first, None],
            (Some(_), true) => [month_first, None],
        };
        readings.into_iter().for_each(|key| scan.add(key, span, may_be_amount || readings[1].is_some()));
    }
    scan.found.sorted()
}

/// For each token of a full date, the index of that date's first token. What only looks like a year does not count: a
/// number in the next column, one far from the present, or the start of an amount.
fn date_starts(tokens: &Tokens, dated: &Printings) -> Vec<Option<u32>> {
    let mut starts = vec![None; tokens.len()];
    for (key, hit) in dated.iter() {
        let Some(span) = tokens.get(hit.first).zip(tokens.get(hit.last)) else { continue };
        let is_near = matches!(key, Key::Date(date) if (1900..2100).contains(&date.year()));
        let is_amount = span.1.digits_after(&[",", "."]).is_some_and(|next| next.digits_after(&[":"]).is_none());
        if is_near && !is_amount && is_unbroken(span, Gap::Space) {
            let covered = starts.get_mut(hit.first as usize..=hit.last as usize).unwrap_or_default();
            covered.iter_mut().for_each(|start| *start = (*start).max(Some(hit.first)));
        }
    }
    starts
}

/// Whether no gap inside the span is wider than `widest`.
fn is_unbroken((first, last): Span<'_>, widest: Gap) -> bool {
    let inside = std::iter::successors(first.next(), |token| token.next());
    inside.take_while(|token| token.index <= last.index).all(|token| token.gap() <= widest)
}

struct Scan {
    date_starts: Vec<Option<u32>>,
    /// The first token after the last day and month. In `Apr 02 Apr 03`, the `02` is not the second month's day.
    free: u32,
    found: Printings,
}

impl Scan {
    /// Moves past a day and a month, and tells whether they stand without a year.
    fn take(&mut self, (first, last): Span<'_>) -> bool {
        let start = self.date_starts.get(last.index as usize).copied().flatten();
        let is_dated = start.is_some_and(|start| (self.free..=first.index).contains(&start));
        self.free = last.index + 1;
        !is_dated
    }

    fn add(&mut self, key: Option<Key>, span: Span<'_>, open: bool) {
        if let Some(key) = key {
            self.found.add(key, span, open);
        }
    }

    /// Reads the day beside the month's name that begins at `word`, if one does.
    fn named(&mut self, word: Token<'_>) -> Option<()> {
        let name = month_names::read(word)?;
        let before = named::day_before(name.first).map(|(day, first)| (day, (first, name.last)));
        let after = named::day_after(name.last).map(|(day, last)| (day, (name.first, last)));
        let mut sides = before.filter(|(_, (first, _))| first.index >= self.free).into_iter().chain(after);
        // A day is padded with a space as often as with a zero, which makes a wide gap: `Apr  2`.
        let close = sides.clone().find(|(_, span)| is_unbroken(*span, Gap::Space));
        let (day, span) = close.or_else(|| sides.find(|(_, span)| is_unbroken(*span, Gap::Column)))?;
        self.take(span).then_some(())?;
        for month in (1..=12).filter(|month| name.months & 1 << month != 0) {
            self.add(key(month, day), span, name.doubtful || name.months.count_ones() > 1);
        }
        Some(())
    }
}

/// Two numbers with a mark between them, and their readings.
struct Pair<'a> {
    span: Span<'a>,
    day_first: Option<Key>,
    month_first: Option<Key>,
    /// It can hardly be anything but a date, so it may settle the order of others.
    telling: bool,
    may_be_amount: bool,
}

impl Pair<'_> {
    fn read(first: Token<'_>) -> Option<Pair<'_>> {
        let mark = first.after(Gap::None).filter(|mark| mark.is(&["/", "-", "."]))?;
        let second = mark.after(Gap::Space)?;
        let (a, b) = (first.number(1..=2)?, second.number(1..=2)?);
        // A dash may join two dates with slashes, as in `02/04-05/04`, and a comma may part the cells of a row.
        let joins = [if mark.is(&["."]) { "," } else { mark.text() }, ".", ":", "/"];
        let is_word = |token: Token<'_>| token.kind() == Kind::Word;
        let stop = second.after(Gap::None).filter(|stop| mark.is(&["."]) && stop.is(&["."]));
        let padded = first.text().len() == 2 && second.text().len() == 2;
        if first.digits_before(&joins).or(second.digits_after(&joins)).is_some()
            || first.before(Gap::None).or(second.after(Gap::None)).is_some_and(is_word)
            || stop.is_none() && (second.gap() != Gap::None || !(padded || mark.is(&["/"])))
        {
            return None;
        }
        // Where a date is written with full stops, the day comes first.
        let (day_first, month_first) = (key(b, a), key(a, b).filter(|_| !mark.is(&["."])));
        let may_be_amount = mark.is(&["."]) && stop.is_none() && !first.text().starts_with('0');
        let (span, telling) = ((first, second), padded && mark.is(&["/"]));
        day_first.or(month_first).map(|_| Pair { span, day_first, month_first, telling, may_be_amount })
    }
}
