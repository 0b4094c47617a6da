//! A resource's URL, as the service that it is on and the names in its path.

use percent_encoding::percent_decode_str;
use reqwest::Url;

use crate::engine::http::is_loopback;

pub(super) struct Address {
    /// Scheme, host and port.
    pub(super) service: Url,
    pub(super) names: Vec<String>,
}

impl Address {
    /// The reason for a refusal never repeats `url`, which may be a connection string with its key.
    pub(super) fn parse(url: &str) -> Result<Address, &'static str> {
        let mut service = Url::parse(url.trim()).map_err(|_| "it is not a URL")?;
        if service.scheme() != "https" && !(service.scheme() == "http" && is_loopback(&service)) {
            return Err("it must begin with https://, unless it is on this machine");
        }
        let has_user = !service.username().is_empty() || service.password().is_some();
        if has_user || service.query().is_some() || service.fragment().is_some() || url.contains(';') {
            return Err("it must have no user, key or query in it");
        }
        let names = service.path().split('/').filter(|name| !name.is_empty());
        let names = names.map(|name| percent_decode_str(name).decode_utf8_lossy().into_owned()).collect();
        service.set_path("/");
        Ok(Address { service, names })
    }
}
