//! `cargo xtask`: the commands, for the example types.

fn main() -> std::process::ExitCode {
    let xtask = extract_xtask::Xtask::new().context::<extract_examples::Catalog>();
    #[cfg(feature = "engine")]
    let xtask = {
        use extract_examples::supplier_invoice::{OpenOrders, SupplierInvoice};
        xtask.check::<SupplierInvoice>(OpenOrders::sample())
    };
    xtask.run()
}
