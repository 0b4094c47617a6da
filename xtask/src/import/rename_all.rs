//! Finds the `rename_all` that needs the fewest renames.

const RULES: [&str; 8] = [
    "lowercase",
    "UPPERCASE",
    "snake_case",
    "camelCase",
    "PascalCase",
    "SCREAMING_SNAKE_CASE",
    "kebab-case",
    "SCREAMING-KEBAB-CASE",
];

/// How serde's `rename_all` spells a field, or a variant.
#[derive(Clone, Copy)]
pub(super) struct Spelling {
    pub rule: Option<&'static str>,
    is_variant: bool,
}

impl Spelling {
    /// The spelling that gives most of these Rust names their wire names. A rule must serve all, or save a line.
    pub(super) fn best(names: &[(&str, &str)], is_variant: bool) -> Spelling {
        let misses = |spelling: Spelling| names.iter().filter(|(name, wire)| spelling.of(name) != *wire).count();
        let rules = std::iter::once(None).chain(RULES.map(Some));
        let lines = |spelling: &Spelling| misses(*spelling) + usize::from(spelling.rule.is_some());
        let plain = Spelling { rule: None, is_variant };
        let spellings = rules.map(|rule| Spelling { rule, is_variant });
        let serves_all = |spelling: &Spelling| names.iter().all(|(name, wire)| spelling.of(name) == *wire);
        spellings.clone().find(serves_all).or_else(|| spellings.min_by_key(lines)).unwrap_or(plain)
    }

    pub(super) fn of(self, name: &str) -> String {
        let name = name.trim_start_matches("r#");
        let (mut snake, mut pascal) = (name.to_owned(), name.to_owned());
        if self.is_variant {
            let parted = name.char_indices().map(|(at, letter)| (at > 0 && letter.is_uppercase(), letter));
            snake = parted.flat_map(|(parts, letter)| parts.then_some('_').into_iter().chain([letter])).collect();
            snake.make_ascii_lowercase();
        } else {
            pascal = name.split('_').map(|word| with_first(word, str::to_ascii_uppercase)).collect();
        }
        match self.rule {
            Some("lowercase") => name.to_ascii_lowercase(),
            Some("UPPERCASE") => name.to_ascii_uppercase(),
            Some("PascalCase") => pascal,
            Some("camelCase") => with_first(&pascal, str::to_ascii_lowercase),
            Some("snake_case") => snake,
            Some("SCREAMING_SNAKE_CASE") => snake.to_ascii_uppercase(),
            Some("kebab-case") => snake.replace('_', "-"),
            Some("SCREAMING-KEBAB-CASE") => snake.to_ascii_uppercase().replace('_', "-"),
            _ => name.to_owned(),
        }
    }
}

fn with_first(word: &str, change: fn(&str) -> String) -> String {
    word.split_at_checked(1).map(|(first, rest)| change(first) + rest).unwrap_or_default()
}
