//! Made-up insurance claims, each with its right value.

use extract_core::{Decimal, Source};
use extract_learn::Example;

const NAMES: [&str; 8] = ["Okafor", "Lindqvist", "Moreau", "Tanaka", "Novak", "Haddad", "Rossi", "Byrne"];
const WORK: [&str; 6] = ["Glazing", "Roof tiles", "Drying out", "Labour on site", "Scaffold hire", "Paint"];

pub struct Claim {
    pub text: String,
    pub right: String,
}

impl Claim {
    /// It has nine rows, and one more for each of its `items`.
    pub fn new(seed: u64, items: usize) -> Claim {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (holder, number) = (NAMES[rng.usize(..8)], rng.u32(10_000..99_999));
        let (day, month) = (rng.u8(1..=27), rng.u8(1..=12));
        let mut text = format!(
            "Claim settlement\nPolicy holder: {holder} Ltd\nReference  CL-{number}\n\
             Loss on {day:02}/{month:02}/2025\nReported {:02}/{month:02}/2025\nWork  Hours  Cost\n",
            day + 1
        );
        let costs: Vec<_> = (0..items).map(|_| Decimal::new(rng.i64(10_000..90_000), 2)).collect();
        for cost in &costs {
            text += &format!("{:<16}{:>3}  {cost}\n", WORK[rng.usize(..6)], rng.u8(1..40));
        }
        let (assessed, excess) = (costs.iter().sum::<Decimal>(), Decimal::new(rng.i64(1000..9000), 2));
        let payable = assessed - excess;
        text += &format!("Assessed  {assessed}\nExcess  -{excess}\nWe will pay  {payable}\n");
        let interest = rng.bool().then(|| Decimal::new(rng.i64(100..900), 2));
        text.extend(interest.map(|interest| format!("Interest  {interest}\n")));
        let items: Vec<_> = costs.iter().map(|cost| format!(r#"{{"cost": {cost}}}"#)).collect();
        let right = format!(
            r#"{{"holder": "{holder} Ltd", "reference": "CL-{number}", "loss": "2025-{month:02}-{day:02}",
                "items": [{}], "sums": {{"excess": {excess}, "payable": {payable}}}, "interest": {},
                "reserve": 0.{number}, "final": true}}"#,
            items.join(", "),
            interest.map_or("null".to_owned(), |interest| interest.to_string()),
        );
        Claim { text, right }
    }

    pub fn source(&self) -> Source {
        Source::new(&self.text)
    }

    pub fn example(&self) -> Example {
        Example::new(self.source(), &self.right)
    }
}
