//! A model and a source of tokens of the user's own.

use extract_core::Dialect;
use extract_core::engine::model::{BoxFuture, ErrorKind, Model, ModelError, Request, Response, TokenSource, Usage};

/// Gives this reply to every request, unless the document says "secret".
pub struct Parrot(pub &'static str);

impl Model for Parrot {
    fn name(&self) -> &str {
        "parrot"
    }

    fn dialect(&self) -> Dialect {
        Dialect::OpenAi
    }

    fn takes_files(&self) -> bool {
        true
    }

    fn call<'a>(&'a self, request: &'a Request) -> BoxFuture<'a, Result<Response, ModelError>> {
        Box::pin(async move {
            assert_eq!(request.schema().dialect(), Dialect::OpenAi);
            if request.messages()[0].text().contains("secret") {
                return Err(ModelError::new(ErrorKind::Refused));
            }
            Ok(Response::new(self.0).with_usage(Usage::new(100, 20)))
        })
    }
}

pub struct FixedToken;

impl TokenSource for FixedToken {
    fn token(&self) -> BoxFuture<'_, Result<String, ModelError>> {
        Box::pin(async { Ok("token".to_owned()) })
    }
}
