//! Exact numbers: the bounds in a shape, and a reply's digits before they become a Rust type.

use std::cmp::Ordering;
use std::fmt;

use rust_decimal::Decimal;

/// Exponents are clamped to this. No Rust type comes near it, and sums of two cannot overflow.
const MAX_EXPONENT: i64 = 1 << 28;

/// The greatest mantissa of a `Decimal`.
pub(crate) const MAX_MANTISSA: u128 = (1 << 96) - 1;

/// `digits` times ten to the power of `exponent`, with a sign. Numbers are equal by value: `1.50 == 1.5`.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    /// The digits, trailing zeros included as far as they fit.
    pub digits: u128,
    /// The power of ten.
    pub exponent: i32,
    /// Whether it has a minus.
    pub negative: bool,
    /// Digits other than zero were dropped from the end, so the magnitude is a little more than it says.
    pub inexact: bool,
    /// How many places after `digits` the last of those stood.
    pub(crate) dropped: u32,
}

impl Number {
    /// Zero.
    pub const ZERO: Number = Number::new(false, 0, 0);

    /// The exact number with these parts.
    pub const fn new(negative: bool, digits: u128, exponent: i32) -> Number {
        Number { digits, exponent, negative, inexact: false, dropped: 0 }
    }

    /// An integer.
    pub const fn integer(value: i128) -> Number {
        Number::new(value < 0, value.unsigned_abs(), 0)
    }

    /// A decimal, with its scale.
    pub const fn decimal(value: Decimal) -> Number {
        Number::new(value.mantissa() < 0, value.mantissa().unsigned_abs(), -(value.scale() as i32))
    }

    /// Reads text that is known to be a JSON number. Other text gives some number, and no panic.
    pub const fn parse(text: &str) -> Number {
        let (mut number, mut rest) = (Number::ZERO, text.as_bytes());
        let (mut exponent, mut in_fraction, mut passed) = (0_i64, false, 0_u32);
        while let [byte, after @ ..] = rest {
            rest = after;
            match *byte {
                b'-' => number.negative = true,
                b'.' => in_fraction = true,
                b'0'..=b'9' => {
                    let digit = (*byte - b'0') as u128;
                    if passed > 0 || number.digits > (u128::MAX - digit) / 10 {
                        passed = passed.saturating_add(1);
                        if digit != 0 {
                            (number.inexact, number.dropped) = (true, passed);
                        }
                        exponent += !in_fraction as i64;
                    } else {
                        number.digits = number.digits * 10 + digit;
                        exponent -= in_fraction as i64;
                    }
                }
                _ => break,
            }
        }
        let (mut written, mut sign) = (0_i64, 1_i64);
        while let [byte, after @ ..] = rest {
            rest = after;
            match *byte {
                b'-' => sign = -1,
                b'0'..=b'9' if written < 1 << 48 => written = written * 10 + (*byte - b'0') as i64,
                _ => {}
            }
        }
        number.exponent = match exponent + sign * written {
            high if high > MAX_EXPONENT => MAX_EXPONENT,
            low if low < -MAX_EXPONENT => -MAX_EXPONENT,
            within => within,
        } as i32;
        number
    }

    /// The same value without trailing zeros, and zero without a sign.
    pub const fn normalized(mut self) -> Number {
        if self.digits == 0 {
            return Number::ZERO;
        }
        while !self.inexact && self.digits.is_multiple_of(10) {
            self.digits /= 10;
            self.exponent += 1;
        }
        self
    }

    /// How many decimals it has, trailing zeros aside.
    pub const fn scale(self) -> u32 {
        let exponent = self.normalized().exponent.saturating_sub_unsigned(self.dropped);
        if exponent < 0 { exponent.unsigned_abs() } else { 0 }
    }

    /// Compares by value.
    #[inline]
    pub const fn compare(&self, other: &Number) -> Ordering {
        match (self.negative && self.digits != 0, other.negative && other.digits != 0) {
            (false, false) => self.compare_magnitude(other),
            (true, true) => other.compare_magnitude(self),
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
        }
    }

    #[inline]
    const fn compare_magnitude(&self, other: &Number) -> Ordering {
        let gap = self.exponent.abs_diff(other.exponent);
        let (left, right) = if self.exponent >= other.exponent {
            (shifted(self.digits, gap), Some(other.digits))
        } else {
            (Some(self.digits), shifted(other.digits, gap))
        };
        match (left, right) {
            (None, _) => Ordering::Greater,
            (_, None) => Ordering::Less,
            (Some(left), Some(right)) if left < right => Ordering::Less,
            (Some(left), Some(right)) if left > right => Ordering::Greater,
            _ if self.inexact == other.inexact => Ordering::Equal,
            _ if self.inexact => Ordering::Greater,
            _ => Ordering::Less,
        }
    }

    /// Whether dividing by `step` leaves nothing over. An inexact number is no known multiple of anything.
    pub fn is_multiple_of(self, step: Number) -> bool {
        let (value, step) = (self.normalized(), step.normalized());
        if value.digits == 0 || value.inexact || value.exponent < step.exponent {
            return value.digits == 0;
        }
        // The value's extra powers of ten cancel the step's twos and fives.
        let (mut divisor, tens) = (step.digits, value.exponent.abs_diff(step.exponent).min(128));
        for prime in [2, 5] {
            for _ in 0..tens {
                if divisor.is_multiple_of(prime) {
                    divisor /= prime;
                }
            }
        }
        value.digits.is_multiple_of(divisor)
    }

    /// The magnitude, if it is whole and fits.
    #[inline]
    pub const fn whole(self) -> Option<u128> {
        if self.exponent == 0 && !self.inexact {
            return Some(self.digits);
        }
        let number = self.normalized();
        if number.inexact || number.exponent < 0 { None } else { shifted(number.digits, number.exponent as u32) }
    }

    /// The `Decimal` with exactly this value. It keeps as many of the trailing zeros as it can hold.
    #[inline]
    pub const fn to_decimal(self) -> Option<Decimal> {
        let (mut digits, mut scale) = match shifted(self.digits, self.exponent.unsigned_abs()) {
            _ if self.inexact => return None,
            _ if self.exponent <= 0 => (self.digits, self.exponent.unsigned_abs()),
            Some(digits) => (digits, 0),
            None => return None,
        };
        while digits > MAX_MANTISSA || scale > Decimal::MAX_SCALE {
            if scale == 0 || !digits.is_multiple_of(10) {
                return None;
            }
            scale = if digits == 0 { Decimal::MAX_SCALE } else { scale - 1 };
            digits /= 10;
        }
        let negative = self.negative && digits != 0;
        Some(Decimal::from_parts(digits as u32, (digits >> 32) as u32, (digits >> 64) as u32, negative, scale))
    }
}

const POWERS_OF_TEN: [u128; 39] = {
    let (mut powers, mut index) = ([1; 39], 1);
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// `digits` with `places` zeros after it, if that fits.
#[inline]
pub(crate) const fn shifted(digits: u128, places: u32) -> Option<u128> {
    if digits == 0 || places == 0 {
        Some(digits)
    } else if (places as usize) < POWERS_OF_TEN.len() {
        digits.checked_mul(POWERS_OF_TEN[places as usize])
    } else {
        None
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        self.compare(other).is_eq()
    }
}

impl Eq for Number {}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Number) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Number) -> Ordering {
        self.compare(other)
    }
}

/// A JSON number, with an exponent only where plain digits would be very many.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.negative && self.digits != 0 { "-" } else { "" };
        let places = self.exponent.unsigned_abs() as usize;
        match self.whole() {
            Some(whole) if self.exponent >= 0 => write!(f, "{sign}{whole}"),
            _ if self.exponent > 0 || places > 40 => write!(f, "{sign}{}e{}", self.digits, self.exponent),
            _ => {
                let digits = format!("{:0width$}", self.digits, width = places + 1);
                let (whole, fraction) = digits.split_at(digits.len() - places);
                write!(f, "{sign}{whole}{}{fraction}", if places == 0 { "" } else { "." })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Number;

    #[test]
    fn numbers_sort_by_value_whatever_their_length() {
        let long = format!("100.{}1", "0".repeat(60));
        let rising =
            ["-1e999", "-2", "-1e-999", "0", "1e-999", "99.9", "1e2", &long, "100.1", "1e99999999999999999999"];
        for (i, left) in rising.iter().enumerate() {
            for (j, right) in rising.iter().enumerate() {
                assert_eq!(Number::parse(left).cmp(&Number::parse(right)), i.cmp(&j), "{left} {right}");
            }
        }
    }

    #[test]
    fn decimals_are_exact_or_refused() {
        let padded = format!("1.5{}", "0".repeat(60));
        for (text, expected) in [
            ("19.90", Some("19.90")),
            ("1.5e3", Some("1500")),
            ("-0.0", Some("0.0")),
            ("0e-999999999999", Some("0.0000000000000000000000000000")),
            (&padded, Some("1.5000000000000000000000000000")),
            ("0.100000000000000000000000000000", Some("0.1000000000000000000000000000")),
            ("79228162514264337593543950336", None),
            ("1e-29", None),
            ("1e999", None),
        ] {
            assert_eq!(Number::parse(text).to_decimal().map(|d| d.to_string()).as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn decimals_are_counted_past_the_digits_that_are_kept() {
        for (tail, expected) in [("", 0), (".000", 0), (".125", 3), (".1250", 3), (".125e3", 0), ("00e-3", 1)] {
            assert_eq!(Number::parse(&format!("{}{tail}", "7".repeat(50))).scale(), expected, "{tail}");
        }
    }

    #[test]
    fn an_exponent_is_displayed_only_for_very_many_digits() {
        let small = format!("0.{}1", "0".repeat(39));
        for (text, expected) in
            [("1e2", "100"), ("-1.50", "-1.50"), ("1e39", "1e39"), ("1e-40", &small), ("1e-41", "1e-41")]
        {
            assert_eq!(Number::parse(text).to_string(), expected);
        }
    }

    #[test]
    fn multiples_are_exact() {
        for (value, step, expected) in [
            ("0.3", "0.1", true),
            ("1e308", "0.123456789", false),
            ("1e308", "0.5", true),
            ("35", "1.5", false),
            ("10", "4", false),
            ("1000000000000000000000000000000000000000.5", "1", false),
        ] {
            assert_eq!(Number::parse(value).is_multiple_of(Number::parse(step)), expected, "{value} {step}");
        }
    }
}
