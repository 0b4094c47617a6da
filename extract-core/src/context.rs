//! Trusted state, and how a type lends it to the types inside it. The need is an associated type with a marker,
//! because a generic trait overflows the compiler on recursive types.

use std::borrow::Borrow;
use std::marker::PhantomData;

/// What a type's rules need.
pub trait Need: 'static {
    /// The state that they receive.
    type State: ?Sized + 'static;
    /// The state, if the caller has to give none.
    const FREE: Option<&'static Self::State>;
}

/// The need of a type that declares no `context`.
pub enum NoContext {}

/// The need of a type that declares `context = C`.
pub struct Needs<C: ?Sized>(PhantomData<C>);

impl Need for NoContext {
    type State = ();
    const FREE: Option<&'static ()> = Some(&());
}

impl<C: ?Sized + 'static> Need for Needs<C> {
    type State = C;
    const FREE: Option<&'static C> = None;
}

/// A parent's state can serve a child.
#[diagnostic::on_unimplemented(
    message = "this field's type needs a context that the type around it does not have",
    label = "its rules need trusted state",
    note = "put `#[extract(context = TYPE)]` on every type between the root and this one",
    note = "where the two contexts differ, the outer one implements `Borrow` of the inner one"
)]
pub trait Lends<Child: Need>: Need {
    /// The child's part of `state`.
    fn lend(state: &Self::State) -> &Child::State;
}

#[diagnostic::do_not_recommend]
impl<Parent: Need> Lends<NoContext> for Parent {
    #[inline]
    fn lend(_: &Parent::State) -> &() {
        &()
    }
}

#[diagnostic::do_not_recommend]
impl<Parent: Borrow<Child> + ?Sized + 'static, Child: ?Sized + 'static> Lends<Needs<Child>> for Needs<Parent> {
    #[inline]
    fn lend(state: &Parent) -> &Child {
        state.borrow()
    }
}

/// The bound of `Document::accept`.
#[diagnostic::on_unimplemented(
    message = "this document's rules need a context",
    label = "`accept` has none to give",
    note = "write `TYPE::gate(&context).accept(reply)`"
)]
pub trait WithoutContext: Need {
    /// The empty state.
    const STATE: &'static Self::State;
}

impl WithoutContext for NoContext {
    const STATE: &'static () = &();
}
