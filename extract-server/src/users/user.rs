//! One user, and the two things that prove to be that user: a secret and a cookie.
//!
//! The hash of the secret is the user's *pass*, and the file keeps the hash of the pass. A cookie holds the pass and an
//! expiry, signed with a key from the file. So every server that has the file can check a cookie, the file alone cannot
//! make one, and a cookie gives away neither the secret nor a later expiry.

use std::time::Duration;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hmac::{Hmac, KeyInit as _, Mac as _};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};
use subtle::ConstantTimeEq as _;

use super::Role;
use crate::error::Error;

/// How long a sign-in lasts.
pub(super) const SESSION: Duration = Duration::from_secs(12 * 3600);
const MAX_NAME_BYTES: usize = 256;

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct User {
    pub(crate) name: String,
    pub(crate) role: Role,
    hash: String,
    cookie_key: String,
}

impl User {
    /// A new user, and that user's secret.
    pub(super) fn new(name: &str, role: Role) -> Result<(User, String), Error> {
        if !(1..=MAX_NAME_BYTES).contains(&name.len()) || name.trim() != name || name.contains(char::is_control) {
            return Err(Error::new(format!(
                "a user's name has 1 to {MAX_NAME_BYTES} bytes, no control character, and no space at either end"
            )));
        }
        let secret = random_text()?;
        Ok((User { name: name.to_owned(), role, hash: hash(&hash(&secret)), cookie_key: random_text()? }, secret))
    }

    pub(super) fn with_secret<'a>(users: &'a [User], secret: &str) -> Option<&'a User> {
        User::with_pass(users, &hash(secret))
    }

    pub(super) fn with_cookie<'a>(users: &'a [User], cookie: &str, now: Timestamp) -> Option<&'a User> {
        let (signed, signature) = cookie.rsplit_once('.')?;
        let (pass, expiry) = signed.split_once('.')?;
        let is_current = expiry.parse::<i64>().ok()? > now.as_second();
        User::with_pass(users, pass)
            .filter(|user| is_current && user.sign(signed).is_some_and(|own| same(&own, signature)))
    }

    /// The value of a cookie for this user, whose secret is `secret`.
    pub(super) fn cookie(&self, secret: &str, now: Timestamp) -> Option<String> {
        let signed = format!("{}.{}", hash(secret), now.as_second().saturating_add_unsigned(SESSION.as_secs()));
        Some(format!("{signed}.{}", self.sign(&signed)?))
    }

    fn with_pass<'a>(users: &'a [User], pass: &str) -> Option<&'a User> {
        let hash = hash(pass);
        // The time of this comparison can tell only of a hash, which is of no use to a caller.
        users.iter().find(|user| user.hash == hash)
    }

    fn sign(&self, text: &str) -> Option<String> {
        let mac = Hmac::<Sha256>::new_from_slice(self.cookie_key.as_bytes()).ok()?;
        Some(hex(&mac.chain_update(text).finalize().into_bytes()))
    }
}

/// 256 random bits, as text that a URL, a header and a shell take as it is.
pub(crate) fn random_text() -> Result<String, Error> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).map_err(|cause| Error::new(format!("the system gives no random bytes: {cause}")))?;
    Ok(hex(&bytes))
}

/// Compares two secrets, in a time that does not tell where they differ.
pub(super) fn same(a: &str, b: &str) -> bool {
    a.as_bytes().ct_eq(b.as_bytes()).into()
}

/// Secrets are random and long, so a fast hash is enough.
fn hash(text: &str) -> String {
    URL_SAFE_NO_PAD.encode(Sha256::digest(text))
}

fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cookie_ends_with_its_session_and_cannot_be_prolonged() {
        let ((user, secret), now) = (User::new("ada", Role::Admin).unwrap(), Timestamp::UNIX_EPOCH);
        let (cookie, users) = (user.cookie(&secret, now).unwrap(), [user]);
        assert!(User::with_cookie(&users, &cookie, now + SESSION / 2).is_some());
        assert!(User::with_cookie(&users, &cookie, now + SESSION).is_none());
        assert!(User::with_cookie(&users, &cookie.replace(".43200.", ".93200."), now).is_none());
        assert!(cookie.split('.').all(|part| User::with_secret(&users, part).is_none()));
    }
}
