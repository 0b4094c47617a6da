//! The types of chrono, time and uuid.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};
use extract_core::prelude::*;

crate::types::documents! {
    "chrono" struct Chrono {
        #[extract(range = "1900-01-01"..)] day: NaiveDate,
        local: NaiveDateTime,
        time: NaiveTime,
        utc: DateTime<Utc>,
        zoned: DateTime<FixedOffset>,
    }
    "time" struct Time {
        #[extract(range = "1900-01-01"..)] day: time::Date,
        local: time::PrimitiveDateTime,
        time: time::Time,
        zoned: time::OffsetDateTime,
    }
    "uuid" struct Uuid { id: uuid::Uuid, #[extract(unique)] ids: Vec<uuid::Uuid> };
}
