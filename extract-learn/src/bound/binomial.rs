//! The exact binomial test, and what follows from it.

use super::RISK;

/// Whether `wrong` of `count` show that the true rate is below `rate`: at that rate, so few would be a rare event.
pub(super) fn shows_below(wrong: usize, count: usize, rate: f64) -> bool {
    wrong < count && at_most(wrong, count, rate) <= RISK
}

/// The probability of at most `wrong` in `count`. Its terms are built as logarithms, as the first may underflow.
fn at_most(wrong: usize, count: usize, rate: f64) -> f64 {
    let log_odds = libm::log(rate / (1.0 - rate));
    let mut log_term = count as f64 * libm::log1p(-rate);
    let mut sum = libm::exp(log_term);
    for taken in 0..wrong {
        log_term += libm::log((count - taken) as f64 / (taken + 1) as f64) + log_odds;
        sum += libm::exp(log_term);
    }
    sum
}

/// The least rate that `wrong` of `count` show the true one to be below: Clopper and Pearson's upper bound.
pub(super) fn upper_bound(wrong: usize, count: usize) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        (low, high) = if shows_below(wrong, count, middle) { (low, middle) } else { (middle, high) };
    }
    high
}

/// The least count at which `wrong` of them show that the true rate is below `rate`.
pub(super) fn count_needed(wrong: usize, rate: f64) -> usize {
    let (mut low, mut high) = (wrong, wrong + 1);
    while !shows_below(wrong, high, rate) && high < usize::MAX {
        (low, high) = (high, high.saturating_mul(2));
    }
    while high - low > 1 {
        let middle = low.midpoint(high);
        (low, high) = if shows_below(wrong, middle, rate) { (low, middle) } else { (middle, high) };
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counts_are_those_of_the_published_tables() {
        for (rate, counts) in [(0.05, [59, 93, 124]), (0.02, [149, 236, 313]), (0.01, [299, 473, 628])] {
            assert_eq!([0, 1, 2].map(|wrong| count_needed(wrong, rate)), counts);
        }
    }

    #[test]
    fn the_bound_agrees_with_its_closed_forms() {
        assert!((upper_bound(0, 300) - (1.0 - 0.05_f64.powf(1.0 / 300.0))).abs() < 1e-12);
        assert!((upper_bound(9, 10) - 0.95_f64.powf(0.1)).abs() < 1e-12);
        assert!((upper_bound(10, 10) - 1.0).abs() < 1e-12);
        // Here the first term underflows. The bound is 1.645 standard deviations above one half.
        assert!((upper_bound(50_000, 100_000) - 0.5026).abs() < 1e-4);
    }
}
