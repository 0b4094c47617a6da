//! The tutorial, followed as it is written, from its files to the posting.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};

use crate::desk::wait_until;

struct Mock(Child);

impl Drop for Mock {
    fn drop(&mut self) {
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}

#[test]
fn each_command_prints_what_the_page_says_and_the_statement_is_posted_once() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let page = include_str!("../../../docs/tutorial.md").replace("8431", &address.port().to_string());
    let blocks = |language: &str| {
        let blocks = page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
        Vec::from_iter(blocks.filter(|(own, _)| *own == language).map(|(_, text)| text))
    };
    assert_eq!(blocks("rust"), [include_str!("../../src/bin/test-tutorial-xtask/statement.rs")]);

    let folder = tempfile::tempdir().unwrap();
    for (name, language) in [("april.txt", "text"), ("reply.json", "json"), ("mock.py", "python")] {
        fs::write(folder.path().join(name), blocks(language)[0]).unwrap();
    }
    let mock = Command::new("python3").arg("mock.py").current_dir(&folder).stderr(Stdio::null()).spawn();
    let Ok(_mock) = mock.map(Mock) else { return extract_tests::skip("the tutorial's mock needs python3") };
    wait_until("the mock listens", || TcpStream::connect(address).is_ok());

    let mut exports = String::from("export NO_PROXY=127.0.0.1\n");
    for step in blocks("console").iter().flat_map(|block| block.split("$ ").skip(1)) {
        let (line, expected) = step.split_once('\n').unwrap();
        let Some(arguments) = line.strip_prefix("cargo xtask") else {
            exports += step;
            continue;
        };
        let script = format!("{exports}\"$0\"{arguments} 2>&1");
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_test-tutorial-xtask")]).current_dir(&folder);
        assert_eq!(
            String::from_utf8(shell.output().unwrap().stdout).unwrap().trim_end(),
            expected.trim_end(),
            "{line}"
        );
    }
    let postings: serde_json::Value =
        serde_json::from_slice(&fs::read(folder.path().join("postings.json")).unwrap()).unwrap();
    assert_eq!((postings.as_array().unwrap().len(), &postings[0]["value"]["rows"][1]["amount"]), (1, &"-61.20".into()));
}
