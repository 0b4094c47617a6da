//! chrono's dates and times. Its instants hold a leap second, as a second that is twice as long.

use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeZone, Timelike, Utc};
use jiff::{Timestamp, civil};

use super::text::{Clock, Day, Zone};
use crate::format::rfc3339;

const SECOND: u32 = 1_000_000_000;

fn day(date: &impl Datelike) -> Day {
    Day(date.year(), date.month(), date.day())
}

fn clock(time: &impl Timelike) -> Clock {
    Clock(time.hour(), time.minute(), time.second() + time.nanosecond() / SECOND, time.nanosecond() % SECOND)
}

fn naive_date(date: civil::Date) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(date.year().into(), date.month() as u32, date.day() as u32)
}

fn naive_time(time: civil::Time) -> Option<NaiveTime> {
    let nanosecond = time.subsec_nanosecond() as u32;
    NaiveTime::from_hms_nano_opt(time.hour() as u32, time.minute() as u32, time.second() as u32, nanosecond)
}

fn naive(local: civil::DateTime) -> Option<NaiveDateTime> {
    Some(naive_date(local.date())?.and_time(naive_time(local.time())?))
}

fn read_instant(text: &str) -> Option<DateTime<FixedOffset>> {
    let (local, offset) = rfc3339::date_time(text)?;
    let (local, leap) = (naive(local)?, text.get(17..19) == Some("60"));
    let local = local.with_nanosecond(local.nanosecond() + u32::from(leap) * SECOND)?;
    local.and_local_timezone(FixedOffset::east_opt(offset)?).single()
}

fn timestamp<Z: TimeZone>(instant: &DateTime<Z>) -> Option<Timestamp> {
    Timestamp::new(instant.timestamp(), (instant.timestamp_subsec_nanos() % SECOND) as i32).ok()
}

fn write_instant<Z: TimeZone>(instant: &DateTime<Z>, zone: &Zone, out: &mut dyn std::fmt::Write) -> std::fmt::Result {
    let local = instant.with_timezone(&FixedOffset::east_opt(zone.0).ok_or(std::fmt::Error)?);
    write!(out, "{}T{}{zone}", day(&local), clock(&local))
}

spelling!(
    NaiveDate as Date in civil::Date,
    |text| naive_date(rfc3339::date(text)?),
    |date| civil::Date::new(date.year().try_into().ok()?, date.month() as i8, date.day() as i8).ok(),
    |date, out| write!(out, "{}", day(date))
);

spelling!(
    NaiveTime as LocalTime in civil::Time,
    |text| naive_time(rfc3339::local_time(text)?),
    |time| civil::Time::new(time.hour() as i8, time.minute() as i8, time.second() as i8, time.nanosecond() as i32).ok(),
    |time, out| write!(out, "{}", clock(time))
);

spelling!(
    NaiveDateTime as LocalDateTime in civil::DateTime,
    |text| naive(rfc3339::local_date_time(text)?),
    |local| Some(local.date().civil()?.to_datetime(local.time().civil()?)),
    |local, out| write!(out, "{}T{}", day(local), clock(local))
);

spelling!(DateTime<FixedOffset> as Instant in Timestamp, read_instant, |instant| timestamp(instant), |instant, out| {
    write_instant(instant, &Zone::nearest(instant.offset().local_minus_utc()), out)
});

spelling!(
    DateTime<Utc> as Instant in Timestamp,
    |text| Some(read_instant(text)?.to_utc()),
    |instant| timestamp(instant),
    |instant, out| write_instant(instant, &Zone::for_utc_year(instant.year()), out)
);
