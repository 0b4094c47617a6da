//! Seeded properties: a random value in a random convention is found, and is not with one digit changed.

use extract_core::Source;
use extract_core::ground::{DateOrder, DecimalMark};
use fastrand::Rng;
use jiff::civil::Date;

use crate::month_names;
use crate::probe::Verdict::{Found, Missing};
use crate::probe::{amount, date, text};

const CASES: u64 = 5000;

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn with_a_digit_changed(rng: &mut Rng, value: &str) -> String {
    let digits: Vec<_> = value.match_indices(|c: char| c.is_ascii_digit()).collect();
    let (at, digit) = pick(rng, &digits);
    format!("{}{}{}", &value[..at], (digit.parse::<u8>().unwrap() + rng.u8(1..10)) % 10, &value[at + 1..])
}

fn on_a_page(rng: &mut Rng, printed: &str) -> Source {
    let wide = |c: char| if c.is_ascii_graphic() { char::from_u32(c as u32 + 0xfee0).unwrap() } else { c };
    let printed: String = if rng.u8(..8) == 0 { printed.chars().map(wide).collect() } else { printed.to_owned() };
    let (before, after) =
        (pick(rng, &["", "Größe: ", "Due\t", "合计 ", "Net\r\n"]), pick(rng, &["", ".", " paid", "\nThanks"]));
    Source::new(format!("{before}{printed}{after}"))
}

#[test]
fn a_random_amount_is_found_and_no_neighbour_of_it() {
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let limit = 10_u64.pow(rng.u32(1..11));
        let whole = rng.u64(1..limit).to_string();
        let decimals: String = (0..pick(rng, &[0, 1, 2, 2, 3, 4])).map(|_| rng.digit(10)).collect();
        let (mark, point, other) = pick(rng, &[(DecimalMark::Point, ".", ","), (DecimalMark::Comma, ",", ".")]);
        let (separator, indian) = pick(
            rng,
            &[
                ("", false),
                (other, false),
                (other, true),
                ("'", false),
                ("’", false),
                (" ", false),
                ("\u{202f}", false),
            ],
        );
        let mut digits = String::new();
        for (at, digit) in whole.char_indices() {
            let left = whole.len() - at;
            let parts = at > 0 && if indian { left >= 3 && left % 2 == 1 } else { left.is_multiple_of(3) };
            digits += &format!("{}{digit}", if parts { separator } else { "" });
        }
        let fraction = |point: &str| if decimals.is_empty() { String::new() } else { format!("{point}{decimals}") };
        digits += &fraction(point);
        let negative = rng.u8(..3) == 0;
        let forms: &[&str] = if negative {
            &["-#", "−#", "#-", "(#)", "-$#", "€ -#", "(RM#)", "#- EUR", "-# %"]
        } else {
            &["#", "$#", "RM#", "# €", "#€", "CHF #", "#%", "+#"]
        };
        let printed = pick(rng, forms).replace('#', &digits);
        let value = format!("{}{whole}{}", if negative { "-" } else { "" }, fraction("."));
        let source = on_a_page(rng, &printed);
        assert_ne!(amount(&source, &value).0, Missing, "seed {seed}: {value} in {:?}", source.text());

        let source = source.with_decimals(mark);
        let changed = with_a_digit_changed(rng, &value);
        // A first digit changed to 0 leaves what follows the first space, which `2 150.00` does print.
        if !changed.trim_start_matches('-').starts_with('0') {
            assert_eq!(amount(&source, &changed).0, Missing, "seed {seed}: {changed} in {:?}", source.text());
        }
    }
}

#[test]
fn a_random_date_is_found_and_no_neighbour_of_it() {
    let lists = month_names::lists();
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let day = Date::new(rng.i16(1970..2060), rng.i8(1..=12), 1).unwrap();
        let day = day.with().day(rng.i8(1..=day.days_in_month())).build().unwrap();
        let (order, form) = pick(
            rng,
            &[
                (DateOrder::Dmy, "%d_%m_%Y"),
                (DateOrder::Dmy, "%-d_%-m_%y"),
                (DateOrder::Mdy, "%-m_%-d_%Y"),
                (DateOrder::Mdy, "%m_%d_%y"),
                (DateOrder::Ymd, "%Y_%m_%d"),
                (DateOrder::Ymd, "%y_%m_%d"),
                (DateOrder::Ymd, "%Y%m%d"),
                (DateOrder::Ymd, "%Y年%-m月%-d日"),
                (DateOrder::Dmy, "%-d # %Y"),
                (DateOrder::Dmy, "%-d. # %Y"),
                (DateOrder::Dmy, "%d-%b-%y"),
                (DateOrder::Mdy, "%B %-dth, %Y"),
            ],
        );
        let name = pick(rng, &lists).1[day.month() as usize - 1].trim();
        let printed = day.strftime(form).to_string().replace('_', pick(rng, &["/", "-", "."])).replace('#', name);
        let (value, source) = (day.to_string(), on_a_page(rng, &printed));
        assert_ne!(date(&source, &value).0, Missing, "seed {seed}: {value} in {:?}", source.text());

        let (source, changed) = (source.with_dates(order), with_a_digit_changed(rng, &value));
        // A name may be another month's in another language.
        if date(&source, &value).0 != Found {
            assert!(form.contains('#'), "seed {seed}: {value} in {:?}", source.text());
        } else if changed.parse::<Date>().is_ok() {
            assert_eq!(date(&source, &changed).0, Missing, "seed {seed}: {changed} in {:?}", source.text());
        }
    }
}

#[test]
fn any_text_can_be_searched_and_prints_its_own_lines() {
    let pieces = "0|1|12|31|123|2025|99999999999999999999999|.|,|-|/|:|(|)|'|%|$|RM| | |\u{a0}|\n|\u{c}|年|月|日|十|九|令和|\
        Mar|th|e\u{301}|\u{301}|ﷺ|½|㋀|\u{200b}|İ|pm|x";
    let pieces: Vec<&str> = pieces.split('|').collect();
    for seed in 0..CASES {
        let rng = &mut Rng::with_seed(seed);
        let line: String = (0..rng.usize(..24)).map(|_| pick(rng, &pieces)).collect();
        let line = format!("a{line}a");
        let source = Source::new(format!("x\n{line}\nx"));
        assert_eq!(text(&source, &line).0, Found, "seed {seed}: {line:?}");
        assert_eq!(amount(&source, "777").0, Missing, "seed {seed}: {line:?}");
    }
}
