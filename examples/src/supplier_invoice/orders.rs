//! A check from outside the type: the purchase order that an invoice quotes must exist, and have that much left open.

use std::collections::HashMap;

use extract_core::engine::model::BoxFuture;
use extract_core::engine::{Check, CheckError, CheckFinding, Subject};
use extract_core::prelude::*;

use super::SupplierInvoice;

/// The net amount that is still open on each purchase order, by its number.
#[derive(Clone, Debug)]
pub struct OpenOrders(pub HashMap<String, Decimal>);

impl OpenOrders {
    /// The order that the sample invoice quotes.
    pub fn sample() -> OpenOrders {
        OpenOrders(HashMap::from([("PO-7731".to_owned(), Decimal::new(1200, 0))]))
    }

    /// A real program would ask its ERP here. An error then blocks the invoice until the ERP answers.
    async fn open_amount(&self, order: &str) -> Result<Option<Decimal>, CheckError> {
        Ok(self.0.get(order).copied())
    }
}

impl Check for OpenOrders {
    fn name(&self) -> &str {
        "purchase_order"
    }

    fn run<'a>(&'a self, subject: Subject<'a>) -> BoxFuture<'a, Result<Vec<CheckFinding>, CheckError>> {
        Box::pin(async move {
            let SupplierInvoice { order_number, net_total, .. } =
                SupplierInvoice::parse(subject.record().value().unwrap_or_default())?;
            let Some(order) = order_number else { return Ok(Vec::new()) };
            let finding = match self.open_amount(&order).await? {
                None => CheckFinding::error("/order_number", "unknown_order", "expected one of our purchase orders")
                    .with_explanation(format!("We have no purchase order {order}.")),
                Some(open) if net_total > open => {
                    CheckFinding::error("/net_total", "over_order", "expected no more than is open on the order")
                        .with_read("/order_number")
                        .with_explanation(format!(
                            "Only {open} is open on {order}, and this invoice is for {net_total}."
                        ))
                }
                Some(_) => return Ok(Vec::new()),
            };
            Ok(vec![finding])
        })
    }
}
