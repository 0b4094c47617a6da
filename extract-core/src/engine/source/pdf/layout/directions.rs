//! Sorts words by the direction of their text, and finds the tilt of a scan.

use std::cmp::Reverse;
use std::f64::consts::TAU;

use hayro_interpret::kurbo::Vec2;

use super::Budget;
use super::words::Word;

/// Words within so many degrees of each other are read together.
const SPREAD: f64 = 7.5;
/// The tilts that are tried on the words of OCR: so many steps of so many degrees to each side.
const STEPS: i32 = 100;
const STEP: f64 = 0.05;
/// Baselines this close support a tilt.
const LEVEL: f64 = 0.25;
/// So many words are enough to find a tilt.
const SAMPLE: usize = 1000;

/// Each direction with its words, which are measured along it. The one with the most words comes first.
pub(super) fn of(mut words: Vec<Word>, budget: &Budget) -> Vec<(Vec2, Vec<Word>)> {
    let mut groups = Vec::new();
    while let Some(commonest) = commonest(&words) {
        let near = SPREAD.to_radians().cos();
        let (mut group, rest): (Vec<Word>, _) = words.into_iter().partition(|word| word.along.dot(commonest) >= near);
        words = rest;
        let mut along = median(&group, commonest);
        if 2 * group.iter().filter(|word| word.is_recognized).count() > group.len() {
            along = tilt(&group, along, budget);
        }
        group.iter_mut().for_each(|word| word.turn_to(along));
        groups.push((along, group));
    }
    groups
}

/// The direction of a word in the fullest of 24 sectors.
fn commonest(words: &[Word]) -> Option<Vec2> {
    let mut sectors = [(0_usize, Vec2::ZERO); 24];
    for alike in words.chunk_by(|a, b| a.along == b.along) {
        let along = alike.first()?.along;
        let sector = sectors.get_mut((along.atan2() / TAU * 24.0).round().rem_euclid(24.0) as usize)?;
        *sector = (sector.0 + alike.len(), along);
    }
    sectors.into_iter().filter(|(count, _)| *count > 0).min_by_key(|(count, _)| Reverse(*count)).map(|(_, along)| along)
}

fn median(words: &[Word], near: Vec2) -> Vec2 {
    let mut directions: Vec<Vec2> = words.iter().map(|word| word.along).collect();
    directions.sort_by(|a, b| near.cross(*a).total_cmp(&near.cross(*b)));
    directions.get(directions.len() / 2).copied().unwrap_or(near)
}

/// The direction in which the words line up best. Some OCR sets every word level, each at its own height on a tilted line.
fn tilt(words: &[Word], stated: Vec2, budget: &Budget) -> Vec2 {
    let sample = words.get(..SAMPLE).unwrap_or(words);
    let size = sample.iter().map(|word| word.size).sum::<f64>() / sample.len() as f64;
    let support = |along: Vec2| {
        budget.check();
        let mut baselines: Vec<f64> = sample.iter().map(|word| along.cross(word.middle()) / (LEVEL * size)).collect();
        baselines.sort_by(f64::total_cmp);
        let pairs = baselines.iter().enumerate().flat_map(|(at, upper)| {
            baselines.iter().skip(at + 1).map(move |lower| 1.0 - (lower - upper)).take_while(|weight| *weight > 0.0)
        });
        pairs.sum::<f64>()
    };
    let tried = (-STEPS..=STEPS).map(|step| Vec2::from_angle(stated.atan2() + (f64::from(step) * STEP).to_radians()));
    // Two words line up at some tilt by chance, so the stated direction stands unless another is clearly better.
    let least = (1.02 * support(stated) + 0.5).max(1.5);
    let better = tried.map(|along| (support(along), along)).filter(|(support, _)| *support > least);
    better.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(stated, |(_, along)| along)
}
