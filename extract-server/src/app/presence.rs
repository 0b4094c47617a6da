//! Who has which record open. It is a courtesy, which each server keeps in its own memory: revisions guard the writes.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::response::Response;
use extract_core::engine::store::Key;
use tokio::time::Instant;

use super::views::stored;
use crate::problem::Problem;
use crate::routes::Call;
use crate::routes::call::json;

/// An open page says so every few seconds, but a browser lets a hidden tab speak only once a minute.
const VISIT_LASTS: Duration = Duration::from_secs(70);

/// When each user was last heard of at each record, by the record's type, its id and the user's name.
type Visits = BTreeMap<[String; 3], Instant>;

#[derive(Default)]
pub(crate) struct Presence(Mutex<Visits>);

impl Presence {
    /// The users but `user` who have a record open.
    pub(super) fn others(&self, key: &Key, user: &str) -> Vec<String> {
        let visits = self.visits();
        let at_record = visits
            .range(visit(key, "")..)
            .take_while(|([document, id, _], _)| document == key.document() && id == key.id());
        let others = at_record.filter(|([.., name], heard)| name != user && heard.elapsed() < VISIT_LASTS);
        others.map(|([.., name], _)| name.clone()).collect()
    }

    fn note(&self, key: &Key, user: &str) {
        let mut visits = self.visits();
        visits.retain(|_, heard| heard.elapsed() < VISIT_LASTS);
        visits.insert(visit(key, user), Instant::now());
    }

    fn visits(&self) -> MutexGuard<'_, Visits> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn visit(key: &Key, user: &str) -> [String; 3] {
    [key.document(), key.id(), user].map(str::to_owned)
}

/// Notes a visit, and tells who else is there and whether the record has changed.
pub(super) async fn attend(call: Call) -> Result<Response, Problem> {
    let (record, user) = (stored(&call).await?, call.user()?);
    let presence = &call.service.shared.presence;
    presence.note(record.key(), &user.name);
    let viewers = presence.others(record.key(), &user.name);
    json(&serde_json::json!({"viewers": viewers, "revision": record.revision(), "status": record.status().name()}))
}

pub(super) async fn leave(call: Call) -> Result<Response, Problem> {
    let key = Key::new(call.part("type"), call.part("id"));
    call.service.shared.presence.visits().remove(&visit(&key, &call.user()?.name));
    json(&())
}
