//! The example types take what real documents of their kinds print.

use extract_core::Source;
use extract_core::prelude::*;
use extract_examples::{En16931, Receipt};

/// Whether the sample invoice is accepted after `change`, with its totals worked out anew, and the findings' codes.
fn verdict(change: impl Fn(&mut En16931)) -> (bool, Vec<String>) {
    let mut invoice = En16931::parse(include_str!("../../../examples/samples/en16931/right.json")).unwrap();
    change(&mut invoice);
    let (tax, totals) = (invoice.vat_breakdown[0].tax_amount, &mut invoice.totals);
    (totals.tax_total, totals.tax_inclusive) = (Some(tax), totals.tax_exclusive + tax);
    totals.payable = totals.tax_inclusive - totals.prepaid.unwrap();
    let report = En16931::gate(&()).check(&invoice);
    (report.is_accepted(), report.findings().iter().map(|finding| finding.code().to_owned()).collect())
}

#[test]
fn a_line_that_is_not_its_price_times_its_quantity_is_only_a_warning() {
    assert_eq!(verdict(|invoice| invoice.lines[0].unit_price = Decimal::ONE), (true, vec!["peppol_r120".to_owned()]));
    assert!(verdict(|invoice| invoice.lines[0].base_quantity = Some(Decimal::ZERO)).0);
}

#[test]
fn vat_may_be_one_unit_off_unless_it_has_no_rate() {
    let refused = (false, vec!["br_co_17".to_owned()]);
    let with_tax = |cents| verdict(|invoice| invoice.vat_breakdown[0].tax_amount = Decimal::new(cents, 2));
    assert_eq!([3752, 3900, 3952].map(with_tax), [(); 3].map(|()| (true, vec![])));
    assert_eq!([3751, 3953, -3852].map(with_tax), [(); 3].map(|()| refused.clone()));
    let without_rate = |invoice: &mut En16931| {
        (invoice.vat_breakdown[0].rate, invoice.vat_breakdown[0].tax_amount) = (None, Decimal::new(90, 2));
    };
    assert_eq!(verdict(without_rate), refused);
}

#[test]
fn a_receipt_may_be_for_a_refund() {
    let reply = r#"{"company": null, "date": null, "address": null, "total": -23.80}"#;
    let accepted = |text: &str| Receipt::gate(&()).source(&Source::new(text)).accept(reply).is_ok();
    assert_eq!(["REFUND\nTOTAL -23.80", "TOTAL 23.80"].map(accepted), [true, false]);
}
