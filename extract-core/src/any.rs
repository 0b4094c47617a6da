//! Document types by name, for the commands and the engine. Each root registers itself at link time.

use std::any::{Any, TypeId, type_name};
use std::fmt;
use std::sync::Arc;

use crate::context::Need;
use crate::document::{Document, parse};
use crate::gate::Gate;
use crate::leaf::{Leaf, leaves};
use crate::report::{MAX_FINDINGS, Report};
use crate::rules::{Grounding, Run};
use crate::shape::Root;

/// A document type, with its Rust type erased.
pub struct AnyDocument {
    /// Its attributes and its shape.
    pub root: &'static Root,
    run: fn(&[u8], &Options<'_>) -> Outcome,
    context_type: fn() -> Option<(TypeId, &'static str)>,
}

/// An entry of the registry.
pub struct Registered(pub &'static AnyDocument);

inventory::collect!(Registered);

/// Every document type in this binary, by name.
pub fn documents() -> Vec<&'static AnyDocument> {
    let mut documents: Vec<_> = inventory::iter::<Registered>().map(|registered| registered.0).collect();
    documents.sort_by_key(|document| (document.root.name, document.root.rust_path));
    documents
}

/// A context, with its Rust type erased.
#[derive(Clone)]
pub struct AnyContext(Arc<dyn Any + Send + Sync>);

impl AnyContext {
    /// Erases `context`.
    pub fn new<C: ?Sized + Send + Sync + 'static>(context: Arc<C>) -> AnyContext {
        AnyContext(Arc::new(context))
    }
}

/// How [`AnyDocument::run`] runs.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    /// The trusted state. If the type needs one and this is not it, the document blocks with `unchecked`.
    pub context: Option<&'a AnyContext>,
    /// What `grounded` fields are held against.
    pub grounding: Grounding<'a>,
    /// The version that the text was written under, as for `open`.
    pub version: Option<u32>,
    /// Lists every finding, past the usual 100.
    pub uncapped: bool,
    /// Fills [`Outcome::leaves`].
    pub leaves: bool,
}

/// What the gates made of a text.
pub struct Outcome {
    /// The wire form, if gate 2 passed.
    pub value: Option<String>,
    /// The findings of the gate that stopped it, or else of gate 3.
    pub report: Report,
    /// The value's scalars, if they were asked for.
    pub leaves: Vec<Leaf>,
}

impl AnyDocument {
    pub(crate) const fn of<T: Document>() -> AnyDocument {
        AnyDocument { root: T::__ROOT, run: run::<T>, context_type: context_type::<T> }
    }

    /// Runs all three gates.
    pub fn run(&self, input: impl AsRef<[u8]>, options: &Options<'_>) -> Outcome {
        (self.run)(input.as_ref(), options)
    }

    /// The id and the name of the type given by `context`, if there is one.
    pub fn context_type(&self) -> Option<(TypeId, &'static str)> {
        (self.context_type)()
    }
}

fn context_type<T: Document>() -> Option<(TypeId, &'static str)> {
    <T::__Context as Need>::FREE.is_none().then(|| (TypeId::of::<T::Context>(), type_name::<T::Context>()))
}

fn run<T: Document>(input: &[u8], options: &Options<'_>) -> Outcome {
    let cap = if options.uncapped { usize::MAX } else { MAX_FINDINGS };
    let value = match parse::<T>(input, options.version, cap) {
        Ok(value) => value,
        Err(rejection) => return Outcome { value: None, report: rejection.0, leaves: Vec::new() },
    };
    let given = options.context.and_then(|context| context.0.downcast_ref::<Arc<T::Context>>());
    let report = match given.map(|context| T::__lend(context)).or(<T::__Context as Need>::FREE) {
        Some(context) => {
            let mut gate = Gate::<T>::new(context);
            gate.grounding = options.grounding;
            gate.rules(&value, cap)
        }
        None => {
            let mut run = Run::new(options.grounding, cap);
            run.without_context();
            run.finish()
        }
    };
    Outcome { value: Some(value.to_json()), report, leaves: if options.leaves { leaves(&value) } else { Vec::new() } }
}

impl fmt::Debug for AnyDocument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AnyDocument").field(&self.root.name).finish()
    }
}

impl fmt::Debug for AnyContext {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnyContext").finish_non_exhaustive()
    }
}
