//! The checks of the capabilities that a store declares. A store that does not declare one has nothing to prove of it.

use futures_util::future::join_all;
use jiff::Timestamp;

use super::{Checked, Suite, commit, ensure, fails};
use crate::engine::key::Key;
use crate::engine::store::{Commit, IndexRow, KeyIndex, StoreError, StoreErrorKind};
use crate::engine::stored_file::StoredFile;

const DEFINITION: &str = "definition";

/// The row of a record whose trail has `entries` entries, and that holds `hash`.
fn holding(key: &Key, entries: u64, hash: &str) -> IndexRow {
    IndexRow::new(key.clone(), entries, DEFINITION, Some(hash.into()), Some((hash.into(), Timestamp::UNIX_EPOCH)))
}

/// The commit of entry `number`, which must be the first to hold `hash`.
fn claiming(key: &Key, number: u64, hash: &str) -> Commit {
    Commit { index: Some(holding(key, number, hash)), claims_key: true, ..commit(key, number, "claims") }
}

impl Suite<'_> {
    pub(super) async fn a_file_goes_with_its_last_record(&self) -> Checked {
        let Some(files) = self.store.file_store() else { return Ok(()) };
        // Past 2 MB, with every value of a byte, and unlike the file of any other run.
        let bytes: Vec<u8> = (0..=u8::MAX).cycle().take(2_200_000).chain(self.document.bytes()).collect();
        let file = StoredFile::new("application/pdf", bytes.into());
        let with_file = |key, number| Commit { files: vec![file.clone()], ..commit(key, number, "has a file") };
        let has_file =
            async |key| Ok::<_, StoreError>(files.file(key, file.hash()).await?.map(|bytes| bytes == file.bytes()));
        let (a, b) = (self.key("a"), self.key("b"));
        fails(self.store.commit(with_file(&a, 2)).await, StoreErrorKind::Conflict)?;
        ensure(has_file(&a).await?.is_none(), "a commit that fails keeps no file")?;
        for next in [with_file(&a, 1), with_file(&a, 2), commit(&a, 3, "keeps the file"), with_file(&b, 1)] {
            self.store.commit(next).await?;
        }
        ensure(has_file(&a).await? == Some(true), "a file comes back byte for byte")?;
        self.store.commit(Commit { erases: true, ..commit(&a, 4, "erased") }).await?;
        self.store.scrub().await?;
        ensure(has_file(&a).await?.is_none(), "an erased record has no file")?;
        ensure(has_file(&b).await? == Some(true), "another record keeps the same file")?;
        self.store.commit(Commit { erases: true, ..with_file(&b, 2) }).await?;
        self.store.scrub().await?;
        ensure(has_file(&b).await? == Some(true), "an erasing commit keeps the files that it brings")
    }

    pub(super) async fn one_record_is_first_to_hold_a_key(&self) -> Checked {
        let Some(index) = self.store.key_index() else { return Ok(()) };
        let keys: Vec<Key> = (0..8).map(|number| self.key(&number.to_string())).collect();
        let other_type = Key::new(format!("{}-b", self.document), "a");
        for key in keys.iter().chain([&other_type]) {
            self.store.commit(commit(key, 1, "open")).await?;
        }
        let outcomes = join_all(keys.iter().map(|key| self.store.commit(claiming(key, 2, "k")))).await;
        let (mut winners, mut losers) = (Vec::new(), Vec::new());
        for (key, outcome) in keys.iter().zip(outcomes) {
            if outcome.is_ok() { &mut winners } else { &mut losers }.push(key);
            outcome.or_else(|lost| fails(Err(lost), StoreErrorKind::Conflict))?;
        }
        let ([winner], [loser, other, ..]) = (&winners[..], &losers[..]) else {
            return ensure(false, "exactly one claim of a key succeeds");
        };
        self.holds(loser, &[&commit(loser, 1, "open")]).await?;
        let twins = index.twins(&self.document, "k").await?;
        ensure(twins == [holding(winner, 2, "k")], "the holder of a key is found by it")?;
        self.store.commit(claiming(&other_type, 2, "k")).await?;

        self.store.commit(commit(winner, 3, "has no row")).await?;
        fails(self.store.commit(claiming(loser, 2, "k")).await, StoreErrorKind::Conflict)?;
        self.store.commit(Commit { erases: true, ..commit(winner, 4, "erased") }).await?;
        self.store.commit(claiming(loser, 2, "k")).await?;
        self.store.commit(Commit { claims_key: false, ..claiming(other, 2, "k") }).await?;
        ensure(index.twins(&self.document, "k").await?.len() == 2, "a key that is not claimed can be shared")
    }

    pub(super) async fn stored_records_can_be_indexed(&self) -> Checked {
        let Some(index) = self.store.key_index() else { return Ok(()) };
        let (a, b) = (self.key("a"), self.key("b"));
        self.store.commit(commit(&a, 1, "has no row")).await?;
        self.store.commit(Commit { claims_key: false, ..claiming(&b, 1, "b") }).await?;
        ensure(self.unindexed(index, DEFINITION).await? == ["a"], "a commit without a row is unindexed")?;
        ensure(self.unindexed(index, "another").await? == ["a", "b"], "a row of another definition is no row")?;
        index.index(vec![holding(&a, 2, "stale")]).await?;
        ensure(self.unindexed(index, DEFINITION).await? == ["a"], "a stale row is passed over")?;

        let open = IndexRow::new(a.clone(), 1, DEFINITION, Some("a".into()), None);
        index.index(vec![open.clone()]).await?;
        self.holds(&a, &[&commit(&a, 1, "has no row")]).await?;
        ensure(index.twins(&self.document, "a").await? == [open], "a record is found by its current key")?;
        self.store.commit(commit(&b, 2, "has no row")).await?;
        ensure(self.unindexed(index, DEFINITION).await? == ["b"], "each commit without a row calls for a new one")
    }

    async fn unindexed(&self, index: &dyn KeyIndex, definition: &str) -> Result<Vec<String>, StoreError> {
        let page = index.unindexed(&self.document, definition).await?;
        let mut ids: Vec<String> = page.records().iter().map(|row| row.key().id().to_owned()).collect();
        ids.sort();
        Ok(ids)
    }
}
