//! Constraints as schema keywords: how they intersect, and how they read in JSON and in words.

use std::cmp::Ordering;

use jiff::civil::Date;

use crate::format::Format;
use crate::json::Json;
use crate::number::Number;
use crate::pattern::{LOCAL_DATE_TIME, LOCAL_TIME, Pattern, YEAR_MONTH};
use crate::shape::{Bound, Check, Spelling};

/// One demand on a value.
#[derive(Clone, Debug)]
pub(super) enum Keyword {
    OneOf(Vec<Json>),
    Format(Format),
    Pattern(&'static Pattern),
    Minimum(Bound<Number>),
    Maximum(Bound<Number>),
    Earliest(Date),
    Latest(Date),
    MultipleOf(Number),
    MinLength(usize),
    MaxLength(usize),
    MinItems(usize),
    MaxItems(usize),
    Unique,
    /// No schema can say this.
    FromStr,
}

impl Keyword {
    /// The keyword for a check; `None` if every value passes it.
    pub(super) fn of(check: &Check, on_list: bool) -> Option<Keyword> {
        Some(match *check {
            Check::Min(bound) => Keyword::Minimum(bound),
            Check::Max(bound) => Keyword::Maximum(bound),
            Check::MinDate(Bound { value, exclusive }) => {
                Keyword::Earliest(if exclusive { value.tomorrow().unwrap_or(value) } else { value })
            }
            Check::MaxDate(Bound { value, exclusive }) => {
                Keyword::Latest(if exclusive { value.yesterday().unwrap_or(value) } else { value })
            }
            Check::MinLen(0) => return None,
            Check::MinLen(len) if on_list => Keyword::MinItems(len),
            Check::MaxLen(len) if on_list => Keyword::MaxItems(len),
            Check::MinLen(len) => Keyword::MinLength(len),
            Check::MaxLen(len) => Keyword::MaxLength(len),
            Check::Pattern(pattern) => Keyword::Pattern(pattern),
            Check::Format(format) => Keyword::Format(format),
            Check::Scale(places) => Keyword::MultipleOf(Number::new(false, 1, 0_i32.saturating_sub_unsigned(places))),
            Check::MultipleOf(step) => Keyword::MultipleOf(step),
            Check::Unique => Keyword::Unique,
            Check::OneOfText(texts) => Keyword::one_of(texts.iter().map(|text| Json::from(*text))),
            Check::OneOfNumber(numbers) => Keyword::one_of(numbers.iter().copied().map(number)),
            Check::Is(value) => Keyword::OneOf(vec![Json::Bool(value)]),
        })
    }

    pub(super) fn one_of(values: impl Iterator<Item = Json>) -> Keyword {
        let mut seen = std::collections::HashSet::new();
        Keyword::OneOf(values.filter(|value| seen.insert(value.clone())).collect())
    }

    pub(super) fn spelled(spelling: Spelling) -> Keyword {
        match spelling {
            Spelling::Date => Keyword::Format(Format::Date),
            Spelling::Instant => Keyword::Format(Format::DateTime),
            Spelling::Uuid => Keyword::Format(Format::Uuid),
            Spelling::LocalDateTime => Keyword::Pattern(LOCAL_DATE_TIME),
            Spelling::LocalTime => Keyword::Pattern(LOCAL_TIME),
            Spelling::YearMonth => Keyword::Pattern(YEAR_MONTH),
        }
    }

    /// Whether every value that meets this is known to meet `other`.
    pub(super) fn implies(&self, other: &Keyword) -> bool {
        use Keyword::*;
        match (self, other) {
            (OneOf(these), OneOf(those)) => these == those || these.iter().all(|value| those.contains(value)),
            (OneOf(values), Minimum(bound)) => all_inside(values, bound, Ordering::Greater),
            (OneOf(values), Maximum(bound)) => all_inside(values, bound, Ordering::Less),
            (Format(this), Format(that)) => this == that,
            (Pattern(this), Pattern(that)) => this.source == that.source,
            (Minimum(this), Minimum(that)) => inside(this, that, Ordering::Greater),
            (Maximum(this), Maximum(that)) => inside(this, that, Ordering::Less),
            (Earliest(this), Earliest(that)) => this >= that,
            (Latest(this), Latest(that)) => this <= that,
            (MultipleOf(this), MultipleOf(that)) => this.is_multiple_of(*that),
            (MinLength(this), MinLength(that)) | (MinItems(this), MinItems(that)) => this >= that,
            (MaxLength(this), MaxLength(that)) | (MaxItems(this), MaxItems(that)) => this <= that,
            (Unique, Unique) | (FromStr, FromStr) => true,
            _ => false,
        }
    }

    /// Its place among a value's keywords, so that the order of attributes changes no schema.
    fn rank(&self) -> u8 {
        match self {
            Keyword::OneOf(_) => 0,
            Keyword::Format(_) => 1,
            Keyword::Pattern(_) => 2,
            Keyword::Minimum(_) | Keyword::Earliest(_) => 3,
            Keyword::Maximum(_) | Keyword::Latest(_) => 4,
            Keyword::MultipleOf(_) => 5,
            Keyword::MinLength(_) | Keyword::MinItems(_) => 6,
            Keyword::MaxLength(_) | Keyword::MaxItems(_) => 7,
            Keyword::Unique | Keyword::FromStr => 8,
        }
    }

    /// Its name and value in the full schema.
    pub(super) fn member(&self) -> (&'static str, Json) {
        let count = |count: &usize| Json::Number(count.to_string());
        match self {
            Keyword::OneOf(values) => ("enum", Json::Array(values.clone())),
            Keyword::Format(format) => ("format", format.name().into()),
            Keyword::Pattern(pattern) => ("pattern", pattern.source.into()),
            Keyword::Minimum(Bound { value, exclusive: false }) => ("minimum", number(*value)),
            Keyword::Minimum(Bound { value, exclusive: true }) => ("exclusiveMinimum", number(*value)),
            Keyword::Maximum(Bound { value, exclusive: false }) => ("maximum", number(*value)),
            Keyword::Maximum(Bound { value, exclusive: true }) => ("exclusiveMaximum", number(*value)),
            Keyword::Earliest(date) => ("formatMinimum", Json::String(date.to_string())),
            Keyword::Latest(date) => ("formatMaximum", Json::String(date.to_string())),
            Keyword::MultipleOf(step) => ("multipleOf", number(*step)),
            Keyword::MinLength(len) => ("minLength", count(len)),
            Keyword::MaxLength(len) => ("maxLength", count(len)),
            Keyword::MinItems(len) => ("minItems", count(len)),
            Keyword::MaxItems(len) => ("maxItems", count(len)),
            Keyword::Unique => ("uniqueItems", Json::Bool(true)),
            Keyword::FromStr => ("from_str", Json::Bool(true)),
        }
    }

    /// What it demands, as a phrase.
    pub(super) fn words(&self) -> String {
        let counted = |count: &usize, noun: &str| format!("{count} {noun}{}", if *count == 1 { "" } else { "s" });
        match self {
            Keyword::OneOf(values) => match values.as_slice() {
                [] => "no value is allowed".to_owned(),
                [only] => format!("exactly {only}"),
                _ => format!("one of {}", values.iter().map(Json::to_string).collect::<Vec<_>>().join(", ")),
            },
            Keyword::Format(format) => format_words(*format).to_owned(),
            Keyword::Pattern(Pattern { source, .. }) => match *source {
                own if own == LOCAL_DATE_TIME.source => "a date and time as YYYY-MM-DDThh:mm:ss, with no offset".into(),
                own if own == LOCAL_TIME.source => "a 24-hour time as hh:mm:ss, with no offset".into(),
                own if own == YEAR_MONTH.source => "a year and month as YYYY-MM".into(),
                source => format!("matches the regular expression `{source}`"),
            },
            Keyword::Minimum(Bound { value, exclusive }) => {
                format!("{} {}", if *exclusive { "greater than" } else { "at least" }, value.normalized())
            }
            Keyword::Maximum(Bound { value, exclusive }) => {
                format!("{} {}", if *exclusive { "less than" } else { "at most" }, value.normalized())
            }
            Keyword::Earliest(date) => format!("on or after {date}"),
            Keyword::Latest(date) => format!("on or before {date}"),
            Keyword::MultipleOf(step) => match step.normalized() {
                Number { digits: 1, exponent: 0, .. } => "a whole number".to_owned(),
                step @ Number { digits: 1, exponent: ..0, .. } => {
                    format!("at most {}", counted(&(step.scale() as usize), "decimal place"))
                }
                step => format!("a multiple of {step}"),
            },
            Keyword::MinLength(len) => format!("at least {}", counted(len, "character")),
            Keyword::MaxLength(len) => format!("at most {}", counted(len, "character")),
            Keyword::MinItems(len) => format!("at least {}", counted(len, "item")),
            Keyword::MaxItems(len) => format!("at most {}", counted(len, "item")),
            Keyword::Unique => "no two items are equal".to_owned(),
            Keyword::FromStr => "parses as the field's type".to_owned(),
        }
    }
}

/// Adds a keyword to those of one value, leaving none that another implies.
pub(super) fn intersect(keywords: &mut Vec<Keyword>, mut new: Keyword) {
    if let (Keyword::OneOf(values), Some(Keyword::OneOf(earlier))) = (&mut new, keywords.first()) {
        values.retain(|value| earlier.contains(value));
    }
    if !keywords.iter().any(|keyword| keyword.implies(&new)) {
        keywords.retain(|keyword| !new.implies(keyword));
        keywords.insert(keywords.partition_point(|keyword| keyword.rank() <= new.rank()), new);
    }
}

fn number(value: Number) -> Json {
    Json::Number(value.normalized().to_string())
}

/// Whether the end `this` is at `that`, or beyond it towards `inward`.
fn inside(this: &Bound<Number>, that: &Bound<Number>, inward: Ordering) -> bool {
    match this.value.cmp(&that.value) {
        Ordering::Equal => this.exclusive || !that.exclusive,
        side => side == inward,
    }
}

fn all_inside(values: &[Json], bound: &Bound<Number>, inward: Ordering) -> bool {
    values.iter().all(|value| match value {
        Json::Number(digits) => inside(&Bound { value: Number::parse(digits), exclusive: false }, bound, inward),
        _ => false,
    })
}

/// These give no example value, because a small model copies it into its answer.
fn format_words(format: Format) -> &'static str {
    match format {
        Format::DateTime => "a date and time as YYYY-MM-DDThh:mm:ss, then Z or an offset as +hh:mm",
        Format::Time => "a 24-hour time as hh:mm:ss, then Z or an offset as +hh:mm",
        Format::Date => "a date as YYYY-MM-DD",
        Format::Duration => "an ISO 8601 duration",
        Format::Email => "an email address",
        Format::Hostname => "a host name",
        Format::Ipv4 => "an IPv4 address",
        Format::Ipv6 => "an IPv6 address",
        Format::Uuid => "a UUID with hyphens",
        Format::Uri => "a URI with its scheme",
    }
}
