//! Every place that prints a date, with the features that only dates have.

use super::context::{Context, Spot, add_rank, ranking};
use super::sheet::is_digits;
use super::{Candidates, Sheet};
use crate::hash::Hash;
use crate::value::Value;

pub(super) fn add(sheet: &Sheet<'_>, candidates: &mut Candidates) {
    let spots = Spot::all(sheet, |reading| reading.date().map(Value::Date));
    // The two readings of `03/04/2025` are one place, and their order in time says nothing about either.
    let ranking = ranking(spots.iter().filter(|spot| !spot.ambiguous));
    let (mut context, mut ordinal) = (Context::new(sheet, &spots), 0);
    for (index, spot) in spots.iter().enumerate() {
        ordinal += usize::from(index > 0 && spots[index - 1].words != spot.words);
        let graph = &mut candidates.graph;
        context.describe(index, graph);
        graph.add(name!("ordinal").number(ordinal.min(5)));
        add_rank(graph, &ranking, spot.value);
        // Nothing else tells two readings of one place apart, so the order counts alone and with its surroundings.
        let order = order(sheet, spot);
        graph.add(order);
        graph.add(order.flag(spot.ambiguous));
        graph.add(order.and(sheet.shape(spot.words.clone())));
        graph.add_each(order, sheet.left(spot.words.start));
        candidates.end_candidate(spot.value, spot.words.clone());
    }
}

/// Whether the first number that is printed is the day, the month or the year.
fn order(sheet: &Sheet<'_>, spot: &Spot) -> Hash {
    let first = sheet.words()[spot.words.clone()].iter().find(|word| is_digits(word));
    match (spot.value, first.and_then(|word| word.folded().parse::<i16>().ok())) {
        (Value::Date(date), Some(first)) if first == i16::from(date.day()) => name!("day first"),
        (Value::Date(date), Some(first)) if first == i16::from(date.month()) => name!("month first"),
        _ => name!("year first"),
    }
}
