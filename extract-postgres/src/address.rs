//! Reading a URL. No error repeats any part of it, because a mistyped password can land in any part.

use std::net::IpAddr;
use std::path::PathBuf;
use std::time::Duration;

use extract_core::engine::store::StoreError;
use percent_encoding::percent_decode_str;
use tokio_postgres::Config;
use tokio_postgres::config::{Host, SslMode};

use crate::fault::unavailable;

/// A server that falls silent for about this long counts as gone. The system's own limit is two hours.
const SILENCE: Duration = Duration::from_secs(30);

/// Where a server is, and how to talk to it.
pub(crate) struct Address {
    pub(crate) config: Config,
    /// The file of the authorities to trust in place of the system's.
    pub(crate) authorities: Option<PathBuf>,
}

impl Address {
    pub(crate) fn parse(url: &str) -> Result<Address, StoreError> {
        let rest = ["postgres://", "postgresql://"].into_iter().find_map(|scheme| url.strip_prefix(scheme));
        let rest = rest.ok_or_else(|| malformed("it does not begin with postgres://"))?;
        if rest.rsplit_once('@').is_some_and(|(credentials, _)| credentials.contains(['@', '/', '?'])) {
            return Err(malformed("in a name or a password, write @ as %40, / as %2F and ? as %3F"));
        }
        // The driver knows neither `sslrootcert` nor the modes that verify.
        let (place, options) = url.split_once('?').unwrap_or((url, ""));
        let (mut mode, mut authorities, mut others) = (None, None, Vec::new());
        for option in options.split('&').filter(|option| !option.is_empty()) {
            match option.split_once('=') {
                Some(("sslmode", value)) => mode = Some(value),
                Some(("sslrootcert", value)) => authorities = Some(percent_decode_str(value).decode_utf8_lossy()),
                _ => others.push(option),
            }
        }
        let mut config: Config = format!("{place}?{}", others.join("&"))
            .parse()
            .map_err(|_| malformed("its port is no number, or one of its options is unknown or has a wrong value"))?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err(malformed("it names no host"));
        }
        // A mode that falls back to plain text, or takes any certificate, would let a stranger read the documents.
        config.ssl_mode(match mode {
            Some("disable") => SslMode::Disable,
            None | Some("allow" | "prefer") if authorities.is_none() && is_local(&config) => SslMode::Disable,
            None | Some("allow" | "prefer" | "require" | "verify-ca" | "verify-full") => SslMode::Require,
            Some(_) => return Err(malformed("sslmode is neither disable nor require nor verify-full")),
        });
        add_defaults(&mut config);
        let authorities = authorities.filter(|file| file != "system").map(|file| PathBuf::from(&*file));
        Ok(Address { config, authorities })
    }
}

fn is_local(config: &Config) -> bool {
    let is_local = |host: &Host| match host {
        Host::Tcp(name) => name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback()),
        #[cfg(unix)]
        Host::Unix(_) => true,
    };
    config.get_hosts().iter().all(is_local) && config.get_hostaddrs().iter().all(IpAddr::is_loopback)
}

fn add_defaults(config: &mut Config) {
    if let (None, Ok(password)) = (config.get_password(), std::env::var("PGPASSWORD")) {
        config.password(password);
    }
    if config.get_application_name().is_none() {
        config.application_name("extract");
    }
    if config.get_connect_timeout().is_none() {
        config.connect_timeout(Duration::from_secs(10));
    }
    if config.get_tcp_user_timeout().is_none() {
        config.tcp_user_timeout(SILENCE);
    }
    if config.get_keepalives_idle() == Config::new().get_keepalives_idle() {
        config.keepalives_idle(SILENCE / 2);
    }
    if config.get_keepalives_interval().is_none() {
        config.keepalives_interval(SILENCE / 6);
    }
}

fn malformed(reason: &str) -> StoreError {
    unavailable(format!("the URL is malformed: {reason}; its form is postgres://USER:PASSWORD@HOST:PORT/DATABASE"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_server_on_this_machine_is_spoken_to_in_plain_text_unasked() {
        for (place, mode) in [
            ("localhost/db", SslMode::Disable),
            ("[::1]:5433/db?sslmode=prefer", SslMode::Disable),
            ("db.example/db?sslmode=disable", SslMode::Disable),
            ("db.example/db", SslMode::Require),
            ("db.example/db?sslmode=prefer", SslMode::Require),
            ("localhost,db.example/db", SslMode::Require),
            ("localhost/db?hostaddr=192.0.2.1", SslMode::Require),
            ("localhost/db?sslrootcert=system", SslMode::Require),
            ("localhost/db?sslmode=verify-full", SslMode::Require),
        ] {
            let address = Address::parse(&format!("postgresql://user@{place}")).unwrap();
            assert_eq!((address.config.get_ssl_mode(), address.authorities), (mode, None), "{place}");
        }
    }
}
