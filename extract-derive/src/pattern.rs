//! Checks a `pattern` and compiles it to constant tables, so that nothing is left to fail at run time.

use extract_syntax::pattern::program::{self, Program, Step};
use extract_syntax::pattern::{Node, Set, parse, providers};
use proc_macro2::TokenStream;
use quote::quote;

/// A constant expression of type `&'static Pattern`.
pub(crate) fn compile(source: &syn::LitStr) -> syn::Result<TokenStream> {
    let (node, reach) = parse(&source.value()).map_err(|refusal| syn::Error::new(source.span(), refusal))?;
    let llama_cpp = match providers::llama_cpp(&node) {
        Some(spelling) => quote!(::core::option::Option::Some(#spelling)),
        None => quote!(::core::option::Option::None),
    };
    let (anthropic, openai) = (providers::anthropic(&node, reach), providers::openai(&node, reach));
    let matcher = matcher(&node);
    Ok(quote! {
        &__x::Pattern { source: #source, llama_cpp: #llama_cpp, anthropic: #anthropic, openai: #openai, matcher: #matcher }
    })
}

fn matcher(node: &Node) -> TokenStream {
    let char_set = |set: &Set| {
        let (ascii, wide) = program::split(set);
        let wide = wide.iter().map(|(low, high)| quote!((#low, #high)));
        quote!(__x::CharSet { ascii: #ascii, wide: &[#(#wide),*] })
    };
    if let Some(runs) = program::runs(node) {
        let runs = runs.into_iter().map(|(set, min, max)| {
            let set = char_set(set);
            quote!((#set, #min, #max))
        });
        return quote!(__x::Matcher::Runs(&[#(#runs),*]));
    }
    let program = Program::new(node);
    let sets = program.sets.into_iter().map(char_set);
    let steps = program.steps.into_iter().map(|step| match step {
        Step::Take(set) => quote!(Take(#set)),
        Step::Fork(target) => quote!(Fork(#target)),
        Step::Jump(target) => quote!(Jump(#target)),
        Step::Start => quote!(Start),
        Step::End => quote!(End),
        Step::Boundary(wanted) => quote!(Boundary(#wanted)),
    });
    quote!(__x::Matcher::Program(&[#(__x::PatternStep::#steps),*], &[#(#sets),*]))
}
