//! Every place that prints an amount, with the features that only amounts have.

use std::collections::BTreeMap;
use std::ops::Range;

use extract_core::Decimal;

use super::arithmetic::{Arithmetic, Entry};
use super::context::{Context, Spot, add_rank, ranking};
use super::sheet::is_digits;
use super::{Candidates, Sheet};
use crate::hash::Hash;
use crate::value::Value;

pub(super) fn add(sheet: &Sheet<'_>, candidates: &mut Candidates) {
    let spots = Spot::all(sheet, |reading| reading.amount().map(Value::Amount));
    let figures: Vec<Figure> = spots.iter().map(|spot| Figure::new(sheet, spot.value, &spot.words)).collect();
    let usual = usual_decimals(&figures);
    let regular: Vec<usize> = (0..spots.len()).filter(|index| figures[*index].decimals == usual).collect();
    let ranking = ranking(regular.iter().map(|index| &spots[*index]));
    let last_in_rows = regular.chunk_by(|one, next| spots[*one].row == spots[*next].row).filter_map(<[_]>::last);
    let entries = last_in_rows.filter(|index| figures[**index].digits != 0).map(|index| {
        let Spot { value, row, ref words, .. } = spots[*index];
        let label = sheet.left(words.start).first().copied().unwrap_or(Hash::EMPTY);
        Entry { spot: *index, value, row, size: figures[*index].digits, label }
    });
    let arithmetic = Arithmetic::new(&entries.collect::<Vec<_>>(), &mut candidates.graph);

    let mut context = Context::new(sheet, &spots);
    for (index, (spot, figure)) in spots.iter().zip(&figures).enumerate() {
        let graph = &mut candidates.graph;
        context.describe(index, graph);
        arithmetic.describe(index, spot.value, graph);
        graph.add(name!("sign").flag(figure.amount.is_sign_negative()).flag(figure.digits == 0));
        graph.add(name!("last digit").number((figure.digits % 10) as usize));
        graph.add(name!("usual decimals").flag(figure.decimals == usual));
        if let Ok(own) = regular.binary_search(&index) {
            add_rank(graph, &ranking, spot.value);
            for (name, other) in [(name!("to previous"), own.checked_sub(1)), (name!("to next"), Some(own + 1))] {
                let other = other.and_then(|other| regular.get(other)).map(|other| spots[*other].value);
                graph.add(name.flag(other >= Some(spot.value)).flag(other <= Some(spot.value)).flag(other.is_none()));
            }
        }
        let node = candidates.end_candidate(spot.value, spot.words.clone());

        // A discount may print a minus that its field lacks, and a debit may lack one that its field has.
        if figure.digits != 0 {
            let (graph, negated) = (&mut candidates.graph, name!("negated").flag(figure.amount.is_sign_negative()));
            graph.include(node);
            graph.add(negated);
            graph.add(negated.number(sheet.fifth(spot.words.end - 1)));
            graph.add(negated.and(sheet.left(spot.words.start).last().copied().unwrap_or(Hash::EMPTY)));
            let node = graph.end_node();
            candidates.push(node, Value::Amount(-figure.amount), spot.words.clone(), true);
        }
    }
}

/// The amount with as many decimals as `words` print it with.
pub(crate) fn with_printed_decimals(sheet: &Sheet<'_>, mut amount: Decimal, words: &Range<usize>) -> Decimal {
    let decimals = Figure::new(sheet, Value::Amount(amount), words).decimals;
    amount.rescale(u32::try_from(decimals).unwrap_or(0).max(amount.scale()));
    amount
}

/// An amount as it is printed.
struct Figure {
    amount: Decimal,
    /// Its digits as one number, trailing zeros included.
    digits: u128,
    decimals: usize,
}

impl Figure {
    fn new(sheet: &Sheet<'_>, value: Value, words: &Range<usize>) -> Figure {
        let amount = if let Value::Amount(amount) = value { amount } else { Decimal::ZERO };
        let groups = sheet.words()[words.clone()].iter().filter(|word| is_digits(word)).map(|word| word.folded());
        let push =
            |digits: u128, digit: u8| digits.saturating_mul(10).saturating_add(u128::from(digit.saturating_sub(b'0')));
        let digits = groups.clone().flat_map(str::bytes).fold(0, push);
        let decimals = match (digits.checked_ilog10(), amount.mantissa().unsigned_abs().checked_ilog10()) {
            (Some(printed), Some(kept)) => (printed + amount.scale()).saturating_sub(kept) as usize,
            _ => groups.skip(1).last().map_or(0, str::len),
        };
        Figure { amount, digits, decimals }
    }
}

/// The commonest count of decimals other than none; none only if no amount has any.
fn usual_decimals(figures: &[Figure]) -> usize {
    let mut counts = BTreeMap::<usize, usize>::new();
    figures
        .iter()
        .filter(|figure| figure.decimals > 0)
        .for_each(|figure| *counts.entry(figure.decimals).or_default() += 1);
    counts.into_iter().rev().max_by_key(|(_, count)| *count).map_or(0, |(decimals, _)| decimals)
}
