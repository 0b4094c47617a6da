//! What a model reads: text, ordered chunks, PDFs and images, each as an [`Input`].
//!
//! Nothing is cut short. What is too large or cannot be read is a [`SourceError`].

mod decoder;
mod embedded;
mod error;
mod file;
mod folder;
pub(super) mod input;
mod layout;
mod messages;
mod pages;
mod part;
mod passages;
mod pdf;
mod serialized;

pub use decoder::Decoder;
pub(crate) use decoder::Decoders;
pub use embedded::EmbeddedFile;
pub use error::SourceError;
pub use file::InputFile;
pub use folder::FoundFiles;
pub use input::Input;
pub use pages::Pages;
pub(crate) use part::Pictured;
