//! How dates and times are written, whichever crate holds them. A value that has no spelling, such as a day of the
//! year 12000, comes out as text that the reader refuses.

use std::fmt::{Display, Formatter, Result};

/// The widest offset that can be spelled, 23:59, in seconds.
const WIDEST_OFFSET: i32 = 86_340;

/// A year, a month and a day.
pub(super) struct Day(pub i32, pub u32, pub u32);

/// An hour, a minute, a second and nanoseconds.
pub(super) struct Clock(pub u32, pub u32, pub u32, pub u32);

/// Seconds east of UTC, in whole minutes.
pub(super) struct Zone(pub i32);

impl Zone {
    /// UTC, unless only an offset brings the instant into the years 0000 to 9999: `0000-01-01T00:00:00+01:00` can be
    /// read, so it must be written too.
    pub(super) fn for_utc_year(year: i32) -> Zone {
        Zone(match year {
            ..0 => WIDEST_OFFSET,
            10_000.. => -WIDEST_OFFSET,
            _ => 0,
        })
    }

    /// The offset if it can be spelled, and else UTC.
    #[cfg(any(feature = "chrono", feature = "time"))]
    pub(super) fn nearest(seconds: i32) -> Zone {
        Zone(if seconds % 60 == 0 && seconds.abs() <= WIDEST_OFFSET { seconds } else { 0 })
    }
}

impl Display for Day {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{:04}-{:02}-{:02}", self.0, self.1, self.2)
    }
}

impl Display for Clock {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(f, "{:02}:{:02}:{:02}", self.0, self.1, self.2)?;
        let (mut decimals, mut width) = (self.3, 9);
        while width > 0 && decimals % 10 == 0 {
            (decimals, width) = (decimals / 10, width - 1);
        }
        if width == 0 { Ok(()) } else { write!(f, ".{decimals:0width$}") }
    }
}

impl Display for Zone {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let (sign, minutes) = (if self.0 < 0 { '-' } else { '+' }, self.0.unsigned_abs() / 60);
        if minutes == 0 { f.write_str("Z") } else { write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60) }
    }
}
