//! ZUGFeRD: German and French invoices as PDFs. Each is scored by a reader that learned from 15 others.

use std::collections::BTreeSet;

use extract_core::Source;
use extract_core::engine::source::Input;
use extract_learn::{Example, Learner, Reader};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::{data, lines};

const FOLDS: usize = 6;

#[derive(Deserialize)]
struct Invoice {
    file: String,
    expected: Json,
}

/// Each is a count, and what it is out of.
#[derive(Debug, Default)]
struct Counts {
    kept: [usize; 2],
    caught: [usize; 2],
}

impl Counts {
    /// Tries the right values, and in place of each every other of `rivals`.
    fn add(&mut self, reader: &Reader, source: &Source, right: &Json, rivals: &[Json]) {
        let count = |[yes, all]: [usize; 2], holds: bool| [yes + usize::from(holds), all + 1];
        for (index, score) in reader.score(source, &right.to_string()).unwrap().iter().enumerate() {
            self.kept = count(self.kept, !score.is_doubted());
            let own = right.pointer(score.path()).unwrap();
            for rival in rivals.iter().filter(|rival| rival.as_f64() != own.as_f64() || rival.as_str() != own.as_str())
            {
                let mut swapped = right.clone();
                *swapped.pointer_mut(score.path()).unwrap() = rival.clone();
                let scores = reader.score(source, &swapped.to_string()).unwrap();
                self.caught = count(self.caught, scores[index].is_doubted());
            }
        }
    }
}

/// What a model might put in `field` by mistake: another printed date, or another of the labelled values.
fn rivals(field: &str, source: &Source, right: &Json) -> Vec<Json> {
    let at = |pointers: &[&str]| pointers.iter().filter_map(|at| right.pointer(at)).map(Json::to_string).collect();
    let rivals: BTreeSet<String> = match field {
        "/issue_date" | "/due_date" => {
            let transcript = source.transcript();
            transcript.readings().iter().filter_map(|reading| Some(format!("\"{}\"", reading.date()?))).collect()
        }
        "/number" => at(&["/lines/0/name", "/lines/0/id"]),
        _ => at(&[
            "/totals/line_total",
            "/totals/tax_exclusive",
            "/totals/tax_total",
            "/totals/tax_inclusive",
            "/totals/payable",
            "/lines/0/net_amount",
            "/lines/0/unit_price",
        ]),
    };
    rivals.iter().filter(|rival| *rival != "null").map(|rival| rival.parse().unwrap()).collect()
}

#[test]
fn swapped_values_of_invoices_are_doubted_and_most_right_ones_kept() {
    let read =
        |Invoice { file, expected }| (Input::read(data("zugferd").join(file)).unwrap().source().clone(), expected);
    let invoices: Vec<_> = lines("zugferd/invoices.jsonl").into_iter().map(read).collect();
    let fields = ["/totals/payable", "/totals/tax_total", "/issue_date", "/due_date", "/number", "/lines/*/net_amount"];
    let counts = fields.map(|field| {
        let mut counts = Counts::default();
        for fold in 0..FOLDS {
            let (held_out, others): (Vec<_>, Vec<_>) =
                invoices.iter().zip(0..).partition(|(_, index)| index % FOLDS == fold);
            let examples = others.iter().map(|((source, right), _)| Example::new(source.clone(), right.to_string()));
            let reader = Learner::new("en16931", 1).with_fields([field]).learn(examples).unwrap();
            for ((source, right), _) in held_out {
                counts.add(&reader, source, right, &rivals(field, source, right));
            }
        }
        println!("{field}: {counts:?}");
        counts
    });
    assert!(counts.iter().all(|Counts { caught: [caught, swapped], .. }| caught * 10 >= swapped * 9));
    assert!(
        counts.iter().map(|counts| counts.kept[0]).sum::<usize>() * 2
            >= counts.iter().map(|counts| counts.kept[1]).sum()
    );
}
