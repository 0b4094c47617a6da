//! The service's own address, and the refusal of requests that are meant for, or come from, another.

use std::net::IpAddr;

use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use reqwest::Url;

use crate::error::Error;
use crate::problem::Problem;

/// The URL that clients use, if the service has been told it.
#[derive(Clone, Default)]
pub(crate) struct Site(Option<Url>);

/// Whom a route is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    Clients,
    /// Probes and scrapers, which call each server by its own IP address and not by the public URL.
    Monitors,
}

impl Site {
    pub(crate) fn public(url: &str) -> Result<Site, Error> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https") && is_bare(url));
        let advice = "the public URL must be a scheme and a host, such as https://extract.example.com";
        url.map(|url| Site(Some(url))).ok_or_else(|| Error::new(advice))
    }

    pub(crate) fn is_https(&self) -> bool {
        self.0.as_ref().is_some_and(|url| url.scheme() == "https")
    }

    /// A foreign Host is how a page reaches the service by pointing a name of its own at it. A foreign Origin is a page
    /// that tries to act with its visitor's cookie.
    pub(crate) fn admit(&self, request: &Parts, audience: Audience) -> Result<(), Problem> {
        let host = request.headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let host = host.or_else(|| request.uri.authority().map(|authority| authority.as_str()));
        let scheme = self.0.as_ref().map_or("http", Url::scheme);
        let called = host.and_then(|host| Url::parse(&format!("{scheme}://{host}")).ok()).filter(is_bare);
        let is_own = |called: &Url| match &self.0 {
            Some(public) => public == called || audience == Audience::Monitors && is_address(called),
            None => is_address(called),
        };
        let Some(called) = called.filter(is_own) else {
            let detail = "the Host is not this service's; its public URL names the one that is";
            return Err(Problem::new(StatusCode::FORBIDDEN, "foreign_host", detail));
        };
        let mut origins = request.headers.get_all(header::ORIGIN).iter();
        if origins.any(|origin| *origin != called.origin().ascii_serialization()) {
            return Err(Problem::new(StatusCode::FORBIDDEN, "foreign_origin", "the request comes from another site"));
        }
        Ok(())
    }
}

fn is_bare(url: &Url) -> bool {
    let has_user = !url.username().is_empty() || url.password().is_some();
    !has_user && url.path() == "/" && url.query().is_none() && url.fragment().is_none()
}

/// Whether the host is one that no stranger's name server can redirect.
fn is_address(url: &Url) -> bool {
    url.host_str() == Some("localhost") || ip_address(url).is_some()
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    url.host_str() == Some("localhost") || ip_address(url).is_some_and(|address| address.is_loopback())
}

fn ip_address(url: &Url) -> Option<IpAddr> {
    url.host_str()?.trim_matches(['[', ']']).parse().ok()
}
