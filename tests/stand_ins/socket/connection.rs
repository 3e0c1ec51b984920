//! Just enough HTTP/1.1. Each chunk leaves at once and a client's leaving is noticed, which server crates hide.

use std::{
    io::{self, BufRead, BufReader, ErrorKind, Read, Write},
    net::TcpStream,
};

use crate::stand_ins::exchange::{Reply, Request};

pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn new(stream: TcpStream) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self(BufReader::new(stream)))
    }

    pub fn read(&mut self) -> io::Result<Request> {
        let mut lines = (&mut self.0).lines();
        let first = lines.next().ok_or(ErrorKind::UnexpectedEof)??;
        let [method, target, _] = first.split(' ').collect::<Vec<_>>()[..] else { Err(ErrorKind::InvalidData)? };
        let mut headers = Vec::new();
        while let Some((name, value)) = lines.next().ok_or(ErrorKind::UnexpectedEof)??.split_once(':') {
            headers.push((name.to_owned(), value.trim().to_owned()));
        }
        let mut request = Request::new(method, target, headers, String::new());
        request.host = request.header("host").unwrap_or_default().to_owned();
        let length = request.header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
        (&mut self.0).take(length).read_to_string(&mut request.body)?;
        Ok(request)
    }

    pub fn write_head(&mut self, reply: &Reply) -> io::Result<()> {
        let reason = http::StatusCode::from_u16(reply.status).ok().and_then(|status| status.canonical_reason());
        let headers: String = reply.headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        self.write(&format!(
            "HTTP/1.1 {} {}\r\n{headers}Cache-Control: no-store\r\nTransfer-Encoding: chunked\r\n\r\n",
            reply.status,
            reason.unwrap_or_default(),
        ))
    }

    pub fn write_chunk(&mut self, bytes: &str) -> io::Result<()> {
        // An empty chunk would end the body.
        if bytes.is_empty() { Ok(()) } else { self.write(&format!("{:x}\r\n{bytes}\r\n", bytes.len())) }
    }

    pub fn write_end(&mut self) -> io::Result<()> {
        self.write("0\r\n\r\n")
    }

    /// Fails once the client has hung up, which the first write after that would not.
    pub fn check_open(&self) -> io::Result<()> {
        let stream = self.0.get_ref();
        stream.set_nonblocking(true)?;
        let waiting = stream.peek(&mut [0]);
        stream.set_nonblocking(false)?;
        match waiting {
            Ok(0) => Err(ErrorKind::ConnectionAborted.into()),
            Err(error) if error.kind() != ErrorKind::WouldBlock => Err(error),
            _ => Ok(()),
        }
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.check_open()?;
        self.0.get_mut().write_all(text.as_bytes())
    }
}
