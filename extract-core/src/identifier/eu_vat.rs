//! The VAT numbers of the member states, of Northern Ireland and of the One Stop Shop. Each state has a form and a
//! check digit of its own. Where a person's number holds a date of birth, only the check digit is tested.

use super::{is_digits, modulo_97};

/// The numbers of the member states in ISO 3166-1.
const MEMBER_STATES: [u64; 27] = [
    40, 56, 100, 191, 196, 203, 208, 233, 246, 250, 276, 300, 348, 372, 380, 428, 440, 442, 470, 528, 616, 620, 642,
    703, 705, 724, 752,
];

/// `code` is in capitals, without spaces.
pub(super) fn is_valid(code: &str) -> bool {
    let Some((country, rest)) = code.split_at_checked(2).filter(|(_, rest)| rest.len() <= 13) else { return false };
    let lettered = match country {
        "AT" => austria,
        "CY" => cyprus,
        "ES" => spain,
        "FR" => france,
        "IE" => ireland,
        "NL" => netherlands,
        "XI" => northern_ireland,
        _ => return Digits::of(rest).is_some_and(|digits| in_digits(country, digits)),
    };
    lettered(rest) == Some(true)
}

/// The states whose numbers are digits alone.
fn in_digits(country: &str, digits: Digits<'_>) -> bool {
    let (last, sum) = (digits.last(), |weights: &[u64]| digits.weighted(weights));
    match (country, digits.0.len()) {
        // Numbers from before 2007 lack the leading zero.
        ("BE", 9 | 10) => {
            (1..2_000_000_000).contains(&digits.value())
                && (digits.value() / 100 + digits.value() % 100).is_multiple_of(97)
        }
        ("BG", 9) => two_rounds(sum(&[1, 2, 3, 4, 5, 6, 7, 8]), sum(&[3, 4, 5, 6, 7, 8, 9, 10])) == last,
        // A citizen, a foreigner, or any other taxpayer.
        ("BG", 10) => {
            sum(&[2, 4, 8, 5, 10, 9, 7, 3, 6]) % 11 % 10 == last
                || sum(&[21, 19, 17, 13, 11, 9, 7, 3, 1]) % 10 == last
                || sum(&[4, 3, 2, 7, 6, 5, 4, 3, 2, 1]).is_multiple_of(11)
        }
        ("CZ", 8) => digits.at(0) != 9 && (11 - sum(&[8, 7, 6, 5, 4, 3, 2]) % 11) % 10 == last,
        ("CZ", 9) if digits.at(0) == 6 => (18 - (10 - sum(&[0, 8, 7, 6, 5, 4, 3, 2]) % 11)) % 10 == last,
        // A birth number from before 1954 has no check digit.
        ("CZ", 9) => digits.value() < 540_000_000 && (1..=12).contains(&(digits.value() / 100_000 % 50)),
        ("CZ", 10) => is_birth_number(digits),
        ("DE", 9) => digits.at(0) != 0 && digits.holds_modulo_11_10(),
        ("DK", 8) => digits.at(0) != 0 && sum(&[2, 7, 6, 5, 4, 3, 2, 1]).is_multiple_of(11),
        ("EE", 9) => sum(&[3, 7, 1, 3, 7, 1, 3, 7, 1]).is_multiple_of(10),
        ("EL" | "GR", 9) => sum(&[256, 128, 64, 32, 16, 8, 4, 2]) % 11 % 10 == last,
        // A seller from outside the Union, in the One Stop Shop. The number begins with its state's, and has no public
        // check.
        ("EU", 9) => MEMBER_STATES.contains(&(digits.value() / 1_000_000)),
        ("FI", 8) => sum(&[7, 9, 10, 5, 8, 4, 2, 1]).is_multiple_of(11),
        ("HR", 11) => digits.holds_modulo_11_10(),
        ("HU", 8) => sum(&[9, 7, 3, 1, 9, 7, 3, 1]).is_multiple_of(10),
        // The three digits before the last name a tax office.
        ("IT", 11) => {
            digits.value() >= 10_000
                && matches!(digits.value() / 10 % 1000, 1..=100 | 120 | 121 | 888 | 999)
                && luhn::valid(digits.0)
        }
        ("LT", length @ (9 | 12)) => {
            let round = |shift: u64| (0..length - 1).zip(shift..).map(|(at, n)| digits.at(at) * (1 + n % 9)).sum();
            digits.at(length - 2) == 1 && two_rounds(round(0), round(2)) == last
        }
        ("LU", 8) => digits.value() / 100 % 89 == digits.value() % 100,
        ("LV", 11) if digits.at(0) > 3 => sum(&[9, 1, 4, 8, 3, 10, 2, 5, 7, 6, 1]) % 11 == 3,
        ("LV", 11) => (1 + sum(&[10, 5, 8, 4, 2, 1, 6, 3, 7, 9])) % 11 % 10 == last,
        ("MT", 8) => digits.at(0) != 0 && sum(&[3, 4, 6, 7, 8, 9, 10, 1]).is_multiple_of(37),
        ("PL", 10) => sum(&[6, 5, 7, 2, 3, 4, 5, 6, 7]) % 11 == last,
        ("PT", 9) => digits.at(0) != 0 && (11 - sum(&[9, 8, 7, 6, 5, 4, 3, 2]) % 11) % 11 % 10 == last,
        ("RO", length @ 2..=10) => {
            let weights = [7, 5, 3, 2, 1, 7, 5, 3, 2];
            digits.at(0) != 0 && 10 * sum(weights.get(10 - length..).unwrap_or_default()) % 11 % 10 == last
        }
        ("RO", 13) => match sum(&[2, 7, 9, 1, 4, 6, 3, 5, 8, 2, 7, 9]) % 11 {
            10 => last == 1,
            check => last == check,
        },
        ("SE", 12) => digits.0.strip_suffix("01").is_some_and(luhn::valid),
        ("SI", 8) => match 11 - sum(&[8, 7, 6, 5, 4, 3, 2]) % 11 {
            11 => false,
            check => digits.at(0) != 0 && check % 10 == last,
        },
        ("SK", 10) => digits.value().is_multiple_of(11),
        _ => false,
    }
}

/// A remainder of 10 is no digit, so other weights get a turn.
fn two_rounds(first: u64, second: u64) -> u64 {
    if first % 11 < 10 { first % 11 } else { second % 11 % 10 }
}

/// The Czech number of a person.
fn is_birth_number(digits: Digits<'_>) -> bool {
    digits.value() / 10 % 11 % 10 == digits.last()
}

fn austria(rest: &str) -> Option<bool> {
    let digits = Digits::exactly(8, rest.strip_prefix('U')?)?;
    let sum: u64 = (0..7).map(|at| if at % 2 == 1 { doubled(digits.at(at)) } else { digits.at(at) }).sum();
    Some((sum + 4 + digits.last()).is_multiple_of(10))
}

fn cyprus(rest: &str) -> Option<bool> {
    const EVEN_PLACES: [u64; 10] = [1, 0, 5, 7, 9, 13, 15, 17, 19, 21];
    let (number, check) = rest.split_at_checked(8)?;
    let digits = Digits::of(number).filter(|digits| !digits.0.starts_with("12"))?;
    let value = |at: usize| if at.is_multiple_of(2) { EVEN_PLACES[digits.at(at) as usize] } else { digits.at(at) };
    Some(check == letter("ABCDEFGHIJKLMNOPQRSTUVWXYZ", (0..8).map(value).sum())?)
}

fn spain(rest: &str) -> Option<bool> {
    let (first, check) = (rest.get(..1)?, rest.get(8..)?);
    let digits = Digits::of(rest.get(1..8)?)?;
    // A person's letter follows from eight digits, of which a leading letter stands for the first.
    let leading = match first {
        "K" | "L" | "M" => Some(0),
        _ => "XYZ".find(first).or("0123456789".find(first)),
    };
    if let Some(leading) = leading {
        return Some(check == letter("TRWAGMYFPDXBNJZSQVHLCKE", leading as u64 * 10_000_000 + digits.value())?);
    }
    let sum: u64 = (0..7).map(|at| if at % 2 == 1 { digits.at(at) } else { doubled(digits.at(at)) }).sum();
    let spellings = ["0123456789", "JABCDEFGHI"].map(|alphabet| letter(alphabet, 10 - sum % 10));
    Some("ABCDEFGHJNPQRSUVW".contains(first) && spellings.contains(&Some(check)))
}

fn france(rest: &str) -> Option<bool> {
    const ALPHABET: &str = "0123456789ABCDEFGHJKLMNPQRSTUVWXYZ";
    let (key, siren) = rest.split_at_checked(2)?;
    // The numbers of Monaco begin with three zeros, and have no check digit of their own.
    let siren = Digits::exactly(9, siren).filter(|siren| siren.0.starts_with("000") || luhn::valid(siren.0))?;
    if let Some(key) = Digits::of(key) {
        return Some(key.value() == (12 + 3 * (siren.value() % 97)) % 97);
    }
    let (first, second) = (ALPHABET.find(key.get(..1)?)? as u64, ALPHABET.find(key.get(1..)?)? as u64);
    let key = if first < 10 { first * 24 + second - 10 } else { first * 34 + second - 100 };
    Some((siren.value() + 1 + key / 11) % 11 == key % 11)
}

fn ireland(rest: &str) -> Option<bool> {
    const ALPHABET: &str = "WABCDEFGHIJKLMNOPQRSTUV";
    let (number, check, extra) = (rest.get(..7)?, rest.get(7..8)?, rest.get(8..).filter(|extra| extra.len() < 2)?);
    let sum = match Digits::of(number) {
        Some(digits) => digits.weighted(&[8, 7, 6, 5, 4, 3, 2]) + 9 * ALPHABET.find(extra)? as u64,
        // The old form has a letter or a sign in second place, and its first digit counts last.
        None if extra.is_empty() && matches!(number.as_bytes(), [_, b'A'..=b'Z' | b'+' | b'*', ..]) => {
            Digits::of(number.get(2..)?)?.weighted(&[7, 6, 5, 4, 3]) + 2 * Digits::of(number.get(..1)?)?.value()
        }
        None => return None,
    };
    Some(check == letter(ALPHABET, sum)?)
}

/// A company's number has a check digit. Since 2020 a sole trader's is checked as a whole, with its prefix.
fn netherlands(rest: &str) -> Option<bool> {
    let (number, branch) = rest.split_once('B')?;
    let (number, branch) = (Digits::exactly(9, number)?, Digits::exactly(2, branch)?);
    let holds = number.weighted(&[9, 8, 7, 6, 5, 4, 3, 2]) % 11 == number.last()
        || modulo_97("NL".chars().chain(rest.chars())) == Some(1);
    Some(holds && number.value() > 0 && branch.value() > 0)
}

fn northern_ireland(rest: &str) -> Option<bool> {
    // Government departments and health authorities have no check digit.
    if let Some((kind @ ("GD" | "HA"), number)) = rest.split_at_checked(2) {
        return Some((Digits::exactly(3, number)?.value() < 500) == (kind == "GD"));
    }
    let digits = Digits::exactly(9, rest).or(Digits::exactly(12, rest))?;
    let remainder = digits.weighted(&[8, 7, 6, 5, 4, 3, 2, 10, 1]) % 97;
    Some(remainder == 0 || (digits.at(0) != 0 && matches!(remainder, 42 | 55)))
}

/// The sum of the digits of twice `digit`.
fn doubled(digit: u64) -> u64 {
    digit / 5 + 2 * digit % 10
}

/// The letter at `value`, counted round the alphabet.
fn letter(alphabet: &str, value: u64) -> Option<&str> {
    let at = (value % alphabet.len() as u64) as usize;
    alphabet.get(at..=at)
}

/// From 1 to 13 ASCII digits.
#[derive(Clone, Copy)]
struct Digits<'a>(&'a str);

impl Digits<'_> {
    fn of(text: &str) -> Option<Digits<'_>> {
        is_digits(text).then_some(Digits(text))
    }

    fn exactly(length: usize, text: &str) -> Option<Digits<'_>> {
        Digits::of(text).filter(|_| text.len() == length)
    }

    fn each(self) -> impl Iterator<Item = u64> {
        self.0.bytes().map(|byte| u64::from(byte - b'0'))
    }

    fn at(self, index: usize) -> u64 {
        self.each().nth(index).unwrap_or(0)
    }

    fn last(self) -> u64 {
        self.value() % 10
    }

    fn value(self) -> u64 {
        self.each().fold(0, |value, digit| 10 * value + digit)
    }

    /// The sum of the first digits, each times its weight.
    fn weighted(self, weights: &[u64]) -> u64 {
        self.each().zip(weights).map(|(digit, weight)| digit * weight).sum()
    }

    /// ISO 7064's MOD 11,10.
    fn holds_modulo_11_10(self) -> bool {
        self.each().fold(5, |check, digit| (if check == 0 { 10 } else { check } * 2 % 11 + digit) % 10) == 1
    }
}
