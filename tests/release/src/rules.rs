//! Every word of a rule, and names for fields and rules that a later release might want for itself.

use extract_core::prelude::*;

const LIMIT: u32 = 1000;

#[derive(Debug, Extract)]
#[extract(document = "statement", locked)]
#[extract(rule(balances: opening + sum(rows, |r| r.amount) == closing, within = 0.01, at = closing))]
#[extract(rule(running: pairs(rows, |a, b| a.balance + b.amount == b.balance), if_known))]
#[extract(warn(in_period: all(rows, |r| r.date >= from && r.date < add_months(from, 1))))]
#[extract(rule(has_credit: any(rows, |r| r.amount > 0) || !(count(rows) != 0), message = "expected {a} credit"))]
#[extract(rule(distinct: unique(rows, |r| (r.date, r.amount))))]
#[extract(rule(interest: round(abs(opening) * 1.5 / 100, 2) - or(fee, 0) <= self::LIMIT))]
#[extract(rule(short: days(from, to) < Self::MOST_DAYS && from > "2020-01-01"))]
#[extract(rule(fee_given: if matches!(kind, Kind::Business | Kind::Other { .. }) { present(fee) }))]
#[extract(rule(known_branch: if kind == Kind::Private { matches!(bank.branch, 1..=99) } else { bank.name != "" }))]
#[extract(rule(open: bank.open == true))]
#[extract(warn(in_credit, with = is_in_credit), rule(fee_is_small, with = has_small_fee, if_known))]
pub struct Statement {
    pub kind: Kind,
    pub bank: Bank,
    pub from: Date,
    pub to: Date,
    pub opening: Decimal,
    pub rows: Vec<Row>,
    pub closing: Decimal,
    pub fee: Option<Fee>,
}

impl Statement {
    const MOST_DAYS: u32 = 31;
}

fn is_in_credit(statement: &Statement) -> bool {
    statement.closing.is_sign_positive()
}

fn has_small_fee(statement: &Statement) -> Option<bool> {
    Some(statement.fee.as_ref()?.0 < Decimal::TEN)
}

#[derive(Debug, PartialEq, Extract)]
pub enum Kind {
    Private,
    Business,
    Other { name: String },
}

#[derive(Debug, Extract)]
pub struct Bank {
    pub name: String,
    pub branch: u16,
    pub open: bool,
}

#[derive(Debug, Extract)]
pub struct Row {
    pub date: Date,
    pub amount: Decimal,
    pub balance: Option<Decimal>,
}

#[derive(Debug, Extract)]
#[extract(rule(not_negative: self >= 0))]
pub struct Fee(pub Decimal);

#[derive(Debug, Extract)]
#[extract(document = "names", locked)]
#[extract(rule(duplicate: key != label))]
#[extract(rule(identifier: context.limit >= min && min <= max))]
#[extract(rule(doubted: first + count(complete) == count, at = count))]
#[extract(rule(row_missed: sum(complete, |first| first) == last))]
#[extract(rule(source_warning: running == reads), warn(nothing_found: explain || waive))]
#[extract(rule(key: starts_with != ends_with), rule(context: long > within_percent))]
pub struct Names {
    pub context: Context,
    pub first: u32,
    pub last: u32,
    pub key: String,
    pub min: u32,
    pub max: u32,
    pub count: u32,
    pub label: String,
    pub complete: Vec<u32>,
    pub running: u32,
    pub reads: u32,
    pub explain: bool,
    pub waive: bool,
    pub starts_with: String,
    pub ends_with: String,
    pub long: u32,
    pub within_percent: u32,
}

#[derive(Debug, Extract)]
pub struct Context {
    pub limit: u32,
}

/// Trusted state that is neither serializable nor a document type.
pub struct Ceiling(pub u32);

/// A field called `context` in a type that has a context.
#[derive(Debug, Extract)]
#[extract(context = Ceiling, rule(field: context.limit > 0), rule(state, with = is_below_ceiling))]
pub struct Budget {
    pub context: Context,
}

fn is_below_ceiling(budget: &Budget, ceiling: &Ceiling) -> bool {
    budget.context.limit <= ceiling.0
}

#[derive(Debug, Extract)]
#[extract(document = "plan", providers(), context = Ceiling)]
pub struct Plan {
    pub budgets: Vec<Budget>,
}
