//! The string formats that `format = "..."` asserts.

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
    pub fn matches(self, _text: &str) -> bool {
        todo!()
    }
}
