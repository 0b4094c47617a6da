//! OCR, page images, and mail and office files for the engine of extract-core.
//!
//! [`Formats`] is a [`Decoder`](extract_core::engine::source::Decoder). Give it to an engine or to one file:
//!
//! ```
//! use extract_core::engine::source::InputFile;
//! use extract_formats::Formats;
//!
//! let html = "<h1>Receipt</h1><table><tr><td>Total<td>8.25</table>";
//! let file = InputFile::from_bytes(html).with_name("receipt.html").with_decoder(Formats::new());
//! assert_eq!(file.decode()?.source().text(), "Receipt\n| Total | 8.25 |");
//! # Ok::<(), extract_core::engine::source::SourceError>(())
//! ```
//!
//! Files are read in the calling process unless you opt in to [`Isolation`]. Without it, a crafted file can use up that
//! process's memory or keep a thread busy.

mod charset;
mod formats;
mod html;
mod isolation;
mod kind;
mod lines;
mod mail;
mod ocr;
mod office;
mod pages;
mod process;
mod task;
mod tree;
mod truncation;

pub use formats::Formats;
pub use isolation::Isolation;
pub use ocr::Ocr;
pub use pages::PageImage;
