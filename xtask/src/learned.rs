//! `--learned` and `--correct`, for every command that runs the gates.

use std::path::PathBuf;

use anyhow::{Context as _, bail, ensure};
use clap::ArgMatches;
use extract_core::engine::DynEngine;
use extract_learn::{Mode, Reader, SecondReader};

/// The commands that work on several types at once. For any other, a learned file of another type is a mistake.
const OF_SEVERAL_TYPES: [&str; 5] = ["inbox", "serve", "recheck", "review", "stats"];

/// A command only flattens these arguments into its own. Before it runs, the [`Learned`] files are given to the project's
/// extensions, from which every engine gets its checks.
#[derive(Clone, clap::Args)]
pub(crate) struct LearnedArgs {
    /// Doubt the values that this file of `learn` is not sure of. Repeat it for several types
    #[arg(long = "learned", id = "learned", value_name = "FILE")]
    _learned: Vec<PathBuf>,
    /// Let the second reader's own choice replace a doubted value, where it is sure of that choice
    #[arg(long = "correct", id = "correct", requires = "learned")]
    _correct: bool,
}

/// The readers that the command line names.
#[derive(Default)]
pub(crate) struct Learned {
    readers: Vec<(PathBuf, Reader)>,
    is_for_several_types: bool,
}

impl Learned {
    /// `require_type` fails for a name that is none of the project's types.
    pub(crate) fn read(
        matches: &ArgMatches,
        require_type: impl Fn(&str) -> anyhow::Result<()>,
    ) -> anyhow::Result<Learned> {
        let Some((command, arguments)) = matches.subcommand() else { return Ok(Learned::default()) };
        let mut learned = Learned { readers: Vec::new(), is_for_several_types: OF_SEVERAL_TYPES.contains(&command) };
        for path in arguments.try_get_many::<PathBuf>("learned").into_iter().flatten().flatten() {
            let read = || {
                let mode = if arguments.get_flag("correct") { Mode::Correct } else { Mode::Doubt };
                let reader = Reader::from_json(std::fs::read(path)?)?.with_mode(mode)?;
                require_type(reader.document())?;
                let is_first = learned.readers.iter().all(|(_, other)| other.document() != reader.document());
                ensure!(is_first, "another learned file is for `{}` too", reader.document());
                Ok(reader)
            };
            let reader = read().with_context(|| format!("cannot use the learned file {}", path.display()))?;
            learned.readers.push((path.clone(), reader));
        }
        Ok(learned)
    }

    /// The reader for the type `name`.
    pub(crate) fn reader(&self, name: &str) -> anyhow::Result<Option<Reader>> {
        match (self.readers.iter().find(|(_, reader)| reader.document() == name), self.readers.first()) {
            (Some((_, reader)), _) => Ok(Some(reader.clone())),
            (None, Some((path, other))) if !self.is_for_several_types => {
                bail!("{} was learned for `{}`, not for `{name}`", path.display(), other.document())
            }
            (None, _) => Ok(None),
        }
    }

    /// The check for the type of `engine`.
    pub(crate) fn check(&self, engine: &DynEngine) -> anyhow::Result<Option<SecondReader>> {
        Ok(self.reader(engine.document())?.map(|reader| SecondReader::new(reader, engine.clone())).transpose()?)
    }
}
