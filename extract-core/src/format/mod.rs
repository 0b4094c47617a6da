//! The string formats that `format = "..."` asserts.

mod idna;
mod internet;
pub(crate) mod rfc3339;

use std::net::{Ipv4Addr, Ipv6Addr};

/// A format of JSON Schema 2020-12.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Format {
    DateTime,
    Time,
    Date,
    Duration,
    Email,
    Hostname,
    Ipv4,
    Ipv6,
    Uuid,
    Uri,
}

impl Format {
    /// Its name in a schema.
    pub const fn name(self) -> &'static str {
        ["date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid", "uri"][self as usize]
    }

    /// Whether `text` has this format.
    pub fn matches(self, text: &str) -> bool {
        match self {
            Format::DateTime => rfc3339::date_time(text).is_some(),
            Format::Time => rfc3339::time(text).is_some(),
            Format::Date => rfc3339::date(text).is_some(),
            Format::Duration => rfc3339::is_duration(text),
            Format::Email => internet::is_email(text),
            Format::Hostname => internet::is_hostname(text),
            Format::Ipv4 => text.parse::<Ipv4Addr>().is_ok(),
            Format::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
            Format::Uuid => is_uuid(text),
            Format::Uri => internet::is_uri(text),
        }
    }
}

fn is_uuid(text: &str) -> bool {
    let fits =
        |(at, byte): (usize, u8)| if matches!(at, 8 | 13 | 18 | 23) { byte == b'-' } else { byte.is_ascii_hexdigit() };
    text.len() == 36 && text.bytes().enumerate().all(fits)
}
