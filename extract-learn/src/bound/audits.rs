//! What a person's checks of accepted documents show: an exact bound, and whether a certified target has failed.

use std::num::NonZeroUsize;

use super::binomial::{count_needed, upper_bound};
use super::{RISK, Rate};

/// The rivals of a target, as multiples of its odds.
const RIVALS: [f64; 4] = [2.0, 4.0, 16.0, 64.0];

/// The outcomes of audits: accepted documents that were drawn at random, and checked by a person.
///
/// All must be of one learned file, one mode and one model.
///
/// ```
/// use extract_learn::{Audits, Rate};
///
/// let target: Rate = "5%".parse()?;
/// let batch = Audits::batch_size(target);
/// let clean = Audits::new(vec![false; batch.get()]);
/// assert!(clean.bound(batch).is_some_and(|bound| bound <= 0.05) && !clean.contradict(target));
///
/// let bad = Audits::new([true, false, true, true]);
/// assert!(bad.bound(batch).is_none() && bad.contradict(target));
/// # Ok::<(), extract_learn::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Audits(Vec<bool>);

impl Audits {
    /// For each audit, whether a learned field was wrong. They must be in the order in which they were drawn, and end
    /// before the first that is still open: wrong documents may take longer to review.
    pub fn new(wrong: impl IntoIterator<Item = bool>) -> Audits {
        Audits(wrong.into_iter().collect())
    }

    /// How many there are.
    pub fn checked(&self) -> usize {
        self.0.len()
    }

    /// How many of them were wrong.
    pub fn wrong(&self) -> usize {
        self.0.iter().filter(|wrong| **wrong).count()
    }

    /// The smallest batch whose bound meets `target` if none in it is wrong.
    pub fn batch_size(target: Rate) -> NonZeroUsize {
        NonZeroUsize::new(count_needed(0, target.fraction())).unwrap_or(NonZeroUsize::MIN)
    }

    /// With 95% confidence, at most this share of the accepted documents is wrong. It is the exact binomial bound of
    /// the latest full batch, so there is none before the first is full.
    ///
    /// Fix `batch_size` before the audits: a bound that is read whenever it looks good is no bound.
    pub fn bound(&self, batch_size: NonZeroUsize) -> Option<f64> {
        let batch = self.0.chunks_exact(batch_size.get()).next_back()?;
        Some(upper_bound(batch.iter().filter(|wrong| **wrong).count(), batch.len()))
    }

    /// Whether they have shown, at any time, that more than `target` of the accepted documents are wrong.
    ///
    /// It may be asked after each audit. While the target holds, the chance that it is ever true is at most 5%.
    pub fn contradict(&self, target: Rate) -> bool {
        // A stake of 1 is bet on the rivals, a part of it from each audit on, so that a late change is seen too. If the
        // target holds, no bet gains on average, and by Ville's inequality the whole seldom reaches 1 / RISK.
        let mut bets = [0.0; RIVALS.len()];
        self.0.iter().zip(1_u64..).any(|(wrong, number)| {
            let unspent = 1.0 / (number + 1) as f64;
            for (bet, odds) in bets.iter_mut().zip(RIVALS) {
                let likelihood_ratio = if *wrong { odds } else { 1.0 } / (1.0 + (odds - 1.0) * target.fraction());
                *bet = (*bet + unspent / number as f64 / RIVALS.len() as f64) * likelihood_ratio;
            }
            bets.iter().sum::<f64>() + unspent >= 1.0 / RISK
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// In how many of 1,000 runs `holds` is true, with so many audits at each rate of errors.
    fn runs(phases: &[(usize, f64)], holds: impl Fn(Audits) -> bool) -> usize {
        let mut rng = fastrand::Rng::with_seed(2);
        let rates = || phases.iter().flat_map(|(count, rate)| std::iter::repeat_n(*rate, *count));
        (0..1000).filter(|_| holds(Audits::new(rates().map(|rate| rng.f64() < rate)))).count()
    }

    #[test]
    fn a_target_that_holds_is_seldom_contradicted_and_one_that_fails_soon_is() {
        let contradicted = |phases| runs(phases, |audits| audits.contradict(Rate(20_000)));
        let counts =
            [contradicted(&[(1000, 0.02)]), contradicted(&[(100, 0.1)]), contradicted(&[(1000, 0.0), (100, 0.2)])];
        println!("contradicted in {counts:?} of 1000 runs");
        assert!(counts[0] <= 50 && counts[1] >= 700 && counts[2] >= 700, "{counts:?}");
    }

    #[test]
    fn the_bound_is_below_the_true_rate_in_at_most_5_percent_of_runs() {
        let batch = NonZeroUsize::new(100).unwrap();
        let too_low = runs(&[(150, 0.04)], |audits| audits.bound(batch).unwrap() < 0.04);
        assert!((1..=50).contains(&too_low), "{too_low}");
    }

    /// What a stake of 1 has become, if 1 / (n (n + 1)) of it was bet from the nth audit on.
    fn wealth(wrong: &[bool], rate: f64) -> f64 {
        let likelihood = |from: usize, rate: f64| {
            wrong[from..].iter().map(|wrong| if *wrong { rate } else { 1.0 - rate }).product::<f64>()
        };
        let rivals = RIVALS.map(|odds| odds * rate / (odds * rate + 1.0 - rate));
        let gain =
            |from| rivals.iter().map(|rival| likelihood(from, *rival) / likelihood(from, rate)).sum::<f64>() / 4.0;
        let bets = (1..=wrong.len()).map(|n| gain(n - 1) / (n * (n + 1)) as f64);
        bets.sum::<f64>() + 1.0 / (wrong.len() + 1) as f64
    }

    #[test]
    fn a_target_is_contradicted_exactly_when_the_stake_has_once_grown_twentyfold() {
        for target in [Rate(10_000), Rate(50_000), Rate(200_000)] {
            for bits in 0..1024 {
                let wrong = Vec::from_iter((0..10).map(|place| bits >> place & 1 == 1));
                let expected = (1..=10).any(|count| wealth(&wrong[..count], target.fraction()) >= 20.0);
                assert_eq!(Audits::new(wrong.clone()).contradict(target), expected, "{target} {wrong:?}");
            }
        }
    }
}
