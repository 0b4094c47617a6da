//! What the function of a `migrate` step works with.

use std::borrow::Cow;
use std::{fmt, mem};

use super::tree::{Node, Value};
use crate::extract::Extract;
use crate::json::Json;
use crate::read::{Reading, read};
use crate::write::wire;

const NO_VALUE: &str = "expected a value here";
const NO_PLACE: &str = "expected a key of an object, the index of an item, or `-` for the end of a list";

/// A stored document, which the function of a `migrate` step changes in place.
///
/// The step sees the document as the version `from` wrote it, under that version's names. Values are named by JSON
/// Pointers, and are read and written as any type that can stand in a document, so no digit is lost.
///
/// ```
/// use extract_core::prelude::*;
/// use extract_core::{MigrationError, StoredValue};
///
/// #[derive(Extract)]
/// #[extract(document = "order", version = 2, migrate(from = 1, with = cents_to_amounts))]
/// struct Order {
///     lines: Vec<Line>,
/// }
///
/// #[derive(Extract)]
/// struct Line {
///     amount: Decimal,
/// }
///
/// fn cents_to_amounts(order: &mut StoredValue) -> Result<(), MigrationError> {
///     order.each("/lines", |line| {
///         let cents: i64 = line.get("/cents")?;
///         line.remove("/cents")?;
///         line.set("/amount", Decimal::new(cents, 2))
///     })
/// }
///
/// let order = Order::open(r#"{"lines": [{"cents": 1990}]}"#, 1)?;
/// assert_eq!(order.to_json(), r#"{"lines":[{"amount":19.90}]}"#);
/// # Ok::<(), extract_core::Rejection>(())
/// ```
pub struct StoredValue(pub(super) Node);

impl StoredValue {
    /// Whether there is a value at `pointer`. A null counts as one.
    pub fn contains(&self, pointer: &str) -> bool {
        self.0.find(pointer).is_some()
    }

    /// Reads the value at `pointer`.
    ///
    /// # Errors
    ///
    /// There is no such value, or it is no `T`.
    pub fn get<T: Extract>(&self, pointer: &str) -> Result<T, MigrationError> {
        let text = self.0.find(pointer).ok_or_else(|| MigrationError::new(pointer, NO_VALUE))?.to_json().to_string();
        read(text.as_bytes(), Reading { max_bytes: usize::MAX, version: None, cap: 1 }, T::__read).map_err(|report| {
            match report.findings().first() {
                Some(finding) => {
                    MigrationError { path: format!("{pointer}{}", finding.path), reason: finding.message.clone() }
                }
                None => MigrationError::new(pointer, NO_VALUE),
            }
        })
    }

    /// Puts `value` at `pointer`, in place of any value that is there.
    ///
    /// An object on the way that is absent or null is made. The segment `-` adds an item to the end of a list.
    ///
    /// # Errors
    ///
    /// The pointer leads through a string, a number or a boolean, or past the end of a list.
    pub fn set(&mut self, pointer: &str, value: impl Extract) -> Result<(), MigrationError> {
        let json = Json::parse(wire(&|sink| value.__write(sink)))
            .map_err(|_| MigrationError::new(pointer, "expected a value that is nested less deeply"))?;
        let node = self.0.find_or_add(pointer).ok_or_else(|| MigrationError::new(pointer, NO_PLACE))?;
        // A value that stays as it was keeps its amendments and waivers.
        if node.to_json() != json {
            *node = Node::made(json);
        }
        Ok(())
    }

    /// Removes the value at `pointer` from its object or its list.
    ///
    /// # Errors
    ///
    /// There is no such value.
    pub fn remove(&mut self, pointer: &str) -> Result<(), MigrationError> {
        self.0.remove(pointer).map(drop).ok_or_else(|| MigrationError::new(pointer, NO_VALUE))
    }

    /// Moves a value as it is. In a record, its amendments, waivers and location go with it.
    ///
    /// `to` is a pointer as for [`set`](Self::set). It may lie below `from`, which wraps the value in an object or a list.
    ///
    /// # Errors
    ///
    /// There is no value at `from`, `to` leads nowhere, or a value other than null is there already.
    pub fn move_to(&mut self, from: &str, to: &str) -> Result<(), MigrationError> {
        let source = self.0.find_mut(from).ok_or_else(|| MigrationError::new(from, NO_VALUE))?;
        let moved = mem::replace(source, Node::NULL);
        let reason = match self.0.find_or_add(to) {
            Some(target) if target.is_null() => {
                *target = moved;
                let wraps = to.strip_prefix(from).is_some_and(|below| below.is_empty() || below.starts_with('/'));
                return if wraps { Ok(()) } else { self.remove(from) };
            }
            Some(_) => "expected no value here, as the move would replace it",
            None => NO_PLACE,
        };
        // The step may go on after an error, so the value is put back.
        if let Some(source) = self.0.find_mut(from) {
            *source = moved;
        }
        Err(MigrationError::new(to, reason))
    }

    /// Calls `change` on each item of the list at `pointer`. A null has no items. Within `change`, pointers start at the
    /// item, and `""` is the item itself.
    ///
    /// # Errors
    ///
    /// There is no such list, or `change` fails.
    pub fn each(
        &mut self,
        pointer: &str,
        mut change: impl FnMut(&mut StoredValue) -> Result<(), MigrationError>,
    ) -> Result<(), MigrationError> {
        let items = match self.0.find_mut(pointer).map(|node| &mut node.value) {
            Some(Value::List(items)) => items,
            Some(Value::Scalar(Json::Null)) => return Ok(()),
            _ => return Err(MigrationError::new(pointer, "expected a list here")),
        };
        for (index, node) in items.iter_mut().enumerate() {
            let mut item = StoredValue(mem::replace(node, Node::NULL));
            let outcome = change(&mut item);
            *node = item.0;
            outcome.map_err(|error| MigrationError { path: format!("{pointer}/{index}{}", error.path), ..error })?;
        }
        Ok(())
    }
}

/// It shows no document data.
impl fmt::Debug for StoredValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StoredValue").finish_non_exhaustive()
    }
}

/// Why a `migrate` step failed. It becomes the finding `migration`, which also names the step's version.
#[derive(Clone, Debug)]
pub struct MigrationError {
    pub(super) path: String,
    pub(super) reason: Cow<'static, str>,
}

impl MigrationError {
    /// A fault of the value at `pointer`. The reason is a constant, so that no document data can reach a log.
    pub fn new(pointer: &str, reason: &'static str) -> MigrationError {
        MigrationError { path: pointer.to_owned(), reason: reason.into() }
    }
}

impl fmt::Display for MigrationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = if self.path.is_empty() { "" } else { " at " };
        write!(f, "a migration failed{at}{}: {}", self.path, self.reason)
    }
}

impl std::error::Error for MigrationError {}
