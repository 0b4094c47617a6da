//! Tells subtotals and carried-forward lines from rows, by their words and by adding up the rows above them.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::atom::Atom;
use crate::ground::tokens::{Kind, Tokens};

/// Words that name a total or a balance.
const TOTALS: &str = "total totals subtotal subtotals sum balance carried brought forward fwd carryover vat tax gst page \
    summe zwischensumme gesamt gesamtsumme gesamtbetrag endbetrag rechnungsbetrag nettobetrag bruttobetrag übertrag \
    uebertrag vortrag saldo kontostand anfangssaldo endsaldo seitensumme mwst ust umsatzsteuer seite \
    totaux report reporter solde tva totale subtotale riporto riportare iva suma sigue transporte transportar \
    totaal subtotaal transport btw summa delsumma yhteensä razem przeniesienia przeniesienie celkem összesen toplam \
    итого всего перенос 합계 소계 計 计 繰";

/// Words that stand beside those, and say nothing alone.
const COMPANIONS: &str = "sub grand net gross running opening closing beginning ending previous next new old daily \
    monthly amount due for of to from on this the all b c f d bf cf continued \
    netto brutto alter neuer von auf für aus sous à de du la ht ttc nouveau ancien a da y anterior inicial final z do \
    合 小 総 总 越";

/// Rows have this many columns of numbers at the most, as far as sums go.
const COLUMNS: usize = 24;

/// How far a line's words say that it is a total.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Wording {
    Plain,
    /// One of its words would, as in `Total Care shampoo`.
    Hinted,
    Stated,
}

impl Wording {
    pub(super) fn of(atoms: &[Atom], tokens: &Tokens) -> Wording {
        fn folded(words: &str) -> HashSet<String> {
            words.split_whitespace().map(|word| Tokens::new(word).folded().to_owned()).collect()
        }
        static WORDS: LazyLock<[HashSet<String>; 2]> = LazyLock::new(|| [TOTALS, COMPANIONS].map(folded));
        let [totals, companions] = &*WORDS;
        let (mut named, mut beside, mut others) = (0, 0, 0);
        for atom in atoms.iter().filter(|atom| !atom.is_figure()) {
            for word in (atom.first..=atom.last)
                .filter_map(|index| tokens.get(index))
                .filter(|token| token.kind() != Kind::Mark)
            {
                match word.text() {
                    word if totals.contains(word) => named += 1,
                    word if companions.contains(word) => beside += 1,
                    _ => others += usize::from(!atom.is_unit),
                }
            }
        }
        match named {
            0 => Wording::Plain,
            _ if others == 0 || named + beside > 2 * others => Wording::Stated,
            _ => Wording::Hinted,
        }
    }
}

/// The sums of each column of numbers, counted from the right, over the rows since each kind of start.
#[derive(Default)]
pub(super) struct Sums {
    table: Run,
    page: Run,
    /// Since the last total.
    section: Run,
    /// Since the last line that was no row.
    block: Run,
    /// The numbers of the last row or total, which a carried-forward line repeats.
    last: Vec<f64>,
}

#[derive(Default)]
struct Run {
    rows: usize,
    columns: [f64; COLUMNS],
}

impl Sums {
    pub(super) fn add_row(&mut self, atoms: &[Atom]) {
        self.last = numbers(atoms);
        for run in [&mut self.table, &mut self.page, &mut self.section, &mut self.block] {
            run.rows += 1;
            run.columns.iter_mut().zip(&self.last).for_each(|(sum, number)| *sum += number);
        }
    }

    pub(super) fn add_total(&mut self, atoms: &[Atom]) {
        (self.section, self.block, self.last) = (Run::default(), Run::default(), numbers(atoms));
    }

    pub(super) fn end_block(&mut self) {
        self.block = Run::default();
    }

    pub(super) fn end_page(&mut self) {
        self.page = Run::default();
    }

    /// Whether a line with these atoms and this wording totals the rows so far.
    pub(super) fn are_totalled_by(&self, atoms: &[Atom], wording: Wording) -> bool {
        let numbers = Vec::from_iter(numbers(atoms).into_iter().filter(|number| *number != 0.0));
        let count = |sums: &[f64]| numbers.iter().filter(|it| sums.iter().any(|sum| is_same(**it, *sum))).count();
        let mut runs = [&self.table, &self.page, &self.section, &self.block].into_iter();
        match wording {
            Wording::Stated => true,
            Wording::Hinted => {
                let is_enough = |found: usize| found > 0 && 2 * found >= numbers.len();
                runs.any(|run| is_enough(count(&run.columns))) || numbers.len() == 1 && is_enough(count(&self.last))
            }
            // Two small numbers often add up to the next by chance.
            Wording::Plain => runs.any(|run| {
                let found = count(&run.columns);
                run.rows >= 2 && 3 * found > 2 * numbers.len() && (found > 1 || run.rows > 3)
            }),
        }
    }
}

fn numbers(atoms: &[Atom]) -> Vec<f64> {
    atoms.iter().rev().filter_map(|atom| atom.number).take(COLUMNS).collect()
}

fn is_same(one: f64, other: f64) -> bool {
    (one.abs() - other.abs()).abs() <= 1e-10 * one.abs()
}
