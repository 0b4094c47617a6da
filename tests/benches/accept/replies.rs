//! Replies as a model writes them under a strict schema: compact, and in the schema's order. An invalid one breaks one
//! constraint, so that every validating peer can see it.

use extract_core::Decimal;

pub fn receipt(valid: bool) -> String {
    let total = if valid { "23.80" } else { "-23.80" };
    format!(
        r#"{{"company":"Harbour Hardware","date":"2026-03-14","address":"12 Quay Street, Port Ellis","total":{total}}}"#
    )
}

pub fn invoice(count: usize, valid: bool) -> String {
    let (mut random, mut subtotal) = (fastrand::Rng::with_seed(1), Decimal::ZERO);
    let mut line = |_| {
        let (quantity, price) = (Decimal::from(random.u8(1..40)), Decimal::new(random.i64(50..50_000), 2));
        subtotal += quantity * price;
        format!(r#"{{"quantity":{quantity},"unit_price":{price},"amount":{}}}"#, quantity * price)
    };
    let lines = (0..count).map(&mut line).collect::<Vec<_>>().join(",");
    let (vat, rate) = ((subtotal * Decimal::new(19, 2)).round_dp(2), if valid { 19 } else { 190 });
    format!(
        r#"{{"invoice_date":"2026-04-13","due_date":"2026-05-13","currency":"EUR","incoterm":"DAP","lines":[{lines}],"subtotal":{subtotal},"vat_rate":{rate},"vat_amount":{vat},"total_amount":{}}}"#,
        subtotal + vat
    )
}

pub fn statement(count: usize, valid: bool) -> String {
    let (mut random, mut balance) = (fastrand::Rng::with_seed(2), Decimal::ONE_THOUSAND);
    let mut row = |index: usize| {
        let amount = Decimal::new(random.i64(-90_000..100_000), 2);
        let text = if valid || index != count / 2 {
            format!("Card payment, reference {}", random.u32(..))
        } else {
            String::new()
        };
        balance += amount;
        format!(r#"{{"date":"2026-04-{:02}","text":"{text}","amount":{amount},"balance":{balance}}}"#, index % 28 + 1)
    };
    let rows = (0..count).map(&mut row).collect::<Vec<_>>().join(",");
    format!(r#"{{"opening":1000,"rows":[{rows}],"closing":{balance}}}"#)
}

/// Rows whose ids stand between `quote`s.
pub fn references(count: usize, quote: &str) -> String {
    let rows: Vec<String> =
        (0..count).map(|index| format!(r#"{{"id": {quote}{}{quote}, "amount": 1}}"#, 100_000 + index)).collect();
    format!(r#"{{"rows": [{}]}}"#, rows.join(", "))
}
