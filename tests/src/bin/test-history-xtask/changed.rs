//! A pair of types for each kind of change.

use extract_core::prelude::*;
use extract_core::{MigrationError, StoredValue};

fn keep(_: &mut StoredValue) -> Result<(), MigrationError> {
    Ok(())
}

fn is_known<T>(_: &T) -> bool {
    true
}

/// Every attribute that no schema shows is added.
mod words {
    use super::*;

    #[derive(Extract)]
    #[extract(document = "words_old", rule(fits: total < 9), rule(known, with = is_known))]
    struct Old {
        iban: String,
        #[extract(grounded)]
        due: Date,
        #[extract(grounded)]
        total: u8,
    }

    #[derive(Extract)]
    #[extract(document = "words", key(iban, total))]
    #[extract(rule(fits: total < 9, waive = never, explain = "{{It}} is {total}."))]
    #[extract(rule(known, with = is_known, reads(iban), waive = approver))]
    struct New {
        #[extract(identifier = "iban")]
        iban: String,
        #[extract(grounded(any_year))]
        due: Date,
        #[extract(grounded(any_sign))]
        total: u8,
    }

    #[derive(Extract)]
    #[extract(document = "labelled", rule(fits: total < 9), rule(known, with = is_known))]
    struct Labelled {
        #[extract(label = "Account")]
        iban: String,
        #[extract(grounded)]
        due: Date,
        #[extract(grounded, label = "Total due")]
        total: u8,
    }
}

mod before_renames {
    use super::*;

    #[derive(Extract)]
    #[extract(document = "bill_old", key(number))]
    struct Bill {
        #[extract(needed)]
        number: Option<String>,
        #[extract(len = 1..)]
        rows: Vec<Line>,
        paid: Paid,
    }

    #[derive(Extract)]
    struct Line {
        #[extract(from_str)]
        host: std::net::Ipv4Addr,
        #[serde(flatten)]
        tax: Tax,
    }

    #[derive(Extract)]
    struct Tax {
        #[extract(grounded, range = 0..=100)]
        rate: u8,
    }

    #[derive(Extract)]
    #[serde(tag = "by")]
    enum Paid {
        Coins,
        Visa {
            #[extract(needed)]
            pan: Option<String>,
        },
    }
}

/// `Bill` with every name changed. `$most` is the greatest rate, and `$says` is whether the attributes tell the old names.
macro_rules! renamed {
    ($module:ident, $name:literal, $most:literal, $says:tt) => {
        mod $module {
            use super::*;

            #[derive(Extract)]
            #[extract(document = $name, version = 2, key(bill_number))]
            struct Bill {
                #[extract(needed)]
                #[cfg_attr($says, extract(renamed_from("number", before = 2)))]
                bill_number: Option<String>,
                #[extract(len = 1..)]
                #[cfg_attr($says, extract(renamed_from("rows", before = 2)))]
                lines: Vec<Line>,
                paid: Paid,
            }

            #[derive(Extract)]
            struct Line {
                #[extract(from_str)]
                host: std::net::Ipv4Addr,
                #[serde(flatten)]
                tax: Tax,
            }

            #[derive(Extract)]
            struct Tax {
                #[extract(grounded, range = 0..=$most)]
                #[cfg_attr($says, extract(renamed_from("rate", before = 2)))]
                percent: u8,
            }

            #[derive(Extract)]
            #[serde(tag = "by")]
            enum Paid {
                #[cfg_attr($says, extract(renamed_from("Coins", before = 2)))]
                Cash,
                #[cfg_attr($says, extract(renamed_from("Visa", before = 2)))]
                Card {
                    #[extract(needed)]
                    #[cfg_attr($says, extract(renamed_from("pan", before = 2)))]
                    digits: Option<String>,
                },
            }
        }
    };
}

renamed!(declared, "bill", 100, true);
renamed!(undeclared, "bill_undeclared", 100, false);
renamed!(narrowed, "bill_narrowed", 50, true);

/// Two fields of one type change places.
mod swapped {
    use super::*;

    #[derive(Extract)]
    #[extract(document = "parties_old")]
    struct Old {
        buyer: String,
        seller: String,
        town: String,
    }

    #[derive(Extract)]
    #[extract(document = "parties", version = 2)]
    struct New {
        #[extract(renamed_from("seller", before = 2))]
        buyer: String,
        #[extract(renamed_from("buyer", before = 2))]
        seller: String,
        #[extract(renamed_from("town", before = 2))]
        city: String,
        #[extract(since = 2)]
        town: Option<bool>,
    }

    /// No field is like one that has gone, but for the last.
    #[derive(Extract)]
    #[extract(document = "parties_replaced")]
    struct Replaced {
        count: u8,
        paid: bool,
        home_town: String,
    }
}

/// A lower limit is a break that has no witness.
mod limited {
    use super::*;

    #[derive(Extract)]
    #[extract(document = "note_old", version = 2, migrate(from = 1, with = keep))]
    struct Old {
        #[extract(renamed_from("words", before = 2))]
        text: String,
    }

    #[derive(Extract)]
    #[extract(document = "note", version = 3, max_bytes = 99, migrate(from = 1, with = keep))]
    struct New {
        #[extract(renamed_from("words", before = 2))]
        text: String,
    }

    #[derive(Extract)]
    #[extract(document = "note_stepped", version = 3, max_bytes = 99)]
    #[extract(migrate(from = 1, with = keep), migrate(from = 2, with = keep))]
    struct Stepped {
        #[extract(renamed_from("words", before = 2))]
        text: String,
    }

    #[derive(Extract)]
    #[extract(document = "note_forgetful", version = 2)]
    struct Forgetful {
        text: String,
    }
}

/// Plain types for a service, which must read the older names too.
mod bound {
    use super::*;

    #[derive(Extract)]
    #[extract(document = "letter", version = 3)]
    struct Letter {
        #[extract(renamed_from("to", before = 2), renamed_from("recipient", before = 3))]
        addressee: String,
        post: Post,
    }

    #[derive(Extract)]
    enum Post {
        #[extract(renamed_from("Plane", before = 3))]
        Air,
    }
}
