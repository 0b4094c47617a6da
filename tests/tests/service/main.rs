//! The HTTP service and its commands, as their users meet them.
#![cfg(feature = "serve")]

mod acts;
mod browsers;
mod chaos;
mod client;
#[cfg(feature = "postgres")]
#[path = "../postgres/database.rs"]
#[expect(dead_code, reason = "these tests need a server of their own")]
mod database;
mod delivery;
#[path = "../engine/desk.rs"]
#[expect(dead_code, reason = "these tests need a part of it")]
mod desk;
#[path = "../engine/documents.rs"]
mod documents;
mod example;
#[path = "../outbox/faulty.rs"]
mod faulty;
mod inbox;
mod library;
mod lifecycle;
mod limits;
mod office;
#[path = "../inbox/post.rs"]
#[expect(dead_code, reason = "these tests need its file and its model")]
mod post;
mod roles;
mod tutorial;
mod uploads;
