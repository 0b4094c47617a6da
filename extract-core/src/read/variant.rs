//! Enums: finding the variant, in each of serde's four ways.

use super::{Members, OneOf, Reader};
use crate::json::Quoted;
use crate::shape::{Data, Variant};

impl Reader<'_> {
    /// Reads a plain enum, as the index of its variant.
    #[inline]
    pub fn plain(&mut self, variants: &'static [Variant]) -> Option<usize> {
        self.name(variants, "enum")
    }

    /// Reads `"Unit"` or `{"Variant": data}`.
    pub fn external<T>(
        &mut self,
        variants: &'static [Variant],
        read: impl Fn(&mut Reader<'_>, usize) -> Option<T>,
    ) -> Option<T> {
        let is_unit = |variant: &Variant| matches!(variant.data, Data::Unit);
        let index = match self.peek() {
            b'{' => {
                let mut members = self.open()?;
                let mut with_data = variants.iter().enumerate().filter(|(_, variant)| !is_unit(variant));
                if let Some((index, variant)) =
                    with_data.find(|(_, variant)| self.find(&mut members, variant.name).is_some())
                {
                    let value = self.member(&mut members, variant.name, |reader| read(reader, index));
                    return self.close(&mut members).and(value);
                }
                self.leave(&mut members)?;
                None
            }
            b'"' if variants.iter().any(is_unit) => {
                let name = self.string("a string")?;
                variants.iter().position(|variant| variant.name == name && is_unit(variant))
            }
            _ => {
                return self.mismatch(if variants.iter().any(is_unit) { "a string or an object" } else { "an object" });
            }
        };
        let spelled = |variant: &Variant| match variant.data {
            Data::Unit => Quoted(variant.name).to_string(),
            _ => format!("{{{}: ...}}", Quoted(variant.name)),
        };
        match index {
            Some(index) => read(self, index),
            None => self.fault("variant", format_args!("expected {}", OneOf(variants.iter().map(spelled)))),
        }
    }

    /// Reads `{"TAG": "Variant", ...fields}`.
    pub fn internal<T>(
        &mut self,
        variants: &'static [Variant],
        tag: &'static str,
        read: impl FnOnce(&mut Self, &mut Members, usize) -> Option<T>,
    ) -> Option<T> {
        let mut members = self.open()?;
        let Some(index) = self.member(&mut members, tag, |reader| reader.name(variants, "variant")) else {
            // Without a variant, nothing can be said of the other keys.
            return self.leave(&mut members).and(None);
        };
        let value = read(self, &mut members, index);
        self.close(&mut members).and(value)
    }

    /// Reads `{"TAG": "Variant", "CONTENT": data}`.
    pub fn adjacent<T>(
        &mut self,
        variants: &'static [Variant],
        tag: &'static str,
        content: &'static str,
        read: impl Fn(&mut Reader<'_>, usize) -> Option<T>,
    ) -> Option<T> {
        self.internal(variants, tag, |reader, members, index| match variants.get(index)?.data {
            Data::Unit => read(reader, index),
            _ => reader.member(members, content, |reader| read(reader, index)),
        })
    }

    /// Reads the first variant that fits.
    pub fn untagged<T>(
        &mut self,
        variants: &'static [Variant],
        read: impl Fn(&mut Reader<'_>, usize) -> Option<T>,
    ) -> Option<T> {
        let (start, was_trying) = (self.position, std::mem::replace(&mut self.trying, true));
        let value = variants.iter().enumerate().find_map(|(index, variant)| {
            if self.broken {
                return None;
            }
            self.position = start;
            if matches!(variant.data, Data::Unit) && !self.null() { None } else { read(self, index) }
        });
        self.trying = was_trying;
        if value.is_some() || self.broken {
            return value;
        }
        self.position = start;
        self.skip()?;
        self.fault(
            "variant",
            format_args!("expected a value that fits {}", OneOf(variants.iter().map(|variant| variant.name))),
        )
    }

    #[inline]
    fn name(&mut self, variants: &'static [Variant], code: &'static str) -> Option<usize> {
        let name = self.string("a string")?;
        variants.iter().position(|variant| variant.name == name).or_else(|| {
            self.fault(code, format_args!("expected {}", OneOf(variants.iter().map(|variant| Quoted(variant.name)))))
        })
    }
}
