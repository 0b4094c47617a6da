//! The stored part of a record.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Amendment, Audit, PartOf, RecordedFinding, Sorting, Stream, Suggestion, Waiver};
use crate::engine::stored_file::StoredFile;
use crate::ground::__private::Conventions;

/// All of a record but its key and its status. The members with a default came with format 2.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) revision: u64,
    pub(crate) updated_at: Timestamp,
    pub(crate) extracted_at: Option<Timestamp>,
    /// The fingerprint of the type when the model was asked.
    pub(crate) extracted_with: String,
    /// The revision that the last extraction gave it.
    pub(crate) extracted_revision: u64,
    pub(crate) name: Option<String>,
    pub(crate) failure: Option<String>,
    pub(crate) version: u32,
    pub(crate) fingerprint: String,
    pub(crate) context_version: Option<String>,
    pub(crate) value: Option<String>,
    pub(crate) findings: Vec<RecordedFinding>,
    pub(crate) skipped: Vec<(String, String)>,
    /// The places that a person wrote. A later extraction leaves them as they are.
    pub(crate) amendments: Vec<Amendment>,
    /// The pointers of amendments that the last extraction or migration had no place for.
    pub(crate) dropped: Vec<String>,
    pub(crate) waivers: Vec<Waiver>,
    pub(crate) locations: Option<String>,

    /// The leaves that a person named or changed, sorted by pointer. They need no grounding. A record of format 1 has
    /// `None` until this is worked out from its trail.
    #[serde(default)]
    pub(crate) vouched: Option<Vec<Amendment>>,
    /// A person has at some time changed, waived, rejected or reopened it, so only a person may submit it.
    #[serde(default)]
    pub(crate) touched: bool,
    /// The explanation of each finding, while the body is in its stored form. In memory the findings have them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) explanations: Vec<Option<String>>,
    /// Likewise the suggestions, each with the index of its finding.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) suggestions: Vec<(usize, Suggestion)>,
    /// The model that last gave a value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) model: Option<String>,
    /// How sure a check is of the value at each pointer.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) confidence: BTreeMap<String, u16>,
    /// A random number that decides whether it is drawn for an audit. Nothing shows it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) lot: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) audit: Option<Audit>,
    #[serde(default, serialize_with = "write_conventions", deserialize_with = "read_conventions")]
    pub(crate) conventions: Conventions,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) original: Option<FileReference>,
    /// When the last attempt to extract it failed, if none has succeeded since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) failed_at: Option<Timestamp>,
    /// When it was first submitted with the duplicate key that it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) held_since: Option<Timestamp>,
    /// What was last submitted, while the record is reopened. The record goes on holding that value's key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) withdrawn: Option<VersionedValue>,
    /// Its events, once it has had one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) stream: Option<Stream>,
    /// A hash of its name and value at the last write. While that stays, a write need not make its words again.
    #[serde(default)]
    pub(crate) wording: String,
    /// A hash of the latest value in its trail, if that is long. The next entry may hold only its difference from that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) last_in_trail: Option<String>,
    /// If it came through the queue, how many containers stood around its file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) queued_within: Option<usize>,
    /// The ids of the files in an unpacked container.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) parts: Vec<String>,
    /// For a file that an inbox has read, what it holds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) sorting: Option<Sorting>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) part_of: Option<PartOf>,
    /// Its pages were sorted into other records.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_replaced: bool,
    /// How many attempts at it may have been paid for.
    #[serde(default)]
    pub(crate) attempts: u32,
    /// The stronger model that gave the value, or that failed to give a better one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) escalated_to: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) unfinished: Option<Unfinished>,
}

/// Says that the trail has parts of a long list which are not merged yet, and need not be paid for again.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Unfinished {
    /// The number of the last entry before them.
    pub(crate) after: u64,
    /// A hash of the text and of the type that they were asked for.
    pub(crate) digest: String,
}

/// Names a file of the store.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileReference {
    pub(crate) hash: String,
    pub(crate) media_type: String,
}

impl From<&StoredFile> for FileReference {
    fn from(file: &StoredFile) -> FileReference {
        FileReference { hash: file.hash.clone(), media_type: file.media_type.clone() }
    }
}

/// Wire text, and the version of the type that it is written in.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct VersionedValue {
    pub(crate) text: String,
    pub(crate) version: u32,
}

fn write_conventions<S: Serializer>(conventions: &Conventions, serializer: S) -> Result<S::Ok, S::Error> {
    conventions.names().serialize(serializer)
}

fn read_conventions<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Conventions, D::Error> {
    let [dates, decimals] = <[Option<String>; 2]>::deserialize(deserializer)?;
    Conventions::from_names([dates.as_deref(), decimals.as_deref()]).ok_or_else(|| D::Error::unknown_variant("", &[]))
}
