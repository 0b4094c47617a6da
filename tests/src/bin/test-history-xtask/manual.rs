//! The example of migrations in `docs/drift.md`.

mod old {
    use extract_core::prelude::*;

    #[derive(Extract)]
    #[extract(document = "order_old", version = 1)]
    pub struct Order {
        pub number: String,
        pub discount: Option<u16>, // in cents
    }
}

mod new {
    use extract_core::prelude::*;
    use extract_core::{MigrationError, StoredValue};

    #[derive(Extract)]
    #[extract(document = "order", version = 2, migrate(from = 1, with = cents_to_amount))]
    pub struct Order {
        #[extract(renamed_from("number", before = 2))]
        pub order_number: String,
        pub discount: Decimal,
    }

    fn cents_to_amount(order: &mut StoredValue) -> Result<(), MigrationError> {
        let cents: i64 = order.get("/discount")?;
        order.set("/discount", Decimal::new(cents, 2))
    }
}

mod mended {
    use extract_core::prelude::*;
    use extract_core::{MigrationError, StoredValue};

    #[derive(Extract)]
    #[extract(document = "order_mended", version = 2, migrate(from = 1, with = cents_to_amount))]
    pub struct Order {
        #[extract(renamed_from("number", before = 2))]
        pub order_number: String,
        pub discount: Decimal,
    }

    fn cents_to_amount(order: &mut StoredValue) -> Result<(), MigrationError> {
        let cents = order.get::<Option<i64>>("/discount")?.unwrap_or(0);
        order.set("/discount", Decimal::new(cents, 2))
    }
}
