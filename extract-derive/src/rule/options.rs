//! Reading what stands inside `rule(...)` or `warn(...)`: the name, the test, and the options.

use syn::ext::IdentExt as _;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Token};

use super::{Explain, Rule, Test, Tolerance, parse};
use crate::dotted::Dotted;
use crate::errors::{refuse, suggestion};

/// The codes of gate 3 that no rule may take. A later code never joins them, as some program has a rule of that name.
const RESERVED: [&str; 5] = ["not_found", "not_in_source", "ambiguous", "unchecked", "arithmetic"];

/// Each option, and how it is written.
const OPTIONS: [(&str, &str); 9] = [
    ("within", "within = 0.01"),
    ("within_percent", "within_percent = 2"),
    ("at", "at = total"),
    ("if_known", "if_known"),
    ("message", "message = \"expected a known supplier\""),
    ("explain", "explain = \"The total is {total}.\""),
    ("waive", "waive = never"),
    ("with", "with = is_known"),
    ("reads", "reads(supplier, total)"),
];

/// The options so far.
#[derive(Default)]
struct Options {
    keys: Vec<Ident>,
    test: Option<Test>,
    within: Option<Tolerance>,
    at: Vec<Ident>,
    message: Option<LitStr>,
    explain: Option<LitStr>,
    waive: Option<Ident>,
    reads: Vec<Dotted>,
}

impl Rule {
    /// Reads what stands inside `rule(...)` or `warn(...)`.
    pub(crate) fn read(input: ParseStream<'_>, advisory: bool) -> syn::Result<Rule> {
        let is_named = input.peek(Ident::peek_any)
            && (input.peek2(Token![,]) || (input.peek2(Token![:]) && !input.peek2(Token![::])));
        if !is_named {
            let message = "a rule starts with its name, as in `rule(adds_up: net + tax == total)` or `rule(known, with = is_known)`";
            return Err(syn::Error::new(input.span(), message));
        }
        let name = Ident::parse_any(input)?;
        if RESERVED.iter().any(|code| name == code) {
            return refuse(&name, format!("`{name}` is a code of gate 3 itself; choose another name"));
        }
        let mut options = Options::default();
        if input.parse::<Option<Token![:]>>()?.is_some() {
            options.test = Some(Test::Expression(parse::expression(&input.parse()?, &mut Vec::new())?));
        }
        while !input.is_empty() && input.parse::<Token![,]>().map(|_| !input.is_empty())? {
            options.read(input)?;
        }
        options.into_rule(name, advisory)
    }
}

impl Options {
    fn key(&self, option: &str) -> Option<&Ident> {
        self.keys.iter().find(|key| *key == option)
    }

    fn read(&mut self, input: ParseStream<'_>) -> syn::Result<()> {
        let key = Ident::parse_any(input)?;
        let option = key.to_string();
        let Some((_, example)) = OPTIONS.iter().find(|(known, _)| *known == option) else {
            let known = OPTIONS.map(|(known, _)| known);
            let advice = if option == "tolerance" { "write `within`".to_owned() } else { suggestion(&option, &known) };
            return refuse(&key, format!("unknown option `{option}` of a rule; {advice}"));
        };
        if self.key(&option).is_some() {
            return refuse(&key, format!("`{option}` is given twice; keep one"));
        }
        let is_well_begun = match option.as_str() {
            "if_known" => true,
            "reads" => input.peek(syn::token::Paren),
            _ => input.parse::<Option<Token![=]>>()?.is_some(),
        };
        if !is_well_begun {
            return refuse(&key, format!("this is written as in `{example}`"));
        }
        let as_in = |what: &str| {
            let message = format!("expected {what}, as in `{example}`");
            move |error: syn::Error| syn::Error::new(error.span(), message)
        };
        match option.as_str() {
            "within" | "within_percent" if self.within.is_some() => {
                return refuse(&key, "a rule has one tolerance; keep `within` or `within_percent`");
            }
            "within" | "within_percent" => {
                let number = parse::tolerance(&input.parse().map_err(as_in("a number"))?, example)?;
                self.within =
                    Some(if option == "within" { Tolerance::Amount(number) } else { Tolerance::Percent(number) });
            }
            "at" if input.peek(LitStr) => {
                return Err(input.error("`at` takes a field's Rust name without quotes, as in `at = total`"));
            }
            "at" => self.at = Punctuated::<Ident, Token![.]>::parse_separated_nonempty(input)?.into_iter().collect(),
            "message" => self.message = Some(input.parse().map_err(as_in("a string"))?),
            "explain" => self.explain = Some(input.parse().map_err(as_in("a string"))?),
            "waive" => self.waive = Some(waive(input)?),
            "reads" => {
                let inside;
                syn::parenthesized!(inside in input);
                self.reads = Dotted::read_list(&key, &inside)?;
            }
            "with" if self.test.is_some() => return refuse(&key, "a rule has an expression or a function; keep one"),
            "with" => self.test = Some(Test::Function(input.parse().map_err(as_in("a function's path"))?)),
            _ => {}
        }
        self.keys.push(key);
        Ok(())
    }

    fn into_rule(mut self, name: Ident, advisory: bool) -> syn::Result<Rule> {
        let Some(test) = self.test.take() else {
            let message = format!("this rule checks nothing; write `{name}: EXPRESSION` or `{name}, with = FUNCTION`");
            return refuse(&name, message);
        };
        if let Some(key) = self.key("within").or(self.key("within_percent"))
            && !matches!(&test, Test::Expression(expr) if expr.has_equality())
        {
            let message =
                format!("`{key}` is the tolerance of `==`, and this rule has none outside a condition; remove it");
            return refuse(key, message);
        }
        if let (Some(key), Test::Expression(_)) = (self.key("reads"), &test) {
            return refuse(
                key,
                "`reads` is for a function, since an expression names the fields that it reads; remove it",
            );
        }
        if let Some(key) = self.key("waive").filter(|_| advisory) {
            return refuse(key, "a `warn` blocks nothing, so it needs no waiver; remove `waive`, or write `rule`");
        }
        let if_known = self.key("if_known").is_some();
        let Options { within, at, message, waive, reads, explain, .. } = self;
        let rule = Rule { name, advisory, test, within, at, if_known, message, waive, reads, explain: None };
        let items = rule.over_items().map_or(&[][..], |(_, _, parameters)| parameters);
        Ok(Rule { explain: explain.map(|text| Explain::read(&text, items)).transpose()?, ..rule })
    }
}

fn waive(input: ParseStream<'_>) -> syn::Result<Ident> {
    let span = input.span();
    match input.parse::<Ident>() {
        Ok(word) if word == "never" => Ok(Ident::new("Never", span)),
        Ok(word) if word == "approver" => Ok(Ident::new("Approver", span)),
        _ => Err(syn::Error::new(
            span,
            "write `waive = never` or `waive = approver`; without it, any reviewer may waive",
        )),
    }
}
