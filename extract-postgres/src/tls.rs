//! Whom to trust.

use std::path::Path;
use std::sync::Arc;

use extract_core::engine::store::StoreError;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject as _;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt as _;
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::address::Address;
use crate::fault::unavailable;

pub(crate) fn connector(address: &Address) -> Result<MakeRustlsConnect, StoreError> {
    let unusable = |error: rustls::Error| unavailable(format!("TLS cannot be set up: {error}")).with_source(error);
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let builder = builder.map_err(unusable)?;
    let builder = match (address.config.get_ssl_mode(), &address.authorities) {
        // A machine that needs no authorities may have none.
        (SslMode::Disable, _) => builder.with_root_certificates(RootCertStore::empty()),
        (_, Some(file)) => builder.with_root_certificates(authorities(file)?),
        (_, None) => builder.with_platform_verifier().map_err(unusable)?,
    };
    let mut config = builder.with_no_client_auth();
    // `sslnegotiation=direct` needs it.
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    Ok(MakeRustlsConnect::new(config))
}

fn authorities(file: &Path) -> Result<RootCertStore, StoreError> {
    let unreadable = |error| unavailable(format!("cannot read the file that sslrootcert names: {error}"));
    let pem = std::fs::read(file).map_err(unreadable)?;
    let pem = pem.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&pem);
    let mut authorities = RootCertStore::empty();
    authorities.add_parsable_certificates(CertificateDer::pem_slice_iter(pem).map_while(Result::ok));
    if authorities.is_empty() {
        return Err(unavailable("the file that sslrootcert names holds no certificate in PEM form"));
    }
    Ok(authorities)
}
