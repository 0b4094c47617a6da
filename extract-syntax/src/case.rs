//! `rename_all`, with the very results that serde gives.

/// One of serde's conventions.
#[derive(Clone, Copy)]
pub struct Case(&'static str);

impl Case {
    /// Every convention.
    pub const ALL: [Case; 8] = [
        Case("lowercase"),
        Case("UPPERCASE"),
        Case("PascalCase"),
        Case("camelCase"),
        Case("snake_case"),
        Case("SCREAMING_SNAKE_CASE"),
        Case("kebab-case"),
        Case("SCREAMING-KEBAB-CASE"),
    ];

    /// Its name in `rename_all`.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// Renames a field, which Rust writes in snake case.
    pub fn field(self, ident: &str) -> String {
        let pascal = || ident.split('_').map(|word| with_first(word, char::to_ascii_uppercase)).collect::<String>();
        match self.0 {
            "lowercase" | "snake_case" => ident.to_owned(),
            "PascalCase" => pascal(),
            "camelCase" => with_first(&pascal(), char::to_ascii_lowercase),
            "kebab-case" => ident.replace('_', "-"),
            "SCREAMING-KEBAB-CASE" => ident.to_ascii_uppercase().replace('_', "-"),
            _ => ident.to_ascii_uppercase(),
        }
    }

    /// Renames a variant, which Rust writes in Pascal case.
    pub fn variant(self, ident: &str) -> String {
        match self.0 {
            "PascalCase" => ident.to_owned(),
            "lowercase" => ident.to_ascii_lowercase(),
            "UPPERCASE" => ident.to_ascii_uppercase(),
            "camelCase" => with_first(ident, char::to_ascii_lowercase),
            _ => {
                let letters = ident
                    .char_indices()
                    .map(|(at, c)| [(at > 0 && c.is_uppercase()).then_some('_'), Some(c.to_ascii_lowercase())]);
                self.field(&letters.flatten().flatten().collect::<String>())
            }
        }
    }
}

fn with_first(word: &str, change: fn(&char) -> char) -> String {
    word.chars().take(1).map(|first| change(&first)).chain(word.chars().skip(1)).collect()
}
