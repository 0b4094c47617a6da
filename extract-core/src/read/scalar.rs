//! Numbers, strings and booleans, with their constraints. Constraints see a number's own digits, before any Rust type.

use std::borrow::Cow;
use std::cmp::Ordering;

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::{Checks, OneOf, Reader};
use crate::json::Quoted;
use crate::number::Number;
use crate::shape::{Bound, Check, Spelling};
use crate::spelled::Spelled;

impl<'j> Reader<'j> {
    pub(crate) fn boolean(&mut self, checks: &Checks<'_>) -> Option<bool> {
        self.peek();
        let value = self.eat_word(b"true");
        if !value && !self.eat_word(b"false") {
            return self.mismatch("true or false");
        }
        checks.all(|check| match check {
            Check::Is(expected) if *expected != value => self.fault("enum", format_args!("expected {expected}")),
            _ => Some(()),
        })?;
        Some(value)
    }

    /// Reads an integer from `-below` to `above`, as its sign and magnitude.
    #[inline]
    pub(crate) fn integer(&mut self, checks: &Checks<'_>, below: u128, above: u128) -> Option<(bool, u128)> {
        let number = self.number("an integer")?;
        let magnitude = number.whole();
        if magnitude.is_none() && number.scale() > 0 {
            return self.fault("type", format_args!("expected an integer, found a number with a fraction"));
        }
        if !checks.is_empty() {
            self.check_number(&number, checks)?;
        }
        match magnitude {
            Some(magnitude) if magnitude <= if number.negative { below } else { above } => {
                Some((number.negative, magnitude))
            }
            _ => {
                self.fault("range", format_args!("expected an integer from {} to {above}", Number::new(true, below, 0)))
            }
        }
    }

    #[inline]
    pub(crate) fn decimal(&mut self, checks: &Checks<'_>) -> Option<Decimal> {
        let Some((negative, digits, scale)) = self.short_number() else { return self.long_decimal(checks) };
        if !checks.is_empty() {
            self.check_number(&Number::new(negative, digits.into(), -(scale as i32)), checks)?;
        }
        Some(Decimal::from_parts(digits as u32, (digits >> 32) as u32, 0, negative && digits != 0, scale))
    }

    #[inline(never)]
    fn long_decimal(&mut self, checks: &Checks<'_>) -> Option<Decimal> {
        let number = self.number("a number")?;
        self.check_number(&number, checks)?;
        number.to_decimal().or_else(|| {
            self.fault("precision", format_args!("expected a number that a decimal of 28 digits holds exactly"))
        })
    }

    pub(crate) fn float(&mut self, checks: &Checks<'_>) -> Option<f64> {
        self.peek();
        let start = self.position;
        let number = self.number("a number")?;
        self.check_number(&number, checks)?;
        match self.text.get(start..self.position).map(str::parse::<f64>) {
            Some(Ok(value)) if value.is_finite() && (value != 0.0 || number.digits == 0) => {
                // An `f64` gives any 15 digits back as they were.
                let may_round = number.digits >= 10_u128.pow(f64::DIGITS) || value.is_subnormal();
                if may_round { self.check_rounded(value, checks) } else { Some(value) }
            }
            _ => self.fault("precision", format_args!("expected a number within the range of an f64")),
        }
    }

    /// Rounding can carry a number onto a bound that its digits were inside.
    #[inline(never)]
    fn check_rounded(&mut self, value: f64, checks: &Checks<'_>) -> Option<f64> {
        self.merging += 1;
        let was_trying = std::mem::replace(&mut self.trying, true);
        let holds = checks.is_empty() || self.check_number(&Number::parse(&format!("{value:e}")), checks).is_some();
        self.trying = was_trying;
        holds.then_some(value).or_else(|| {
            self.fault(
                "precision",
                format_args!("expected a number that still meets its constraints once rounded to an f64"),
            )
        })
    }

    #[inline(never)]
    fn check_number(&mut self, number: &Number, checks: &Checks<'_>) -> Option<()> {
        checks.all(|check| match check {
            Check::Min(bound) if is_past(number, bound, Ordering::Less) => {
                self.outside(bound, ["at least", "more than"])
            }
            Check::Max(bound) if is_past(number, bound, Ordering::Greater) => {
                self.outside(bound, ["at most", "less than"])
            }
            Check::Scale(scale)
                if (number.inexact || i64::from(number.exponent) < -i64::from(*scale)) && number.scale() > *scale =>
            {
                self.fault("scale", format_args!("expected at most {scale} decimal{}", plural(*scale as usize)))
            }
            Check::MultipleOf(step) if number.inexact => {
                self.fault("precision", format_args!("expected a multiple of {step} with at most 38 digits"))
            }
            Check::MultipleOf(step) if !number.is_multiple_of(*step) => {
                self.fault("multiple_of", format_args!("expected a multiple of {step}"))
            }
            Check::OneOfNumber(values) if !values.contains(number) => {
                self.fault("enum", format_args!("expected {}", OneOf(values.iter())))
            }
            _ => Some(()),
        })
    }

    #[cold]
    fn outside(&mut self, bound: &Bound<impl std::fmt::Display>, [inclusive, exclusive]: [&str; 2]) -> Option<()> {
        let relation = if bound.exclusive { exclusive } else { inclusive };
        self.fault("range", format_args!("expected {relation} {}", bound.value))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn text(&mut self, checks: &Checks<'_>) -> Option<Cow<'j, str>> {
        let text = self.string("a string")?;
        if !checks.is_empty() {
            self.check_text(&text, checks)?;
        }
        Some(text)
    }

    #[inline(never)]
    fn check_text(&mut self, text: &str, checks: &Checks<'_>) -> Option<()> {
        // A code point has one to four bytes, which mostly settles a length without counting.
        checks.all(|check| match check {
            Check::MinLen(least) if text.len().div_ceil(4) < *least && text.chars().count() < *least => {
                self.fault("length", format_args!("expected at least {least} character{}", plural(*least)))
            }
            Check::MaxLen(most) if text.len() > *most && text.chars().count() > *most => {
                self.fault("length", format_args!("expected at most {most} character{}", plural(*most)))
            }
            Check::Pattern(pattern) if !pattern.matches(text) => {
                self.fault("pattern", format_args!("expected text that matches {}", pattern.source))
            }
            Check::Format(format) if !format.matches(text) => {
                self.fault("format", format_args!("expected text in the format `{}`", format.name()))
            }
            Check::OneOfText(values) if !values.contains(&text) => {
                self.fault("enum", format_args!("expected {}", OneOf(values.iter().map(|value| Quoted(value)))))
            }
            _ => Some(()),
        })
    }

    #[inline]
    pub(crate) fn spelled<T: Spelled>(&mut self, checks: &Checks<'_>) -> Option<T> {
        if T::SPELLING == Spelling::Date
            && checks.is_empty()
            && let Some(date) = self.fixed_string("YYYY-MM-DD".len(), T::parse)
        {
            return Some(date);
        }
        self.any_spelled(checks)
    }

    #[inline(never)]
    fn any_spelled<T: Spelled>(&mut self, checks: &Checks<'_>) -> Option<T> {
        let expected = match T::SPELLING {
            Spelling::Date => "a calendar date as YYYY-MM-DD",
            Spelling::Instant => "a date and time with its offset, as YYYY-MM-DDThh:mm:ss+hh:mm",
            Spelling::LocalDateTime => "a date and time with no offset, as YYYY-MM-DDThh:mm:ss",
            Spelling::LocalTime => "a time with no offset, as hh:mm:ss",
            Spelling::YearMonth => "a year and month as YYYY-MM",
            Spelling::Uuid => "a UUID with its hyphens",
        };
        self.merging += usize::from(!matches!(T::SPELLING, Spelling::Date | Spelling::YearMonth));
        let text = self.string(expected)?;
        let Some(value) = T::parse(&text) else { return self.fault("format", format_args!("expected {expected}")) };
        if !checks.is_empty()
            && let Some(date) = <Date as Spelled>::parse(&text)
        {
            self.check_date(date, checks)?;
        }
        Some(value)
    }

    fn check_date(&mut self, date: Date, checks: &Checks<'_>) -> Option<()> {
        checks.all(|check| match check {
            Check::MinDate(bound) if is_past(&date, bound, Ordering::Less) => {
                self.outside(bound, ["a date on or after", "a date after"])
            }
            Check::MaxDate(bound) if is_past(&date, bound, Ordering::Greater) => {
                self.outside(bound, ["a date on or before", "a date before"])
            }
            _ => Some(()),
        })
    }
}

#[inline]
fn is_past<T: Ord>(value: &T, bound: &Bound<T>, side: Ordering) -> bool {
    let order = value.cmp(&bound.value);
    order == side || (bound.exclusive && order.is_eq())
}

pub(super) fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}
