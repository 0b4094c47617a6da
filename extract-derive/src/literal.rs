//! Number and date literals, read exactly.

use syn::{Expr, Lit, UnOp};

use crate::errors::refuse;

/// `digits` times ten to the power of `exponent`.
#[derive(Clone, Copy)]
pub(crate) struct Exact {
    pub(crate) negative: bool,
    pub(crate) digits: u128,
    pub(crate) exponent: i32,
}

/// The expression inside any invisible group, which a `macro_rules!` argument brings.
pub(crate) fn ungrouped(expr: &Expr) -> &Expr {
    if let Expr::Group(group) = expr { ungrouped(&group.expr) } else { expr }
}

/// The value of a number literal with or without a minus; `None` for any other expression.
pub(crate) fn number(expr: &Expr) -> syn::Result<Option<Exact>> {
    let text = match ungrouped(expr) {
        Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
            return Ok(number(&unary.expr)?.map(|exact| Exact { negative: !exact.negative, ..exact }));
        }
        Expr::Lit(syn::ExprLit { lit: Lit::Int(int), .. }) => int.base10_digits(),
        Expr::Lit(syn::ExprLit { lit: Lit::Float(float), .. }) => float.base10_digits(),
        _ => return Ok(None),
    };
    let (negative, text) = text.strip_prefix('-').map_or((false, text), |rest| (true, rest));
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    match (format!("{whole}{fraction}").parse(), exponent.parse::<i16>(), i16::try_from(fraction.len())) {
        (Ok(digits), Ok(exponent), Ok(places)) => {
            Ok(Some(Exact { negative, digits, exponent: i32::from(exponent) - i32::from(places) }))
        }
        _ => refuse(expr, "this number has too many digits"),
    }
}

impl Exact {
    /// The mantissa and scale of the `Decimal` with this value, if there is one.
    pub(crate) fn decimal(self) -> Option<(i128, u32)> {
        let digits = self.digits.checked_mul(10_u128.checked_pow(self.exponent.max(0).unsigned_abs())?)?;
        let (mantissa, scale) = (i128::try_from(digits).ok()?, self.exponent.min(0).unsigned_abs());
        (digits < 1 << 96 && scale <= 28).then_some((if self.negative { -mantissa } else { mantissa }, scale))
    }
}

/// The year, month and day of `YYYY-MM-DD`, if that is a day of the calendar.
pub(crate) fn date(text: &str) -> Option<(i16, i8, i8)> {
    let mut parts = text.split('-').zip([4, 2, 2]).map(|(part, width)| {
        (part.len() == width && part.bytes().all(|byte| byte.is_ascii_digit())).then(|| part.parse::<i16>().ok())?
    });
    let (year, month, day) = (parts.next()??, parts.next()??, parts.next()??);
    let days = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (text.len() == 10 && (1..=12).contains(&month) && (1..=days).contains(&day)).then_some((
        year,
        month as i8,
        day as i8,
    ))
}
