//! A share of documents, as a user writes it.

use std::fmt;
use std::str::FromStr;

use extract_core::Decimal;

use crate::error::{Error, Fault};

const MILLION: u32 = 1_000_000;

/// A share above 0% and below 100%, in whole millionths.
///
/// ```
/// use extract_learn::Rate;
///
/// let rate: Rate = "0.5%".parse()?;
/// assert_eq!((rate.fraction(), rate.to_string()), (0.005, "0.5%".to_owned()));
/// assert_eq!(rate, "0.005".parse()?);
/// assert!("5".parse::<Rate>().is_err());
/// # Ok::<(), extract_learn::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rate(pub(super) u32);

impl Rate {
    pub(super) fn from_millionths(millionths: u32) -> Option<Rate> {
        (1..MILLION).contains(&millionths).then_some(Rate(millionths))
    }

    /// The share, between 0 and 1.
    pub fn fraction(self) -> f64 {
        f64::from(self.0) / f64::from(MILLION)
    }
}

impl FromStr for Rate {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rate, Error> {
        let (number, unit) = text.trim().strip_suffix('%').map_or((text, MILLION), |number| (number, MILLION / 100));
        let millionths = Decimal::from_str_exact(number.trim()).ok().and_then(|share| share.checked_mul(unit.into()));
        let whole = millionths.filter(Decimal::is_integer).and_then(|millionths| u32::try_from(millionths).ok());
        Ok(whole.and_then(Rate::from_millionths).ok_or(Fault::Rate)?)
    }
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", Decimal::new(self.0.into(), 4).normalize())
    }
}
