//! Model calls, each locked to a type's schema.
//!
//! [`Client`] speaks to the providers, [`Scripted`] stands in for one in tests, and [`Model`] is the trait behind both,
//! for a client of your own.

mod api;
mod builder;
mod client;
mod effort;
mod error;
mod failure;
mod ollama;
mod provider;
mod redact;
mod request;
mod response;
mod scripted;
mod usage;

use std::sync::Arc;

pub use builder::ClientBuilder;
pub use client::{Client, TokenSource};
pub use effort::ReasoningEffort;
pub use error::{ErrorKind, ModelError};
pub use request::Request;
pub use response::Response;
pub use scripted::Scripted;
pub use usage::Usage;

use super::message::FileLimits;
pub use super::message::{Attachment, BoxFuture, Message, Role};
use crate::Dialect;

/// Something that answers a [`Request`] with JSON.
///
/// ```
/// use extract_core::Dialect;
/// use extract_core::engine::model::{BoxFuture, Model, ModelError, Request, Response};
///
/// struct Gateway;
///
/// impl Model for Gateway {
///     fn name(&self) -> &str {
///         "gateway:large"
///     }
///
///     fn dialect(&self) -> Dialect {
///         Dialect::OpenAi
///     }
///
///     fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>> {
///         Box::pin(async move {
///             // Send `request.instructions()`, `request.messages()` and `request.schema()` here.
///             Ok(Response::new(r#"{"total": 9.5}"#))
///         })
///     }
/// }
/// ```
pub trait Model: Send + Sync {
    /// What the audit trail calls it, such as `openai:gpt-5`.
    fn name(&self) -> &str;

    /// The dialect that its schemas are written in.
    fn dialect(&self) -> Dialect;

    /// Whether it reads an [`Attachment`]: an image or a scanned PDF.
    fn takes_files(&self) -> bool {
        false
    }

    /// The files that it takes, if it takes any. This is not part of the public API.
    #[doc(hidden)]
    fn __file_limits(&self) -> Option<FileLimits> {
        self.takes_files().then_some(FileLimits::GENERAL)
    }

    /// Asks once, retrying only what never got an answer. An answer that is refused, cut off, filtered or empty is an
    /// error of that [`ErrorKind`], whether or not its text would parse.
    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>>;
}

macro_rules! forward_model {
    ($pointer:ident) => {
        impl<M: Model + ?Sized> Model for $pointer<M> {
            fn name(&self) -> &str {
                (**self).name()
            }

            fn dialect(&self) -> Dialect {
                (**self).dialect()
            }

            fn takes_files(&self) -> bool {
                (**self).takes_files()
            }

            fn __file_limits(&self) -> Option<FileLimits> {
                (**self).__file_limits()
            }

            fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>> {
                (**self).call(request)
            }
        }
    };
}

forward_model!(Arc);
forward_model!(Box);
