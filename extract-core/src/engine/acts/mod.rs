//! What a person does to a record. Each act names the revision that the person saw, and is one write or none.

mod add;
mod amend;
mod erase;
mod status;
mod submit;
mod values;
mod waive;

pub use submit::Submission;
pub(crate) use submit::Submitter;
pub use waive::WaiverRequest;
