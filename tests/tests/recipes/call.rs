//! Calls a model through `async-openai`.

use async_openai::Client;
use async_openai::config::OpenAIConfig;
use async_openai::types::responses::{
    CreateResponseArgs, MessagePhase, OutputItem, OutputMessageContent, ResponseFormatJsonSchema, Status,
};
use extract_core::Accepted;
use extract_core::prelude::*;
use extract_examples::invoice::Invoice;

type Error = Box<dyn std::error::Error + Send + Sync>;

pub async fn read_invoice(client: &Client<OpenAIConfig>, model: &str, text: &str) -> Result<Accepted<Invoice>, Error> {
    let format = ResponseFormatJsonSchema {
        name: Invoice::NAME.to_owned(),
        schema: Invoice::schema(Dialect::OpenAi)?.to_value(),
        strict: Some(true),
        description: None,
    };
    let mut request = CreateResponseArgs::default();
    request.model(model).instructions(Invoice::instructions()).input(text).text(format).store(false);
    let response = client.responses().create(request.build()?).await?;

    // A reply that was cut off can still be valid JSON.
    if response.status != Status::Completed {
        return Err("the model did not finish".into());
    }
    // `output_text()` would join commentary to the answer.
    let answer = response.output.iter().find_map(|item| match item {
        OutputItem::Message(message) if message.phase != Some(MessagePhase::Commentary) => message.content.first(),
        _ => None,
    });
    match answer {
        Some(OutputMessageContent::OutputText(reply)) => Ok(Invoice::accept(&reply.text)?),
        _ => Err("the model gave no answer".into()),
    }
}
