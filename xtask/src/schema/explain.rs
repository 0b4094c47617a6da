//! The table of each constraint against each provider.

use std::io::{self, Write};

use extract_core::__private::schema::{DIALECTS, Row, rows, schema};
use extract_core::__private::{Json, Root};
use extract_core::{Dialect, SchemaError};

use crate::table::Table;
use crate::text::shortened;

/// A longer constraint, such as a set of 200 currencies, is cut short in the table.
const WIDEST: usize = 48;

const PROVIDER: &str = "provider";
const GATE: &str = "gate 2";

pub(super) struct Explanation {
    rows: Vec<Row>,
    /// Each with the reason why it has no schema for this document.
    columns: Vec<(Dialect, Option<SchemaError>)>,
}

impl Explanation {
    /// For one dialect, or for every provider's.
    pub(super) fn of(root: &'static Root, only: Option<Dialect>) -> Explanation {
        let shown =
            DIALECTS.iter().copied().filter(|dialect| only.map_or(*dialect != Dialect::Full, |it| it == *dialect));
        Explanation { rows: rows(root), columns: shown.map(|dialect| (dialect, schema(root, dialect).err())).collect() }
    }

    /// Who enforces a constraint in each column; `None` where there is no schema.
    fn enforcers(&self, row: &Row) -> impl Iterator<Item = (Dialect, Option<&'static str>)> {
        self.columns.iter().map(|(dialect, error)| {
            (*dialect, error.is_none().then_some(if row.enforced_by.contains(dialect) { PROVIDER } else { GATE }))
        })
    }

    pub(super) fn write_lines(&self, out: &mut impl Write) -> io::Result<()> {
        self.rows.iter().try_for_each(|row| {
            let enforcers =
                self.enforcers(row).map(|(dialect, who)| (dialect.name(), who.map_or(Json::Null, Json::from)));
            let line = Json::object([
                ("path", row.path.as_str().into()),
                ("keyword", row.keyword.into()),
                ("constraint", row.words.as_str().into()),
                ("local", Json::Bool(row.local)),
                ("enforced_by", Json::object(enforcers)),
            ]);
            writeln!(out, "{line}")
        })
    }

    pub(super) fn write_table(&self, out: &mut impl Write) -> io::Result<()> {
        let heading = ["path", "keyword", "constraint"].into_iter().chain(self.columns.iter().map(|(it, _)| it.name()));
        let mut table = vec![heading.map(str::to_owned).collect::<Vec<_>>()];
        for row in &self.rows {
            let words = format!("{}{}", if row.local { "local: " } else { "" }, shortened(&row.words, WIDEST));
            let enforcers = self.enforcers(row).map(|(_, who)| who.unwrap_or("-").to_owned());
            table.push([row.path.clone(), row.keyword.to_owned(), words].into_iter().chain(enforcers).collect());
        }
        Table::default().write(out, &table)?;
        writeln!(
            out,
            "\n{PROVIDER}: enforced while the model writes, and again by gate 2. {GATE}: checked on the reply alone."
        )?;
        writeln!(out, "Types and keys are enforced by every provider.")?;
        for (dialect, error) in &self.columns {
            if let Some(error) = error {
                writeln!(out, "\nNo schema for {dialect}: {error}.")?;
            }
        }
        Ok(())
    }
}
