//! jiff's dates and times.

use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Time};
use jiff::tz::Offset;

use super::text::{Clock, Day, Zone};
use crate::format::rfc3339;

fn day(date: Date) -> Day {
    Day(date.year().into(), date.month() as u32, date.day() as u32)
}

fn clock(time: Time) -> Clock {
    Clock(time.hour() as u32, time.minute() as u32, time.second() as u32, time.subsec_nanosecond() as u32)
}

spelling!(Date as Date in Date, rfc3339::date, |date| Some(*date), |date, out| write!(out, "{}", day(*date)));

spelling!(Time as LocalTime in Time, rfc3339::local_time, |time| Some(*time), |time, out| write!(out, "{}", clock(*time)));

spelling!(DateTime as LocalDateTime in DateTime, rfc3339::local_date_time, |local| Some(*local), |local, out| {
    write!(out, "{}T{}", day(local.date()), clock(local.time()))
});

spelling!(
    Timestamp as Instant in Timestamp,
    |text| {
        let (local, offset) = rfc3339::date_time(text)?;
        Offset::from_seconds(offset).ok()?.to_timestamp(local).ok()
    },
    |instant| Some(*instant),
    |instant, out| {
        let zone = Zone::for_utc_year(Offset::UTC.to_datetime(*instant).year().into());
        let local = Offset::from_seconds(zone.0).unwrap_or(Offset::UTC).to_datetime(*instant);
        write!(out, "{}T{}{zone}", day(local.date()), clock(local.time()))
    }
);
