//! What a model reads: text, ordered chunks, PDFs and images, each as an [`Input`].
//!
//! Nothing is cut short. What is too large or cannot be read is a [`SourceError`].

mod error;
pub(super) mod file;
pub(super) mod input;
pub(super) mod layout;
mod pages;
mod passages;
mod pdf;

pub use error::SourceError;
pub use file::InputFile;
pub use input::Input;
pub use pages::Pages;
