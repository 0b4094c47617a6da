//! Reading `--context` again when its file changes.

use std::convert::Infallible;
use std::time::Duration;

use anyhow::Context as _;
use extract_core::engine::{DynContext, DynEngine};
use extract_server::Service;
use tokio::sync::watch;

use crate::engine::context_args::ContextArgs;
use crate::project::Project;
use crate::text::with_causes;

const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// The context of each served type that has one.
pub(super) struct Contexts<'a> {
    project: &'a Project,
    args: &'a ContextArgs,
    /// The file's bytes from before the contexts were last read.
    bytes: Option<Vec<u8>>,
    current: Vec<(&'static str, watch::Sender<DynContext>)>,
}

impl<'a> Contexts<'a> {
    pub(super) fn read(project: &'a Project, args: &'a ContextArgs, engines: &[DynEngine]) -> anyhow::Result<Self> {
        let mut contexts = Contexts { project, args, bytes: None, current: Vec::new() };
        contexts.bytes = contexts.file();
        for name in engines.iter().map(DynEngine::document).filter(|_| args.changing_file().is_some()) {
            contexts.current.extend(args.read(project, name)?.map(|context| (name, watch::Sender::new(context))));
        }
        Ok(contexts)
    }

    pub(super) fn give_to(&self, service: Service) -> anyhow::Result<Service> {
        self.current.iter().try_fold(service, |service, (name, context)| {
            let context = context.subscribe();
            Ok(service.with_context(name, move || context.borrow().clone())?)
        })
    }

    /// Follows the file for as long as it is polled.
    pub(super) async fn follow(mut self) -> Infallible {
        loop {
            tokio::time::sleep(LOOK_AGAIN).await;
            let bytes = self.file();
            if bytes != self.bytes {
                self.bytes = bytes;
                match self.reload() {
                    Ok(()) => anstream::eprintln!("note: the context has been read again"),
                    Err(error) => {
                        anstream::eprintln!("warning: the last context stays in use: {}", with_causes(&error))
                    }
                }
            }
        }
    }

    fn file(&self) -> Option<Vec<u8>> {
        std::fs::read(self.args.changing_file()?).ok()
    }

    /// Replaces every context or none.
    fn reload(&self) -> anyhow::Result<()> {
        let read = |name| self.args.read(self.project, name)?.context("the type needs no context");
        let contexts = self.current.iter().map(|(name, _)| read(name)).collect::<anyhow::Result<Vec<_>>>()?;
        for ((_, current), context) in self.current.iter().zip(contexts) {
            current.send_replace(context);
        }
        Ok(())
    }
}
