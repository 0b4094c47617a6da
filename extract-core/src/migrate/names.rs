//! The wire names that fields and variants had in an earlier version.

use crate::shape::{Field, Renamed, Variant};

/// A version after every rename.
pub(super) const TODAY: u32 = u32::MAX;

impl Field {
    /// The name that each field of one object had in `version`; `None` for a field that is newer than that.
    pub fn names_in(fields: &[&Field], version: u32) -> Vec<Option<&'static str>> {
        let claim = |field: &&Field| (field.since <= version).then(|| claim(field.name, field.renamed_from, version));
        settle(&Vec::from_iter(fields.iter().map(claim)))
    }
}

impl Variant {
    /// The name that each variant of one enum had in `version`; `None` for a variant that is newer than that.
    pub fn names_in(variants: &[Variant], version: u32) -> Vec<Option<&'static str>> {
        let claim = |variant: &Variant| Some(claim(variant.name, variant.renamed_from, version));
        settle(&Vec::from_iter(variants.iter().map(claim)))
    }
}

/// The first name that was still in use after `version` began, and the version that ended it.
fn claim(name: &'static str, renames: &[Renamed], version: u32) -> Renamed {
    renames.iter().copied().find(|renamed| version < renamed.before).unwrap_or(Renamed { name, before: TODAY })
}

/// Where two claim one name, it belongs to the one that gave it up first. The other can only have taken it afterwards.
fn settle(claims: &[Option<Renamed>]) -> Vec<Option<&'static str>> {
    let given_up: Vec<&Renamed> = claims.iter().flatten().filter(|claim| claim.before != TODAY).collect();
    let holds = |claim: &Renamed| !given_up.iter().any(|other| other.name == claim.name && other.before < claim.before);
    claims.iter().map(|claim| claim.filter(holds).map(|claim| claim.name)).collect()
}
