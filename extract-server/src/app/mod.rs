//! The review app's own routes. Its acts go through the API, and its files and views come from extract-review.

mod document;
mod drafts;
mod pages;
mod presence;
mod sorting;
mod views;

pub(crate) use presence::Presence;

use crate::routes::Verb::{Delete, Get, Post};
use crate::routes::{Body, Route};
use crate::users::Permission::{self, Read, Review};

/// The routes of the app, which are no part of the API.
pub(crate) fn routes() -> Vec<Route> {
    let only = |permission: Permission, route: Route| Route { permission: Some(permission), ..route };
    let taking = |body: Body, route: Route| only(Review, Route { body, ..route });
    vec![
        Route { query: &["token"], ..Route::page(Get, "/", pages::home) },
        Route::page(Get, pages::SIGN_IN, pages::sign_in_form),
        Route { body: Body::Form, ..Route::page(Post, pages::SIGN_IN, pages::sign_in) },
        only(Read, Route::page(Post, "/app/sign-out", pages::sign_out)),
        only(Read, Route::page(Get, "/app/assets/{*path}", pages::asset)),
        only(Read, Route::page(Get, "/app/session", views::session)),
        only(Read, Route { query: &["view", "type", "q", "after"], ..Route::page(Get, "/app/queue", views::queue) }),
        only(Read, Route::page(Get, "/app/records/{type}/{id}", views::record)),
        only(Read, Route::page(Get, "/app/records/{type}/{id}/history", views::history)),
        only(Read, Route::page(Get, "/app/records/{type}/{id}/printed", document::printed)),
        only(Read, Route::page(Get, "/app/records/{type}/{id}/pages/{number}", document::page)),
        only(Read, Route::page(Post, "/app/records/{type}/{id}/viewers", presence::attend)),
        only(Read, Route::page(Delete, "/app/records/{type}/{id}/viewers", presence::leave)),
        taking(Body::Json("Object"), Route::page(Post, "/app/readings", drafts::readings)),
        taking(Body::Patch, Route::page(Post, "/app/records/{type}/{id}/preview", drafts::preview)),
        taking(Body::Value, Route::page(Post, "/app/records/{type}/{id}/value", drafts::add)),
        taking(Body::Json("Object"), Route::page(Post, "/app/records/{type}/{id}/sorting", sorting::resort)),
    ]
}
