//! Host names, mail addresses and URIs.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::idna;

/// A host name of RFC 1123. A label that begins `xn--` must spell an international one.
pub(super) fn is_hostname(text: &str) -> bool {
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            && !label.starts_with('-')
            && !label.ends_with('-')
            && strip_any_case(label, "xn--").is_none_or(idna::is_label)
    };
    text.len() <= 253 && text.split('.').all(is_label)
}

fn strip_any_case<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(head, _)| head.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// A `Mailbox` of RFC 5321.
pub(super) fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@') else { return false };
    let is_atom = |atom: &str| {
        !atom.is_empty()
            && atom.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-/=?^_`{|}~".contains(&byte))
    };
    let is_address = |address: &str| match strip_any_case(address, "IPv6:") {
        Some(address) => address.parse::<Ipv6Addr>().is_ok(),
        None => address.parse::<Ipv4Addr>().is_ok(),
    };
    local.len() <= 64
        && between(local, '"', '"').map_or_else(|| local.split('.').all(is_atom), is_quotable)
        && between(domain, '[', ']').map_or_else(|| is_hostname(domain), is_address)
}

fn is_quotable(text: &str) -> bool {
    let mut escaped = false;
    let fits = |byte: u8| {
        let was_escaped = escaped;
        escaped = !was_escaped && byte == b'\\';
        (b' '..=b'~').contains(&byte) && (was_escaped || byte != b'"')
    };
    text.bytes().all(fits) && !escaped
}

/// A `URI` of RFC 3986: it has a scheme, and may have a fragment.
pub(super) fn is_uri(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (authority, path_and_query) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_once(['/', '?']).unwrap_or((rest, "")),
        None => ("", rest),
    };
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
        && is_authority(authority)
        && is_encoded(path_and_query, b":@/?")
        && is_encoded(fragment, b":@/?")
}

fn is_authority(text: &str) -> bool {
    let (user, rest) = text.split_once('@').unwrap_or(("", text));
    let host = rest.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':').unwrap_or(rest);
    let is_literal = |address: &str| match address.strip_prefix(['v', 'V']).and_then(|rest| rest.split_once('.')) {
        Some((version, address)) => {
            !version.is_empty()
                && version.bytes().all(|byte| byte.is_ascii_hexdigit())
                && !address.is_empty()
                && !address.contains('%')
                && is_encoded(address, b":")
        }
        None => address.parse::<Ipv6Addr>().is_ok(),
    };
    is_encoded(user, b":") && between(host, '[', ']').map_or_else(|| is_encoded(host, b""), is_literal)
}

/// Whether `text` has only unreserved characters, sub-delimiters, percent escapes and those in `also`.
fn is_encoded(text: &str, also: &[u8]) -> bool {
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        let fits = match byte {
            b'%' => (0..2).all(|_| bytes.next().is_some_and(|digit| digit.is_ascii_hexdigit())),
            _ => byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=".contains(&byte) || also.contains(&byte),
        };
        if !fits {
            return false;
        }
    }
    true
}
