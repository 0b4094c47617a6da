//! A part of a rule in words: `sum(lines, |l| l.amount)` is "the sum of Amount in Lines".

use super::expression::{Expr, Kind};
use super::label::in_words;
use super::{listed, value};
use crate::json::Json;
use crate::rules::NULL;
use crate::shape::{Body, Named, Shape};

/// What the names in a part of a rule stand for.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    /// The type that declares the rule.
    shape: &'static Shape,
    items: Vec<Item>,
    /// The values that the rule noted. There are none inside a closure, where a part has a value for each item.
    compared: &'a [(&'static str, String)],
}

/// A closure's parameter.
#[derive(Clone, Copy)]
struct Item {
    name: &'static str,
    shape: Option<&'static Shape>,
    /// It is the first of the two that `pairs` has.
    is_earlier: bool,
}

impl<'a> Scope<'a> {
    pub(super) fn new(shape: &'static Shape, compared: &'a [(&'static str, String)]) -> Scope<'a> {
        Scope { shape, items: Vec::new(), compared }
    }

    /// The body of a closure over `list`, and its scope, which keeps the noted values.
    pub(super) fn enter<'e>(&self, list: &Expr, closure: &'e Expr) -> (Scope<'a>, &'e Expr) {
        let Kind::Closure(parameters, body) = &closure.kind else { return (self.clone(), closure) };
        let shape = match self.shape_of(list).map(Shape::resolved) {
            Some(Shape::List(item)) => Some(*item),
            _ => None,
        };
        let mut scope = self.clone();
        let item =
            |(index, name): (usize, &&'static str)| Item { name, shape, is_earlier: index + 1 < parameters.len() };
        scope.items.extend(parameters.iter().enumerate().map(item));
        (scope, body)
    }

    /// The label of a place, and its shape if that is known.
    fn place(&self, text: &'static str) -> (String, Option<&'static Shape>) {
        let mut names = text.split('.').peekable();
        let item = self.items.iter().rfind(|item| names.peek() == Some(&item.name));
        let is_newtype = matches!(self.shape, Shape::Named(Named { body: Body::Newtype(_), .. }));
        let (mut shape, itself) = match item {
            Some(item) => (item.shape, Some("the value")),
            None if names.peek() == Some(&"context()") => (None, Some("the reference value")),
            None => (Some(self.shape), (is_newtype || names.peek() == Some(&"self")).then_some("the value")),
        };
        let mut labels = Vec::new();
        for name in names.skip(usize::from(itself.is_some())) {
            let field = shape.and_then(|shape| shape.resolved().field(name.trim_start_matches("r#")));
            shape = field.map(|field| field.shape);
            match field {
                Some(field) if field.flatten => {}
                Some(field) => labels.insert(0, field.label_or_name()),
                None => labels.insert(0, in_words(name)),
            }
        }
        let label = if labels.is_empty() { itself.unwrap_or("the value").to_owned() } else { labels.join(" of ") };
        (if item.is_some_and(|item| item.is_earlier) { label + " of the row before" } else { label }, shape)
    }

    /// The shape of a place, or of the value that a function picks from places.
    pub(super) fn shape_of(&self, expr: &Expr) -> Option<&'static Shape> {
        match &expr.bare().kind {
            Kind::Place => self.place(expr.bare().text).1,
            Kind::Call("or", arguments) => self.shape_of(arguments.first()?),
            Kind::Call("first" | "last" | "min" | "max", arguments) => {
                let (scope, body) = self.enter(arguments.first()?, arguments.last()?);
                scope.shape_of(body)
            }
            _ => None,
        }
    }

    /// The value of a literal, or the one that the rule noted, as the rule spells values.
    pub(super) fn noted(&self, expr: &Expr) -> Option<&'a str> {
        match expr.bare() {
            Expr { kind: Kind::Literal, text } => Some(text),
            Expr { text, .. } => self.noted_as(text),
        }
    }

    pub(super) fn noted_as(&self, text: &str) -> Option<&'a str> {
        self.compared.iter().find(|(part, _)| *part == text).map(|(_, value)| value.as_str())
    }

    /// That value in words.
    pub(super) fn value(&self, expr: &Expr) -> Option<String> {
        let noted = self.noted(expr)?;
        match Json::parse(noted) {
            Ok(Json::String(date)) if matches!(expr.kind, Kind::Literal) && is_date(&date) => Some(date),
            Ok(json) => value::quoted(&json, self.shape_of(expr)),
            Err(_) => Some(noted.trim_matches(['(', ')']).to_owned()),
        }
    }

    /// The part in words, followed by its own value in parentheses.
    pub(super) fn with_value(&self, expr: &Expr) -> String {
        let has_own_value = !matches!(expr.kind, Kind::Literal | Kind::Group(_)) && !expr.is_condition();
        match self.value(expr).filter(|_| has_own_value) {
            Some(value) if expr.is_place() || is_over_list(expr) => format!("{} ({value})", self.phrase(expr)),
            Some(value) => format!("{}, which is {value},", self.phrase(expr)),
            None => self.phrase(expr),
        }
    }

    /// The part in words, with the values of its own parts.
    pub(super) fn phrase(&self, expr: &Expr) -> String {
        let all = |parts: &[Expr]| parts.iter().map(|part| self.with_value(part)).collect::<Vec<_>>();
        match &expr.kind {
            Kind::Literal => self.value(expr).unwrap_or_default(),
            Kind::Constant => in_words(expr.text.rsplit("::").next().unwrap_or(expr.text)),
            Kind::Place => self.place(expr.text).0,
            Kind::Prefixed("-", inner) => format!("minus {}", self.with_value(inner)),
            Kind::Prefixed(_, inner) => match &inner.bare().kind {
                Kind::Call("present", arguments) => format!("{} is empty", all(arguments).concat()),
                Kind::Place => format!("{} is no", self.with_value(inner)),
                _ => format!("it is not so that {}", self.with_value(inner)),
            },
            Kind::Binary(left, operator, right) => self.binary(left, operator, right),
            Kind::Group(parts) if parts.len() == 1 => format!("({})", all(parts).concat()),
            Kind::Group(parts) => listed(&all(parts), "and"),
            Kind::Call(name, arguments) if is_over_list(expr) => self.over_list(name, arguments),
            Kind::Call(name, arguments) => self.call(name, arguments),
            Kind::Closure(_, body) => self.phrase(body),
            Kind::Range(least, limits, most) => {
                let least = least.iter().map(|least| format!("at least {}", self.phrase(least)));
                let upper = if *limits == ".." { "less than" } else { "at most" };
                let most = most.iter().map(|most| format!("{upper} {}", self.phrase(most)));
                listed(&least.chain(most).collect::<Vec<_>>(), "and")
            }
        }
    }

    /// A condition in words. A `bool` field that stands alone is to be true.
    pub(super) fn condition(&self, expr: &Expr) -> String {
        if expr.is_place() { format!("{} is yes", self.with_value(expr)) } else { self.phrase(expr) }
    }

    fn binary(&self, left: &Expr, operator: &str, right: &Expr) -> String {
        let conditions = || (self.condition(left), self.condition(right));
        let values = || (self.with_value(left), self.with_value(right));
        let ((left, right), join) = match operator {
            "&&" => (conditions(), "and".to_owned()),
            "||" => (conditions(), "or".to_owned()),
            "==" if left.is_condition() && right.is_condition() => (conditions(), "exactly when".to_owned()),
            "!=" if left.is_condition() && right.is_condition() => {
                let (left, right) = conditions();
                return format!("either {left} or {right}, and not both");
            }
            "+" | "-" => (values(), operator.to_owned()),
            "*" => (values(), "×".to_owned()),
            "/" => (values(), "÷".to_owned()),
            _ => (values(), format!("is {}", self.relation(left, operator)).trim_end().to_owned()),
        };
        format!("{left} {join} {right}")
    }

    /// The words for a comparison of `subject`, with a space after them; none for `==`.
    pub(super) fn relation(&self, subject: &Expr, operator: &str) -> &'static str {
        let is_time = self.noted(subject).is_some_and(is_date)
            || matches!(self.shape_of(subject).map(Shape::resolved), Some(Shape::Spelled(_)));
        match (operator, is_time) {
            ("==", _) => "",
            ("!=", _) => "other than ",
            ("<", true) => "before ",
            ("<=", true) => "no later than ",
            (">", true) => "after ",
            (_, true) => "no earlier than ",
            ("<", false) => "less than ",
            ("<=", false) => "at most ",
            (">", false) => "more than ",
            (_, false) => "at least ",
        }
    }

    fn call(&self, name: &str, arguments: &[Expr]) -> String {
        let parts: Vec<_> = arguments.iter().map(|argument| self.with_value(argument)).collect();
        match (name, arguments, &parts[..]) {
            ("or", [value, _], [_, default]) if self.noted(value) == Some(NULL) => {
                format!("{} (empty, so {default})", self.phrase(value))
            }
            ("or", _, [value, _]) => value.clone(),
            ("count", [list], _) => format!("the number of rows in {}", self.phrase(list)),
            ("present", _, [value]) => format!("{value} is given"),
            ("abs", _, [value]) => format!("{value} without its sign"),
            ("round", _, [value, places]) => format!("{value} rounded to {places} decimals"),
            ("days", _, [from, to]) => format!("the number of days from {from} to {to}"),
            ("add_months", _, [date, months]) if months == "1" => format!("{date} plus 1 month"),
            ("add_months", _, [date, months]) => format!("{date} plus {months} months"),
            ("starts_with", _, [text, start]) => format!("{text} starts with {start}"),
            ("ends_with", _, [text, end]) => format!("{text} ends with {end}"),
            ("matches!", _, [subject, patterns @ ..]) => format!("{subject} is {}", listed(patterns, "or")),
            ("if", [condition, then], _) => format!("{} if {}", self.condition(then), self.condition(condition)),
            ("if", [condition, ..], [_, then, otherwise]) => {
                format!("({then} if {}, and otherwise {otherwise})", self.condition(condition))
            }
            _ => format!("{name} of {}", listed(&parts, "and")),
        }
    }

    fn over_list(&self, name: &str, arguments: &[Expr]) -> String {
        let [list, .., closure] = arguments else { return name.to_owned() };
        let unnoted = Scope { compared: &[], ..self.clone() };
        let (scope, body) = unnoted.enter(list, closure);
        let (rows, value, condition) = (unnoted.phrase(list), scope.phrase(body), scope.condition(body));
        match (name, arguments) {
            ("sum", _) if body.is_place() && !body.text.contains('.') => format!("the sum of {rows}"),
            ("sum", _) => format!("the sum of {value} in {rows}"),
            ("first" | "last", _) => format!("{value} in the {name} row of {rows}"),
            ("min", _) => format!("the lowest {value} in {rows}"),
            ("max", _) => format!("the highest {value} in {rows}"),
            ("count", _) => format!("the number of rows in {rows} where {condition}"),
            ("any", _) => format!("{condition} in some row of {rows}"),
            ("unique", _) => format!("no two rows of {rows} have the same {value}"),
            ("running", _) => format!("each {value} in {rows} is {}", self.running_total(arguments)),
            _ => format!("{condition} in every row of {rows}"),
        }
    }

    /// What `running` holds a balance against.
    pub(super) fn running_total(&self, arguments: &[Expr]) -> String {
        let [list, start, amount, _] = arguments else { return String::new() };
        let (scope, amount) = Scope { compared: &[], ..self.clone() }.enter(list, amount);
        format!("{} plus each {} so far", self.with_value(start), scope.phrase(amount))
    }
}

fn is_over_list(expr: &Expr) -> bool {
    matches!(&expr.kind, Kind::Call(_, arguments) if matches!(arguments.last(), Some(Expr { kind: Kind::Closure(..), .. })))
}

/// Whether `text` has the form `YYYY-MM-DD`.
pub(super) fn is_date(text: &str) -> bool {
    matches!(text.as_bytes(), [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, b'0'..=b'9'])
}
