//! The futures of Azure's services can be spawned. The compiler proves that, and nothing is called.

use extract_core::engine::azure::{Cosmos, Credential, Search};

#[expect(dead_code, reason = "it only has to compile")]
fn spawn_each(url: &'static str, credential: Credential, search: &'static Search) {
    tokio::spawn(Cosmos::connect(url, credential));
    tokio::spawn(search.chunks("id"));
    tokio::spawn(search.input("id"));
}
