//! The input is a `pattern`.

#![no_main]

use extract_syntax::pattern::program::{self, Program, Step};
use extract_syntax::pattern::{Refusal, parse, providers};

libfuzzer_sys::fuzz_target!(|source: &str| {
    let (node, reach) = match parse(source) {
        Ok(parsed) => parsed,
        Err(Refusal::Respell(mended)) => parse(&mended).expect("the advised spelling is taken"),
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
