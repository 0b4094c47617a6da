//! How far back the bindings read: a submitted record keeps the names that it was written with.

use std::iter::once;

use extract_core::__private::{Body, Data, Field, Renamed, Root, Variant, keyed};

use super::outline::Outline;

/// The wire names of each field of one object, or of each variant of one enum: today's, and the earlier ones.
pub(super) struct Siblings(Vec<(&'static str, &'static [Renamed])>);

impl Siblings {
    pub(super) fn of_fields(fields: &'static [Field]) -> Siblings {
        Siblings(keyed(fields).iter().map(|field| (field.name, field.renamed_from)).collect())
    }

    pub(super) fn of_variants(variants: &'static [Variant]) -> Siblings {
        Siblings(variants.iter().map(|variant| (variant.name, variant.renamed_from)).collect())
    }

    /// The earlier names of the one at `index` that serde can take as aliases: those that no other has ever had.
    pub(super) fn aliases(&self, index: usize) -> Vec<&'static str> {
        let (name, renames) = self.0[index];
        let mut aliases = Vec::from_iter(renames.iter().map(|renamed| renamed.name));
        aliases.retain(|alias| *alias != name && !self.is_shared(index, alias));
        aliases.sort_unstable();
        aliases.dedup();
        aliases
    }

    fn is_shared(&self, index: usize, name: &str) -> bool {
        let mut others = self.0.iter().enumerate().filter(|(at, _)| *at != index);
        others.any(|(_, (today, renames))| *today == name || renames.iter().any(|renamed| renamed.name == name))
    }

    /// The version since which each name has had one meaning.
    fn unambiguous_since(&self) -> Option<u32> {
        let renames = self.0.iter().enumerate().flat_map(|(at, (_, renames))| renames.iter().map(move |one| (at, one)));
        renames.filter(|(at, renamed)| self.is_shared(*at, renamed.name)).map(|(_, renamed)| renamed.before).max()
    }
}

/// The oldest version that the bindings read rightly, if there are older ones: those need a `migrate` step, or have a
/// name that now means something else.
pub(super) fn oldest_readable(root: &'static Root) -> Option<u32> {
    let mut groups = Vec::new();
    for (named, _) in Outline::of(once(root)).types {
        match named.body {
            Body::Struct(fields) => groups.push(Siblings::of_fields(fields)),
            Body::Newtype(_) => {}
            Body::Enum(_, variants) => {
                groups.push(Siblings::of_variants(variants));
                let with_fields = variants.iter().filter(|variant| matches!(variant.data, Data::Struct(_)));
                groups.extend(with_fields.map(|variant| Siblings::of_fields(variant.data.fields())));
            }
        }
    }
    let after_steps = root.migrations.iter().map(|step| step.from + 1);
    groups.iter().filter_map(Siblings::unambiguous_since).chain(after_steps).max()
}
