//! Who may call the service, and what each of them may do.

mod access;
mod file;
mod role;
mod user;

pub use access::Access;
pub use file::UsersFile;
pub(crate) use role::Permission;
pub use role::Role;
pub(crate) use user::{User, random_text};
