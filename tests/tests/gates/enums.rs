//! Enums with data, in each of serde's four forms.

use extract_core::prelude::*;

use crate::{field, listed};

#[derive(Debug, PartialEq, Extract)]
#[extract(rule(positive: amount > 0))]
struct Cash {
    amount: Decimal,
}

macro_rules! payment {
    ($name:ident $(, $($serde:tt)*)?) => {
        #[derive(Debug, PartialEq, Extract)]
        #[serde(rename_all = "snake_case", rename_all_fields = "camelCase" $(, $($serde)*)?)]
        enum $name {
            Unpaid,
            Cash(Cash),
            GiftCard {
                #[extract(len = 4, needed)]
                last_digits: Option<String>,
            },
        }
    };
}

payment!(External);
payment!(Internal, tag = "kind");
payment!(Adjacent, tag = "kind", content = "data");
payment!(Untagged, untagged);

#[test]
fn the_default_form_is_a_name_or_an_object_with_one_key() {
    field!(External;
        r#""unpaid""# => "",
        r#"{"cash": {"amount": 1}}"# => "",
        r#"{"cash": {"amount": 0}}"# => "positive /v/cash/amount",
        r#"{"gift_card": {"lastDigits": null}}"# => "not_found /v/gift_card/lastDigits",
        r#"{"gift_card": {"lastDigits": "1"}}"# => "length /v/gift_card/lastDigits",
        r#"{"cash": {"amount": 1}, "gift_card": {}}"# => "unknown_key /v",
        r#""cash""# => "variant /v",
        r#"{"unpaid": null}"# => "variant /v",
        "{}" => "variant /v",
        "1" => "type /v",
    );
}

#[test]
fn a_tag_may_stand_anywhere() {
    field!(Vec<Internal>;
        r#"[{"kind": "unpaid"}, {"amount": 1, "kind": "cash"}, {"kind": "gift_card", "lastDigits": "1234"}]"# => "",
        r#"[{"amount": 0, "kind": "cash"}]"# => "positive /v/0/amount",
        r#"[{"kind": "cheque", "amount": 1}, {"amount": 1}, {"kind": 1}]"# => "variant /v/0/kind, missing_key /v/1/kind, type /v/2/kind",
        r#"[{"kind": "unpaid", "amount": 1}]"# => "unknown_key /v/0",
        r#"[{"kind": "unpaid", "kind": "cash"}]"# => "duplicate_key /v/0/kind",
    );
    field!(Adjacent;
        r#"{"kind": "unpaid"}"# => "",
        r#"{"data": {"lastDigits": "1234"}, "kind": "gift_card"}"# => "",
        r#"{"data": {"amount": 0}, "kind": "cash"}"# => "positive /v/data/amount",
        r#"{"kind": "cash"}"# => "missing_key /v/data",
        r#"{"kind": "unpaid", "data": null}"# => "unknown_key /v",
    );
}

#[test]
fn an_untagged_value_is_the_first_variant_that_fits() {
    field!(Vec<Untagged>;
        r#"[null, {"amount": 1}, {"lastDigits": "1234"}]"# => "",
        r#"[{"amount": 0}]"# => "positive /v/0/amount",
        r#"[{"lastDigits": "1"}, 5, {"amount": 1, "x": 1}]"# => "variant /v/0, variant /v/1, variant /v/2",
        r#"[{"amount": 1,}]"# => "invalid_json",
    );

    #[derive(Debug, PartialEq, Extract)]
    #[serde(untagged)]
    enum Size {
        Small(#[extract(range = ..10)] u8),
        Any(Decimal),
    }
    #[derive(Extract)]
    #[extract(document = "sizes")]
    struct Sizes {
        sizes: Vec<Size>,
    }
    assert_eq!(Sizes::parse(r#"{"sizes": [9, 10]}"#).unwrap().sizes, [Size::Small(9), Size::Any(Decimal::TEN)]);
}

#[test]
fn money_before_a_late_tag_stays_exact() {
    #[derive(Extract)]
    #[extract(document = "paid")]
    struct Paid {
        by: Internal,
    }
    let paid = Paid::parse(r#"{"by": {"amount": 99999999999999.990, "kind": "cash"}}"#).unwrap();
    assert_eq!(paid.to_json(), r#"{"by":{"kind":"cash","amount":99999999999999.990}}"#);
}

#[test]
fn a_skipped_variant_is_never_read_and_never_passes() {
    #[derive(Extract)]
    enum State {
        Open,
        #[serde(skip)]
        Draft,
    }
    #[derive(Extract)]
    #[extract(document = "ticket")]
    struct Ticket {
        state: Option<State>,
    }
    assert!(Ticket::parse(r#"{"state": "Draft"}"#).is_err());
    assert_eq!(listed(&Ticket::gate(&()).check(&Ticket { state: Some(State::Draft) })), ["enum /state"]);
}
