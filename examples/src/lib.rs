//! Example document types. Each has a folder here, and replies to try in `samples/`.

pub mod en16931;
pub mod invoice;
pub mod order;
pub mod receipt;
pub mod till_receipt;

pub use en16931::En16931;
pub use invoice::Invoice;
pub use order::{Catalog, Order};
pub use receipt::Receipt;
pub use till_receipt::TillReceipt;
