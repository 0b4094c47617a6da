//! The input is a `pattern`.

#![no_main]
#![allow(dead_code)]

#[path = "../../../extract-derive/src/pattern/program.rs"]
mod program;
#[path = "../../../extract-derive/src/pattern/providers.rs"]
mod providers;
#[path = "../../../extract-derive/src/pattern/syntax.rs"]
mod syntax;

use program::{Program, Step};
use syntax::Refusal;

libfuzzer_sys::fuzz_target!(|source: &str| {
    let (node, reach) = match syntax::parse(source) {
        Ok(parsed) => parsed,
        Err(Refusal::Respell(mended)) => syntax::parse(&mended).expect("the advised spelling is taken"),
        Err(Refusal::Unusable(_)) => return,
    };
    let Program { steps, sets } = Program::new(&node);
    assert!(steps.len() as u64 <= node.steps(), "the size limit undercounts");
    assert!(steps.iter().all(|step| match *step {
        Step::Take(set) => usize::from(set) < sets.len(),
        Step::Fork(target) | Step::Jump(target) => usize::from(target) <= steps.len(),
        _ => true,
    }));
    for set in sets {
        assert!(set.iter().all(|(low, high)| low <= high) && set.windows(2).all(|pair| pair[0].1 < pair[1].0));
    }
    _ = (program::runs(&node), providers::anthropic(&node, reach), providers::openai(&node, reach));
    assert!(providers::llama_cpp(&node).is_none_or(|spelling| spelling.starts_with('^') && spelling.ends_with('$')));
});
