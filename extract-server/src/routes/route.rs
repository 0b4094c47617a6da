//! What describes a route. The router and the OpenAPI document are both made from it.

use axum::http::StatusCode;
use axum::response::Response;
use axum::routing::MethodFilter;
use futures_util::future::BoxFuture;

use super::Call;
use crate::problem::Problem;
use crate::site::Audience;
use crate::users::Permission;

type Handler = Box<dyn Fn(Call) -> BoxFuture<'static, Result<Response, Problem>> + Send + Sync>;

pub(crate) struct Route {
    pub(crate) verb: Verb,
    /// `{type}` stands for a type's name.
    pub(crate) path: &'static str,
    /// If not, `{type}` may also stand for `_inbox` or `other`.
    pub(crate) needs_type: bool,
    /// Its `operationId`, and its summary.
    pub(crate) name: (&'static str, &'static str),
    /// What the caller's role must permit. Without one, the route is open to all.
    pub(crate) permission: Option<Permission>,
    pub(crate) audience: Audience,
    pub(crate) kind: Kind,
    /// The parameters of its query. Any other is refused.
    pub(crate) query: &'static [&'static str],
    pub(crate) body: Body,
    pub(crate) reply: Reply,
    /// The refusals that it has beside those which follow from the fields above.
    pub(crate) refusals: &'static [StatusCode],
    pub(crate) handler: Handler,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verb {
    Get,
    Post,
    Patch,
    Delete,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// It reads or writes the store.
    Stored,
    /// It changes one record, and needs `If-Match`.
    Act,
    /// It does without the store.
    Pure,
    /// It is for a browser, and no part of the API.
    Page,
}

/// What a request carries. A name is that of a schema in the OpenAPI document.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Body {
    None,
    File,
    Form,
    /// A value of the type.
    Value,
    Patch,
    Json(&'static str),
    OptionalJson(&'static str),
}

/// What a success carries.
#[derive(Clone, Copy)]
pub(crate) enum Reply {
    /// 200, with a record of the type and its `ETag`.
    Record,
    /// 202, with that and its `Location`.
    Accepted,
    Json(&'static str),
    /// One of these media types.
    Bytes(&'static [&'static str]),
}

impl Verb {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Verb::Get => "GET",
            Verb::Post => "POST",
            Verb::Patch => "PATCH",
            Verb::Delete => "DELETE",
        }
    }

    pub(super) fn filter(self) -> MethodFilter {
        match self {
            Verb::Get => MethodFilter::GET,
            Verb::Post => MethodFilter::POST,
            Verb::Patch => MethodFilter::PATCH,
            Verb::Delete => MethodFilter::DELETE,
        }
    }
}

impl Route {
    /// A route that any user may call, which takes nothing and gives a record.
    pub(crate) fn new<F>(verb: Verb, path: &'static str, handler: fn(Call) -> F) -> Route
    where
        F: Future<Output = Result<Response, Problem>> + Send + 'static,
    {
        Route {
            verb,
            path,
            needs_type: true,
            name: ("", ""),
            permission: Some(Permission::Read),
            audience: Audience::Clients,
            kind: Kind::Stored,
            query: &[],
            body: Body::None,
            reply: Reply::Record,
            refusals: &[],
            handler: Box::new(move |call| Box::pin(handler(call))),
        }
    }

    pub(super) fn act<F>(verb: Verb, path: &'static str, permission: Permission, handler: fn(Call) -> F) -> Route
    where
        F: Future<Output = Result<Response, Problem>> + Send + 'static,
    {
        Route { permission: Some(permission), kind: Kind::Act, ..Route::new(verb, path, handler) }
    }

    pub(crate) fn page<F>(verb: Verb, path: &'static str, handler: fn(Call) -> F) -> Route
    where
        F: Future<Output = Result<Response, Problem>> + Send + 'static,
    {
        Route { permission: None, kind: Kind::Page, ..Route::new(verb, path, handler) }
    }
}
