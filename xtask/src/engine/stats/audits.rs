//! What the audits of one learned file and one model show.

use std::fmt;
use std::num::NonZeroUsize;

use extract_core::engine::{Audit, Check as _};
use extract_learn::{Audits, Rate, SecondReader};
use serde::Serialize;

use crate::text::printable;

/// The size of a batch where no certificate sets one. It is no option, as a size that is chosen afterwards gives no bound.
const BATCH: NonZeroUsize = NonZeroUsize::MIN.saturating_add(99);

#[derive(Serialize)]
pub(super) struct Series {
    /// The learned file's checksum, and whether it corrected.
    learned: Option<String>,
    model: Option<String>,
    /// Whether only a learned field makes a document wrong. Without the learned file at hand, any field does.
    learned_fields_only: bool,
    drawn: usize,
    /// Those before the first that still waits for a person.
    checked: usize,
    wrong: usize,
    batch: NonZeroUsize,
    /// With 95% confidence, from the latest full batch.
    bound: Option<f64>,
    certified: Option<f64>,
    contradicted: bool,
}

impl Series {
    /// One for each learned file and model, in the order of their first audits.
    pub(super) fn all(audits: &[Audit], reader: Option<&SecondReader>) -> Vec<Series> {
        let mut seen = Vec::new();
        for terms in audits.iter().map(terms) {
            if !seen.contains(&terms) {
                seen.push(terms);
            }
        }
        seen.into_iter().map(|terms| Series::new(audits, terms, reader)).collect()
    }

    fn new(audits: &[Audit], (learned, model): (Option<&str>, Option<&str>), reader: Option<&SecondReader>) -> Series {
        let own = audits.iter().filter(|audit| terms(audit) == (learned, model));
        let reader = reader.filter(|reader| reader.version().as_deref() == learned);
        let any_field = || Audits::new(own.clone().map_while(Audit::corrected).map(|fields| !fields.is_empty()));
        let outcomes = reader.map_or_else(any_field, |reader| reader.outcomes(audits, model));
        let certified = reader.and_then(SecondReader::certified);
        let batch = certified.map_or(BATCH, Audits::batch_size);
        Series {
            learned: learned.map(str::to_owned),
            model: model.map(str::to_owned),
            learned_fields_only: reader.is_some(),
            drawn: own.count(),
            checked: outcomes.checked(),
            wrong: outcomes.wrong(),
            batch,
            bound: outcomes.bound(batch),
            certified: certified.map(Rate::fraction),
            contradicted: certified.is_some_and(|target| outcomes.contradict(target)),
        }
    }

    pub(super) fn is_contradicted(&self) -> bool {
        self.contradicted
    }
}

fn terms(audit: &Audit) -> (Option<&str>, Option<&str>) {
    (audit.check_version(SecondReader::NAME), audit.model())
}

impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Series { drawn, checked, wrong, batch, .. } = *self;
        let model = printable(self.model.as_deref().unwrap_or("an unknown model"));
        match self.learned.as_deref().map(|version| version.split_at_checked(64).unwrap_or((version, ""))) {
            Some((checksum, mode)) => writeln!(f, "Audits of {model}, with the learned file {checksum:.12}{mode}:")?,
            None => writeln!(f, "Audits of {model}, with no learned file:")?,
        }
        let field = if self.learned_fields_only { "a wrong learned field" } else { "a wrong field" };
        writeln!(f, "  {drawn} drawn; of the first {checked}, which people have checked, {wrong} had {field}.")?;
        match self.bound {
            // It is rounded up, as it is an upper bound.
            Some(bound) => write!(
                f,
                "  With 95% confidence, at most {:.1}% of the accepted documents have {field}, by the latest batch of {batch}.",
                (bound * 1000.0).ceil() / 10.0
            )?,
            None => write!(f, "  There is no bound until the first batch of {batch} is checked.")?,
        }
        if let Some(target) = self.certified.filter(|_| self.contradicted) {
            write!(
                f,
                "\n  They contradict the certified {:.2}%, so automatic submits have stopped. Learn again.",
                target * 100.0
            )?;
        }
        Ok(())
    }
}
