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

    /// Both mantissas at the greater scale, for the usual numbers, whose sum or difference then cannot overflow.
    #[inline(always)]
    fn aligned_quickly(self, other: Num) -> Option<(i128, i128, u32)> {
        const POWERS: [i64; 10] =
            [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];
        let raised = |num: Num, places: u32| {
            Some(i128::from(i64::try_from(num.mantissa).ok()?) * i128::from(*POWERS.get(places as usize)?))
        };
        match self.scale.cmp(&other.scale) {
            Ordering::Equal => Some((self.mantissa, other.mantissa, self.scale)),
            Ordering::Less => Some((raised(self, other.scale - self.scale)?, other.mantissa, other.scale)),
            Ordering::Greater => Some((self.mantissa, raised(other, self.scale - other.scale)?, self.scale)),
        }
    }

    /// Both mantissas at the greater scale, if they fit.
    fn aligned(self, other: Num) -> Option<(i128, i128, u32)> {
        let scale = self.scale.max(other.scale);
        let raised = |num: Num| {
            let magnitude = i128::try_from(shifted(num.mantissa.unsigned_abs(), scale - num.scale)?).ok()?;
            Some(if num.mantissa < 0 { -magnitude } else { magnitude })
        };
        Some((raised(self)?, raised(other)?, scale))
    }

    /// The result of `+`, `-` or `*`: `exact` if there is one, or else what `Decimal` rounds to, where that is allowed.
    fn settle(self, other: Num, exact: Option<Num>, round: fn(Decimal, Decimal) -> Option<Decimal>) -> Known<Num> {
        let rounded = self.rounded || other.rounded;
        match exact {
            Some(num) => Ok(Num { rounded, ..num }),
            None if rounded => Num::rounding(round(self.decimal(), other.decimal())),
            None => Err(Gap::Arithmetic),
        }
    }

    #[inline(always)]
    pub(super) fn plus(self, other: Num) -> Known<Num> {
        let rounded = self.rounded | other.rounded;
        match self.aligned_quickly(other).map(|(left, right, scale)| Num { mantissa: left + right, scale, rounded }) {
            Some(sum) if sum.fits() => Ok(sum),
            _ => self.long_plus(other),
        }
    }

    #[cold]
    fn long_plus(self, other: Num) -> Known<Num> {
        let aligned = self.aligned(other).or_else(|| self.trimmed().aligned(other.trimmed()));
        let exact = aligned.and_then(|(left, right, scale)| Num::exact(left.checked_add(right)?, scale).ok());
        self.settle(other, exact, Decimal::checked_add)
    }

    #[inline(always)]
    pub(super) fn times(self, other: Num) -> Known<Num> {
        if let (Ok(left), Ok(right)) = (i64::try_from(self.mantissa), i64::try_from(other.mantissa)) {
            let (scale, rounded) = (self.scale + other.scale, self.rounded | other.rounded);
            let product = Num { mantissa: i128::from(left) * i128::from(right), scale, rounded };
            if product.fits() {
                return Ok(product);
            }
        }
        self.long_times(other)
    }

    #[cold]
    fn long_times(self, other: Num) -> Known<Num> {
        self.settle(
            other,
            long_product([self.mantissa, other.mantissa], self.scale + other.scale),
            Decimal::checked_mul,
        )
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

    #[inline(always)]
    pub(super) fn compare(self, other: Num) -> Ordering {
        match self.aligned_quickly(other) {
            Some((left, right, _)) => left.cmp(&right),
            None => self.number().cmp(&other.number()),
        }
    }

    /// Whether the two differ by `tolerance` at the most.
    #[inline(always)]
    pub(super) fn is_near(self, other: Num, tolerance: Num) -> bool {
        self.compare(other).is_eq() || self.has_gap_within(other, tolerance)
    }

    /// `percent` hundredths of this number, without its sign. It is a tolerance, so it may round.
    pub(super) fn percent(self, percent: Num) -> Known<Num> {
        Num { mantissa: 1, scale: 2, rounded: true }.times(percent)?.times(self.abs())
    }

    fn has_gap_within(self, other: Num, tolerance: Num) -> bool {
        // The gap need not fit a `Decimal`. One that overflows an `i128` is 1e10 or more.
        let gap = self.aligned(other).and_then(|(left, right, scale)| Some((left.checked_sub(right)?, scale)));
        match gap {
            Some((gap, scale)) => Number::new(false, gap.unsigned_abs(), -(scale as i32)) <= tolerance.number(),
            None => self.decimal().checked_sub(other.decimal()).is_some_and(|gap| gap.abs() <= tolerance.decimal()),
        }
    }
}

/// Multiplies after taking out the tens that would end the product's decimals, so that only a true overflow fails.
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
