//! Document types that between them use every type and every attribute of gate 2.

use extract_core::YearMonth;
use extract_core::prelude::*;
use jiff::Timestamp;
use jiff::civil::{DateTime, Time};

/// Declares each item with the derive. A struct before the `;` is a document, named as the type is.
macro_rules! documents {
    ($($name:literal $(#[$($attribute:tt)*])* struct $type:ident $body:tt)*; $($part:item)*) => {
        $(
            #[derive(Debug, PartialEq, Extract)]
            #[extract(document = $name, providers())]
            $(#[$($attribute)*])*
            pub struct $type $body
        )*
        $(#[derive(Debug, PartialEq, Extract)] $part)*

        pub fn subjects() -> Vec<crate::verdicts::Subject> {
            vec![$(crate::verdicts::Subject::of::<$type>()),*]
        }
    };
}
#[cfg(feature = "integrations")]
pub(crate) use documents;

documents! {
    "scalars" struct Scalars { flag: bool, text: String, amount: Decimal, ratio: f64, day: Date }
    "unsigned" struct Unsigned { a: u8, b: u16, c: u32, d: u64, e: u128, f: usize }
    "signed" struct Signed { a: i8, b: i16, c: i32, d: i64, e: i128, f: isize }
    "nullable" struct Nullable {
        flag: Option<bool>,
        #[extract(needed)] count: Option<u8>,
        term: Option<Incoterm>,
        line: Option<Box<Line>>,
        list: Option<Vec<Option<Date>>>,
        code: Option<Code>,
        #[extract(one_of("a", "b"))] choice: Option<String>,
    }
    "ranges" struct Ranges {
        #[extract(range = 0..=100)] percent: Decimal,
        #[extract(range = -5..5)] small: i8,
        #[extract(above = 0)] positive: Decimal,
        #[extract(range = -0.5..2.25)] float: f64,
        #[extract(range = ..=0.1)] tenth: Option<f64>,
        #[extract(above = 9, range = ..1000)] count: u64,
    }
    "steps" struct Steps {
        #[extract(scale = 2)] money: Decimal,
        #[extract(scale = 0)] whole: Decimal,
        #[extract(multiple_of = 5)] fives: i32,
        #[extract(multiple_of = 0.25, scale = 1)] halves: Decimal,
        #[extract(multiple_of = 0.5)] float: f64,
    }
    "lengths" struct Lengths {
        #[extract(len = 1..=5)] short: String,
        #[extract(len = 2..)] long: Option<String>,
        #[extract(len = ..3)] few: Vec<bool>,
        #[extract(len = 2..=2)] #[allow(clippy::box_collection)] pair: Box<Vec<u8>>,
    }
    "patterns" struct Patterns {
        #[extract(pattern = "^[A-Z]{3}$")] currency: String,
        #[extract(pattern = r"^\d{4}(-\d{2})?$")] period: Option<String>,
        #[extract(pattern = r"INV-\w+", len = ..=12)] number: String,
        #[extract(pattern = r"^\p{Lu}[\p{Ll}' -]*$")] name: String,
        #[extract(pattern = r"^(?:ab|a)*[^a-z]$|^\/\S\s\D$")] tangled: String,
    }
    "time_formats" struct TimeFormats {
        #[extract(format = "date")] date: String,
        #[extract(format = "time")] time: String,
        #[extract(format = "date-time")] instant: String,
        #[extract(format = "duration")] duration: Option<String>,
    }
    "internet_formats" struct InternetFormats {
        #[extract(format = "email")] email: String,
        #[extract(format = "hostname")] host: String,
        #[extract(format = "ipv4")] v4: String,
        #[extract(format = "ipv6")] v6: String,
        #[extract(format = "uuid")] id: String,
        #[extract(format = "uri")] link: String,
    }
    "closed_sets" struct ClosedSets {
        #[extract(one_of("USD", "EUR", "3/4\"", "é", ""))] text: String,
        #[extract(one_of(0, 7, 19))] rate: u8,
        #[extract(one_of(5.5, 20, -0.25))] exact: Option<Decimal>,
        #[extract(one_of(true))] agreed: bool,
        term: Incoterm,
    }
    "unique_scalars" struct UniqueScalars {
        #[extract(unique)] numbers: Vec<Decimal>,
        #[extract(unique)] floats: Vec<f64>,
        #[extract(unique)] texts: Vec<Option<String>>,
        #[extract(unique)] terms: Option<Vec<Incoterm>>,
    }
    "unique_composites" struct UniqueComposites {
        #[extract(unique)] lines: Vec<Line>,
        #[extract(unique)] rows: Vec<Vec<u8>>,
        #[extract(unique)] mixed: Vec<Loose>,
        #[extract(unique)] payments: Vec<Payment>,
    }
    "unique_spellings" struct UniqueSpellings {
        #[extract(unique)] days: Vec<Date>,
        #[extract(unique)] times: Vec<Time>,
        #[extract(unique)] instants: Vec<Timestamp>,
    }
    "items" struct Items {
        #[extract(len = 1..=3, each(range = 1..=9))] digits: Vec<u8>,
        #[extract(each(len = 1..=2, unique, each(pattern = "^[a-c]$")))] grid: Vec<Vec<String>>,
        #[extract(each(scale = 1))] gaps: Option<Vec<Option<Decimal>>>,
        #[extract(each(one_of("AB", "CD", "e")))] codes: Vec<Code>,
    }
    "newtypes" struct Newtypes {
        #[extract(range = 10..200)] narrowed: Percent,
        plain: Percent,
        #[extract(pattern = "A", len = ..=3)] code: Code,
        #[extract(len = ..=2)] tags: Tags,
        #[extract(multiple_of = 3)] sixes: Even,
        wrapped: Wrapped,
        maybe: Maybe,
    }
    "local" struct Local {
        #[extract(local(range = 0..=100))] rate: Decimal,
        #[extract(len = 1.., local(pattern = "^[0-9]+$", len = ..=4))] digits: String,
        #[extract(local(unique, each(above = 0)))] counts: Vec<i16>,
    }
    "date_ranges" struct DateRanges {
        #[extract(range = "2000-01-01"..)] since: Date,
        #[extract(range = "2024-02-28".."2024-03-01")] leap: Option<Date>,
        #[extract(each(range = ..="1999-12-31"))] old: Vec<Date>,
    }
    "moments" struct Moments { instant: Timestamp, local: DateTime, time: Option<Time>, month: YearMonth }
    "parsed" struct Parsed {
        #[extract(from_str, pattern = "^[0-9]{1,3}$")] byte: u8,
        #[extract(from_str, format = "ipv6")] address: Option<std::net::Ipv6Addr>,
    }
    "renamed" #[serde(rename_all = "camelCase")] struct Renamed {
        unit_price: bool,
        #[serde(rename = "a/b~c")] slashed: u8,
        #[serde(rename = "größe \"\\\n")] escaped: u8,
        #[serde(rename = "")] empty: bool,
        r#type: bool,
        title: bool,
        properties: bool,
        #[serde(rename = "$ref")] reference: bool,
        #[serde(skip)] cache: u8,
    }
    "external" struct External { one: Delivery, many: Vec<Option<Delivery>> }
    "internal" struct Internal { one: Payment, maybe: Option<Payment> }
    "adjacent" struct Adjacent { one: Discount, many: Vec<Discount> }
    "untagged" struct Untagged { one: Loose, many: Vec<Overlapping>, maybe: Option<Overlapping> }
    "nested_enums" struct NestedEnums { outer: Outer }
    "generic" struct Generic { a: Cited<u8>, b: Cited<Option<Incoterm>>, c: Cited<Cited<Code>>, d: Vec<Cited<u8>> }
    "flattened" struct Flattened { first: bool, #[serde(flatten)] party: Party, last: Option<u8> }
    "recursive_root" struct RecursiveRoot {
        #[extract(range = 0..10)] level: u8,
        #[extract(recursive, len = ..=2)] children: Vec<RecursiveRoot>,
    }
    "recursive_parts" struct RecursiveParts { section: Section, formula: Formula }
    "versioned" #[extract(version = 2)] struct Versioned {
        #[extract(since = 2)] note: Option<String>,
        #[extract(since = 2)] lines: Vec<Line>,
    }
    "namesakes" struct Namesakes { ours: Vec<Line>, again: Line, theirs: Vec<other::Line>, too: other::Line };

    #[serde(rename_all = "UPPERCASE")] pub enum Incoterm { Exw, Fob, #[serde(rename = "d/a\"p")] Dap, #[serde(skip)] #[allow(dead_code)] Old }
    pub struct Line { #[extract(one_of(1, 2))] quantity: u8, #[extract(scale = 2)] amount: Decimal }
    pub struct Percent(#[extract(range = 0..=100)] Decimal);
    #[extract(pattern = "^[A-Z]+$", len = 2..=4)] pub struct Code(String);
    #[extract(unique, len = 1..)] pub struct Tags(Vec<Code>);
    #[extract(multiple_of = 2)] pub struct Even(u16);
    #[serde(transparent)] pub struct Wrapped { #[extract(above = 50)] inner: Percent }
    pub struct Maybe(Option<Even>);
    pub enum Delivery { Pickup, Post(Code), Freight { #[extract(above = 0)] kilos: Decimal, term: Incoterm }, Split(Vec<Line>) }
    #[serde(tag = "kind", rename_all = "snake_case", rename_all_fields = "camelCase")]
    pub enum Payment { Cash, Card { #[extract(pattern = "^[0-9]{4}$")] last_four: String, amount: Decimal }, Credit(Line), Voucher { amount: u8 } }
    #[serde(tag = "t", content = "c")]
    pub enum Discount { None, Rate(Percent), Fixed { amount: Decimal }, Unknown(Option<bool>) }
    #[serde(untagged)]
    pub enum Loose { Nothing, Count(u8), Amount(Decimal), Day(Date), Text(Code), List(Vec<bool>), Line(Line), Other { amount: bool } }
    #[serde(untagged)]
    pub enum Overlapping {
        Low { #[extract(range = ..10)] n: i8 },
        High { #[extract(range = 5..)] n: i16 },
        Both { n: i8, term: Option<Incoterm> },
        Term(Incoterm),
    }
    #[serde(tag = "kind")]
    pub enum Outer { Paid { payment: Payment, discount: Discount }, Sent { delivery: Delivery, loose: Loose }, Who(Party) }
    pub struct Cited<T> { value: T, #[extract(range = 1..)] page: u16 }
    pub struct Party { #[extract(len = 1..)] name: String, #[serde(flatten)] address: Address }
    #[serde(rename_all = "SCREAMING-KEBAB-CASE")] pub struct Address { post_code: Option<Code>, lines: Vec<bool> }
    pub struct Section { heading: Code, annex: Option<Annex> }
    pub struct Annex { #[extract(recursive)] body: Box<Section> }
    #[serde(tag = "op")]
    pub enum Formula { Number { value: Decimal }, Sum { #[extract(recursive, unique)] terms: Vec<Formula> } }
}

mod other {
    #[derive(Debug, PartialEq, extract_core::Extract)]
    pub struct Line {
        #[extract(len = ..=2)]
        amount: String,
    }
}
