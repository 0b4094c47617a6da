//! Numbers: `Decimal`, or the integer type that the bounds speak for.

use extract_core::__private::{Bound, Json, Number};

use super::cases::{Case, Cases};
use super::convert::{Converter, Place};
use super::model::Value;
use crate::rust_source::literals;
use crate::schema_file::keywords::Kind;

/// How pydantic's pattern for a `Decimal` that is written as a string begins.
const PYDANTIC_DECIMAL: &str = r"^(?!^[-+.]*$)[+-]?0*";

/// Each further `multipleOf` of one number takes a newtype.
const MAX_STEPS: usize = 8;

const GREATEST_DECIMAL: u128 = (1 << 96) - 1;

/// A Rust type for numbers.
#[derive(Clone, Copy)]
struct Holder {
    name: &'static str,
    format: &'static str,
    least: Number,
    greatest: Number,
}

const DECIMAL: Holder = Holder {
    name: "Decimal",
    format: "decimal",
    least: Number::new(true, GREATEST_DECIMAL, 0),
    greatest: Number::new(false, GREATEST_DECIMAL, 0),
};

const fn signed(name: &'static str, format: &'static str, bits: u32) -> Holder {
    let half = 1 << (bits - 1);
    Holder { name, format, least: Number::new(true, half, 0), greatest: Number::new(false, half - 1, 0) }
}

const fn unsigned(name: &'static str, format: &'static str, bits: u32) -> Holder {
    Holder { name, format, least: Number::ZERO, greatest: Number::new(false, u128::MAX >> (128 - bits), 0) }
}

const U32: Holder = unsigned("u32", "uint32", 32);
const I32: Holder = signed("i32", "int32", 32);
const U64: Holder = unsigned("u64", "uint64", 64);
const I64: Holder = signed("i64", "int64", 64);
const U128: Holder = unsigned("u128", "uint128", 128);
const I128: Holder = signed("i128", "int128", 128);
const INTEGERS: [Holder; 10] = [
    unsigned("u8", "uint8", 8),
    signed("i8", "int8", 8),
    unsigned("u16", "uint16", 16),
    signed("i16", "int16", 16),
    U32,
    I32,
    U64,
    I64,
    U128,
    I128,
];

/// One end of a range, and the keyword that gave it.
type End<'a> = Option<(Bound<Number>, &'a Json)>;

/// The value of a keyword such as `minItems`.
pub(super) fn count(json: &Json) -> Option<u64> {
    parse(json).filter(|number| *number >= Number::ZERO)?.whole()?.try_into().ok()
}

fn parse(json: &Json) -> Option<Number> {
    if let Json::Number(digits) = json { Some(Number::parse(digits)) } else { None }
}

impl<'a> Converter<'a> {
    /// Makes one case of what is one number in Rust: pydantic's `Decimal`, and a choice among constants.
    pub(super) fn fold_numbers(&mut self, cases: &mut Cases<'a>, at: &'a Json) {
        let refs = self.ledger.refs;
        if let [Case { kind: Some(Kind::Number), .. }, text @ Case { kind: Some(Kind::String), .. }] = &*cases.list
            && let Some(branch) = text.branch
        {
            let pattern = refs.member(branch, "pattern").filter(|pattern| is_decimal_pattern(pattern));
            // Most releases write no pattern. They give the field a title, and leave its object open.
            let mut around = std::iter::successors(Some(at), |inner| refs.parent(inner));
            let field = around.find(|inner| refs.parent(inner).and_then(|outer| refs.key(outer)) == Some("properties"));
            let owner = around.nth(1);
            let is_bare = branch.as_object().is_some_and(|keywords| keywords.len() == 1)
                && field.is_some_and(|field| refs.member(field, "title").is_some())
                && owner.is_some_and(|owner| !self.is_closed(&[owner]));
            if pattern.is_some() || is_bare {
                self.ledger.change(branch, "a decimal is now a JSON number, and never a string");
                cases.list.truncate(1);
                cases.list.iter_mut().for_each(|number| number.parts.extend(pattern.map(|_| branch)));
            }
        }
        let is_constant = |case: &Case<'a>| {
            let bounds = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"];
            matches!(case.kind, Some(Kind::Integer | Kind::Number))
                && case.values.is_some()
                && !case.parts.iter().any(|part| bounds.iter().any(|keyword| refs.member(part, keyword).is_some()))
        };
        if cases.list.len() > 1 && cases.list.iter().all(is_constant) {
            let mut folded = Case { kind: Some(Kind::Integer), ..Case::default() };
            for case in cases.list.drain(..) {
                self.lose_inexpressible(&case, &mut cases.lost);
                folded.kind = folded.kind.filter(|kind| *kind == Kind::Number).or(case.kind);
                folded.values.get_or_insert_default().extend(case.values.unwrap_or_default());
            }
            cases.list.push(folded);
        }
    }

    pub(super) fn number(&mut self, case: &Case<'a>, place: &Place<'a>) -> Value {
        let is_integer = case.kind == Some(Kind::Integer);
        let mut lost = Vec::new();
        let low = self.end(case, ["minimum", "exclusiveMinimum"], true, &mut lost);
        let high = self.end(case, ["maximum", "exclusiveMaximum"], false, &mut lost);

        let mut listed: Vec<Number> = case.values.iter().flatten().filter_map(|value| parse(value)).collect();
        let holder = if is_integer { self.integer_type(case, low, high, &listed) } else { DECIMAL };
        let mut steps = self.steps(case, holder.greatest, &mut lost);
        let mut value = Value::builtin(holder.name);
        let holds = |number: Number| {
            (holder.least..=holder.greatest).contains(&number)
                && !number.inexact
                && (is_integer || number.to_decimal().is_some())
        };

        if case.values.is_some() {
            let mut seen = std::collections::BTreeSet::new();
            listed.retain(|&number| {
                let above =
                    |(low, _): (Bound<Number>, _)| number > low.value || (number == low.value && !low.exclusive);
                let below =
                    |(high, _): (Bound<Number>, _)| number < high.value || (number == high.value && !high.exclusive);
                let is_multiple = steps.iter().all(|step| number.is_multiple_of(*step));
                low.is_none_or(above) && high.is_none_or(below) && is_multiple && seen.insert(number)
            });
            if !listed.is_empty() && listed.iter().all(|number| holds(*number)) {
                let spell = |number: Number| if is_integer { number.normalized() } else { number }.to_string();
                let one_of = listed.into_iter().map(|number| Json::Number(spell(number))).collect();
                return Value { one_of, lost, ..value };
            }
            for keyword in ["enum", "const"].map(|keyword| self.ledger.take_all(&case.parts, keyword)).concat() {
                lost.push(self.ledger.lose(keyword, "its values do not fit the type, or the other keywords"));
            }
        }

        let (mut low, mut high) = (low, high);
        if let (Some((from, first)), Some((to, second))) = (low, high)
            && is_empty(from, to, is_integer)
        {
            lost.extend([first, second].map(|keyword| self.ledger.lose(keyword, "no number is within both bounds")));
            (low, high) = (None, None);
        }
        let mut keep = |end: End<'a>, limit: Number, is_low: bool| {
            let (bound, keyword) = end?;
            if bound.value == limit && !bound.exclusive {
                return None;
            } else if bound.value != limit && (bound.value < limit) == is_low {
                self.ledger.change(keyword, &format!("left out: `{}` holds no number beyond this bound", holder.name));
                return None;
            } else if !holds(bound.value)
                || (bound.exclusive && bound.value == if is_low { holder.greatest } else { holder.least })
            {
                lost.push(self.ledger.lose(keyword, &format!("`{}` cannot hold this bound", holder.name)));
                return None;
            }
            Some(Bound { value: literals::number(bound.value), exclusive: bound.exclusive })
        };
        value.checks = range(keep(low, holder.least, true), keep(high, holder.greatest, false));
        if !is_integer {
            steps.extend(self.decimal_digits(case, &mut value, low.is_none() && high.is_none()));
        }
        value.lost.append(&mut lost);
        let is_scale = |step: &Number| !is_integer && step.digits == 1 && step.exponent <= 0;
        value
            .checks
            .extend(steps.iter().filter(|step| is_scale(step)).max().map(|step| format!("scale = {}", step.scale())));
        let multiples = steps.iter().filter(|step| !is_scale(step));
        let multiples = multiples.map(|step| format!("multiple_of = {}", literals::number(*step))).collect();
        self.stack(value, multiples, place)
    }

    /// A string that pydantic writes for a `Decimal`, as that number.
    pub(super) fn decimal_string(&mut self, case: &Case<'a>, place: &Place<'a>) -> Option<Value> {
        let refs = self.ledger.refs;
        let part = case.parts.iter().find(|part| refs.member(part, "pattern").is_some_and(is_decimal_pattern))?;
        self.ledger.change(part, "a decimal is now a JSON number, and never a string");
        Some(self.number(&Case { kind: Some(Kind::Number), values: None, ..case.clone() }, place))
    }

    /// Reads `max_digits` and `decimal_places` back from pydantic's pattern. Gives the step of the last decimal.
    fn decimal_digits(&mut self, case: &Case<'a>, value: &mut Value, is_unbounded: bool) -> Option<Number> {
        let refs = self.ledger.refs;
        let part = case.parts.iter().find(|part| refs.member(part, "pattern").is_some_and(is_decimal_pattern))?;
        let keyword = self.ledger.take(part, "pattern")?;
        let pattern = keyword.as_str()?;
        let limit = |text: &str| text.split_once('}')?.0.parse::<i32>().ok().filter(|digits| (0..=28).contains(digits));
        let places = pattern.rsplit_once(r"\.\d{0,").and_then(|(_, rest)| limit(rest));
        let whole = pattern.split_once(r"(?:\d{0,").and_then(|(_, rest)| limit(rest));
        match (whole, places) {
            (Some(whole), Some(_)) if is_unbounded => {
                let [low, high] = [true, false].map(|negative| literals::number(Number::new(negative, 1, whole)));
                value.checks =
                    range(Some(Bound { value: low, exclusive: true }), Some(Bound { value: high, exclusive: true }));
            }
            (Some(_), _) => value.lost.push(self.ledger.lose(keyword, "the most digits of the decimal")),
            (None, _) => {}
        }
        places.map(|places| Number::new(false, 1, -places))
    }

    /// The tightest bound at one end. In draft 4 the second keyword is a flag on the first.
    fn end(&mut self, case: &Case<'a>, keywords: [&str; 2], is_low: bool, lost: &mut Vec<String>) -> End<'a> {
        let mut ends = Vec::new();
        for part in &case.parts {
            let [inclusive, exclusive] = keywords.map(|keyword| self.ledger.take(part, keyword));
            let flagged = exclusive == Some(&Json::Bool(true));
            let exclusive = exclusive.filter(|value| !matches!(value, Json::Bool(_)));
            for (keyword, exclusive) in
                inclusive.map(|at| (at, flagged)).into_iter().chain(exclusive.map(|at| (at, true)))
            {
                match parse(keyword) {
                    Some(value) if case.kind == Some(Kind::Integer) => {
                        ends.push((whole_bound(Bound { value, exclusive }, is_low), keyword));
                    }
                    Some(value) => ends.push((Bound { value, exclusive }, keyword)),
                    None => lost.push(self.ledger.lose(keyword, "expected a number")),
                }
            }
        }
        ends.into_iter().max_by(|(one, _), (other, _)| {
            let order = one.value.cmp(&other.value);
            (if is_low { order } else { order.reverse() }).then(one.exclusive.cmp(&other.exclusive))
        })
    }

    /// The steps of `multipleOf`, without those that another implies.
    fn steps(&mut self, case: &Case<'a>, greatest: Number, lost: &mut Vec<String>) -> Vec<Number> {
        let mut steps: Vec<Number> = Vec::new();
        for keyword in self.ledger.take_all(&case.parts, "multipleOf") {
            let step = parse(keyword).filter(|step| *step > Number::ZERO && step.to_decimal().is_some());
            let Some(mut step) = step.map(Number::normalized) else {
                lost.push(self.ledger.lose(keyword, "expected a positive number that a `Decimal` holds"));
                continue;
            };
            if case.kind == Some(Kind::Integer) {
                step = whole_step(step);
                if step == Number::integer(1) {
                    continue;
                } else if step > greatest {
                    lost.push(self.ledger.lose(keyword, "the type cannot hold this step"));
                    continue;
                }
            }
            if steps.len() == MAX_STEPS {
                lost.push(self.ledger.lose(keyword, "the number has too many steps"));
            } else if !steps.iter().any(|known| known.is_multiple_of(step)) {
                steps.retain(|known| !step.is_multiple_of(*known));
                steps.push(step);
            }
        }
        steps
    }

    fn integer_type(&mut self, case: &Case<'a>, low: End<'a>, high: End<'a>, listed: &[Number]) -> Holder {
        let refs = self.ledger.refs;
        for part in &case.parts {
            let format = refs.member(part, "format").and_then(Json::as_str).unwrap_or_default();
            if let Some(holder) = INTEGERS.iter().find(|holder| holder.format == format) {
                self.ledger.take(part, "format");
                return *holder;
            }
        }
        let low = listed.iter().min().copied().or(low.map(|(bound, _)| bound.value));
        let high = listed.iter().max().copied().or(high.map(|(bound, _)| bound.value));
        let spans = |holder: &&Holder| {
            low.is_some_and(|low| low >= holder.least) && high.is_some_and(|high| high <= holder.greatest)
        };
        let ends_there =
            |holder: &&Holder| high == Some(holder.greatest) || (low == Some(holder.least) && holder.least.negative);
        let usual = [U32, I32, U64, I64, U128, I128];
        let spanning = INTEGERS.iter().filter(spans).find(ends_there).or(usual.iter().find(spans));
        let reaches =
            |holder: &Holder| [low, high].iter().flatten().all(|end| (holder.least..=holder.greatest).contains(end));
        match spanning {
            Some(holder) => *holder,
            None if low.is_some_and(|low| low >= Number::ZERO) && reaches(&U64) => U64,
            None if reaches(&I64) || !reaches(&I128) => I64,
            None => I128,
        }
    }
}

fn is_decimal_pattern(pattern: &Json) -> bool {
    pattern.as_str().is_some_and(|pattern| pattern.starts_with(PYDANTIC_DECIMAL))
}

/// The attributes for a range whose ends are written as literals.
pub(super) fn range(low: Option<Bound<String>>, high: Option<Bound<String>>) -> Vec<String> {
    let (above, from) = match low {
        Some(Bound { value, exclusive: true }) => (Some(format!("above = {value}")), String::new()),
        low => (None, low.map(|low| low.value).unwrap_or_default()),
    };
    let to = high.map(|high| format!("{}{}", if high.exclusive { "" } else { "=" }, high.value)).unwrap_or_default();
    above.into_iter().chain((!from.is_empty() || !to.is_empty()).then(|| format!("range = {from}..{to}"))).collect()
}

fn is_empty(low: Bound<Number>, high: Bound<Number>, is_integer: bool) -> bool {
    let signed = |number: Number| Some(i128::try_from(number.whole()?).ok()? * if number.negative { -1 } else { 1 });
    let are_neighbours = signed(low.value).zip(signed(high.value)).is_some_and(|(low, high)| low.abs_diff(high) == 1);
    low.value > high.value
        || (low.value == high.value && (low.exclusive || high.exclusive))
        || (is_integer && low.exclusive && high.exclusive && are_neighbours)
}

/// The bound that lets the same integers through, and is one itself.
fn whole_bound(bound: Bound<Number>, is_low: bool) -> Bound<Number> {
    let number = bound.value.normalized();
    if number.exponent >= 0 {
        return Bound { value: number, ..bound };
    }
    let truncated = 10_u128.checked_pow(number.exponent.unsigned_abs()).map_or(0, |unit| number.digits / unit);
    let digits = truncated + u128::from(is_low != number.negative);
    Bound { value: Number::new(number.negative, digits, 0).normalized(), exclusive: false }
}

/// The least whole multiple of a step: 3 for 1.5.
fn whole_step(mut step: Number) -> Number {
    while step.exponent < 0 {
        step.exponent += 1;
        for prime in [2, 5] {
            step.digits /= if step.digits.is_multiple_of(prime) { prime } else { 1 };
        }
    }
    step
}
