//! Example document types. Each has a folder here, and replies to try in `samples/`.

pub mod bank_statement;
pub mod en16931;
pub mod invoice;
pub mod order;
pub mod receipt;
pub mod supplier_invoice;
pub mod till_receipt;

pub use bank_statement::BankStatement;
pub use en16931::En16931;
pub use invoice::Invoice;
pub use order::{Catalog, Order};
pub use receipt::Receipt;
pub use supplier_invoice::SupplierInvoice;
pub use till_receipt::TillReceipt;
