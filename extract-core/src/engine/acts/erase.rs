//! What else goes when a record is erased: the parts of a file, and the file of a part.

use std::time::Duration;

use crate::engine::error::{Error, ErrorKind};
use crate::engine::hex;
use crate::engine::key::{Key, Status};
use crate::engine::record::{Action, FILES, Part, Record};
use crate::engine::records::{Change, Records};
use crate::engine::store::StoreError;

impl Records {
    /// Erases a record, and all that holds its pages too. Erasing it again finishes what a crash has left.
    pub(super) async fn erase_with_kin(&self, record: Record, actor: &str) -> Result<Record, Error> {
        let file = match record.part_of() {
            _ if record.document() == FILES || record.is_replaced() => None,
            Some(file) => self.get(&file).await?,
            // A file that was read before it was sorted has a record which does not know of that.
            None if record.key().is_hash() => self.get(&Key::new(FILES, record.id())).await?,
            None => None,
        };
        for file in file.iter().chain([&record]) {
            self.require_settled(file).await?;
        }
        let tombstone = self.erase_alone(record, actor).await?;
        self.erase_all(held_by(&tombstone), actor).await?;
        if let Some(file) = file {
            self.forget_part(file, tombstone.key(), actor).await?;
        }
        Ok(tombstone)
    }

    /// Removes the whole original, its text and the prompt that sorted it. The other parts keep their own text.
    async fn forget_part(&self, mut file: Record, key: &Key, actor: &str) -> Result<(), Error> {
        let Some(sorting) = file.body.sorting.clone() else { return Ok(()) };
        let Some(part) = sorting.parts.iter().find(|part| part.key() == *key) else { return Ok(()) };
        self.erase_all(sorting.former.iter().filter(|former| former.overlaps(part)).map(Part::key).collect(), actor)
            .await?;
        for other in &sorting.parts {
            if self.store.record(&other.key()).await?.is_none_or(|row| row.status() != Status::Erased) {
                file.body.original = None;
                return self.write(Change::new(file, Action::ErasePart, actor)).await.map(drop);
            }
        }
        self.erase_all(vec![file.key], actor).await
    }

    /// Erases these records, and whatever they hold.
    async fn erase_all(&self, mut keys: Vec<Key>, actor: &str) -> Result<(), Error> {
        let mut seen = std::collections::HashSet::new();
        while let Some(key) = keys.pop() {
            let Some(record) = self.get(&key).await?.filter(|_| !seen.contains(&key)) else { continue };
            self.require_settled(&record).await?;
            let held = held_by(&record);
            // A tombstone keeps a prompt only if an attempt has failed since it was erased.
            let is_bare = record.status == Status::Erased && record.body.attempts == 0 && record.failed_at().is_none();
            match if is_bare { Ok(record) } else { self.erase_alone(record, actor).await } {
                Err(error) if error.kind() == ErrorKind::Conflict => keys.push(key),
                erased => {
                    seen.insert(erased?.key);
                    keys.extend(held);
                }
            }
        }
        Ok(())
    }

    /// Fails while a worker writes the parts of `file`, as it could write one after the erasure.
    async fn require_settled(&self, file: &Record) -> Result<(), Error> {
        if !file.awaits_its_parts() {
            return Ok(());
        }
        let holder = hex::unique().map_err(StoreError::no_randomness)?;
        if !self.store.claim(file.key(), &holder, Duration::from_secs(1)).await? {
            return Err(Error::new(ErrorKind::Busy, "a worker is writing the parts of this file; try again"));
        }
        Ok(self.store.release(file.key(), &holder).await?)
    }
}

/// The records that came of a container or of a sorted file.
fn held_by(record: &Record) -> Vec<Key> {
    let parts = record.body.sorting.iter().flat_map(|sorting| sorting.parts.iter().chain(&sorting.former));
    parts.map(Part::key).chain(record.parts().iter().map(|id| Key::new(record.document(), id))).collect()
}
