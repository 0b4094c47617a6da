//! The runs of words that a string could be: whole rows, and parts of one row.

use std::ops::Range;

use super::sheet::is_digits;
use super::{Candidates, Sheet};
use crate::graph::{Graph, Node};
use crate::hash::Hash;
use crate::value::{Value, with_word};

/// The most rows in one string.
const MAX_ROWS: usize = 6;

pub(super) fn add(sheet: &Sheet<'_>, candidates: &mut Candidates) {
    let rows: Vec<Row> = (0..sheet.rows.len()).map(|row| Row::new(sheet, row, &mut candidates.graph)).collect();
    for (first, row) in rows.iter().enumerate() {
        let (start, mut text) = (sheet.rows[first].start, Hash::EMPTY);
        for last in first..rows.len().min(first + MAX_ROWS) {
            let (graph, words) = (&mut candidates.graph, start..sheet.rows[last].end);
            text = extended(text, sheet, sheet.rows[last].clone());
            graph.include(row.as_first);
            graph.include(rows[last].as_last);
            rows[first..=last].iter().for_each(|row| graph.include(row.inside));
            graph.add(name!("rows").number(last - first));
            graph.add(length(&words));
            candidates.end_candidate(Value::String(text), words);
        }
        for words in parts(sheet, sheet.rows[first].clone()) {
            candidates.graph.include(row.above);
            candidates.graph.include(row.below);
            describe_part(sheet, &words, &mut candidates.graph);
            candidates.end_candidate(Value::String(extended(Hash::EMPTY, sheet, words.clone())), words);
        }
    }
}

/// The nodes that a row gives to each string that it has a part in.
struct Row {
    above: Node,
    below: Node,
    inside: Node,
    as_first: Node,
    as_last: Node,
}

impl Row {
    fn new(sheet: &Sheet<'_>, row: usize, graph: &mut Graph) -> Row {
        let tokens = |row: Option<usize>| match row.and_then(|row| sheet.rows.get(row)) {
            Some(words) => &sheet.tokens[words.clone()],
            None => const { &[Hash::EMPTY] as &[Hash] },
        };
        let (words, own) = (&sheet.rows[row], tokens(Some(row)));

        graph.add(name!("printed"));
        graph.add_each(name!("row above"), tokens(row.checked_sub(1)));
        graph.add(name!("start row").number(row.min(12)));
        graph.add(name!("decile").number(sheet.decile(words.start)));
        let above = graph.end_node();

        graph.add_each(name!("row below"), tokens(Some(row + 1)));
        let below = graph.end_node();

        graph.add_each(name!("inside"), own);
        let inside = graph.end_node();

        graph.include(above);
        graph.add_each(name!("first row"), own);
        graph.add(name!("first token").and(sheet.tokens[words.start]));
        graph.add(name!("size").number(sheet.size(words.start)));
        let as_first = graph.end_node();

        graph.include(below);
        graph.add_each(name!("last row"), own);
        graph.add(name!("last token").and(sheet.tokens[words.end - 1]));
        Row { above, below, inside, as_first, as_last: graph.end_node() }
    }
}

/// The parts of a row that may be a value: each cell, what follows its first colon, each unspaced run with a digit,
/// and the row without a number or a bracket at its end.
fn parts(sheet: &Sheet<'_>, row: Range<usize>) -> Vec<Range<usize>> {
    let words = sheet.words();
    let split = |begins: &dyn Fn(usize) -> bool| {
        let starts: Vec<usize> = row.clone().filter(|at| *at == row.start || begins(*at)).chain([row.end]).collect();
        starts.windows(2).map(|pair| pair[0]..pair[1]).collect::<Vec<_>>()
    };
    let mut parts = split(&|at| words[at].begins_cell());
    let after_colon = |cell: &Range<usize>| Some(cell.clone().find(|at| words[*at].folded() == ":")? + 1..cell.end);
    parts.extend(parts.iter().filter_map(after_colon).collect::<Vec<_>>());
    let codes = split(&|at| !sheet.is_attached(at)).into_iter().filter(|run| words[run.clone()].iter().any(is_digits));
    for code in codes {
        parts.extend((code.end == row.end).then_some(row.start..code.start));
        parts.push(code);
    }
    parts.extend(row.clone().rfind(|at| words[*at].folded() == "(").map(|bracket| row.start..bracket));
    parts.retain(|part| !part.is_empty() && *part != row);
    parts.sort_unstable_by_key(|part| (part.start, part.end));
    parts.dedup();
    parts
}

fn describe_part(sheet: &Sheet<'_>, words: &Range<usize>, graph: &mut Graph) {
    let (own, left, last) = (&sheet.tokens[words.clone()], sheet.left(words.start), words.end - 1);
    let ends_cell = sheet.words().get(words.end).is_none_or(|next| next.begins_cell());
    graph.add(name!("part").flag(sheet.words()[words.start].begins_cell()).flag(ends_cell));
    graph.add_each(name!("inside"), own);
    graph.add(name!("first token").and(sheet.tokens[words.start]));
    graph.add(name!("last token").and(sheet.tokens[last]));
    graph.add(name!("shape").and(sheet.shape(words.clone())));
    graph.add(length(words));
    graph.add(name!("size").number(sheet.size(words.start)));
    graph.add(name!("fifth").number(sheet.fifth(words.start)));
    graph.add_each(name!("left"), left);
    graph.add(left.last().map_or(name!("nothing left"), |term| name!("nearest").and(*term)));
    graph.add_each(name!("right"), sheet.right(last));
    graph.add_each(name!("heading"), &sheet.heading(words));
}

fn length(words: &Range<usize>) -> Hash {
    name!("length").number(words.len().isqrt())
}

fn extended(text: Hash, sheet: &Sheet<'_>, words: Range<usize>) -> Hash {
    sheet.words()[words].iter().fold(text, |text, word| with_word(text, word.folded()))
}
