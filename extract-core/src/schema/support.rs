//! Which keywords each provider takes and enforces. docs/providers.md has the same facts as a table.

use super::Dialect;
use super::keyword::Keyword;
use super::tree::{Kind, Node};
use crate::format::Format;
use crate::json::Json;
use crate::number::Number;
use crate::shape::Bound;

/// llama.cpp drops the whole grammar, or fails the request, when a repetition reaches this.
const LLAMA_CPP_REPEATS: usize = 2000;
/// The rules around a list's items count as repetitions too, so lists fail from 1,998 items. This leaves a margin.
const LLAMA_CPP_ITEMS: usize = 1900;

/// What becomes of a value's keywords in one dialect.
#[derive(Default)]
pub(super) struct Plan<'a> {
    /// The members to write. Only the full schema can have two of one name.
    pub(super) members: Vec<(&'static str, Json)>,
    /// The keywords that those members enforce.
    pub(super) kept: Vec<&'a Keyword>,
    /// The keywords that the model is told in words.
    pub(super) restated: Vec<&'a Keyword>,
}

type Member = (&'static str, Json);

pub(super) fn plan(node: &Node, dialect: Dialect) -> Plan<'_> {
    let mut plan = Plan::default();
    for keyword in if dialect == Dialect::Full { &node.keywords } else { &node.public } {
        let exact = match dialect {
            _ if matches!(keyword, Keyword::FromStr) => None,
            Dialect::Full => Some(keyword.member()),
            _ => spelling(keyword, node, dialect).filter(|(name, _)| has_room(&plan, name, dialect)),
        };
        if let Some(member) = exact {
            plan.members.push(member);
            plan.kept.push(keyword);
        } else {
            plan.members.extend(looser(keyword, dialect));
            plan.restated.extend(node.worth_saying(keyword).then_some(keyword));
        }
    }
    plan
}

/// Whether the dialect can spell out these keys of an object. llama.cpp takes a key `$ref` for a reference.
pub(super) fn takes_keys(keys: &[(&str, Node)], dialect: Dialect) -> bool {
    dialect != Dialect::LlamaCpp || !keys.iter().any(|(key, _)| needs_escapes(key) || *key == "$ref")
}

/// The member that makes the provider enforce exactly this keyword.
fn spelling(keyword: &Keyword, node: &Node, dialect: Dialect) -> Option<Member> {
    use Dialect::{Anthropic, Gemini, LlamaCpp, OpenAi};
    let integer = matches!(node.kind, Kind::Integer(..));
    let taken = match (keyword, dialect) {
        (Keyword::OneOf(values), _) if values.is_empty() => false,
        (Keyword::OneOf(_), Gemini) => !matches!(node.kind, Kind::Boolean),
        (Keyword::OneOf(values), LlamaCpp) => !values.iter().filter_map(Json::as_str).any(needs_escapes),
        (Keyword::OneOf(_), _) => true,

        (Keyword::Format(format), OpenAi) => *format != Format::Uri,
        (Keyword::Format(_), Anthropic) => true,
        (Keyword::Format(format), Gemini) => matches!(format, Format::Date | Format::Time | Format::DateTime),
        (Keyword::Format(format), LlamaCpp) => {
            matches!(format, Format::Date | Format::Time | Format::DateTime | Format::Uuid)
        }

        (Keyword::Pattern(pattern), OpenAi) => pattern.openai,
        (Keyword::Pattern(pattern), Anthropic) => pattern.anthropic,
        (Keyword::Pattern(pattern), LlamaCpp) => return Some(("pattern", pattern.llama_cpp?.into())),

        (Keyword::Minimum(bound), Gemini | LlamaCpp) if integer => return whole_end("minimum", bound, 1, dialect),
        (Keyword::Maximum(bound), Gemini | LlamaCpp) if integer => return whole_end("maximum", bound, -1, dialect),
        (Keyword::Minimum(bound) | Keyword::Maximum(bound), Gemini) => !bound.exclusive && survives_f64(bound.value),
        (Keyword::Minimum(bound) | Keyword::Maximum(bound), OpenAi) => survives_f64(bound.value),
        (Keyword::MultipleOf(step), OpenAi) => llguidance_reads(*step),

        (Keyword::MinItems(_) | Keyword::MaxItems(_), OpenAi) => true,
        // Gemini documents any count, but refuses a schema whose counts together pass a budget that it does not publish.
        (Keyword::MinItems(1), Anthropic | Gemini) => true,
        (Keyword::MinItems(len) | Keyword::MaxItems(len), LlamaCpp) => *len <= LLAMA_CPP_ITEMS,
        (Keyword::MinLength(len) | Keyword::MaxLength(len), LlamaCpp) => *len < LLAMA_CPP_REPEATS,
        _ => false,
    };
    taken.then(|| keyword.member())
}

/// A member that enforces part of a keyword that the provider does not take.
fn looser(keyword: &Keyword, dialect: Dialect) -> Option<Member> {
    let inclusive = |bound: &Bound<Number>| survives_f64(bound.value).then_some(Bound { exclusive: false, ..*bound });
    let looser = match (keyword, dialect) {
        (Keyword::MinItems(_), Dialect::Anthropic | Dialect::Gemini) => Keyword::MinItems(1),
        (Keyword::Minimum(bound), Dialect::Gemini) => Keyword::Minimum(inclusive(bound)?),
        (Keyword::Maximum(bound), Dialect::Gemini) => Keyword::Maximum(inclusive(bound)?),
        _ => return None,
    };
    Some(looser.member())
}

/// No provider takes `allOf` to hold a keyword twice. llama.cpp reads a value's enum, pattern or format, and no more.
fn has_room(plan: &Plan<'_>, name: &str, dialect: Dialect) -> bool {
    let excludes = |earlier: &str| dialect == Dialect::LlamaCpp && matches!(earlier, "enum" | "pattern" | "format");
    !plan.members.iter().any(|(earlier, _)| *earlier == name || excludes(earlier))
}

/// An end of a range of integers, made inclusive by a step `inward`.
fn whole_end(name: &'static str, bound: &Bound<Number>, inward: i128, dialect: Dialect) -> Option<Member> {
    let magnitude = i128::from(u64::try_from(bound.value.whole()?).ok()?);
    let end = if bound.value.negative { -magnitude } else { magnitude } + if bound.exclusive { inward } else { 0 };
    // Some builds of llama.cpp keep a bound in 32 bits, and mean "no bound" by the two extremes.
    let fits = match dialect {
        Dialect::LlamaCpp => end.abs() < i128::from(i32::MAX),
        _ => survives_f64(Number::integer(end)),
    };
    fits.then(|| (name, Json::Number(end.to_string())))
}

/// Providers read a bound as an `f64`. One that rounds on the way could forbid a valid value.
fn survives_f64(number: Number) -> bool {
    const DIGITS: u32 = 15;
    let magnitude = Number { negative: false, ..number };
    magnitude.normalized().digits < 10_u128.pow(DIGITS)
        && magnitude.scale() <= DIGITS
        && magnitude < Number::integer(10_i128.pow(DIGITS))
}

/// Whether llguidance, which OpenAI decodes with, can write every multiple of a step.
fn llguidance_reads(step: Number) -> bool {
    // It follows a remainder in 32 bits.
    const DIGITS: u32 = 8;
    let (step, scale) = (step.normalized(), step.scale());
    let Some(whole) = Number { exponent: step.exponent.max(0), ..step }.whole() else { return false };
    if whole.saturating_mul(10_u128.saturating_pow(scale)) > 10_u128.pow(DIGITS) {
        return false;
    }
    // It multiplies an `f64` by ten until it is whole, which 0.07 never quite is. Under 0.25 it writes 0.50, not 0.5.
    let scaled = step.to_string().parse().map(|float: f64| (0..scale).fold(float, |value, _| value * 10.0));
    scaled == Ok(whole as f64) && (whole < 10 || scale < 2)
}

/// llama.cpp writes a literal into its grammar without escaping the backslashes of its JSON form.
fn needs_escapes(text: &str) -> bool {
    text.contains(|letter| matches!(letter, '"' | '\\' | '\0'..='\x1f'))
}
