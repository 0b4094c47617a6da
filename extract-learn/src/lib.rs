//! A second reader, which catches the value that is printed in a document but is not the one that a field means.
//!
//! A [`Learner`] takes [`Example`]s, each a source with its right value, and gives a [`Reader`]. The reader gives each
//! learned field of another value a [`Score`]: its confidence, and the reader's own [`Choice`]. Values are JSON text in
//! the type's wire form, and fields are JSON Pointers. It needs no model and no service.
//!
//! ```
//! use extract_core::Source;
//! use extract_learn::{Example, Learner, Reader};
//!
//! let bill = |due: u32| Source::new(format!("Amount due {due}.50\nCredit limit {}.00", due * 37 % 90 + 10));
//! let examples = (10..40).map(|due| Example::new(bill(due), format!(r#"{{"due": {due}.50}}"#)));
//! let file = Learner::new("bill", 1).learn(examples)?.to_json();
//!
//! let reader = Reader::from_json(&file)?;
//! let scores = reader.score(&bill(50), r#"{"due": 60.00}"#)?;
//! assert!(scores[0].is_doubted());
//! assert_eq!(scores[0].choice().map(|choice| choice.json()), Some("50.50"));
//! # Ok::<(), extract_learn::Error>(())
//! ```
//!
//! | Task | Items |
//! |---|---|
//! | learn | [`Learner`], [`Example`]; with the feature `engine`, `reviewed_examples` takes them from a store |
//! | save, load, follow renames | [`Reader::to_json`], [`Reader::from_json`], [`Reader::with_version`] |
//! | doubt a value | [`Reader::score`]; with the feature `engine`, `SecondReader` is a `Check` that gives `doubted` |
//! | replace a value | [`Reader::with_mode`] and [`Mode::Correct`], then [`Score::correction`] |
//! | bound the share of wrong documents | [`Learner::with_max_wrong`], a [`Rate`], and [`Reader::certification`] |
//! | hold the bound against audits | [`Audits`] |
//!
//! A confidence is no error rate. Only a [`Certification`] and [`Audits`] say how many wrong documents pass.

mod bound;
mod candidates;
#[cfg(feature = "engine")]
mod engine;
mod error;
mod file;
mod graph;
mod hash;
mod learner;
mod lesson;
mod model;
mod reader;
mod score;
mod training;
mod value;

pub use bound::{Audits, Certification, Rate};
#[cfg(feature = "engine")]
pub use engine::{SecondReader, reviewed_examples};
pub use error::Error;
pub use learner::{Example, Learner};
pub use reader::{Mode, Reader};
pub use score::{Choice, Score};

/// Runs the example of the manual's page.
#[cfg(doctest)]
#[doc = include_str!("../../docs/learn.md")]
struct Manual;
