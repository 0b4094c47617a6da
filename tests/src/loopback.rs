//! An HTTP server on loopback that answers as a test tells it to, and keeps what it was sent.

use std::io::{self, BufRead as _, BufReader, Read as _, Write as _};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

/// A server on a free port. It stops when dropped.
pub struct Server {
    address: SocketAddr,
    state: Arc<State>,
}

struct State {
    respond: Box<dyn Fn(&Received) -> Reply + Send + Sync>,
    received: Mutex<Vec<Received>>,
    count: AtomicUsize,
    keeps: AtomicBool,
    stopped: AtomicBool,
}

/// A request that came in.
#[derive(Clone, Debug)]
pub struct Received {
    /// How many came before it.
    pub index: usize,
    /// `GET` or `POST`.
    pub method: String,
    /// The path and query.
    pub path: String,
    /// Names are in lower case.
    pub headers: Vec<(String, String)>,
    /// The body.
    pub body: String,
}

impl Received {
    /// The header of this lower-case name.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(found, _)| found == name).map(|(_, value)| value.as_str())
    }

    /// The body as JSON, or null.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }
}

/// What the server does with a request.
#[derive(Clone, Debug)]
pub struct Reply {
    status: u16,
    headers: Vec<(String, String)>,
    body: String,
    delay: Duration,
    fault: Option<Fault>,
}

/// A way to break HTTP itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Says nothing until the client goes away.
    Stall,
    /// Closes the connection without a word.
    Drop,
    /// Closes the connection in the middle of the body.
    DropInBody,
    /// Sends a body without end, as fast as it can.
    Flood,
    /// Sends a body without end, a byte at a time.
    Trickle,
}

impl Reply {
    /// This status and JSON body.
    pub fn json(status: u16, body: impl ToString) -> Reply {
        Reply::typed(status, "application/json", body.to_string())
    }

    /// This status and HTML page.
    pub fn html(status: u16, page: &str) -> Reply {
        Reply::typed(status, "text/html", page.to_owned())
    }

    /// A Chat Completions answer with this text, of 100 tokens read and 20 written.
    pub fn chat(text: &str) -> Reply {
        let choice = json!({"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": text}});
        Reply::json(200, json!({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 20}}))
    }

    /// A Responses API answer with this text, of 100 tokens read and 20 written.
    pub fn responses(text: &str) -> Reply {
        let message =
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]});
        let usage = json!({"input_tokens": 100, "output_tokens": 20});
        Reply::json(200, json!({"status": "completed", "output": [message], "usage": usage}))
    }

    /// A broken exchange.
    pub fn fault(fault: Fault) -> Reply {
        Reply { fault: Some(fault), ..Reply::json(200, "{") }
    }

    /// Adds a header.
    #[must_use]
    pub fn header(mut self, name: &str, value: &str) -> Reply {
        self.headers.push((name.to_owned(), value.to_owned()));
        self
    }

    /// Waits before it answers.
    #[must_use]
    pub fn after(self, delay: Duration) -> Reply {
        Reply { delay, ..self }
    }

    fn typed(status: u16, media_type: &str, body: String) -> Reply {
        Reply { status, headers: Vec::new(), body, delay: Duration::ZERO, fault: None }
            .header("content-type", media_type)
    }

    /// Whether the connection stays open.
    fn write(&self, stream: &mut TcpStream) -> io::Result<bool> {
        thread::sleep(self.delay);
        let headers: String = self.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        let head = format!("HTTP/1.1 {} Status\r\n{headers}", self.status);
        let sized = |length: usize| format!("{head}content-length: {length}\r\n\r\n{}", self.body);
        match self.fault {
            None => stream.write_all(sized(self.body.len()).as_bytes())?,
            Some(Fault::Stall) => io::copy(stream, &mut io::sink()).map(drop)?,
            Some(Fault::Drop) => {}
            Some(Fault::DropInBody) => stream.write_all(sized(self.body.len() + 100).as_bytes())?,
            Some(fault @ (Fault::Flood | Fault::Trickle)) => {
                stream.write_all(format!("{head}connection: close\r\n\r\n{}", self.body).as_bytes())?;
                let (bytes, pause) = if fault == Fault::Flood { (1 << 16, 0) } else { (1, 10) };
                loop {
                    stream.write_all(&vec![b' '; bytes])?;
                    thread::sleep(Duration::from_millis(pause));
                }
            }
        }
        Ok(self.fault.is_none())
    }
}

impl Server {
    /// Answers each request with `respond`, on a thread for each connection.
    ///
    /// # Panics
    ///
    /// If loopback has no free port.
    #[expect(clippy::expect_used, reason = "a test cannot go on without its server")]
    pub fn start(respond: impl Fn(&Received) -> Reply + Send + Sync + 'static) -> Server {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port on loopback");
        let address = listener.local_addr().expect("the listener's address");
        let state = Arc::new(State {
            respond: Box::new(respond),
            received: Mutex::default(),
            count: AtomicUsize::new(0),
            keeps: AtomicBool::new(true),
            stopped: AtomicBool::new(false),
        });
        let shared = Arc::clone(&state);
        thread::spawn(move || {
            for stream in listener.incoming().take_while(|_| !shared.stopped.load(SeqCst)).flatten() {
                let state = Arc::clone(&shared);
                thread::spawn(move || state.serve(stream));
            }
        });
        Server { address, state }
    }

    /// Gives these replies in order, and the last one from then on.
    pub fn script(replies: impl IntoIterator<Item = Reply>) -> Server {
        let replies: Vec<Reply> = replies.into_iter().collect();
        Server::start(move |request| {
            replies.get(request.index).or(replies.last()).cloned().unwrap_or_else(|| Reply::fault(Fault::Drop))
        })
    }

    /// Keeps no requests, so that a benchmark's memory stays its own.
    #[must_use]
    pub fn forgetful(self) -> Server {
        self.state.keeps.store(false, SeqCst);
        self
    }

    /// `http://127.0.0.1:PORT`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// How many requests have come in.
    pub fn count(&self) -> usize {
        self.state.count.load(SeqCst)
    }

    /// The requests that have come in.
    pub fn received(&self) -> Vec<Received> {
        self.state.received.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.state.stopped.store(true, SeqCst);
        // The listener notices only when a connection wakes it.
        drop(TcpStream::connect(self.address));
    }
}

impl State {
    fn serve(&self, mut stream: TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream.try_clone()?);
        while let Some(mut request) = read_request(&mut reader)? {
            request.index = self.count.fetch_add(1, SeqCst);
            if self.keeps.load(SeqCst) {
                self.received.lock().unwrap_or_else(PoisonError::into_inner).push(request.clone());
            }
            if !(self.respond)(&request).write(&mut stream)? {
                break;
            }
        }
        Ok(())
    }
}

fn read_request(reader: &mut BufReader<TcpStream>) -> io::Result<Option<Received>> {
    let mut lines = reader.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let Some(first) = lines.next() else { return Ok(None) };
    let header =
        |line: String| line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()));
    let headers = lines.filter_map(header).collect();
    let mut words = first.split(' ').map(str::to_owned);
    let (method, path) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let request = Received { index: 0, method, path, headers, body: String::new() };
    let mut body = vec![0; request.header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0)];
    reader.read_exact(&mut body)?;
    Ok(Some(Received { body: String::from_utf8_lossy(&body).into_owned(), ..request }))
}
