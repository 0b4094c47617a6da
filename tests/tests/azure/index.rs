//! An index of AI Search on loopback, which follows the documented protocol as far as a chunk query goes.

use std::cmp::Ordering;

use extract_tests::loopback::{Received, Reply, Server};
use serde_json::{Value, json};

use crate::sign_in::is_valid_token;

pub const KEY: &str = "the-query-key";

pub fn chunk(id: &str, place: impl Into<Value>, text: &str) -> Value {
    json!({"parent_id": id, "chunk_index": place.into(), "chunk": text})
}

pub fn serve(chunks: Vec<Value>) -> Server {
    Server::start(move |request| answer(&chunks, 1000, request))
}

pub fn url(server: &Server) -> String {
    format!("{}/indexes/chunks", server.url())
}

/// `most` is how many results the service gives before it cuts a page short.
pub fn answer(chunks: &[Value], most: usize, request: &Received) -> Reply {
    let error = |status| Reply::json(status, json!({"error": {"code": "", "message": "SECRET words of the service"}}));
    let token = request.header("authorization").and_then(|header| header.strip_prefix("Bearer "));
    if request.header("api-key") != Some(KEY) && !token.is_some_and(|token| is_valid_token(token, "search.azure.com")) {
        return error(403);
    }
    if request.method != "POST" || !request.path.starts_with("/indexes/chunks/docs/search?api-version=20") {
        return error(404);
    }
    results(chunks, most, &request.json()).map_or_else(|| error(400), |results| Reply::json(200, results))
}

fn results(chunks: &[Value], most: usize, body: &Value) -> Option<Value> {
    let conditions = conditions(body["filter"].as_str()?)?;
    let selected: Vec<&str> = body["select"].as_str()?.split(',').collect();
    let order = body["orderby"].as_str()?.strip_suffix(" asc")?;
    let mut named = conditions.iter().map(|(field, ..)| *field).chain(selected.iter().copied()).chain([order]);
    named.all(|field| chunks[0].get(field).is_some()).then_some(())?;

    let matches =
        |chunk: &&Value| conditions.iter().all(|(field, wanted, value)| compare(&chunk[field], value) == *wanted);
    let mut found: Vec<&Value> = chunks.iter().filter(matches).collect();
    found.sort_by(|a, b| compare(&a[order], &b[order]));
    let (skip, top) = (body["skip"].as_u64().unwrap_or(0) as usize, body["top"].as_u64().unwrap_or(50) as usize);
    let result = |chunk: &&Value| {
        let fields = selected.iter().map(|field| (field.to_string(), chunk[field].clone()));
        Value::Object(fields.chain([(String::from("@search.score"), json!(1.0))]).collect())
    };
    let page: Vec<Value> = found.iter().skip(skip).take(top.min(most)).map(result).collect();
    let mut results = json!({"value": page});
    if body["count"] == true {
        results["@odata.count"] = found.len().into();
    }
    if top > most && found.len() > skip + most {
        let mut next = body.clone();
        (next["skip"], next["top"]) = ((skip + most).into(), (top - most).into());
        results["@search.nextPageParameters"] = next;
    }
    Some(results)
}

/// `FIELD eq|gt LITERAL`, joined by `and`. Anything else is a bad request.
fn conditions(mut filter: &str) -> Option<Vec<(&str, Ordering, Value)>> {
    let mut conditions = Vec::new();
    loop {
        let (field, rest) = filter.split_once(' ')?;
        let (operator, rest) = rest.split_once(' ')?;
        let wanted = [("eq", Ordering::Equal), ("gt", Ordering::Greater)].iter().find(|(name, _)| *name == operator)?.1;
        let (value, rest) = literal(rest)?;
        conditions.push((field, wanted, value));
        if rest.is_empty() {
            return Some(conditions);
        }
        filter = rest.strip_prefix(" and ")?;
    }
}

fn literal(text: &str) -> Option<(Value, &str)> {
    let Some(mut rest) = text.strip_prefix('\'') else {
        let (digits, rest) = text.split_at(text.find(' ').unwrap_or(text.len()));
        return Some((digits.parse::<u64>().ok()?.into(), rest));
    };
    let mut value = String::new();
    loop {
        let (piece, after) = rest.split_once('\'')?;
        value.push_str(piece);
        let Some(after) = after.strip_prefix('\'') else { return Some((value.into(), after)) };
        value.push('\'');
        rest = after;
    }
}

/// Strings sort as text: 1, 10, 2.
fn compare(a: &Value, b: &Value) -> Ordering {
    (a.as_u64(), a.as_str()).cmp(&(b.as_u64(), b.as_str()))
}
