//! Runs a script on the review page in headless Chromium, which `CHROMIUM` names or `PATH` has.

use std::process::Command;

use serde_json::Value;

use crate::desk::Desk;

const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --window-size=1400,900 --dump-dom";

/// Runs `steps` on a copy of the desk's page, with the functions of `harness.js`, and gives what they return.
#[track_caller]
pub fn drive(desk: &Desk, steps: &str) -> Value {
    let harness = include_str!("harness.js").replace("STEPS", steps);
    desk.write("driven.html", format!("{}<script>{harness}</script>", crate::stock::page(desk)));
    let profile = tempfile::tempdir().unwrap();
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or_else(|| "chromium".into()));
    chromium.args(FLAGS.split(' ')).arg(format!("--user-data-dir={}", profile.path().display()));
    // Chromium does not start as root with its sandbox.
    if Command::new("id").arg("-u").output().is_ok_and(|id| id.stdout == b"0\n") {
        chromium.arg("--no-sandbox");
    }
    let output = chromium.arg(desk.path("driven.html")).output().expect("put chromium on PATH, or set CHROMIUM");
    let dom = String::from_utf8_lossy(&output.stdout);
    let result = dom.split(r#"<script type="application/json" id="result">"#).nth(1);
    let result = result.unwrap_or_else(|| panic!("no result: {}", String::from_utf8_lossy(&output.stderr)));
    let mut result: Value = serde_json::from_str(result.split("</script>").next().unwrap()).unwrap();
    assert!(result["error"].is_null(), "{}", result["error"]);
    result["value"].take()
}
