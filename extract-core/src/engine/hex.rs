//! Names in hexadecimal: the hash of some content, or one that nobody else has.

use sha2::{Digest as _, Sha256};

pub(crate) fn sha256(content: impl AsRef<[u8]>) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

/// 128 bits from the operating system. `fastrand` would not do: its seed is the clock, and a program may set it.
pub(crate) fn unique() -> Result<String, getrandom::Error> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
