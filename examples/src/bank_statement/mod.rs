//! A bank statement, as banks print one: rows with no year, debits with no sign, and a balance only once a day.

use extract_core::prelude::*;

/// A statement of one bank account.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
#[extract(document = "bank_statement", locked, key(iban, from, to))]
#[extract(rule(balances_follow: running(transactions, opening_balance, |t| t.amount, |t| t.balance)))]
#[extract(rule(
    closing_adds_up: opening_balance + sum(transactions, |t| t.amount) == closing_balance,
    waive = never,
))]
// A row's year is not printed, so this rule is what checks it.
#[extract(rule(
    in_period: all(transactions, |t| t.date >= from && t.date <= to),
    explain = "{t.date} is not between {from} and {to}.",
))]
pub struct BankStatement {
    /// The account that the statement is about.
    #[extract(label = "IBAN", needed, grounded, identifier = "iban")]
    pub iban: Option<String>,
    /// The currency's ISO 4217 code, such as EUR.
    #[extract(identifier = "currency")]
    pub currency: String,
    /// The first day of the period.
    #[extract(label = "First day", grounded)]
    pub from: Date,
    /// The last day of the period.
    #[extract(label = "Last day", grounded)]
    pub to: Date,
    /// The balance before the first transaction; negative if the account is overdrawn.
    #[extract(grounded(any_sign))]
    pub opening_balance: Decimal,
    /// Every transaction, in the printed order.
    #[extract(long, complete)]
    pub transactions: Vec<Transaction>,
    /// The balance after the last transaction; negative if the account is overdrawn.
    #[extract(grounded(any_sign))]
    pub closing_balance: Decimal,
}

/// One row of the statement.
#[derive(Clone, Debug, PartialEq, Eq, Extract)]
pub struct Transaction {
    /// The day it was booked. Where the row has no year, take it from the period.
    #[extract(grounded(any_year))]
    pub date: Date,
    /// The text of the row.
    pub description: String,
    /// Positive for money paid in, and negative for money paid out.
    #[extract(grounded(any_sign))]
    pub amount: Decimal,
    /// The balance, if this row prints one; negative if the account is overdrawn.
    #[extract(grounded(any_sign))]
    pub balance: Option<Decimal>,
}
