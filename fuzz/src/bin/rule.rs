//! The input is what stands inside `rule(...)`.

#![no_main]
#![allow(dead_code, unused_imports)]

include!("../derive.rs");

use rule::{Rule, Test};
use syn::parse::{ParseStream, Parser};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(tokens) = text.parse::<proc_macro2::TokenStream>() else { return };
    let Ok(rule) = read(text) else { return };
    _ = derive(&syn::parse_quote! {
        #[extract(document = "d", rule(#tokens))]
        struct D { a: Decimal, b: Option<Decimal>, c: Part, rows: Vec<Part>, #[extract(from_str)] r#type: u8 }
    });
    // Messages show the rule's one spelling and locks hash it, so it must mean what the rule means.
    if let Test::Expression(expr) = &rule.test {
        // The spelling, which the lock format fixes, leaves a string's carriage return bare, and Rust refuses that.
        let again = read(&format!("name: {rule}").replace('\r', "\\r")).expect("a rule's spelling is a rule");
        let Test::Expression(other) = &again.test else { panic!("it became a function") };
        assert_eq!(parts(expr), parts(other));
    }
});

fn read(text: &str) -> syn::Result<Rule> {
    (|input: ParseStream<'_>| Rule::read(input, false)).parse_str(text)
}

fn parts(expr: &rule::Expr) -> Vec<String> {
    let mut parts = Vec::new();
    expr.visit(&mut |part| parts.push(part.to_string()));
    parts
}
