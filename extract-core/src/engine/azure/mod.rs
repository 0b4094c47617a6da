//! Azure: records in Cosmos DB, chunks from AI Search, and sign-in with keys or Microsoft Entra ID.

mod address;
mod chunks;
mod cosmos;
mod credential;
mod entra;
mod overlap;
mod search;

pub use cosmos::Cosmos;
pub use credential::Credential;
pub use entra::Entra;
pub use search::Search;
