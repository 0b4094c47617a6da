//! A rule's text, read back into a tree. The derive gives each rule one spelling, so the grammar here is small, and a
//! type pays for its words with no constant beside that text.

/// The binary operators, from the loosest to the tightest.
const OPERATORS: [&[&str]; 5] = [&["||"], &["&&"], &["==", "!=", "<=", ">=", "<", ">"], &["+", "-"], &["*", "/"]];

/// A part of a rule.
pub(super) struct Expr {
    /// Its spelling, under which a failed rule has noted its value.
    pub(super) text: &'static str,
    pub(super) kind: Kind,
}

pub(super) enum Kind {
    /// A number, a string or a `bool`.
    Literal,
    /// A constant or a variant.
    Constant,
    /// A field, a closure's parameter, `self` or `context()`, and the fields that follow it.
    Place,
    /// `!` or `-`.
    Prefixed(&'static str, Box<Expr>),
    Binary(Box<Expr>, &'static str, Box<Expr>),
    /// Parentheses around one expression, or a tuple.
    Group(Vec<Expr>),
    /// A function, `matches!` with its patterns, or `if` with its two or three parts.
    Call(&'static str, Vec<Expr>),
    Closure(Vec<&'static str>, Box<Expr>),
    /// A pattern's lower end, `..` or `..=`, and its upper end.
    Range(Option<Box<Expr>>, &'static str, Option<Box<Expr>>),
}

impl Expr {
    /// The expression that `text` begins with, and the rest, such as `, within = 0.01`.
    pub(super) fn read(text: &'static str) -> Option<(Expr, &'static str)> {
        let mut parser = Parser(text);
        Some((parser.binary(0)?, parser.0))
    }

    /// The expression inside any parentheses.
    pub(super) fn bare(&self) -> &Expr {
        match &self.kind {
            Kind::Group(parts) if parts.len() == 1 => parts.first().map_or(self, Expr::bare),
            _ => self,
        }
    }

    pub(super) fn is_place(&self) -> bool {
        matches!(self.bare().kind, Kind::Place)
    }

    /// Whether it is surely true or false, and no plain value.
    pub(super) fn is_condition(&self) -> bool {
        match self.bare().kind {
            Kind::Binary(_, operator, _) => !["+", "-", "*", "/"].contains(&operator),
            Kind::Prefixed(operator, _) => operator == "!",
            Kind::Call(name, _) => {
                ["present", "matches!", "all", "any", "unique", "pairs", "running", "starts_with", "ends_with"]
                    .contains(&name)
            }
            _ => false,
        }
    }
}

/// The text that is still to be read.
struct Parser(&'static str);

impl Parser {
    fn eat(&mut self, start: &str) -> bool {
        self.0.strip_prefix(start).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, start: &str) -> Option<()> {
        self.eat(start).then_some(())
    }

    /// What has been read since the text was `start`.
    fn since(&self, start: &'static str) -> &'static str {
        start.strip_suffix(self.0).unwrap_or(start)
    }

    fn binary(&mut self, level: usize) -> Option<Expr> {
        let Some(operators) = OPERATORS.get(level) else { return self.operand() };
        let start = self.0;
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(&format!(" {operator} "))) {
            let kind = Kind::Binary(Box::new(left), operator, Box::new(self.binary(level + 1)?));
            left = Expr { text: self.since(start), kind };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<Expr> {
        let start = self.0;
        let kind = if self.literal() {
            Kind::Literal
        } else if let Some(operator) = ["!", "-"].into_iter().find(|operator| self.eat(operator)) {
            Kind::Prefixed(operator, Box::new(self.operand()?))
        } else if self.eat("(") {
            Kind::Group(self.arguments()?)
        } else if self.eat("|") {
            let (parameters, body) = self.0.split_once("| ")?;
            self.0 = body;
            Kind::Closure(parameters.split(", ").collect(), Box::new(self.binary(0)?))
        } else if self.eat("if ") {
            Kind::Call("if", self.branches()?)
        } else if self.eat("matches!(") {
            Kind::Call("matches!", self.patterns()?)
        } else {
            self.eat("context()");
            self.name();
            match self.since(start) {
                "" => return None,
                "true" | "false" => Kind::Literal,
                name if self.eat("(") => Kind::Call(name, self.arguments()?),
                name if name.contains("::") => Kind::Constant,
                _ => Kind::Place,
            }
        };
        Some(Expr { text: self.since(start), kind })
    }

    /// Reads a number or a string, if one is next.
    fn literal(&mut self) -> bool {
        if self.eat("\"") {
            let mut escaped = false;
            self.0 = self.0.trim_start_matches(|c| {
                let is_inside = escaped || c != '"';
                escaped = c == '\\' && !escaped;
                is_inside
            });
            return self.eat("\"");
        }
        let is_digit = |c: char| c.is_ascii_digit();
        let digits_after = |text: &'static str, mark: &str| {
            text.strip_prefix(mark)
                .filter(|rest| rest.starts_with(is_digit))
                .map(|rest| rest.trim_start_matches(is_digit))
        };
        let Some(rest) = digits_after(self.0, "").or_else(|| digits_after(self.0, "-")) else { return false };
        self.0 = digits_after(rest, ".").unwrap_or(rest);
        true
    }

    /// Reads a path, or names with dots between them.
    fn name(&mut self) {
        loop {
            self.0 = self.0.trim_start_matches(|c: char| !c.is_ascii() || c.is_alphanumeric() || "_:#".contains(c));
            if self.0.starts_with("..") || !self.eat(".") {
                return;
            }
        }
    }

    /// Reads expressions up to the closing parenthesis.
    fn arguments(&mut self) -> Option<Vec<Expr>> {
        let mut arguments = vec![self.binary(0)?];
        while self.eat(", ") {
            arguments.push(self.binary(0)?);
        }
        self.expect(")").map(|()| arguments)
    }

    fn branches(&mut self) -> Option<Vec<Expr>> {
        let mut parts = vec![self.binary(0)?, self.block()?];
        if self.eat(" else") {
            parts.push(if self.0.starts_with(" {") {
                self.block()?
            } else {
                self.expect(" ").and_then(|()| self.operand())?
            });
        }
        Some(parts)
    }

    fn block(&mut self) -> Option<Expr> {
        self.expect(" { ")?;
        self.binary(0).filter(|_| self.eat(" }"))
    }

    /// Reads the subject of `matches!`, and then each pattern.
    fn patterns(&mut self) -> Option<Vec<Expr>> {
        let mut parts = vec![self.binary(0)?];
        while self.eat(", ") || self.eat(" | ") {
            let start = self.0;
            let least = self.end();
            parts.push(match ["..=", ".."].into_iter().find(|limits| self.eat(limits)) {
                Some(limits) => {
                    let kind = Kind::Range(least.map(Box::new), limits, self.end().map(Box::new));
                    Expr { text: self.since(start), kind }
                }
                None => least?,
            });
            self.eat(" { .. }");
        }
        self.expect(")").map(|()| parts)
    }

    /// Reads a value in a pattern, where even a bare name is a constant.
    fn end(&mut self) -> Option<Expr> {
        let end = self.operand()?;
        Some(if end.is_place() { Expr { kind: Kind::Constant, ..end } } else { end })
    }
}
