//! The three gates, as a user's program sees them.

mod allocation;
mod arithmetic;
mod comparison;
mod context;
mod declarations;
mod enums;
mod form;
mod hygiene;
mod identifiers;
mod lists;
mod messages;
mod rules;
mod secrecy;
mod shape;
mod syntax;
mod types;
mod words;

use extract_core::{Document, Report};

/// Each finding as `code path`.
fn listed(report: &Report) -> Vec<String> {
    report
        .findings()
        .iter()
        .map(|finding| format!("{} {}", finding.code(), finding.path()).trim_end().to_owned())
        .collect()
}

fn report<T: Document<Context = ()>>(reply: impl AsRef<[u8]>) -> Report {
    match T::gate(&()).accept(reply) {
        Ok(accepted) => accepted.report().clone(),
        Err(rejection) => rejection.into_report(),
    }
}

/// Holds each reply against its findings, which are joined by commas.
#[track_caller]
fn expect<T: Document<Context = ()>>(cases: &[(&str, &str)]) {
    for (reply, expected) in cases {
        assert_eq!(listed(&report::<T>(reply)).join(", "), *expected, "{reply}");
    }
}

/// Declares a document with the one field `v`, and holds each value against its findings. A value that is accepted must
/// also pass `check`, and so read back from its wire form.
macro_rules! field {
    ($(#[$attribute:meta])* $type:ty; $($value:expr => $expected:expr),+ $(,)?) => {{
        #[derive(extract_core::Extract)]
        #[extract(document = "one", providers())]
        struct One {
            $(#[$attribute])*
            v: $type,
        }
        $(
            let reply = format!(r#"{{"v": {}}}"#, $value);
            $crate::expect::<One>(&[(&reply, $expected)]);
            if let Ok(accepted) = <One as extract_core::Document>::accept(&reply) {
                assert_eq!(&<One as extract_core::Document>::gate(&()).check(&accepted), accepted.report(), "{reply}");
            }
        )+
    }};
}
use field;
