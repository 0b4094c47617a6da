//! A count of days as the date or the time that its number format displays. Names are in English.

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};

use super::number_format::{Token, literal};

const DAY_SECONDS: f64 = 86_400.0;
/// The count for the last day of the year 9999.
const LAST_DAY: f64 = 2_958_466.0;

/// The day that a workbook counts from.
#[derive(Clone, Copy)]
pub(super) enum Epoch {
    Of1900,
    Of1904,
}

impl Epoch {
    /// The count of days for a date in ISO 8601.
    pub(super) fn serial(self, text: &str) -> Option<f64> {
        let moment: DateTime = text.trim().trim_end_matches('Z').parse().ok()?;
        let days = moment.duration_since(self.start(LAST_DAY)).as_secs_f64() / DAY_SECONDS;
        // The days before March 1900 have their own start. A time of day alone is written on either start.
        Some(if matches!(self, Epoch::Of1900) && (1.0..61.0).contains(&days) { days - 1.0 } else { days })
    }

    /// Excel takes 1900 for a leap year, so the days before its 29 February count from a day later.
    fn start(self, days: f64) -> DateTime {
        match self {
            Epoch::Of1900 if days < 60.0 => date(1899, 12, 31),
            Epoch::Of1900 => date(1899, 12, 30),
            Epoch::Of1904 => date(1904, 1, 1),
        }
        .into()
    }
}

/// `None` if the count is no date.
pub(super) fn display(days: f64, tokens: &[Token], epoch: Epoch) -> Option<String> {
    let shows_fraction = tokens.contains(&Token::Digit('0'));
    let step = if shows_fraction { 1.0 } else { 1000.0 };
    let millis =
        (0.0..LAST_DAY).contains(&days).then(|| ((days * DAY_SECONDS * 1000.0 / step).round() * step) as i64)?;
    let moment = epoch.start(days).checked_add(SignedDuration::from_millis(millis)).ok()?;
    let has_half_days = tokens.contains(&Token::HalfDay);
    let fraction = format!("{:03}", millis % 1000);
    let (mut shown, mut fraction) = (String::new(), fraction.chars());
    for (position, token) in tokens.iter().enumerate() {
        let named = |pattern: &str| moment.strftime(pattern).to_string();
        let padded = |number: i8, length: usize| format!("{number:0width$}", width = length.min(2));
        shown.push_str(&match *token {
            Token::Date('y', ..=2) => named("%y"),
            Token::Date('y', _) => named("%Y"),
            Token::Date('m', length @ ..=2) if is_minutes(tokens, position) => padded(moment.minute(), length),
            Token::Date('m', length @ ..=2) => padded(moment.month(), length),
            Token::Date('m', 4) => named("%B"),
            Token::Date('m', _) => named("%b"),
            Token::Date('d', length @ ..=2) => padded(moment.day(), length),
            Token::Date('d', 3) => named("%a"),
            Token::Date('d', _) => named("%A"),
            Token::Date('h', length) if has_half_days => padded((moment.hour() + 11) % 12 + 1, length),
            Token::Date('h', length) => padded(moment.hour(), length),
            Token::Date(_, length) => padded(moment.second(), length),
            Token::Elapsed('h') => (millis / 3_600_000).to_string(),
            Token::Elapsed('m') => (millis / 60_000).to_string(),
            Token::Elapsed(_) => (millis / 1000).to_string(),
            Token::HalfDay => named("%p"),
            // A slash stands for the system's own mark, so German Excel saves `4. März` as `d/ mmmm`.
            ref mark if literal(mark) == "/" && is_after_day(tokens, position) => String::from("."),
            Token::Digit(_) => fraction.next().unwrap_or('0').to_string(),
            ref other => literal(other).to_owned(),
        });
    }
    Some(shown.trim().to_owned())
}

/// Whether the token follows the day, and a space and the name of the month follow it.
fn is_after_day(tokens: &[Token], position: usize) -> bool {
    let around = tokens.get(position.saturating_sub(1)..).unwrap_or_default();
    matches!(around, [Token::Date('d', _), _, space, Token::Date('m', 3..), ..] if literal(space) == " ")
}

/// `m` means minutes after hours and before seconds, and the month elsewhere.
fn is_minutes(tokens: &[Token], position: usize) -> bool {
    let unit = |token: &Token| if let Token::Date(unit, _) | Token::Elapsed(unit) = token { Some(*unit) } else { None };
    tokens.iter().take(position).rev().find_map(unit) == Some('h')
        || tokens.iter().skip(position + 1).find_map(unit) == Some('s')
}
