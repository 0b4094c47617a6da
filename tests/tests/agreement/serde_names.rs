//! A type that derives serde as well has the same keys, tags and variant names both ways.

use std::fmt::Debug;

use extract_core::YearMonth;
use extract_core::prelude::*;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

macro_rules! both {
    ($($item:item)*) => { $(#[derive(Debug, PartialEq, Extract, Serialize, Deserialize)] $item)* };
}

#[track_caller]
fn assert_same<T: Document + Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) {
    let theirs = serde_json::to_string(value).unwrap();
    assert_eq!(value.to_json(), theirs);
    assert_eq!(&T::parse(&theirs).unwrap(), value);
    assert_eq!(&serde_json::from_str::<T>(&value.to_json()).unwrap(), value);
}

#[test]
fn every_rename_rule_gives_the_names_that_serde_gives() {
    macro_rules! try_rules {
        ($($rule:tt)*) => {$({
            both! {
                #[derive(Default)]
                #[extract(document = "names", providers())]
                #[serde(rename_all = $rule)]
                #[allow(non_snake_case)]
                struct Names { unit_price: u8, line_2_of_3: u8, _hidden: u8, a__b: u8, tail_: u8, r#type: u8, mixedCase: u8, maß_zähler: u8, variants: Vec<Variants> }

                #[serde(rename_all = $rule, rename_all_fields = $rule)]
                #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
                enum Variants { A, NetTotal, HTTPServer, V2Beta, EXW, Snake_Case, MaßÜber, r#Box, WithData { unit_price: u8 } }
            }
            use Variants::*;
            let variants = vec![A, NetTotal, HTTPServer, V2Beta, EXW, Snake_Case, MaßÜber, Box, WithData { unit_price: 1 }];
            assert_same(&Names { variants, ..Names::default() });
        })*};
    }
    try_rules!("lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case" "SCREAMING_SNAKE_CASE" "kebab-case" "SCREAMING-KEBAB-CASE");
}

both! {
    #[extract(document = "forms", providers())]
    #[serde(rename_all = "camelCase", rename = "Other")]
    struct Forms {
        external: Vec<External>,
        internal: Vec<Internal>,
        adjacent: Vec<Adjacent>,
        untagged: Vec<Untagged>,
        #[serde(flatten)]
        flat_part: Part,
        #[serde(skip)]
        left_out: u8,
        #[serde(rename = "as_written")]
        wrapper: Wrapper,
        #[serde(rename = "é/\"\n")]
        boxed: Option<Box<Pair<Newtype>>>,
        moments: Moments,
    }

    struct Part { net_weight: u8, note: Option<String> }
    struct Newtype(i64);
    struct Pair<T> { left: T, right: Option<T> }
    #[serde(transparent)]
    struct Wrapper { inner: bool }
    struct Moments { day: Date, instant: jiff::Timestamp, local: jiff::civil::DateTime, time: jiff::civil::Time, month: YearMonth }

    #[serde(rename_all = "snake_case", rename_all_fields = "PascalCase")]
    enum External {
        JustUnit,
        #[serde(rename = "NEW")]
        Newtype(Option<u8>),
        Fields { a_b: u8 },
        #[serde(rename_all = "kebab-case")]
        OwnRule { a_b: u8, #[serde(rename = "x")] c_d: u8 },
    }

    #[serde(tag = "the_kind", rename_all = "camelCase")]
    enum Internal { JustUnit, Newtype(Part), Fields { a_b: u8, #[serde(flatten)] part: Part } }

    #[serde(tag = "the_tag", content = "the_content", rename_all = "UPPERCASE")]
    enum Adjacent { JustUnit, Newtype(Option<u8>), Fields { a_b: u8 } }

    #[serde(untagged, rename_all_fields = "camelCase")]
    enum Untagged { JustUnit, Newtype(String), Fields { a_b: bool }, List(Vec<bool>) }
}

#[test]
fn every_form_of_struct_and_enum_is_written_as_serde_writes_it() {
    let part = || Part { net_weight: 7, note: Some("tab\t \"quote\" \u{1} é🐲".into()) };
    assert_same(&Forms {
        external: vec![
            External::JustUnit,
            External::Newtype(None),
            External::Fields { a_b: 1 },
            External::OwnRule { a_b: 2, c_d: 3 },
        ],
        internal: vec![Internal::JustUnit, Internal::Newtype(part()), Internal::Fields { a_b: 1, part: part() }],
        adjacent: vec![
            Adjacent::JustUnit,
            Adjacent::Newtype(None),
            Adjacent::Newtype(Some(1)),
            Adjacent::Fields { a_b: 1 },
        ],
        untagged: vec![
            Untagged::JustUnit,
            Untagged::Newtype("a".into()),
            Untagged::Fields { a_b: true },
            Untagged::List(vec![]),
        ],
        flat_part: part(),
        left_out: 0,
        wrapper: Wrapper { inner: true },
        boxed: Some(Box::new(Pair { left: Newtype(i64::MIN), right: None })),
        moments: Moments {
            day: "0987-04-03".parse().unwrap(),
            instant: "2026-04-13T09:30:00.25+02:00".parse().unwrap(),
            local: "2026-04-13T09:30".parse().unwrap(),
            time: "23:59:59.000000001".parse().unwrap(),
            month: YearMonth::new(2026, 4).unwrap(),
        },
    });
}
