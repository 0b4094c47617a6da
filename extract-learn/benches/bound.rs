//! Holds certified targets against the truth, through learning, folds and refitting. It is too slow for a test.
//!
//! Some labels name another amount than the page suggests, so that the true rate of errors lies on either side of
//! the target, depending on the threshold.

use extract_core::Source;
use extract_learn::{Certification, Error, Example, Learner, Mode};

const RUNS: usize = 200;
const LABELS: usize = 300;

/// A letter, and the amounts that it may mean, each with the chance that it does.
struct Letter {
    source: Source,
    meanings: [(u32, f64); 2],
}

impl Letter {
    fn new(rng: &mut fastrand::Rng, plain_noise: f64) -> Letter {
        let (due, balance, is_revised) = (rng.u32(100..1000), rng.u32(1000..9000), rng.f64() < 0.3);
        let (heading, noise) = if is_revised { ("Revised notice", 0.15) } else { ("Notice", plain_noise) };
        let source = Source::new(format!("{heading}\nAmount due {due}\nBalance {balance}"));
        Letter { source, meanings: [(due, 1.0 - noise), (balance, noise)] }
    }
}

fn value(amount: u32) -> String {
    format!(r#"{{"due": {amount}}}"#)
}

fn main() -> Result<(), Error> {
    let mut rng = fastrand::Rng::with_seed(3);
    let learner = Learner::new("letter", 1).with_max_wrong("5%".parse()?);
    for noise in [0.01, 0.035, 0.051] {
        let unseen: Vec<_> = (0..500).map(|_| Letter::new(&mut rng, noise)).collect();
        let (mut certified, mut exceeded) = (0, 0);
        for _ in 0..RUNS {
            let reader = learner.learn((0..LABELS).map(|_| {
                let Letter { source, meanings: [(due, chance), (balance, _)] } = Letter::new(&mut rng, noise);
                Example::new(source, value(if rng.f64() < chance { due } else { balance }))
            }))?;
            if reader.certification(Mode::Doubt).and_then(Certification::threshold).is_none() {
                continue;
            }
            let (mut accepted, mut wrong) = (0.0, 0.0);
            for Letter { source, meanings } in &unseen {
                for (amount, chance) in meanings {
                    if !reader.score(source, &value(*amount))?[0].is_doubted() {
                        (accepted, wrong) = (accepted + 1.0, wrong + 1.0 - chance);
                    }
                }
            }
            certified += 1;
            exceeded += usize::from(wrong > 0.05 * accepted);
        }
        println!("noise {noise}: of {RUNS} runs, {certified} certified 5%, and {exceeded} exceeded it");
        assert!(exceeded * 20 <= RUNS);
    }
    Ok(())
}
