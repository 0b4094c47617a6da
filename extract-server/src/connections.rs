//! Taking connections, so that no client can hold one for ever.

use std::io::{self, IoSlice};
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt as _, ReadBuf};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{Sleep, sleep, timeout};

use crate::log::Log;
use crate::problem::{self, Problem};
use crate::shutdown::Closing;

/// Further connections wait in the system's backlog. It is half the usual limit on a process's open files.
const MAX_CONNECTIONS: usize = 512;
/// The most that a request's line and headers may take.
const MAX_HEAD_BYTES: usize = 64 << 10;
/// How long a connection that is being closed is still read from.
const LINGER: Duration = Duration::from_secs(2);

/// Answers until the closing begins, and then finishes the requests that are under way.
pub(crate) async fn accept(listener: TcpListener, router: Router, patience: Duration, closing: &Closing, log: &Log) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            () = closing.begun() => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < MAX_CONNECTIONS => match accepted {
                Ok((stream, _)) => drop(connections.spawn(converse(stream, router.clone(), patience, closing.clone()))),
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    log.warn(format_args!("cannot take a connection: {error}"));
                    sleep(Duration::from_secs(1)).await;
                }
            },
        }
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

async fn converse(stream: TcpStream, router: Router, patience: Duration, closing: Closing) {
    // Without it, replies are only a little later.
    let _ = stream.set_nodelay(true);
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(patience).max_buf_size(MAX_HEAD_BYTES);
    let io = TokioIo::new(Impatient { stream, patience, stalled: None });
    let mut connection = builder.serve_connection(io, TowerToHyperService::new(router));
    let ended = tokio::select! {
        ended = &mut connection => ended,
        () = closing.begun() => {
            Pin::new(&mut connection).graceful_shutdown();
            (&mut connection).await
        }
    };
    let parts = connection.into_parts();
    let is_head_late = ended.is_err_and(|error| error.is_timeout()) && !parts.read_buf.is_empty();
    let mut stream = parts.io.into_inner().stream;
    let farewell = async {
        if is_head_late {
            let (body, media_type) = (Problem::too_slow().body(), problem::MEDIA_TYPE);
            let headers = format!("connection: close\r\ncontent-type: {media_type}\r\ncontent-length: {}", body.len());
            stream.write_all(format!("HTTP/1.1 408 Request Timeout\r\n{headers}\r\n\r\n{body}").as_bytes()).await?;
        }
        stream.shutdown().await?;
        // To close with unread bytes resets the connection, and a client that is still sending would miss its refusal.
        tokio::io::copy(&mut stream, &mut tokio::io::sink()).await
    };
    let _ = timeout(LINGER, farewell).await;
}

/// A stream whose writes fail once the client has taken nothing for a while.
struct Impatient {
    stream: TcpStream,
    patience: Duration,
    stalled: Option<Pin<Box<Sleep>>>,
}

impl Impatient {
    fn timed(&mut self, cx: &mut Context<'_>, written: Poll<io::Result<usize>>) -> Poll<io::Result<usize>> {
        if written.is_ready() {
            self.stalled = None;
            return written;
        }
        let stalled = self.stalled.get_or_insert_with(|| Box::pin(sleep(self.patience)));
        stalled.as_mut().poll(cx).map(|()| Err(io::ErrorKind::TimedOut.into()))
    }
}

impl AsyncRead for Impatient {
    fn poll_read(mut self: Pin<&mut Self>, cx: &mut Context<'_>, buffer: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_read(cx, buffer)
    }
}

impl AsyncWrite for Impatient {
    fn poll_write(self: Pin<&mut Self>, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        self.poll_write_vectored(cx, &[IoSlice::new(bytes)])
    }

    fn poll_write_vectored(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        slices: &[IoSlice<'_>],
    ) -> Poll<io::Result<usize>> {
        let written = Pin::new(&mut self.stream).poll_write_vectored(cx, slices);
        self.timed(cx, written)
    }

    fn is_write_vectored(&self) -> bool {
        self.stream.is_write_vectored()
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_shutdown(cx)
    }
}
