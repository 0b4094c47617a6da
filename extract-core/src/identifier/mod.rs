//! Whether a string is a code of some kind: its form, its check digits, or its place in a register.

mod eu_vat;

use iban::{Iban, ParseIbanError};
use iso_currency::{Country, Currency};
use smallvec::SmallVec;

use crate::shape::Identifier;

impl Identifier {
    /// Whether `text` is such a code, spaces and letter case aside.
    pub(crate) fn admits(self, text: &str) -> bool {
        let bytes = text.chars().filter(|c| !c.is_whitespace()).map(|c| u8::try_from(c).ok().filter(u8::is_ascii));
        let Some(mut bytes) = bytes.collect::<Option<SmallVec<[u8; 64]>>>() else { return false };
        bytes.make_ascii_uppercase();
        let Ok(code) = str::from_utf8(&bytes) else { return false };
        match self {
            Identifier::Iban => is_iban(code),
            Identifier::Bic => is_bic(code),
            Identifier::EuVat => eu_vat::is_valid(code),
            Identifier::Gtin => is_gtin(code),
            Identifier::Luhn => code.len() > 1 && is_digits(code) && luhn::valid(code),
            Identifier::CreditorReference => is_creditor_reference(code),
            Identifier::Currency => Currency::from_code(code).is_some(),
            Identifier::Country => is_country(code),
        }
    }

    /// The message of a finding.
    pub(crate) fn expectation(self) -> &'static str {
        match self {
            Identifier::Iban => "expected an IBAN with its country's length and the right check digits",
            Identifier::Bic => "expected a BIC of 8 or 11 characters, with a country's code as the fifth and sixth",
            Identifier::EuVat => "expected an EU VAT number with its country's prefix and the right check digits",
            Identifier::Gtin => "expected a GTIN of 8, 12, 13 or 14 digits with the right check digit",
            Identifier::Luhn => "expected digits that end in the right Luhn check digit",
            Identifier::CreditorReference => "expected a creditor reference with RF and the right check digits",
            Identifier::Currency => "expected a currency's code of three letters, such as EUR",
            Identifier::Country => "expected a country's code of two letters, such as DE",
        }
    }
}

fn is_iban(code: &str) -> bool {
    match code.parse::<Iban>() {
        Ok(_) => true,
        // Countries keep joining the registry, and some issue IBANs without it. Their check digits have held.
        Err(ParseIbanError::UnknownCountry(_)) => code.len() >= 15 && code.get(..2).is_some_and(is_country),
        Err(_) => false,
    }
}

/// Since 2014, ISO 9362 allows digits in every part but the country.
fn is_bic(code: &str) -> bool {
    matches!(code.len(), 8 | 11)
        && code.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && code.get(4..6).is_some_and(is_country)
}

fn is_gtin(code: &str) -> bool {
    use gtin_validate::{gtin8, gtin12, gtin13, gtin14};
    is_digits(code) && [gtin8::check, gtin12::check, gtin13::check, gtin14::check].iter().any(|check| check(code))
}

fn is_creditor_reference(code: &str) -> bool {
    let Some((head, reference)) = code.split_at_checked(4) else { return false };
    head.strip_prefix("RF").is_some_and(|check| is_digits(check) && ("02"..="98").contains(&check))
        && (1..=21).contains(&reference.len())
        && modulo_97(reference.chars().chain(head.chars())) == Some(1)
}

/// ISO 3166-1 leaves `XK` to its users, and banks and the European Union give it to Kosovo.
fn is_country(code: &str) -> bool {
    code.len() == 2 && (code == "XK" || code.parse::<Country>().is_ok())
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The remainder of ISO 7064's MOD 97-10, in which `A` to `Z` are 10 to 35.
fn modulo_97(mut characters: impl Iterator<Item = char>) -> Option<u32> {
    characters.try_fold(0, |remainder, c| {
        let value = c.to_digit(36)?;
        Some((remainder * if value < 10 { 10 } else { 100 } + value) % 97)
    })
}
