//! What the engine does of its own accord to a record that no person has touched: it takes the corrections of checks,
//! and then draws a share of the clean records for an audit.

use jiff::Timestamp;

use crate::engine::dynamic::DynEngine;
use crate::engine::error::{Error, ErrorKind};
use crate::engine::key::Status;
use crate::engine::record::pointer::parse;
use crate::engine::record::{Action, Audit, Record, VersionedValue};
use crate::engine::store::StoreError;
use crate::json::Json;

impl DynEngine {
    /// Gives the record as it then stands. Its findings must be fresh from today's checks.
    pub(crate) async fn follow_up(&self, record: Record, actor: &str) -> Result<Record, Error> {
        if record.status != Status::Extracted || record.body.touched {
            return Ok(record);
        }
        let key = record.key.clone();
        match async { self.draw(self.correct(record, actor).await?, actor).await }.await {
            // Whoever came first now has the record. An automatic submit follows up again.
            Err(error) if error.kind() == ErrorKind::Conflict => self.records.existing(&key).await,
            outcome => outcome,
        }
    }

    /// Gives the record its lot, if records are drawn. It keeps that for good, so that no one can draw again.
    pub(crate) fn cast_lot(&self, record: &mut Record) -> Result<(), Error> {
        if self.audit_share > 0.0 && record.body.lot.is_none() {
            record.body.lot = Some(getrandom::u32().map_err(StoreError::no_randomness)?);
        }
        Ok(())
    }

    /// Nobody vouches for a corrected value, so all gates and checks run on it as on a model's.
    async fn correct(&self, record: Record, actor: &str) -> Result<Record, Error> {
        // A model that found nothing may have been given another kind of document, from which no value must be taken.
        let is_empty = record.findings().iter().any(|finding| finding.code() == "nothing_found");
        if is_empty || !record.findings().iter().any(|finding| finding.correction().is_some()) {
            return Ok(record);
        }
        let (mut value, mut patch, mut check) = (parse(record.value()), Vec::new(), None);
        for finding in record.findings() {
            let correction = finding.correction().and_then(|json| Json::parse(json).ok());
            let Some((place, correction)) = value.pointer_mut(finding.path()).zip(correction) else { continue };
            *place = correction.clone();
            let [op, path] = ["replace", finding.path()].map(|text| Json::String(text.to_owned()));
            patch.push(Json::object([("op", op), ("path", path), ("value", correction)]));
            check = check.or(finding.rule.clone());
        }
        let value = value.to_string();
        if patch.is_empty() || self.judge.shape(&value).is_err() {
            return Ok(record);
        }
        let source = self.records.source(record.key()).await?;
        let corrected = self.assess(record, source, move |judge, record, source| {
            judge.judge(record, &value, source).map_err(|findings| {
                Error::new(ErrorKind::Rejected, "the corrected value does not have the type's shape")
                    .with_findings(findings)
            })
        });
        let mut change = self.change(corrected.await?, Action::Correct, actor);
        change.summary.automatic = Some(true);
        change.data.rule = check;
        change.data.patch = Some(Json::Array(patch).to_string());
        self.records.write(change).await
    }

    async fn draw(&self, mut record: Record, actor: &str) -> Result<Record, Error> {
        self.cast_lot(&mut record)?;
        let is_drawn = record.body.lot.is_some_and(|lot| f64::from(lot) < self.audit_share * 2_f64.powi(32));
        if !is_drawn || record.body.audit.is_some() || record.needs_a_look() {
            return Ok(record);
        }
        let audit = Audit {
            drawn_at: Timestamp::now(),
            model: record.body.model.clone(),
            checks: self.checks.iter().filter_map(|check| Some((check.name().to_owned(), check.version()?))).collect(),
            value: record.body.value.clone().map(|text| VersionedValue { text, version: record.version() }),
            corrected: None,
        };
        record.body.findings.extend(audit.warning());
        record.body.audit = Some(audit);
        let mut change = self.change(record, Action::Audit, actor);
        change.summary.automatic = Some(true);
        self.records.write(change).await
    }
}
