use extract_core::__private::*;
use extract_core::Source;
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Found,
    Ambiguous,
    Missing,
}
static F: Field = Field {
    name: "value",
    ident: "value",
    description: Description(""),
    shape: &Shape::Text,
    constraints: &[],
    needed: false,
    grounded: true,
    flatten: false,
    since: 0,
};
fn probe(source: &Source, value: Scalar) -> (Verdict, String) {
    let l = extract_core::ground::__private::locate(
        source,
        &[Leaf { path: "/value".into(), field: &F, grounded: true, value }],
    );
    let p = l[0].places();
    (
        if p.is_empty() {
            Verdict::Missing
        } else if p.iter().all(|p| p.is_ambiguous()) {
            Verdict::Ambiguous
        } else {
            Verdict::Found
        },
        p.first().map_or(String::new(), |p| source.text()[p.range()].to_owned()),
    )
}
pub fn amount(s: &Source, v: &str) -> (Verdict, String) {
    probe(s, Scalar::Number(Number::parse(v)))
}
pub fn date(s: &Source, v: &str) -> (Verdict, String) {
    probe(s, Scalar::Date(v.parse().unwrap()))
}
pub fn text(s: &Source, v: &str) -> (Verdict, String) {
    probe(s, Scalar::Text(v.into()))
}
pub type Probe = fn(&Source, &str) -> (Verdict, String);
pub fn check(probe: Probe, cases: &[(&str, &str, Verdict)]) {
    let wrong: Vec<_> = cases
        .iter()
        .map(|case| (case, probe(&Source::new(case.0), case.1).0))
        .filter(|(case, got)| case.2 != *got)
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.iter().map(|w| format!("{w:?}\n")).collect::<String>());
}
