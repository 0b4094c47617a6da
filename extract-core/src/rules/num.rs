//! The numbers of the rule language: the values of a `Decimal`, with arithmetic that never drops a digit silently.

use std::cmp::Ordering;

use rust_decimal::{Decimal, RoundingStrategy};

use super::{Gap, Known};
use crate::number::{MAX_MANTISSA, Number, shifted};

/// `mantissa` over ten to the power of `scale`. It always fits a `Decimal`.
#[derive(Clone, Copy)]
pub struct Num {
    mantissa: i128,
    scale: u32,
    /// It comes from a quotient or an `f64`, so arithmetic on it may round.
    rounded: bool,
}

impl Num {
    pub(super) const ZERO: Num = Num { mantissa: 0, scale: 0, rounded: false };

    /// The exact number, if a `Decimal` can hold it.
    #[inline]
    pub fn exact(mantissa: i128, scale: u32) -> Known<Num> {
        let num = Num { mantissa, scale, rounded: false };
        if num.fits() { Ok(num) } else { Some(num.trimmed()).filter(Num::fits).ok_or(Gap::Arithmetic) }
    }

    #[inline]
    pub(super) fn from_decimal(value: Decimal, rounded: bool) -> Num {
        Num { mantissa: value.mantissa(), scale: value.scale(), rounded }
    }

    /// The shortest decimal that reads back as `value`, so that 0.1 is 0.1.
    pub(super) fn from_float(value: f64) -> Known<Num> {
        let shortest = value.is_finite().then(|| Number::parse(&format!("{value:e}")).to_decimal()).flatten();
        Num::rounding(shortest.or_else(|| Decimal::try_from(value).ok()))
    }

    fn rounding(value: Option<Decimal>) -> Known<Num> {
        value.map(|value| Num::from_decimal(value, true)).ok_or(Gap::Arithmetic)
    }

    #[inline]
    fn fits(&self) -> bool {
        self.mantissa.unsigned_abs() <= MAX_MANTISSA && self.scale <= Decimal::MAX_SCALE
    }

    #[cold]
    fn trimmed(mut self) -> Num {
        while self.scale > 0 && self.mantissa % 10 == 0 {
            (self.mantissa, self.scale) = (self.mantissa / 10, self.scale - 1);
        }
        self
    }

    fn decimal(self) -> Decimal {
        Decimal::try_from_i128_with_scale(self.mantissa, self.scale).unwrap_or_default()
    }

    #[inline]
    pub(super) fn number(self) -> Number {
        Number::new(self.mantissa < 0, self.mantissa.unsigned_abs(), -(self.scale as i32))
    }

    /// The integer, if it is one.
    pub(super) fn whole(self) -> Known<i128> {
        Some(self.trimmed()).filter(|num| num.scale == 0).map(|num| num.mantissa).ok_or(Gap::Arithmetic)
    }

    /// Both mantissas at the greater scale.
    #[inline]
    fn aligned(self, other: Num) -> Option<(i128, i128, u32)> {
        if self.scale == other.scale {
            return Some((self.mantissa, other.mantissa, self.scale));
        }
        let scale = self.scale.max(other.scale);
        let raised = |num: Num| {
            let magnitude = i128::try_from(shifted(num.mantissa.unsigned_abs(), scale - num.scale)?).ok()?;
            Some(if num.mantissa < 0 { -magnitude } else { magnitude })
        };
        Some((raised(self)?, raised(other)?, scale))
    }

    /// The result of `+`, `-` or `*`: `exact` if there is one, or else what `Decimal` rounds to, where that is allowed.
    #[inline]
    fn settle(self, other: Num, exact: Option<Num>, round: fn(Decimal, Decimal) -> Option<Decimal>) -> Known<Num> {
        let rounded = self.rounded || other.rounded;
        match exact {
            Some(num) => Ok(Num { rounded, ..num }),
            None if rounded => Num::rounding(round(self.decimal(), other.decimal())),
            None => Err(Gap::Arithmetic),
        }
    }

    #[inline]
    pub(super) fn plus(self, other: Num) -> Known<Num> {
        let aligned = self.aligned(other).or_else(|| self.trimmed().aligned(other.trimmed()));
        let exact = aligned.and_then(|(left, right, scale)| Num::exact(left.checked_add(right)?, scale).ok());
        self.settle(other, exact, Decimal::checked_add)
    }

    #[inline]
    pub(super) fn times(self, other: Num) -> Known<Num> {
        let scale = self.scale + other.scale;
        let exact = match (i64::try_from(self.mantissa), i64::try_from(other.mantissa)) {
            (Ok(left), Ok(right)) => Num::exact(i128::from(left) * i128::from(right), scale).ok(),
            _ => long_product([self.mantissa, other.mantissa], scale),
        };
        self.settle(other, exact, Decimal::checked_mul)
    }

    pub(super) fn over(self, divisor: Num) -> Known<Num> {
        Num::rounding(self.decimal().checked_div(divisor.decimal()))
    }

    #[inline]
    pub(super) fn negated(self) -> Num {
        Num { mantissa: -self.mantissa, ..self }
    }

    #[inline]
    pub(super) fn abs(self) -> Num {
        Num { mantissa: self.mantissa.abs(), ..self }
    }

    pub(super) fn round(self, places: u32) -> Num {
        Num::from_decimal(
            self.decimal().round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero),
            self.rounded,
        )
    }

    #[inline]
    pub(super) fn compare(self, other: Num) -> Ordering {
        if self.scale == other.scale { self.mantissa.cmp(&other.mantissa) } else { self.number().cmp(&other.number()) }
    }

    /// Whether the two differ by `tolerance` at the most.
    #[inline]
    pub(super) fn is_near(self, other: Num, tolerance: Num) -> bool {
        // The gap need not fit a `Decimal`. One that overflows an `i128` is 1e10 or more.
        let gap = self.aligned(other).and_then(|(left, right, scale)| Some((left.checked_sub(right)?, scale)));
        match gap {
            Some((0, _)) => true,
            Some((gap, scale)) => Number::new(false, gap.unsigned_abs(), -(scale as i32)) <= tolerance.number(),
            None => self.decimal().checked_sub(other.decimal()).is_some_and(|gap| gap.abs() <= tolerance.decimal()),
        }
    }
}

/// Multiplies after taking out the tens that would end the product's decimals, so that only a true overflow fails.
#[cold]
fn long_product(mut factors: [i128; 2], mut scale: u32) -> Option<Num> {
    while scale > 0
        && let Some(two) = factors.iter().position(|factor| factor % 2 == 0)
        && let Some(five) = factors.iter().position(|factor| factor % 5 == 0)
    {
        factors[two] /= 2;
        factors[five] /= 5;
        scale -= 1;
    }
    Num::exact(factors[0].checked_mul(factors[1])?, scale).ok()
}
