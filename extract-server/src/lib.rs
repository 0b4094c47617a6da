//! The HTTP service of extract-core: uploads, review, users and delivery.
//!
//! A [`Service`] puts one set of routes in front of the engines of any number of document types. An [`Access`] says who
//! may call it, and a [`Delivery`] posts what is submitted to another system. The engine decides what an act does; this
//! crate translates between it and HTTP.
//!
//! ```no_run
//! use extract_core::engine::{DynEngine, model::Client, store::Sqlite};
//! use extract_server::{Access, Service, UsersFile, shutdown_signal};
//!
//! # async fn run() -> Result<(), Box<dyn std::error::Error>> {
//! let model = Client::builder("openai:gpt-5").build()?;
//! let engine = DynEngine::new("invoice", Sqlite::open("records.db")?)?.with_model(model);
//! let service = Service::new([engine], Access::users(UsersFile::new("users.json"))?)?;
//!
//! let listener = tokio::net::TcpListener::bind("127.0.0.1:8080").await?;
//! service.serve(listener, shutdown_signal()?).await?;
//! # Ok(()) }
//! ```

mod app;
mod backoff;
mod connections;
mod delivery;
mod engines;
mod error;
mod limits;
mod log;
mod metrics;
mod openapi;
mod problem;
mod routes;
mod service;
mod shutdown;
mod site;
mod users;
mod worker;

pub use delivery::{Delivered, Delivery};
pub use error::Error;
pub use limits::Limits;
pub use service::Service;
pub use shutdown::shutdown_signal;
pub use users::{Access, Role, UsersFile};
