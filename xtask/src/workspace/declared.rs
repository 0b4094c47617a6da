//! Finds the documents that a member's source files declare, without building them.

use std::collections::BTreeSet;

use proc_macro2::{TokenStream, TokenTree};

use super::Member;

impl Member {
    /// The names that its sources give to `document`, whether or not a build sees them.
    pub(crate) fn documents_in_source(&self) -> BTreeSet<String> {
        let built = self.targets.iter().filter(|target| {
            !target.kind.iter().any(|kind| matches!(kind.as_str(), "test" | "bench" | "example" | "custom-build"))
        });
        let mut pending: Vec<_> = built.filter_map(|target| Some(target.src_path.parent()?.to_owned())).collect();
        let mut names = BTreeSet::new();
        while let Some(folder) = pending.pop() {
            for entry in folder.read_dir().into_iter().flatten().flatten() {
                let path = entry.path();
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) && !path.join("Cargo.toml").exists() {
                    pending.push(path);
                } else if path.extension().is_some_and(|extension| extension == "rs") {
                    names.extend(declared(&std::fs::read_to_string(path).unwrap_or_default()));
                }
            }
        }
        names
    }
}

/// Finds `extract(document = "NAME")` among tokens, so that comments and strings do not count.
fn declared(source: &str) -> Vec<String> {
    let tokens = source.contains("document").then(|| source.parse::<TokenStream>().ok()).flatten();
    let (mut pending, mut names) = (Vec::from_iter(tokens.map(|tokens| (tokens, false))), Vec::new());
    while let Some((tokens, in_attribute)) = pending.pop() {
        let tokens = Vec::from_iter(tokens);
        for (at, token) in tokens.iter().enumerate() {
            let follows = |distance, word| {
                let earlier = at.checked_sub(distance).map(|at| &tokens[at]);
                matches!(earlier, Some(TokenTree::Ident(ident)) if ident == word)
            };
            match token {
                TokenTree::Group(group) => pending.push((group.stream(), follows(1, "extract"))),
                TokenTree::Literal(name) if in_attribute && follows(2, "document") => {
                    names.push(name.to_string().trim_matches('"').to_owned());
                }
                _ => {}
            }
        }
    }
    names
}
