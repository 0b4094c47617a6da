//! A type with a long list, documents of any length, and a model that reads whatever pages it is given.

use extract_core::prelude::*;

#[derive(Debug, Extract)]
#[extract(document = "ledger", rule(adds_up: sum(rows, |row| row.amount) == total))]
pub struct Ledger {
    #[extract(grounded)]
    pub account: String,
    #[extract(long, complete)]
    pub rows: Vec<Row>,
    pub total: Decimal,
}

#[derive(Debug, Extract)]
pub struct Row {
    #[extract(grounded)]
    pub item: String,
    #[extract(grounded)]
    pub amount: Decimal,
}

/// Only the first page has the account and the table's header, and only the last has the total.
pub fn ledger(pages: usize, rows: usize) -> String {
    let page = |page| (1..=rows).map(|row| format!("Bolt-P{page}R{row:<6}    {row}.00\n")).collect::<String>();
    let body = (1..=pages).map(page).collect::<Vec<_>>().join("\n\u{c}\n");
    format!(
        "Account A7\n\nItem                Amount\n{body}\nTotal               {}.00\n",
        pages * rows * (rows + 1) / 2
    )
}

/// The numbers of the pages whose rows `text` asks for, as in `3-4`.
pub fn pages_in(text: &str) -> String {
    let pages: Vec<_> = own_rows(text).map(|(item, _)| item[6..].split('R').next().unwrap()).collect();
    format!("{}-{}", pages[0], pages[pages.len() - 1])
}

/// The right reply, unless it would have more than `most` rows.
pub fn read(text: &str, most: usize) -> Option<String> {
    let rows: Vec<_> =
        own_rows(text).map(|(item, amount)| format!(r#"{{"item":"{item}","amount":{amount}}}"#)).collect();
    let after = |word: &str| text.lines().rev().find_map(|line| Some(line.strip_prefix(word)?.trim()));
    let (account, total) = (serde_json::json!(after("Account")), after("Total").unwrap_or("null"));
    (rows.len() <= most).then(|| format!(r#"{{"account":{account},"rows":[{}],"total":{total}}}"#, rows.join(",")))
}

fn own_rows(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let own = text.lines().take_while(|line| *line != "[The next page begins]");
    own.filter(|line| line.starts_with("Bolt-P"))
        .filter_map(|line| line.split_once(' '))
        .map(|(item, amount)| (item, amount.trim()))
}
