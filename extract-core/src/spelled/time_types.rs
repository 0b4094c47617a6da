//! The dates and times of the `time` crate.

use jiff::{Timestamp, civil};
use time::{Date, OffsetDateTime, PrimitiveDateTime, Time, UtcOffset};

use super::text::{Clock, Day, Zone};
use crate::format::rfc3339;

fn day(date: Date) -> Day {
    Day(date.year(), u8::from(date.month()).into(), date.day().into())
}

fn clock(time: Time) -> Clock {
    Clock(time.hour().into(), time.minute().into(), time.second().into(), time.nanosecond())
}

fn to_date(date: civil::Date) -> Option<Date> {
    Date::from_ordinal_date(date.year().into(), date.day_of_year() as u16).ok()
}

fn to_time(time: civil::Time) -> Option<Time> {
    Time::from_hms_nano(time.hour() as u8, time.minute() as u8, time.second() as u8, time.subsec_nanosecond() as u32)
        .ok()
}

fn to_local(local: civil::DateTime) -> Option<PrimitiveDateTime> {
    Some(to_date(local.date())?.with_time(to_time(local.time())?))
}

spelling!(
    Date as Date in civil::Date,
    |text| to_date(rfc3339::date(text)?),
    |date| civil::Date::new(date.year().try_into().ok()?, date.month() as i8, date.day() as i8).ok(),
    |date, out| write!(out, "{}", day(*date))
);

spelling!(
    Time as LocalTime in civil::Time,
    |text| to_time(rfc3339::local_time(text)?),
    |time| civil::Time::new(time.hour() as i8, time.minute() as i8, time.second() as i8, time.nanosecond() as i32).ok(),
    |time, out| write!(out, "{}", clock(*time))
);

spelling!(
    PrimitiveDateTime as LocalDateTime in civil::DateTime,
    |text| to_local(rfc3339::local_date_time(text)?),
    |local| Some(local.date().civil()?.to_datetime(local.time().civil()?)),
    |local, out| write!(out, "{}T{}", day(local.date()), clock(local.time()))
);

spelling!(
    OffsetDateTime as Instant in Timestamp,
    |text| {
        let (local, offset) = rfc3339::date_time(text)?;
        Some(to_local(local)?.assume_offset(UtcOffset::from_whole_seconds(offset).ok()?))
    },
    |instant| Timestamp::new(instant.unix_timestamp(), instant.nanosecond() as i32).ok(),
    |instant, out| {
        let zone = Zone::nearest(instant.offset().whole_seconds());
        let local = UtcOffset::from_whole_seconds(zone.0).ok().and_then(|offset| instant.checked_to_offset(offset));
        local.map_or(Ok(()), |local| write!(out, "{}T{}{zone}", day(local.date()), clock(local.time())))
    }
);
