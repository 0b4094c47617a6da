//! An HTTP client that sends exactly what a test says, and shares no code with the service.

use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use serde_json::Value;

/// A service's address, and the headers of each request to it.
#[derive(Clone)]
pub struct Client {
    pub address: SocketAddr,
    headers: Vec<(String, String)>,
}

/// A connection that stays open between requests.
pub struct Connection(BufReader<TcpStream>);

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    headers: Vec<(String, String)>,
    pub bytes: Vec<u8>,
}

impl Client {
    pub fn new(address: SocketAddr) -> Client {
        Client { address, headers: Vec::new() }.with("host", &address.to_string())
    }

    /// Sends this header in place of any other of its name.
    pub fn with(&self, name: &str, value: &str) -> Client {
        let others = self.headers.iter().filter(|(other, _)| other != name).cloned();
        Client { address: self.address, headers: others.chain([(name.into(), value.into())]).collect() }
    }

    pub fn bearing(&self, secret: &str) -> Client {
        self.with("authorization", &format!("Bearer {secret}"))
    }

    pub fn connect(&self) -> io::Result<Connection> {
        let stream = TcpStream::connect(self.address)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(Duration::from_secs(120)))?;
        Ok(Connection(BufReader::new(stream)))
    }

    /// The line and the headers of the request `route`, such as `GET /healthz`, with `framing` as its last header.
    pub fn head(&self, route: &str, framing: &str) -> String {
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        format!("{route} HTTP/1.1\r\n{headers}{framing}\r\n\r\n")
    }

    pub fn request(&self, route: &str, body: &[u8]) -> Vec<u8> {
        [self.head(route, &format!("content-length: {}", body.len())).as_bytes(), body].concat()
    }

    pub fn try_send(&self, route: &str, body: impl AsRef<[u8]>) -> io::Result<Answer> {
        self.connect()?.exchange(&self.request(route, body.as_ref()))
    }

    #[track_caller]
    pub fn send(&self, route: &str, body: impl AsRef<[u8]>) -> Answer {
        self.try_send(route, body).unwrap()
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Answer {
        self.send(&format!("GET {path}"), "")
    }

    /// Acts on the record at `path` as it is now.
    #[track_caller]
    pub fn act(&self, method: &str, path: &str, act: &str, body: &str) -> Answer {
        self.with("if-match", self.get(path).header("etag")).send(&format!("{method} {path}{act}"), body)
    }
}

impl Connection {
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.0.get_mut().write_all(bytes)
    }

    pub fn exchange(&mut self, request: &[u8]) -> io::Result<Answer> {
        self.write(request)?;
        let mut lines = (&mut self.0).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let status = lines.next().and_then(|line| line.split(' ').nth(1)?.parse().ok());
        let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()));
        let headers = lines.filter_map(header).collect();
        let mut answer = Answer { status: status.ok_or(io::ErrorKind::UnexpectedEof)?, headers, bytes: Vec::new() };
        answer.bytes = vec![0; answer.header("content-length").parse().map_err(io::Error::other)?];
        self.0.read_exact(&mut answer.bytes)?;
        Ok(answer)
    }
}

impl Answer {
    /// The header of this lower-case name, or nothing.
    pub fn header(&self, name: &str) -> &str {
        self.headers.iter().find(|(found, _)| found == name).map_or("", |(_, value)| value)
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes).into_owned()
    }

    #[track_caller]
    pub fn is(self, status: u16) -> Answer {
        assert_eq!(self.status, status, "{}", self.text());
        self
    }

    /// The body of a success.
    #[track_caller]
    pub fn json(&self) -> Value {
        assert!(matches!(self.status, 200 | 202), "{} {}", self.status, self.text());
        serde_json::from_slice(&self.bytes).unwrap()
    }

    /// The body, which must be a problem with this status and code.
    #[track_caller]
    pub fn problem(&self, status: u16, code: &str) -> Value {
        assert_eq!((self.status, self.header("content-type")), (status, "application/problem+json"), "{}", self.text());
        let problem: Value = serde_json::from_slice(&self.bytes).unwrap();
        assert_eq!((&problem["status"], &problem["code"]), (&status.into(), &code.into()), "{problem}");
        problem
    }
}
