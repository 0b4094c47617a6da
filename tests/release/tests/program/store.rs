//! A store of the user's own. It takes each row apart, and keeps only what the release's accessors give.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use extract_core::engine::Status;
use extract_core::engine::store::{Commit, EntryRow, Key, Page, Query, RecordRow, Store, StoreErrorKind, StoreFuture};

const PAGE_ROWS: usize = 7;

/// A document type's name, and an id.
type Name = (String, String);

#[derive(Default)]
pub struct Maps(Mutex<Tables>);

#[derive(Default)]
struct Tables {
    records: BTreeMap<Name, Stored>,
    leases: HashMap<Name, (String, Instant)>,
}

#[derive(Default)]
struct Stored {
    status: String,
    body: String,
    source: Option<String>,
    trail: Vec<(u64, String, Option<String>)>,
}

fn name(key: &Key) -> Name {
    (key.document().to_owned(), key.id().to_owned())
}

fn row(((document, id), stored): (&Name, &Stored)) -> RecordRow {
    let status = Status::from_name(&stored.status).unwrap();
    RecordRow::new(Key::new(document, id), stored.trail.len() as u64, status, &stored.body)
}

impl Store for Maps {
    fn record<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<RecordRow>> {
        Box::pin(async move { Ok(self.0.lock().unwrap().records.get_key_value(&name(key)).map(row)) })
    }

    fn list<'a>(&'a self, query: &'a Query, cursor: Option<&'a str>) -> StoreFuture<'a, Page> {
        Box::pin(async move {
            let tables = self.0.lock().unwrap();
            let after: Option<Name> = cursor.map(|cursor| serde_json::from_str(cursor).unwrap());
            let wanted = |row: &RecordRow| {
                query.document().is_none_or(|document| document == row.key().document())
                    && query.id_prefix().is_none_or(|prefix| row.key().id().starts_with(prefix))
                    && query.status().is_none_or(|status| status == row.status())
            };
            let later = tables.records.iter().filter(|(name, _)| Some(*name) > after.as_ref());
            let rows: Vec<_> = later.map(row).filter(wanted).take(PAGE_ROWS).collect();
            let next = rows.get(PAGE_ROWS - 1).map(|last| serde_json::to_string(&name(last.key())).unwrap());
            Ok(Page::new(rows, next))
        })
    }

    fn trail<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Vec<EntryRow>> {
        Box::pin(async move {
            let tables = self.0.lock().unwrap();
            let trail = tables.records.get(&name(key)).into_iter().flat_map(|stored| &stored.trail);
            Ok(trail.map(|(number, summary, data)| EntryRow::new(*number, summary, data.clone())).collect())
        })
    }

    fn source<'a>(&'a self, key: &'a Key) -> StoreFuture<'a, Option<String>> {
        Box::pin(async move { Ok(self.0.lock().unwrap().records.get(&name(key)).and_then(|it| it.source.clone())) })
    }

    fn commit(&self, commit: Commit) -> StoreFuture<'_, ()> {
        Box::pin(async move {
            let mut tables = self.0.lock().unwrap();
            let name = name(commit.record().key());
            if commit.holder().is_some() && commit.holder() != tables.leases.get(&name).map(|lease| &*lease.0) {
                return Err(StoreErrorKind::LeaseLost.into());
            }
            if tables.records.get(&name).map_or(0, |stored| stored.trail.len() as u64) != commit.expected() {
                return Err(StoreErrorKind::Conflict.into());
            }
            if commit.holder().is_some() {
                tables.leases.remove(&name);
            }
            let stored = tables.records.entry(name).or_default();
            if commit.erases() {
                stored.source = None;
                stored.trail.iter_mut().for_each(|entry| entry.2 = None);
            }
            stored.status = commit.record().status().name().to_owned();
            stored.body = commit.record().body().to_owned();
            if let Some(source) = commit.source() {
                stored.source = Some(source.to_owned());
            }
            for entry in commit.entries() {
                stored.trail.push((entry.number(), entry.summary().to_owned(), entry.data().map(str::to_owned)));
            }
            Ok(())
        })
    }

    fn claim<'a>(&'a self, key: &'a Key, holder: &'a str, duration: Duration) -> StoreFuture<'a, bool> {
        Box::pin(async move {
            let (leases, now) = (&mut self.0.lock().unwrap().leases, Instant::now());
            let is_free = leases.get(&name(key)).is_none_or(|(other, expires)| other == holder || *expires <= now);
            if is_free {
                leases.insert(name(key), (holder.to_owned(), now + duration));
            }
            Ok(is_free)
        })
    }

    fn release<'a>(&'a self, key: &'a Key, holder: &'a str) -> StoreFuture<'a, ()> {
        Box::pin(async move {
            self.0.lock().unwrap().leases.retain(|leased, lease| *leased != name(key) || lease.0 != holder);
            Ok(())
        })
    }
}
