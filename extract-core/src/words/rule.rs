//! The sentences about a rule that did not hold.

use std::cmp::Ordering;

use rust_decimal::Decimal;

use super::expression::{Expr, Kind};
use super::label::in_words;
use super::phrase::{Scope, is_date};
use super::{Words, capitalized, listed, value};
use crate::json::Json;
use crate::report::{Finding, Origin};
use crate::rules::{Gap, INCOMPUTABLE, NULL, RUNNING_TOTAL};

/// The words that the rule's author gave, if the rule is false: those of its function, or else its `explain`.
pub(crate) fn authored(finding: &Finding) -> Option<String> {
    let origin = finding.origin.as_ref().filter(|origin| origin.gap.is_none())?;
    if let Some(words) = origin.words.as_ref().filter(|words| !words.trim().is_empty()) {
        return Some(words.clone());
    }
    let (first, rest) = origin.rule.explain.split_first()?;
    let (scope, _) = scope(finding, origin, Expr::read(origin.rule.text).as_ref().map(|(expr, _)| expr));
    let mut words = (*first).to_owned();
    for ([expression, after], told) in rest.as_chunks().0.iter().zip(&origin.told) {
        let shape = Expr::read(expression).and_then(|(expr, _)| scope.shape_of(&expr));
        let value = Json::parse(told).ok().and_then(|json| value::bare(&json, shape));
        words.extend([value.as_deref().unwrap_or(told), after]);
    }
    Some(words)
}

/// Words from the labels and the values, and then the rule's `message`.
pub(super) fn made(words: &Words<'_>, finding: &Finding, origin: &Origin) -> String {
    let rule = origin.rule;
    let check = format!("check “{}”", in_words(rule.name));
    let read = Expr::read(rule.text).filter(|_| rule.function().is_none());
    let (scope, body) = scope(finding, origin, read.as_ref().map(|(expr, _)| expr));
    let message = rule.message.map(|message| message.trim().trim_end_matches('.'));
    let message = message.map_or_else(String::new, |message| format!(" {}.", capitalized(message)));
    let said = match (origin.gap, read.as_ref().zip(body)) {
        (Some(Gap::Arithmetic), _) => format!("The {check} cannot be made: a number is too large, or a divisor is 0."),
        (Some(Gap::Unknown), _) if rule.function().is_some() => format!("The {check} gave no answer."),
        (Some(Gap::Unknown), _) => format!("The {check} cannot be made, because {}.", nulls(&scope, finding)),
        (None, Some(((whole, rest), body))) => {
            let failure = Failure { scope, tolerance: Tolerance::read(rest) };
            capitalized(&if origin.is_item { failure.of_item(whole, body) } else { failure.of(body) }) + &message
        }
        (None, None) => {
            let spot = words.spot(&finding.path);
            let subject = spot.value().map_or_else(|| spot.label.clone(), |_| spot.stated() + ", which");
            return format!("{subject} fails the {check}.{message}");
        }
    };
    // The sentence names fields of one object or item, so that comes first.
    let within = origin.shape.pointer(rule.at.iter().copied());
    match finding.path.strip_suffix(&within).filter(|_| !origin.is_item).unwrap_or(&finding.path) {
        "" => said,
        object => format!("{}: {said}", words.spot(object).label),
    }
}

/// The part of a rule that the finding is about, and its scope. For an item, that is the body of the rule's last closure.
fn scope<'a, 'e>(finding: &'a Finding, origin: &Origin, whole: Option<&'e Expr>) -> (Scope<'a>, Option<&'e Expr>) {
    let scope = Scope::new(origin.shape, &finding.compared);
    if let Some(Kind::Call(_, arguments)) = whole.map(|whole| &whole.bare().kind)
        && let [list, .., closure] = &arguments[..]
        && origin.is_item
    {
        let (scope, body) = scope.enter(list, closure);
        return (scope, Some(body));
    }
    (scope, whole)
}

/// Why a rule is unknown.
fn nulls(scope: &Scope<'_>, finding: &Finding) -> String {
    let parts = finding.compared.iter().filter(|(_, value)| value == NULL);
    let parts = parts.filter_map(|(part, _)| Expr::read(part).filter(|(_, rest)| rest.is_empty()));
    let (places, others): (Vec<_>, Vec<_>) = parts.map(|(expr, _)| expr).partition(Expr::is_place);
    let labels: Vec<_> = places.iter().map(|place| scope.phrase(place)).collect();
    match (labels.len(), others.first()) {
        (0, None) => "a value that it needs is empty".to_owned(),
        (0, Some(part)) => format!("a value is missing for {}", scope.phrase(part)),
        (1, _) => format!("{} is empty", labels.concat()),
        _ => format!("{} are empty", listed(&labels, "and")),
    }
}

#[derive(Clone, Copy)]
enum Tolerance {
    Amount(Decimal),
    Percent(Decimal),
}

impl Tolerance {
    /// `rest` is what follows the expression in a rule's text.
    fn read(rest: &str) -> Option<Tolerance> {
        match rest.split_once(" = ")? {
            (", within", amount) => number(amount).map(Tolerance::Amount),
            (_, percent) => number(percent).map(Tolerance::Percent),
        }
    }

    fn around(self, right: Decimal) -> Option<Decimal> {
        match self {
            Tolerance::Amount(amount) => Some(amount),
            Tolerance::Percent(percent) => percent.checked_div(Decimal::ONE_HUNDRED)?.checked_mul(right.abs()),
        }
    }
}

/// A rule that is false.
struct Failure<'a> {
    scope: Scope<'a>,
    tolerance: Option<Tolerance>,
}

impl Failure<'_> {
    /// `body` is that of the last closure in `whole`.
    fn of_item(&self, whole: &Expr, body: &Expr) -> String {
        let scope = &self.scope;
        match (&whole.bare().kind, scope.noted(body).zip(scope.noted_as(RUNNING_TOTAL))) {
            (Kind::Call("unique", _), _) => {
                format!("an earlier row has the same {}.", scope.with_value(body).trim_end_matches(','))
            }
            (Kind::Call("running", arguments), Some((balance, total))) => format!(
                "{} is {balance}, but {} is {total}.{}",
                scope.phrase(body),
                scope.running_total(arguments),
                self.difference("==", balance, total),
            ),
            _ => self.of(body),
        }
    }

    /// Sentences about a condition that is false.
    fn of(&self, expr: &Expr) -> String {
        let scope = &self.scope;
        let specific = match &expr.bare().kind {
            Kind::Binary(_, "&&", _) => self.false_part(expr).map(|part| self.of(part)),
            Kind::Binary(left, operator, right)
                if *operator != "||" && !left.is_condition() && !right.is_condition() =>
            {
                self.of_comparison(left, operator, right)
            }
            Kind::Call(name, arguments) => match (*name, &arguments[..]) {
                ("if", [condition, then]) => {
                    Some(format!("{} That matters because {}.", self.of(then), scope.condition(condition)))
                }
                ("present", [value]) => Some(format!("{} is empty, but should be given.", scope.phrase(value))),
                ("starts_with" | "ends_with", [text, part]) => scope.value(text).map(|value| {
                    let verb = name.trim_end_matches("s_with");
                    format!("{} is {value}, but should {verb} with {}.", scope.phrase(text), scope.with_value(part))
                }),
                _ => None,
            },
            _ => None,
        };
        specific.unwrap_or_else(|| format!("expected that {}.", scope.condition(expr.bare()).trim_end_matches(',')))
    }

    fn of_comparison(&self, left: &Expr, operator: &str, right: &Expr) -> Option<String> {
        let scope = &self.scope;
        let difference = scope.noted(left).zip(scope.noted(right));
        let difference = difference.map(|(left, right)| self.difference(operator, left, right)).unwrap_or_default();
        // A field makes a better subject than what is computed, and that a better one than a constant.
        let rank = |side: &Expr| match side.bare().kind {
            Kind::Literal | Kind::Constant => 0,
            Kind::Place if !side.bare().text.starts_with("context()") => 2,
            _ => 1,
        };
        let (subject, operator, other) = match operator {
            _ if rank(left) >= rank(right) => (left, operator, right),
            "<" => (right, ">", left),
            "<=" => (right, ">=", left),
            ">" => (right, "<", left),
            ">=" => (right, "<=", left),
            _ => (right, operator, left),
        };
        let stated = format!("{} is {}", scope.phrase(subject.bare()), scope.value(subject)?);
        let (relation, phrase) = (scope.relation(subject, operator), scope.phrase(other.bare()));
        Some(match scope.value(other).filter(|_| rank(other) > 0) {
            None => format!(
                "{stated}, but should be {relation}{phrase}.{}",
                if rank(subject) == 1 && operator == "==" { &difference } else { "" }
            ),
            Some(value) if operator == "==" => format!("{stated}, but {phrase} is {value}.{difference}"),
            Some(value) => format!("{stated}, but should be {relation}{phrase}, which is {value}.{difference}"),
        })
    }

    /// A sentence with a space before it, if the two are numbers that differ.
    fn difference(&self, operator: &str, left: &str, right: &str) -> String {
        let gap = number(left).zip(number(right)).and_then(|(left, right)| left.checked_sub(right));
        match (gap.filter(|gap| !gap.is_zero()).map(|gap| gap.abs()), self.tolerance.filter(|_| operator == "==")) {
            (None, _) => String::new(),
            (Some(gap), None) => format!(" The difference is {gap}."),
            (Some(gap), Some(Tolerance::Amount(most))) => format!(" The difference is {gap}; {most} is allowed."),
            (Some(gap), Some(Tolerance::Percent(most))) => format!(" The difference is {gap}; {most}% is allowed."),
        }
    }

    /// The first of the parts that `&&` joins which the noted values show to be false.
    fn false_part<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let is_false = match &expr.bare().kind {
            Kind::Binary(left, "&&", right) => return self.false_part(left).or_else(|| self.false_part(right)),
            Kind::Binary(left, operator, right) => {
                let order = self.order(self.scope.noted(left)?, operator, self.scope.noted(right)?)?;
                match *operator {
                    "==" => order.is_ne(),
                    "!=" => order.is_eq(),
                    "<" => order.is_ge(),
                    "<=" => order.is_gt(),
                    ">" => order.is_le(),
                    ">=" => order.is_lt(),
                    _ => false,
                }
            }
            Kind::Call("present", arguments) => self.scope.noted(arguments.first()?)? == NULL,
            _ => false,
        };
        is_false.then_some(expr)
    }

    /// The order of two noted values, where their spelling settles it.
    fn order(&self, left: &str, operator: &str, right: &str) -> Option<Ordering> {
        if [left, right].iter().any(|side| [NULL, INCOMPUTABLE].contains(side)) {
            return None;
        }
        if let Some((left, right)) = number(left).zip(number(right)) {
            let tolerance = self.tolerance.filter(|_| operator == "==");
            let allowed = tolerance.map_or(Some(Decimal::ZERO), |tolerance| tolerance.around(right))?;
            return Some(if left.checked_sub(right)?.abs() <= allowed { Ordering::Equal } else { left.cmp(&right) });
        }
        let dates = [left, right].map(|side| side.trim_matches('"'));
        if dates.iter().all(|date| is_date(date)) {
            return Some(dates[0].cmp(dates[1]));
        }
        // An enum has an order of its own, so strings are only told apart.
        let (left, right) = (Json::parse(left).ok()?, Json::parse(right).ok()?);
        Some(left.as_str()?.cmp(right.as_str()?)).filter(|_| ["==", "!="].contains(&operator))
    }
}

fn number(text: &str) -> Option<Decimal> {
    Decimal::from_str_exact(text).ok()
}
