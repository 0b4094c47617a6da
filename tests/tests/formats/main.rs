//! Scans, photos, mail and office files, and the child processes that read them. `files/make.py` made the samples.
#![cfg(feature = "engine")]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test's set-up fails by panicking")]

mod azure;
mod commands;
#[path = "../engine/desk.rs"]
#[expect(dead_code, reason = "these tests need a part of it")]
mod desk;
#[path = "../engine/documents.rs"]
#[expect(dead_code, reason = "these tests need one of the types")]
mod documents;
mod html;
mod isolation;
mod mail;
mod office;
mod pages;
#[path = "../model/pdf_writer.rs"]
#[expect(dead_code, reason = "these tests need a part of it")]
mod pdf_writer;
mod samples;
mod tesseract;
mod text;
