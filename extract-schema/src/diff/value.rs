//! JSON values as JSON Schema sees them: their kinds, and their equality.

use std::ops::{BitAnd, BitOr};

use extract_core::__private::{Json, Number, Quoted};

use crate::text::shortened;

/// A set of kinds of value. A `number` is an integer or a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kinds(u8);

impl Kinds {
    pub(super) const NONE: Kinds = Kinds(0);
    pub(super) const NULL: Kinds = Kinds(1);
    pub(super) const BOOLEAN: Kinds = Kinds(2);
    pub(super) const INTEGER: Kinds = Kinds(4);
    pub(super) const FRACTION: Kinds = Kinds(8);
    pub(super) const NUMBER: Kinds = Kinds(4 | 8);
    pub(super) const STRING: Kinds = Kinds(16);
    pub(super) const ARRAY: Kinds = Kinds(32);
    pub(super) const OBJECT: Kinds = Kinds(64);
    pub(super) const ALL: Kinds = Kinds(127);

    /// The groups that keywords apply to, those with the smallest values first.
    pub(super) const GROUPS: [Kinds; 6] =
        [Kinds::NULL, Kinds::BOOLEAN, Kinds::NUMBER, Kinds::STRING, Kinds::ARRAY, Kinds::OBJECT];

    const NAMES: [(&str, Kinds); 7] = [
        ("object", Kinds::OBJECT),
        ("array", Kinds::ARRAY),
        ("string", Kinds::STRING),
        ("number", Kinds::NUMBER),
        ("integer", Kinds::INTEGER),
        ("boolean", Kinds::BOOLEAN),
        ("null", Kinds::NULL),
    ];

    /// Gemini writes the names in capitals.
    pub(super) fn named(name: &str) -> Option<Kinds> {
        Kinds::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, kinds)| *kinds)
    }

    pub(super) fn of(value: &Json) -> Kinds {
        match value {
            Json::Null => Kinds::NULL,
            Json::Bool(_) => Kinds::BOOLEAN,
            Json::Number(digits) if Number::parse(digits).scale() == 0 => Kinds::INTEGER,
            Json::Number(_) => Kinds::FRACTION,
            Json::String(_) => Kinds::STRING,
            Json::Array(_) => Kinds::ARRAY,
            Json::Object(_) => Kinds::OBJECT,
        }
    }

    pub(super) fn meets(self, other: Kinds) -> bool {
        self & other != Kinds::NONE
    }

    pub(super) fn without(self, other: Kinds) -> Kinds {
        Kinds(self.0 & !other.0)
    }

    pub(super) fn words(self) -> String {
        let (mut rest, mut names) = (self, Vec::new());
        for (name, kinds) in Kinds::NAMES {
            if rest.meets(if kinds == Kinds::NUMBER { Kinds::FRACTION } else { kinds }) {
                names.push(name);
                rest = rest.without(kinds);
            }
        }
        match self {
            Kinds::ALL => "anything".to_owned(),
            Kinds::NONE => "nothing".to_owned(),
            _ => names.join(" or "),
        }
    }
}

impl BitAnd for Kinds {
    type Output = Kinds;
    fn bitand(self, other: Kinds) -> Kinds {
        Kinds(self.0 & other.0)
    }
}

impl BitOr for Kinds {
    type Output = Kinds;
    fn bitor(self, other: Kinds) -> Kinds {
        Kinds(self.0 | other.0)
    }
}

impl FromIterator<Kinds> for Kinds {
    fn from_iter<I: IntoIterator<Item = Kinds>>(sets: I) -> Kinds {
        sets.into_iter().fold(Kinds::NONE, BitOr::bitor)
    }
}

/// One spelling for all values that are equal: `1.0` is `1`, and the order of keys does not count.
pub(super) fn canonical(value: &Json) -> String {
    match value {
        Json::Number(digits) => match Number::parse(digits) {
            number if number.inexact => digits.clone(),
            number => number.normalized().to_string(),
        },
        Json::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Json::Object(members) => {
            let mut members: Vec<_> =
                members.iter().map(|(key, value)| format!("{}:{}", Quoted(key), canonical(value))).collect();
            members.sort();
            format!("{{{}}}", members.join(","))
        }
        _ => value.to_string(),
    }
}

/// Text for a message, cut short if it is long.
pub(super) fn brief(text: impl ToString) -> String {
    shortened(&text.to_string(), 120).into_owned()
}
