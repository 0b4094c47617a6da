//! The kinds of `identifier`.

/// A kind of code whose form, check digits or register gate 3 knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identifier {
    /// A bank account, by ISO 13616.
    Iban,
    /// A bank, by ISO 9362.
    Bic,
    /// A VAT number of the European Union, with its country's prefix.
    EuVat,
    /// An article number of GS1, with 8, 12, 13 or 14 digits.
    Gtin,
    /// Digits that end in a Luhn check digit.
    Luhn,
    /// A payment reference, by ISO 11649.
    CreditorReference,
    /// A currency's three letters, by ISO 4217.
    Currency,
    /// A country's two letters, by ISO 3166-1.
    Country,
}

impl Identifier {
    /// The name that the attribute gives it.
    pub const fn name(self) -> &'static str {
        match self {
            Identifier::Iban => "iban",
            Identifier::Bic => "bic",
            Identifier::EuVat => "eu_vat",
            Identifier::Gtin => "gtin",
            Identifier::Luhn => "luhn",
            Identifier::CreditorReference => "creditor_reference",
            Identifier::Currency => "currency",
            Identifier::Country => "country",
        }
    }
}
