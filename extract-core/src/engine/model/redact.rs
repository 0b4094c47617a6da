//! A provider's response as the audit trail keeps it: whole, but for the key and the caller's identity.

use crate::engine::http::HttpResponse;
use crate::json::Json;

/// Members in which a response says who called.
const IDENTITY: [&str; 5] = ["user", "safety_identifier", "prompt_cache_key", "metadata", "billing"];
/// A shorter key, such as `none` or `ollama`, is a placeholder, and taking it out would garble the reply.
const SHORTEST_SECRET: usize = 8;
const REMOVED: &str = "[removed]";

/// How the names of an organisation, a project and a half-masked key begin, in error messages.
const ACCOUNT_PREFIXES: [&str; 4] = ["org-", "proj_", "sk-", "projects/"];

pub(super) fn body(response: &HttpResponse, json: Option<Json>, secret: Option<&str>) -> String {
    let mut body = match json {
        Some(Json::Object(mut members)) => {
            members.retain(|(key, _)| !IDENTITY.contains(&key.as_str()));
            Json::Object(members).to_string()
        }
        Some(json) => json.to_string(),
        None => String::from_utf8_lossy(&response.body).into_owned(),
    };
    if let Some(secret) = secret.filter(|secret| secret.len() >= SHORTEST_SECRET) {
        body = body.replace(secret, REMOVED);
    }
    // A reply is left alone, as a document may print something that looks like an account.
    if response.is_success() { body } else { without_accounts(&body) }
}

fn without_accounts(body: &str) -> String {
    let ends_name = |c: char| !c.is_ascii_alphanumeric() && !"-_*/".contains(c);
    let mut kept = String::with_capacity(body.len());
    for piece in body.split_inclusive(ends_name) {
        let name = piece.trim_end_matches(ends_name);
        let is_account = ACCOUNT_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        kept.push_str(if is_account { REMOVED } else { name });
        kept.push_str(piece.strip_prefix(name).unwrap_or_default());
    }
    kept
}
