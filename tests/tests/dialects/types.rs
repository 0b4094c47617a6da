//! Documents that between them use every shape and constraint, each with valid samples in declaration order.

use extract_core::__private::Root;
use extract_core::__private::schema::{DIALECTS, schema};
use extract_core::prelude::*;
use extract_core::{Schema, YearMonth};

#[derive(Extract)]
#[extract(document = "numbers", providers(openai, anthropic, gemini, llama_cpp, basic))]
pub struct Numbers {
    byte: u8,
    count: u32,
    wide: i64,
    widest: u128,
    #[extract(range = 1..10)]
    rank: i32,
    #[extract(above = 0, scale = 2)]
    price: Decimal,
    #[extract(range = -1.5..1.5)]
    ratio: Option<f64>,
    #[extract(range = 0..=100.000000000000000001)]
    fine: Decimal,
    #[extract(multiple_of = 0.07, scale = 1)]
    steps: Decimal,
    #[extract(multiple_of = 5)]
    pack: Option<i16>,
    #[extract(one_of(0, 7, 19))]
    vat: Option<u8>,
    #[extract(one_of(true))]
    signed: bool,
}

#[derive(Extract)]
#[extract(document = "texts", providers(openai, anthropic, gemini, llama_cpp, basic))]
pub struct Texts {
    /// The supplier's name.
    #[extract(len = 1..=64)]
    name: String,
    #[extract(len = ..=5000)]
    remarks: Option<String>,
    #[extract(pattern = r"^(?:INV|CN)\/\d{4}$", len = ..=8)]
    number: Option<String>,
    #[extract(pattern = r"\bkg\b")]
    weight: String,
    #[extract(format = "email")]
    email: Option<String>,
    #[extract(format = "uri")]
    site: String,
    #[extract(one_of("3/4\"", "20 mm"))]
    size: Option<String>,
    #[extract(from_str)]
    host: std::net::Ipv4Addr,
    #[extract(len = 2..=3, unique, each(len = ..=2, each(pattern = "^[a-z]+$")))]
    grid: Option<Vec<Vec<String>>>,
}

#[derive(Extract)]
#[extract(document = "times", providers(openai, anthropic, gemini, llama_cpp, basic))]
pub struct Times {
    #[extract(range = "2000-01-01".."2100-01-01")]
    day: Date,
    sent: Option<jiff::Timestamp>,
    printed: jiff::civil::DateTime,
    clock: Option<jiff::civil::Time>,
    period: YearMonth,
}

/// A percentage.
#[derive(Extract)]
#[extract(range = 0..=100)]
pub struct Percent(Decimal);

#[derive(Extract)]
#[extract(pattern = "^[A-Z]+$", len = 2..=6)]
pub struct Code(String);

#[derive(Extract)]
#[extract(one_of("EUR", "USD", "CHF"))]
pub struct Currency(String);

#[derive(Extract)]
#[extract(document = "layers", providers(openai, anthropic, gemini, llama_cpp, basic))]
pub struct Layers {
    /// The discount.
    #[extract(range = -5..50)]
    discount: Option<Percent>,
    #[extract(each(pattern = "^.B", len = 3..))]
    codes: Vec<Code>,
    #[extract(one_of("USD", "EUR"))]
    currency: Currency,
    #[extract(range = 0..=1000, local(range = 17..=731))]
    quantity: Decimal,
    #[extract(local(one_of("hidden-a", "hidden-b"), pattern = "^hidden"))]
    unit: Option<String>,
}

/// Who bears the freight.
#[derive(Extract)]
#[serde(rename_all = "UPPERCASE")]
pub enum Incoterm {
    /// Ex works.
    Exw,
    Fob,
}

/// A company.
#[derive(Extract)]
pub struct Party {
    #[extract(len = 1..)]
    name: String,
    city: Option<String>,
}

/// What is printed in the footer.
#[derive(Extract)]
pub struct Footer {
    page: u8,
    contact: Option<Party>,
}

/// A delivery note.
#[derive(Extract)]
#[extract(document = "note", prompt = "Read the note.\r\nCopy, and never compute.\r\n")]
#[extract(providers(openai, anthropic, gemini, llama_cpp, basic))]
pub struct Note {
    reasoning: String,
    /// Who sends.
    seller: Party,
    /// Who receives.
    buyer: Option<Party>,
    carriers: Vec<Party>,
    /// The terms.
    incoterm: Option<Incoterm>,
    #[serde(flatten)]
    footer: Footer,
    #[serde(skip)]
    cache: u8,
}

#[derive(Extract)]
pub enum External {
    /// Nothing is due.
    Free,
    /// Paid at once.
    Cash(Percent),
    Card {
        last: u16,
    },
    Later,
}

#[derive(Extract)]
#[serde(tag = "kind")]
pub enum Internal {
    /// Nobody signed.
    Nobody,
    /// A company signed.
    Company(Party),
    Person {
        initials: Code,
    },
}

#[derive(Extract)]
#[serde(tag = "t", content = "c")]
pub enum Adjacent {
    Empty,
    Day(Option<Date>),
    Span { days: u8 },
}

#[derive(Extract)]
#[serde(untagged)]
pub enum Untagged {
    /// An amount.
    Amount(Decimal),
    /// Somebody.
    Somebody(Party),
    Words {
        words: Vec<String>,
    },
    Unknown,
}

#[derive(Extract)]
#[extract(document = "unions", providers(openai, anthropic, gemini, llama_cpp))]
pub struct Unions {
    external: Vec<External>,
    internal: Option<Internal>,
    adjacent: Vec<Adjacent>,
    untagged: Vec<Untagged>,
    other: Party,
}

#[derive(Extract)]
pub struct Page<T> {
    items: Vec<T>,
}

pub mod other {
    #[derive(extract_core::Extract)]
    pub struct Party {
        seats: u8,
    }

    #[derive(extract_core::Extract)]
    pub struct Date {
        y: u16,
    }
}

#[derive(Extract)]
#[extract(document = "names", providers(openai, anthropic, gemini, llama_cpp, basic))]
pub struct Names {
    title: Page<Party>,
    format: Page<Party>,
    properties: Page<u16>,
    r#type: Page<u16>,
    #[serde(rename = "$defs")]
    reference: other::Party,
    #[serde(rename = "a/b")]
    slashed: other::Party,
    description: other::Date,
    required: Party,
}

#[derive(Extract)]
pub struct Inches {
    #[serde(rename = "3\"")]
    #[extract(range = ..=9)]
    three: u8,
}

#[derive(Extract)]
pub struct Pointer {
    #[serde(rename = "$ref")]
    target: String,
}

#[derive(Extract)]
#[extract(document = "quoted", providers(openai, llama_cpp))]
pub struct Quoted {
    stock: Inches,
    pointer: Pointer,
}

#[derive(Extract)]
#[extract(document = "outline", providers(openai, llama_cpp, basic))]
pub struct Outline {
    #[extract(len = 1..)]
    heading: String,
    #[extract(recursive)]
    sections: Vec<Outline>,
}

#[derive(Extract)]
pub struct Part {
    code: Code,
    /// What it replaces.
    #[extract(recursive)]
    replaces: Option<Box<Part>>,
}

#[derive(Extract)]
#[extract(document = "parts", providers(openai, llama_cpp))]
pub struct Parts {
    /// The newest.
    part: Part,
}

#[derive(Extract)]
pub struct Branch {
    #[extract(recursive)]
    twigs: Option<Box<Forest>>,
}

/// Some branches.
#[derive(Extract)]
pub struct Forest(Vec<Branch>);

#[derive(Extract)]
pub struct Brackets(#[extract(recursive)] Vec<Brackets>);

#[derive(Extract)]
#[serde(tag = "op", content = "of")]
pub enum Formula {
    Number(Decimal),
    Sum(#[extract(recursive)] Vec<Formula>),
}

#[derive(Extract)]
#[extract(document = "cycles", providers(openai, llama_cpp))]
pub struct Cycles {
    forest: Forest,
    brackets: Brackets,
    formula: Formula,
}

pub struct Case {
    pub root: &'static Root,
    pub samples: &'static [&'static str],
}

impl Case {
    /// Its schema in the full dialect and each of its providers'.
    pub fn schemas(&self) -> impl Iterator<Item = Schema> {
        let declared = DIALECTS.iter().filter(|it| **it == Dialect::Full || self.root.providers.contains(it));
        declared.map(|dialect| schema(self.root, *dialect).unwrap())
    }
}

pub const CASES: &[Case] = &[
    Case {
        root: Numbers::__ROOT,
        samples: &[
            r#"{"byte":255,"count":4294967295,"wide":-9223372036854775808,"widest":18446744073709551615,"rank":9,
                "price":19.9,"ratio":-1.5,"fine":100,"steps":1.4,"pack":-35,"vat":19,"signed":true}"#,
            r#"{"byte":0,"count":0,"wide":9223372036854775807,"widest":0,"rank":1,
                "price":0.01,"ratio":null,"fine":0.5,"steps":0,"pack":null,"vat":null,"signed":true}"#,
        ],
    },
    Case {
        root: Texts::__ROOT,
        samples: &[
            r#"{"name":"Müller \"& Söhne\"","remarks":"a\nb","number":"INV/2026","weight":"12 kg net",
                "email":"a@b.example","site":"https://b.example/a","size":"3/4\"","host":"10.0.0.1",
                "grid":[["a","bc"],[]]}"#,
            r#"{"name":"x","remarks":null,"number":null,"weight":"kg","email":null,"site":"urn:a:b","size":null,
                "host":"10.0.0.2","grid":null}"#,
        ],
    },
    Case {
        root: Times::__ROOT,
        samples: &[
            r#"{"day":"2099-12-31","sent":"2026-04-13T09:30:00.5+02:00","printed":"2024-02-29T23:59",
                "clock":"09:30:15.25","period":"2026-04"}"#,
            r#"{"day":"2000-01-01","sent":null,"printed":"2026-04-13T00:00:00","clock":null,"period":"1999-12"}"#,
        ],
    },
    Case {
        root: Layers::__ROOT,
        samples: &[
            r#"{"discount":49.99,"codes":["ABC","BBBBBB"],"currency":"EUR","quantity":17,"unit":"hidden-a"}"#,
            r#"{"discount":null,"codes":[],"currency":"USD","quantity":731,"unit":null}"#,
        ],
    },
    Case {
        root: Note::__ROOT,
        samples: &[
            r#"{"reasoning":"","seller":{"name":"A","city":"Bern"},"buyer":{"name":"B","city":null},
                "carriers":[{"name":"C","city":null}],"incoterm":"FOB","page":1,"contact":{"name":"D","city":null}}"#,
            r#"{"reasoning":"x","seller":{"name":"A","city":null},"buyer":null,"carriers":[],"incoterm":null,"page":2,
                "contact":null}"#,
        ],
    },
    Case {
        root: Unions::__ROOT,
        samples: &[
            r#"{"external":["Free",{"Cash":2.5},{"Card":{"last":1234}},"Later"],
                "internal":{"kind":"Company","name":"A","city":null},
                "adjacent":[{"t":"Empty"},{"t":"Day","c":"2026-04-13"},{"t":"Day","c":null},{"t":"Span","c":{"days":3}}],
                "untagged":[1.5,{"name":"A","city":"Bern"},{"words":["a"]},null],"other":{"name":"A","city":null}}"#,
            r#"{"external":[],"internal":null,"adjacent":[],"untagged":[],"other":{"name":"A","city":null}}"#,
            r#"{"external":[],"internal":{"kind":"Nobody"},"adjacent":[],"untagged":[],"other":{"name":"A","city":""}}"#,
            r#"{"external":[],"internal":{"kind":"Person","initials":"AB"},"adjacent":[],"untagged":[],
                "other":{"name":"A","city":null}}"#,
        ],
    },
    Case {
        root: Names::__ROOT,
        samples: &[r#"{"title":{"items":[{"name":"A","city":null}]},"format":{"items":[]},"properties":{"items":[1]},
            "type":{"items":[65535]},"$defs":{"seats":1},"a/b":{"seats":2},"description":{"y":2026},
            "required":{"name":"B","city":"Bern"}}"#],
    },
    Case {
        root: Cycles::__ROOT,
        samples: &[r#"{"forest":[{"twigs":[{"twigs":null}]}],"brackets":[[],[[]]],
            "formula":{"op":"Sum","of":[{"op":"Number","of":1.5},{"op":"Sum","of":[]}]}}"#],
    },
    Case { root: Quoted::__ROOT, samples: &[r#"{"stock":{"3\"":9},"pointer":{"$ref":"a"}}"#] },
    Case {
        root: Outline::__ROOT,
        samples: &[r#"{"heading":"A","sections":[{"heading":"B","sections":[{"heading":"C","sections":[]}]}]}"#],
    },
    Case { root: Parts::__ROOT, samples: &[r#"{"part":{"code":"AB","replaces":{"code":"CD","replaces":null}}}"#] },
];
