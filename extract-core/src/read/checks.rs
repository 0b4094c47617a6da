//! The constraints that apply to the value being read: its field's, and those of each newtype on the way in.

use crate::shape::{Check, Constraint, Field};

/// A chain of constraint lists, on the stack.
#[derive(Clone, Copy)]
pub struct Checks<'a> {
    own: &'static [Constraint],
    /// How many lists had been entered when `own` was attached.
    base: u8,
    /// How many lists have been entered since the field.
    level: u8,
    outer: Option<&'a Checks<'a>>,
}

impl<'a> Checks<'a> {
    pub(crate) const NONE: Checks<'static> = Checks { own: &[], base: 0, level: 0, outer: None };

    /// The constraints of a field.
    #[inline]
    pub fn of(field: &'static Field) -> Checks<'static> {
        Checks { own: field.constraints, ..Checks::NONE }
    }

    /// These, and those of a newtype's field.
    #[inline]
    pub fn and(&'a self, field: &'static Field) -> Checks<'a> {
        Checks {
            own: field.constraints,
            base: self.level,
            level: self.level,
            outer: (!self.is_empty()).then_some(self),
        }
    }

    /// Those for the items of the list being read.
    #[inline]
    pub(super) fn items(&self) -> Checks<'a> {
        Checks { level: self.level.saturating_add(1), ..*self }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.own.is_empty() && self.outer.is_none()
    }

    /// Tests every check, even after one has failed, and tells whether all held.
    #[inline]
    pub(super) fn all(&self, mut holds: impl FnMut(&'static Check) -> Option<()>) -> Option<()> {
        let (mut link, mut all) = (Some(self), true);
        while let Some(checks) = link {
            for constraint in checks.own {
                all &= constraint.depth != self.level - checks.base || holds(&constraint.check).is_some();
            }
            link = checks.outer;
        }
        all.then_some(())
    }
}
