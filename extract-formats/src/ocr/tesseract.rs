//! The program `tesseract`. It is given only pixels that were decoded here, never a user's file.

use std::io;
use std::process::{Command, Output};
use std::time::Duration;

use extract_core::engine::source::SourceError;
use image::GrayImage;

use super::straighten::{Marks, Straightened};
use super::{CLEAR, Recognized, Word, clear_letters, letters};
use crate::process;

const TIME_LIMIT: Duration = Duration::from_secs(180);
/// Reads the page as one block, with a threshold for each neighbourhood, which copes with shadows and faded print.
const AS_BLOCK: &[&str] = &["--psm", "6", "-c", "thresholding_method=2"];
/// Finds the page's parts first, which copes with ruled tables, logos and mixed sizes of type.
const BY_PARTS: &[&str] = &["--psm", "4"];
/// The confidence of a word that the two readings are both sure of, and spell differently.
const DISPUTED: f64 = 0.5;

#[derive(Clone, Debug)]
pub(super) struct Tesseract {
    languages: String,
}

impl Tesseract {
    pub(super) fn new(languages: &str) -> Result<Tesseract, SourceError> {
        let listed = run(&["--list-langs"], &[])?;
        let installed = String::from_utf8_lossy(&listed.stdout);
        match languages.split('+').find(|wanted| !installed.lines().skip(1).any(|line| line.trim() == *wanted)) {
            None => Ok(Tesseract { languages: languages.to_owned() }),
            Some(missing) => Err(SourceError::unsupported(format!(
                "Tesseract lacks the language `{missing}`: name languages as in eng or deu+fra, and install them, on \
                 Debian and Ubuntu with `apt-get install tesseract-ocr-{}`",
                missing.replace('_', "-")
            ))),
        }
    }

    /// Tesseract's own test of a page's turn needs more text than a receipt has, so each turn is tried until one reads well.
    pub(super) fn read(&self, page: &GrayImage) -> Result<Recognized, SourceError> {
        let marks = Marks::of(page);
        let attempt = |quarters: u8| {
            let sheet = Straightened::new(page, marks.angle(quarters));
            self.words(&sheet, AS_BLOCK).map(|words| (sheet, words))
        };
        let (mut sheet, mut words) = attempt(0)?;
        for quarters in [1, 3, 2] {
            if marks.is_blank() || reads_well(&words) {
                break;
            }
            let (other_sheet, other_words) = attempt(quarters)?;
            if clear_letters(&other_words) > clear_letters(&words) {
                (sheet, words) = (other_sheet, other_words);
            }
        }
        words = merged(words, self.words(&sheet, BY_PARTS)?);
        if !(marks.is_blank() || reads_well(&words)) {
            words = merged(words, self.words(&sheet.smoothed(), AS_BLOCK)?);
        }
        Ok(Recognized { size: (page.width().into(), page.height().into()), words, is_blank: marks.is_blank() })
    }

    fn words(&self, sheet: &Straightened, mode: &[&str]) -> Result<Vec<Word>, SourceError> {
        let header = format!("P5\n{} {}\n255\n", sheet.size.0, sheet.size.1);
        let arguments = [&["stdin", "stdout", "-l", &self.languages, "--dpi", "300"], mode, &["tsv"]].concat();
        let output = run(&arguments, &[header.as_bytes(), &sheet.pixels])?;
        Ok(String::from_utf8_lossy(&output.stdout).lines().filter_map(|line| word(line, sheet)).collect())
    }
}

fn run(arguments: &[&str], input: &[&[u8]]) -> Result<Output, SourceError> {
    // Documents are read side by side, and Tesseract's own threads would then only wait for each other.
    match process::run(Command::new("tesseract").args(arguments).env("OMP_THREAD_LIMIT", "1"), input, TIME_LIMIT) {
        Ok(Some(output)) if output.status.success() => Ok(output),
        Ok(Some(output)) => Err(SourceError::unreadable(format!("Tesseract failed ({})", output.status))),
        Ok(None) => Err(SourceError::unreadable(format!("Tesseract did not read a page within {TIME_LIMIT:?}"))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(SourceError::unsupported(
            "the program `tesseract` is not installed: get it with `apt-get install tesseract-ocr` on Debian and Ubuntu, \
             or `brew install tesseract` on macOS",
        )),
        Err(error) => Err(SourceError::unavailable(format!("Tesseract cannot be started: {error}")).with_source(error)),
    }
}

/// The word on a line of Tesseract's table, if the line is for one.
fn word(line: &str, sheet: &Straightened) -> Option<Word> {
    let columns: Vec<&str> = line.splitn(12, '\t').collect();
    let ["5", _, _, _, _, _, left, top, width, height, confidence, text] = columns.as_slice() else { return None };
    let [left, top, width, height, confidence] =
        [left, top, width, height, confidence].map(|it| it.parse::<f64>().ok());
    let level = [left?, top?, left? + width?, top? + height?];
    let (text, confidence) = (text.trim().to_owned(), confidence? / 100.0);
    (!text.is_empty()).then(|| Word { text, shown: sheet.on_page(level), level, confidence })
}

fn reads_well(words: &[Word]) -> bool {
    2 * clear_letters(words) > letters(words).max(20)
}

/// One reading from two. The better one is kept. It gains the words that it missed, and those that the other read with
/// more confidence.
fn merged(one: Vec<Word>, other: Vec<Word>) -> Vec<Word> {
    let (mut words, second) = if clear_letters(&one) >= clear_letters(&other) { (one, other) } else { (other, one) };
    for mut word in second {
        let (rivals, rest): (Vec<Word>, Vec<Word>) = words.into_iter().partition(|kept| shared(kept, &word) > 0.3);
        words = rest;
        let digits = |word: &Word| word.text.chars().filter(char::is_ascii_digit).collect::<String>();
        let covers_them = rivals.iter().all(|rival| covered(rival, &word) > 0.7);
        let is_better = word.confidence >= DISPUTED && rivals.iter().all(|rival| rival.confidence < word.confidence);
        match rivals.as_slice() {
            [rival] if covers_them && covered(&word, rival) > 0.7 => {
                let is_disputed = rival.confidence.min(word.confidence) >= CLEAR && digits(rival) != digits(&word);
                if !is_better {
                    word = rival.clone();
                }
                words.push(Word { confidence: if is_disputed { DISPUTED } else { word.confidence }, ..word });
            }
            _ if covers_them && is_better => words.push(word),
            _ => words.extend(rivals),
        }
    }
    words
}

/// The share of the smaller word's box that the other's covers.
fn shared(one: &Word, other: &Word) -> f64 {
    let side = |start: usize| {
        let [(a, b), (c, d)] = [one, other].map(|word| (word.level[start], word.level[start + 2]));
        (b.min(d) - a.max(c)).max(0.0) / (b - a).min(d - c).max(1.0)
    };
    side(0) * side(1)
}

/// The share of a word's width that the other spans.
fn covered(word: &Word, by: &Word) -> f64 {
    (word.level[2].min(by.level[2]) - word.level[0].max(by.level[0])) / (word.level[2] - word.level[0]).max(1.0)
}
