//! How many wrong documents pass. This is statistics on outcomes, and knows nothing of sources or features.

mod audits;
mod binomial;
mod certification;
mod rate;
mod trial;

pub use audits::Audits;
pub use certification::Certification;
pub(crate) use certification::{Basis, Evidence};
pub use rate::Rate;
pub(crate) use trial::{Point, Trial};

/// How often a statement of this module may be wrong by bad luck.
const RISK: f64 = 0.05;
