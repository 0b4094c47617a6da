//! An electronic invoice under EN 16931, with the standard's rules of calculation in the rule language. An absent amount
//! counts as 0, as the standard says.

use extract_core::prelude::*;

/// An invoice or credit note under the European standard EN 16931.
#[derive(Clone, Debug, PartialEq, Extract)]
#[extract(document = "en16931", version = 2, locked)]
#[extract(rule(br_co_10: totals.line_total == sum(lines, |l| l.net_amount), at = totals.line_total))]
#[extract(rule(br_co_11: or(totals.allowance_total, 0) == sum(allowances, |a| a.amount), at = totals.allowance_total))]
#[extract(rule(br_co_12: or(totals.charge_total, 0) == sum(charges, |c| c.amount), at = totals.charge_total))]
#[extract(rule(br_co_14: or(totals.tax_total, 0) == sum(vat_breakdown, |g| g.tax_amount), at = totals.tax_total))]
pub struct En16931 {
    /// Whether it asks for money or gives it back.
    pub kind: Kind,
    /// The document's type code from UNTDID 1001, such as 380 for a commercial invoice.
    #[extract(pattern = "^[0-9]{1,3}$")]
    pub type_code: String,
    /// The invoice's number.
    #[extract(len = 1..)]
    pub number: String,
    /// The day it was issued.
    pub issue_date: Date,
    /// The day by which it must be paid.
    pub due_date: Option<Date>,
    /// The first day of the period that is billed.
    pub period_start: Option<Date>,
    /// The last day of the period that is billed.
    pub period_end: Option<Date>,
    /// The currency's ISO 4217 code.
    #[extract(pattern = "^[A-Z]{3}$")]
    pub currency: String,
    /// The goods and services.
    #[extract(len = 1..)]
    pub lines: Vec<Line>,
    /// Reductions on the whole invoice.
    pub allowances: Vec<Adjustment>,
    /// Surcharges on the whole invoice.
    pub charges: Vec<Adjustment>,
    /// The VAT, for each category and rate.
    pub vat_breakdown: Vec<VatGroup>,
    /// The invoice's totals.
    pub totals: Totals,
}

/// The kind of document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Extract)]
pub enum Kind {
    /// It asks for money.
    Invoice,
    /// It gives money back.
    CreditNote,
}

/// One line of the invoice.
#[derive(Clone, Debug, PartialEq, Extract)]
// The standard does not tie a line's amount to its price. Peppol does.
#[extract(warn(
    peppol_r120: net_amount == quantity * unit_price / or(base_quantity, 1)
        + sum(charges, |c| c.amount) - sum(allowances, |a| a.amount),
    within = 0.02
))]
pub struct Line {
    /// The line's identifier.
    pub id: String,
    /// The item's name.
    pub name: String,
    /// How many units; negative for a return.
    pub quantity: Decimal,
    /// The unit's code from UN/ECE Recommendation 20, such as C62 or HUR.
    pub unit: String,
    /// The net price of the base quantity.
    pub unit_price: Decimal,
    /// How many units the price is for, if it is not 1.
    pub base_quantity: Option<Decimal>,
    /// Reductions on this line.
    pub allowances: Vec<Adjustment>,
    /// Surcharges on this line.
    pub charges: Vec<Adjustment>,
    /// The line's amount, before VAT.
    pub net_amount: Decimal,
    /// The line's VAT category.
    pub vat_category: VatCategory,
    /// The line's VAT rate.
    pub vat_rate: Option<Rate>,
}

/// An allowance or a charge.
#[derive(Clone, Debug, PartialEq, Extract)]
pub struct Adjustment {
    /// Its amount, before VAT.
    pub amount: Decimal,
    /// The amount that the percentage is of.
    pub base_amount: Option<Decimal>,
    /// The percentage.
    pub percent: Option<Decimal>,
    /// Its VAT category; null on a line.
    pub vat_category: Option<VatCategory>,
    /// Its VAT rate; null on a line.
    pub vat_rate: Option<Rate>,
}

/// The VAT of one category and rate.
#[derive(Clone, Debug, PartialEq, Extract)]
// The standard's Schematron allows a difference of 1, for currencies without cents and for VAT that is rounded on each
// line. Without a rate, the tax must round to 0.
#[extract(rule(
    br_co_17: tax_amount == round(taxable_amount * or(rate, 0) / 100, 2) && (or(rate, 0) != 0 || abs(tax_amount) < 0.5),
    within = 1
))]
pub struct VatGroup {
    /// The category.
    pub category: VatCategory,
    /// The rate.
    pub rate: Option<Rate>,
    /// The amount that is taxed.
    pub taxable_amount: Decimal,
    /// The tax on it.
    pub tax_amount: Decimal,
}

/// The totals of an invoice.
#[derive(Clone, Debug, PartialEq, Extract)]
#[extract(rule(br_co_13: tax_exclusive == line_total - or(allowance_total, 0) + or(charge_total, 0)))]
#[extract(rule(br_co_15: tax_inclusive == tax_exclusive + or(tax_total, 0)))]
#[extract(rule(br_co_16: payable == tax_inclusive - or(prepaid, 0) + or(rounding, 0)))]
pub struct Totals {
    /// The sum of the lines.
    pub line_total: Decimal,
    /// The sum of the invoice's allowances.
    pub allowance_total: Option<Decimal>,
    /// The sum of the invoice's charges.
    pub charge_total: Option<Decimal>,
    /// The total before VAT.
    pub tax_exclusive: Decimal,
    /// The VAT.
    pub tax_total: Option<Decimal>,
    /// The total with VAT.
    pub tax_inclusive: Decimal,
    /// What was paid in advance.
    pub prepaid: Option<Decimal>,
    /// What is added to round the amount due.
    pub rounding: Option<Decimal>,
    /// The amount due.
    pub payable: Decimal,
}

/// A VAT rate, in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Extract)]
#[extract(range = 0..=100)]
pub struct Rate(pub Decimal);

/// A VAT category from UNTDID 5305.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Extract)]
pub enum VatCategory {
    /// Standard rate.
    #[serde(rename = "S")]
    Standard,
    /// Zero rated.
    #[serde(rename = "Z")]
    Zero,
    /// Exempt.
    #[serde(rename = "E")]
    Exempt,
    /// Reverse charge.
    #[serde(rename = "AE")]
    ReverseCharge,
    /// Supply within the European Economic Area.
    #[serde(rename = "K")]
    IntraCommunity,
    /// Export.
    #[serde(rename = "G")]
    Export,
    /// Outside the scope of VAT.
    #[serde(rename = "O")]
    OutOfScope,
    /// The Canary Islands' tax.
    #[serde(rename = "L")]
    CanaryIslands,
    /// The tax of Ceuta and Melilla.
    #[serde(rename = "M")]
    CeutaMelilla,
    /// Italy's split payment.
    #[serde(rename = "B")]
    SplitPayment,
}
