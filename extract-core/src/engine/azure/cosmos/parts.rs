//! Splitting what is too large for an item, and joining it again.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::container::Partition;
use super::fault::{Fault, retrying};
use super::items::{Part, Parts, Stored};
use crate::engine::hex;
use crate::engine::store::StoreError;

/// A batch may have 2 MB, and carries four things that can be large: the record, summaries, data and the source.
const WHOLE_BYTES: usize = 400_000;
/// An item may have 2 MB, and JSON at most doubles when it is put in a string.
const PART_BYTES: usize = 900_000;

/// The parts of one commit, which are written ahead of it.
pub(super) struct Staging<'a> {
    partition: &'a Partition<'a>,
    follows: u64,
    /// Unique to this commit, so that rivals never write to one part.
    pub(super) commit: String,
    pub(super) staged: Vec<Parts>,
}

impl<'a> Staging<'a> {
    pub(super) fn new(partition: &'a Partition<'a>, follows: u64) -> Result<Staging<'a>, Fault> {
        let commit = hex::unique().map_err(|cause| Fault::Final(StoreError::no_randomness(cause)))?;
        Ok(Staging { partition, follows, commit, staged: Vec::new() })
    }

    pub(super) async fn store<T: Serialize>(&mut self, content: T, erasable: bool) -> Result<Stored<T>, Fault> {
        let json = serde_json::to_string(&content).map_err(|_| Fault::damaged())?;
        if json.len() <= WHOLE_BYTES {
            return Ok(Stored::Whole(content));
        }
        self.store_in_parts(&json, erasable).await.map(Stored::Parts)
    }

    /// Writes JSON as parts, however small it is.
    pub(super) async fn store_in_parts(&mut self, json: &str, erasable: bool) -> Result<Parts, Fault> {
        let (mut pieces, mut rest) = (Vec::new(), json);
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(PART_BYTES));
            pieces.push(piece);
            rest = after;
        }
        let parts = Parts { name: format!("{}-{}", self.commit, self.staged.len()), count: pieces.len() };
        self.staged.push(parts.clone());
        for (index, piece) in pieces.into_iter().enumerate() {
            let (name, commit) = (parts.name.clone(), self.commit.clone());
            let part = Part { name, index, commit, follows: self.follows, erasable, text: piece.to_owned() };
            retrying(|| self.partition.put(&part)).await?;
        }
        Ok(parts)
    }
}

/// It fails with [`Fault::Raced`] if a part is gone, as it is once a later commit has replaced or erased it.
pub(super) async fn join<T: DeserializeOwned>(partition: &Partition<'_>, stored: Stored<T>) -> Result<T, Fault> {
    let Parts { name, count } = match stored {
        Stored::Whole(content) => return Ok(content),
        Stored::Parts(parts) => parts,
    };
    let mut json = String::new();
    for index in 0..count {
        json.push_str(&partition.read::<Part>(&Part::id_of(&name, index)).await?.ok_or(Fault::Raced)?.content.text);
    }
    serde_json::from_str(&json).map_err(|_| Fault::damaged())
}

/// Removes parts that nothing names. If that fails they only take up room, until the record is erased.
pub(super) async fn discard(partition: &Partition<'_>, unused: &[Parts]) {
    for Parts { name, count } in unused {
        for index in 0..*count {
            if partition.remove(&Part::id_of(name, index)).await.is_err() {
                return tracing::warn!("unused parts of a record were not removed");
            }
        }
    }
}
