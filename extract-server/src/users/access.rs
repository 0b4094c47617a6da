//! Finding out who sent a request: by a proxy's word, a bearer token or a cookie.

use std::fmt;
use std::net::SocketAddr;
use std::sync::Arc;

use axum::http::{HeaderMap, HeaderName, header};
use jiff::Timestamp;

use super::file::CurrentUsers;
use super::user::{SESSION, same};
use super::{Role, User, UsersFile, random_text};
use crate::error::Error;
use crate::site::Site;

const COOKIE: &str = "extract_session";
/// The header in which a proxy sends its own secret.
const PROXY_SECRET: &str = "x-extract-proxy-secret";
const SHORTEST_PROXY_SECRET: usize = 16;

/// Who may call a [`Service`](crate::Service).
#[derive(Clone)]
pub struct Access {
    users: Users,
    cookie_name: String,
    /// The header that names the user, and the secret that must come with it.
    proxy: Option<(HeaderName, String)>,
}

#[derive(Clone)]
enum Users {
    File(Arc<CurrentUsers>),
    Token { user: Arc<[User]>, token: String },
}

impl Access {
    /// The users of `file`, as it is at each request.
    ///
    /// # Errors
    ///
    /// If the file cannot be read now.
    pub fn users(file: UsersFile) -> Result<Access, Error> {
        let users = CurrentUsers::new(file);
        users.get()?;
        Ok(Access { users: Users::File(Arc::new(users)), cookie_name: COOKIE.to_owned(), proxy: None })
    }

    /// One admin called `name`, with a random token that [`link`](Self::link) gives. It is for loopback only.
    ///
    /// # Errors
    ///
    /// If `name` is empty or holds a control character.
    pub fn token(name: &str) -> Result<Access, Error> {
        let (user, token) = User::new(name, Role::Admin)?;
        // A browser shares cookies among the ports of a host, so each such service names its own.
        let cookie_name = format!("{COOKIE}_{:.8}", random_text()?);
        Ok(Access { users: Users::Token { user: Arc::new([user]), token }, cookie_name, proxy: None })
    }

    /// Also takes the user's name from `header`, if the request has `secret` in `X-Extract-Proxy-Secret`. It is for a
    /// proxy that does single sign-on. The user's role still comes from the file.
    ///
    /// # Errors
    ///
    /// If `header` is no header's name, or `secret` has fewer than 16 characters.
    pub fn with_proxy(self, header: &str, secret: &str) -> Result<Access, Error> {
        let header = header.parse().map_err(|cause| Error::caused("cannot take the user from this header", cause))?;
        let secret = secret.trim();
        if secret.len() < SHORTEST_PROXY_SECRET {
            return Err(Error::new(format!(
                "the proxy's secret needs {SHORTEST_PROXY_SECRET} characters at the least"
            )));
        }
        Ok(Access { proxy: Some((header, secret.to_owned())), ..self })
    }

    /// The link that signs a browser in to the service at `address`, if this is a [`token`](Self::token). Its `token` is
    /// the bearer token too.
    pub fn link(&self, address: SocketAddr) -> Option<String> {
        match &self.users {
            Users::Token { token, .. } => Some(format!("http://{address}/?token={token}")),
            Users::File(_) => None,
        }
    }

    pub(crate) fn is_token(&self) -> bool {
        matches!(self.users, Users::Token { .. })
    }

    /// The user that a request proves to be. The first kind of proof that it offers decides.
    pub(crate) fn identify(&self, headers: &HeaderMap) -> Result<Option<User>, Error> {
        let users = self.current()?;
        if let Some((name, secret)) = self.proxy.as_ref().filter(|(name, _)| headers.contains_key(name)) {
            let name = only(headers, name.as_str())
                .filter(|_| only(headers, PROXY_SECRET).is_some_and(|sent| same(sent, secret)));
            return Ok(users.iter().find(|user| Some(user.name.as_str()) == name).cloned());
        }
        let authorization = only(headers, header::AUTHORIZATION.as_str()).and_then(|value| value.split_once(' '));
        if let Some((_, secret)) = authorization.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
            return Ok(User::with_secret(&users, secret.trim()).cloned());
        }
        let lines = headers.get_all(header::COOKIE).iter().filter_map(|line| str::from_utf8(line.as_bytes()).ok());
        let cookies = lines.flat_map(|line| line.split(';')).filter_map(|cookie| cookie.trim().split_once('='));
        let mut own = cookies.filter(|(name, _)| *name == self.cookie_name);
        Ok(own.find_map(|(_, cookie)| User::with_cookie(&users, cookie, Timestamp::now())).cloned())
    }

    /// The `Set-Cookie` that signs in the user whose secret this is, if there is one.
    pub(crate) fn sign_in(&self, secret: &str, site: &Site) -> Result<Option<String>, Error> {
        let users = self.current()?;
        let cookie = User::with_secret(&users, secret).and_then(|user| user.cookie(secret, Timestamp::now()));
        Ok(cookie.map(|cookie| self.set_cookie(&cookie, SESSION.as_secs(), site)))
    }

    /// The `Set-Cookie` that makes a browser forget its sign-in.
    pub(crate) fn sign_out(&self, site: &Site) -> String {
        self.set_cookie("", 0, site)
    }

    fn set_cookie(&self, value: &str, seconds: u64, site: &Site) -> String {
        let secure = if site.is_https() { "; Secure" } else { "" };
        format!("{}={value}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}", self.cookie_name)
    }

    fn current(&self) -> Result<Arc<[User]>, Error> {
        match &self.users {
            Users::File(users) => users.get(),
            Users::Token { user, .. } => Ok(Arc::clone(user)),
        }
    }
}

/// A header's text, if it stands once. A proxy that adds its own to a client's must not let the client's win.
fn only<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    let mut values = headers.get_all(name).iter();
    str::from_utf8(values.next()?.as_bytes()).ok().filter(|_| values.next().is_none())
}

impl fmt::Debug for Access {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Access").finish_non_exhaustive()
    }
}
