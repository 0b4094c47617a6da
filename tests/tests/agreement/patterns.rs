//! Patterns: their meaning, their refusals and their spellings for providers.

use extract_core::__private::{CharSet, LOCAL_DATE_TIME, LOCAL_TIME, Matcher, Pattern, PatternStep, YEAR_MONTH};
use extract_syntax::pattern::program::{self, Program, Step};
use extract_syntax::pattern::{self, Node, Refusal, Set, providers};
use fastrand::Rng;

fn char_set(set: &Set) -> CharSet {
    let (ascii, wide) = program::split(set);
    CharSet { ascii, wide: wide.leak() }
}

fn with(matcher: Matcher) -> Pattern {
    Pattern { source: "", llama_cpp: None, anthropic: false, openai: false, matcher }
}

fn automaton(node: &Node) -> Pattern {
    let program = Program::new(node);
    assert!(program.steps.len() as u64 <= node.steps(), "the size limit undercounts {node:?}");
    let steps = program.steps.iter().map(|step| match *step {
        Step::Take(set) => PatternStep::Take(set),
        Step::Fork(target) => PatternStep::Fork(target),
        Step::Jump(target) => PatternStep::Jump(target),
        Step::Start => PatternStep::Start,
        Step::End => PatternStep::End,
        Step::Boundary(wanted) => PatternStep::Boundary(wanted),
    });
    with(Matcher::Program(Vec::from_iter(steps).leak(), Vec::from_iter(program.sets.into_iter().map(char_set)).leak()))
}

/// What the derive emits for `source`.
pub fn compiled(source: &str) -> Pattern {
    let (node, _) = pattern::parse(source).unwrap_or_else(|refusal| panic!("{source}: {refusal}"));
    let runs =
        program::runs(&node).map(|runs| Vec::from_iter(runs.into_iter().map(|(set, a, b)| (char_set(set), a, b))));
    runs.map_or_else(|| automaton(&node), |runs| with(Matcher::Runs(runs.leak())))
}

#[test]
fn a_pattern_has_its_ecma_262_meaning() {
    let cases: &[(&str, &[&str], &[&str])] = &[
        (r"^\d{4}$", &["2026"], &["٢٠٢٦", "202", "20266"]),
        ("^[A-Z]{3}$", &["EUR"], &["EUR\n", "\nEUR", "eur", ""]),
        (r"^\w+$", &["a_1"], &["é", "a-b"]),
        (r"^\s$", &["\u{FEFF}", "\u{A0}", "\u{B}"], &["\u{85}", "\u{200B}"]),
        ("^.$", &["🐲", "\u{85}"], &["\n", "\r", "\u{2028}", "ab"]),
        ("^[^]$|[]", &["\n"], &["", "ab"]),
        (r"\bcole\b", &["école", "a cole."], &["ecole", "cole_"]),
        (r"a\B", &["ab"], &["a", "aé"]),
        (r"^\p{Lu}\P{L}\p{Script=Greek}$", &["É1λ"], &["é1λ", "Éaλ", "É1l"]),
        (r"^\uD83D\uDC32\u{1F432}\x41\cJ\0[\b]$", &["🐲🐲A\n\0\u{8}"], &["🐲A\n\0\u{8}"]),
        ("^a*ab$", &["ab", "aaab"], &["b"]),
        ("^a?b?a$", &["a", "aa", "aba"], &["ab"]),
        ("^(?:a|ab)(?<rest>c|bcd)$", &["abcd", "abc", "ac"], &["ab"]),
        ("^a|b$", &["ax", "xb"], &["xa", "bx"]),
        ("^(a*)*?(|b){2}$", &["", "aabb"], &["bbb"]),
        ("^[+--a-]$", &["+", ",", "-", "a"], &["."]),
        ("", &["", "x"], &[]),
    ];
    for (source, matching, others) in cases {
        let pattern = compiled(source);
        matching.iter().for_each(|text| assert!(pattern.matches(text), "{source} on {text:?}"));
        others.iter().for_each(|text| assert!(!pattern.matches(text), "{source} on {text:?}"));
    }
}

#[test]
fn a_pattern_that_backtracking_cannot_finish_gives_its_verdict() {
    assert!(!compiled("^(a+)+(a|aa)*$").matches(&("a".repeat(100_000) + "!")));
}

#[test]
fn a_refusal_says_what_to_write() {
    let deep = "(".repeat(100_000);
    for (source, advice) in [
        ("^(?!0)[0-9]+$", "providers refuse lookaround"),
        ("(?<=a)b", "providers refuse lookaround"),
        (r"(a)\1", "providers refuse backreferences"),
        ("(?i)eur", "write both cases"),
        (r"\Aa\z", "write `^` for the start"),
        ("[[:alpha:]]", "write `[A-Za-z]`"),
        ("a{,5}", "`{0,5}`"),
        ("a{5,2}", "write `{2,5}`"),
        ("a**", "nothing to repeat"),
        ("[z-a]", "runs backwards"),
        ("(a", r"write `\(`"),
        ("a)", r"write `\)`"),
        ("[a", r"write `\[`"),
        (r"\p{letter}", r"`\p{L}`"),
        ("((a{100}){100}){100}", "bound it with `len`"),
        ("a{99999999999}", "bound it with `len`"),
        (&deep, "nest more than 50 deep"),
        (r"^a\-b\ \é$", "write `^a-b é$`"),
        (r"[\w-.\_]{x}]", r"write `[\w\-._]\{x\}\]`"),
        (r"[\d-- ]", r"write `\-` for a hyphen in a class"),
        (r"[\d-a-z]", r"write `\-` for a hyphen in a class"),
        (r"(?P<n>\p{Greek})", r"write `(?<n>\p{Script=Greek})`"),
    ] {
        let message = pattern::parse(source).expect_err(source).to_string();
        assert!(message.contains(advice), "{source}: {message}");
    }
}

#[test]
fn each_provider_gets_only_the_syntax_that_it_takes() {
    for (source, llama_cpp, anthropic, openai) in [
        ("^[A-Z]{3}$", Some("^[A-Z]{3}$"), true, true),
        (r"^\d{2}\/(?:ab)+\.?$", Some("^[0-9]{2}/(ab)+[.]?$"), true, true),
        (r"^[\w.\-]+?é$", Some(r"^[\x2D-.0-9A-Z_a-z]+[é]$"), false, true),
        ("^a$|^bc$", Some("^(a|bc)$"), true, true),
        (r"^(?<year>\d+)$", Some("^[0-9]+$"), false, false),
        ("^a{1,300}$", Some("^a{1,300}$"), false, true),
        ("^a{1,2000}$", None, false, true),
        ("INV-[0-9]+", None, true, true),
        ("^.+$", None, true, true),
        (r#"^3/4"$"#, None, true, true),
        (r"^a\sb$", None, true, true),
        ("^(a*)*$", None, true, true),
        (r"^\p{L}+$", None, false, false),
        (r"^a\b", None, false, false),
        ("^(a$|b)c?$", None, false, false),
        ("^[a&&b]$", Some(r"^[\x26a-b]$"), false, false),
    ] {
        let (node, reach) = pattern::parse(source).unwrap();
        let spelling = providers::llama_cpp(&node);
        let found = (spelling.as_deref(), providers::anthropic(&node, reach), providers::openai(&node, reach));
        assert_eq!(found, (llama_cpp, anthropic, openai), "{source}");
    }
}

/// Mostly well formed, and half the time anchored.
fn random_pattern(rng: &mut Rng) -> String {
    const ATOMS: &str = r"a a b b 1 - é 🐲 . \d \D \w \W \s \S [ab] [^a] [a-c1] [\d-] [^\W1] [] [^] \. \x61 \u00e9 \u{1F432} \uD83D\uDC32 \uD83D \cJ \n \p{L} \P{Ll} [\p{N}é] [\-^] \/";
    const COUNTS: &str = "* + ? {2} {0,2} {1,} *? {0} {1,3}?";
    const NOISE: &str = r"^ $ \b \B | ( ) (?: [ ] { } \ \- - {1 , \c \u \x6 \0 \p{Greek} \p{lu} \_ [\w-a] [\B] * ?";
    fn pick(words: &'static str, rng: &mut Rng) -> &'static str {
        rng.choice(Vec::from_iter(words.split(' '))).unwrap()
    }
    fn sequence(depth: u32, rng: &mut Rng) -> String {
        let terms = (0..rng.usize(1..4)).map(|_| {
            let atom = match rng.u8(..12) {
                0 if depth < 2 => format!("({})", sequence(depth + 1, rng)),
                1 if depth < 2 => format!("(?:{}|{})", sequence(depth + 1, rng), sequence(depth + 1, rng)),
                2 => pick(NOISE, rng).into(),
                _ => pick(ATOMS, rng).into(),
            };
            atom + if rng.bool() { pick(COUNTS, rng) } else { "" }
        });
        terms.collect()
    }
    let body = sequence(0, rng);
    if rng.bool() { format!("^{body}$") } else { body }
}

fn random_texts(rng: &mut Rng) -> Vec<String> {
    let alphabet = Vec::from_iter("aaabb1-. é🐲\n^".chars());
    (0..30).map(|_| (0..rng.usize(..5)).map(|_| *rng.choice(&alphabet).unwrap()).collect()).collect()
}

#[test]
fn shortcuts_and_respellings_keep_the_language() {
    let mut rng = Rng::with_seed(262);
    let (mut as_runs, mut respelled) = (0, 0);
    for _ in 0..2_000 {
        let source = random_pattern(&mut rng);
        let node = match pattern::parse(&source) {
            Ok((node, _)) => node,
            Err(Refusal::Respell(mended)) => pattern::parse(&mended).expect(&source).0,
            Err(Refusal::Unusable(_)) => continue,
        };
        let shortcut = (pattern::parse(&source).is_ok() && program::runs(&node).is_some()).then(|| compiled(&source));
        let spelling = providers::llama_cpp(&node).map(|spelling| compiled(&spelling));
        as_runs += usize::from(shortcut.is_some());
        respelled += usize::from(spelling.is_some());
        let plain = automaton(&node);
        for text in random_texts(&mut rng) {
            for other in shortcut.iter().chain(&spelling) {
                assert_eq!(other.matches(&text), plain.matches(&text), "{source} on {text:?}");
            }
        }
    }
    assert!(as_runs > 200 && respelled > 100, "{as_runs} and {respelled}");
}

#[cfg(feature = "oracles")]
#[test]
fn v8_takes_the_same_patterns_and_gives_the_same_verdicts() {
    use std::io::{Seek, Write};
    use std::process::Command;

    // V8 also starts a search between the halves of a surrogate pair, where `\B` holds; the standard does not.
    const SCRIPT: &str =
        "console.log(JSON.stringify(JSON.parse(require('fs').readFileSync(0)).map(([source, texts]) => {
        try { new RegExp(source, 'u'); } catch { return null; }
        const regex = new RegExp(`^[^]*?(?:${source})`, 'u');
        return texts.map(text => regex.test(text));
    })))";
    if Command::new("node").arg("--version").output().is_err() {
        return extract_tests::skip("node is not on PATH");
    }
    let mut rng = Rng::with_seed(8);
    let cases = Vec::from_iter((0..20_000).map(|_| (random_pattern(&mut rng), random_texts(&mut rng))));
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(&serde_json::to_vec(&cases).unwrap()).unwrap();
    input.rewind().unwrap();
    let output = Command::new("node").args(["-e", SCRIPT]).stdin(input).output().unwrap();
    let verdicts: Vec<Option<Vec<bool>>> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(verdicts.len(), cases.len());
    for ((source, texts), expected) in cases.iter().zip(&verdicts) {
        let pattern = pattern::parse(source).is_ok().then(|| compiled(source));
        let found = pattern.map(|pattern| Vec::from_iter(texts.iter().map(|text| pattern.matches(text))));
        assert_eq!(&found, expected, "{source} on {texts:?}");
    }
    println!("{} patterns, of which both take {}", cases.len(), verdicts.iter().flatten().count());
}

#[test]
fn the_built_in_patterns_match_what_their_parsers_read() {
    let years = (0..10_000).map(|year| format!("{year:04}-02-29T10:00"));
    let days = (0..14 * 33).map(|n| format!("2025-{:02}-{:02}T10:00", n / 33, n % 33));
    let times = (0..26 * 62).map(|n| format!("{:02}:{:02}", n / 62, n % 62));
    let tails = ["", ":59", ":60", ":5", ":05.", ":05.123456789", ":05.1234567890", ":05,1", ":05Z", "\n"];
    let odd = tails.iter().flat_map(|tail| {
        ["09:30", "2024-02-29T09:30", "2024-02-29t09:30", "2024-12"].map(|head| [head, tail].concat())
    });
    let months = (0..14).map(|month| format!("0000-{month:02}"));
    let texts = Vec::from_iter(years.chain(days).chain(times).chain(odd).chain(months));
    for built_in in [LOCAL_DATE_TIME, LOCAL_TIME, YEAR_MONTH] {
        let written = compiled(built_in.source);
        assert!(texts.iter().any(|text| written.matches(text)));
        texts.iter().for_each(|text| assert_eq!(built_in.matches(text), written.matches(text), "{text:?}"));
    }
}

#[cfg(feature = "oracles")]
#[test]
fn llguidance_compiles_each_pattern_that_is_sent_to_openai() {
    let environment = llguidance::toktrie::ApproximateTokEnv::single_byte_env();
    let mut factory = llguidance::ParserFactory::new_simple(&environment).unwrap();
    factory.quiet();
    let mut rng = Rng::with_seed(3);
    let (mut sent, mut refused) = (0, Vec::new());
    while sent < 300 {
        let source = random_pattern(&mut rng);
        if pattern::parse(&source).is_ok_and(|(node, reach)| providers::openai(&node, reach)) {
            sent += 1;
            let schema = serde_json::json!({"type": "string", "pattern": source});
            let parser = factory.create_parser(llguidance::api::TopLevelGrammar::from_json_schema(schema));
            refused.extend(parser.err().map(|error| format!("{source}: {error}")));
        }
    }
    assert!(refused.is_empty(), "{refused:#?}");
}
