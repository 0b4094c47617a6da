//! What a model reads: text, ordered chunks, PDFs and images, each as an [`Input`].
//!
//! Nothing is cut short. What is too large or cannot be read is a [`SourceError`].

mod error;
mod file;
pub(super) mod input;
mod layout;
mod pages;
mod passages;
mod pdf;

pub use error::SourceError;
pub use file::{InputFile, is_document};
pub use input::Input;
pub use layout::is_layout;
pub use pages::Pages;
