//! Serves the stand-ins on loopback, for the browser tests, the benchmark and `./x stand-ins`.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::indexing_slicing)]

mod socket;
#[path = "mod.rs"]
mod stand_ins;

use std::{
    io,
    net::{Ipv4Addr, TcpListener},
    sync::Arc,
    thread,
};

use clap::Parser;
use socket::{Pacing, Server};

#[derive(Parser)]
#[command(name = "./x stand-ins", about = "Serves a scripted model at /v1 and a small wiki at /w/api.php.")]
struct Options {
    /// 0 picks a free port.
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// Gives the wiki a port of its own, since a browser opens only six connections to each.
    #[arg(long)]
    wiki_port: Option<u16>,
    #[command(flatten)]
    pacing: Pacing,
}

fn main() -> Result<(), String> {
    let options = Options::parse();
    let server = Arc::new(Server::new(options.pacing));
    let listen = |port| listen(port, server.clone()).map_err(|error| format!("cannot listen on port {port}: {error}"));
    let port = listen(options.port)?;
    let wiki_port = options.wiki_port.map_or(Ok(port), listen)?;
    println!("endpoint=http://127.0.0.1:{port}/v1");
    println!("wiki=http://127.0.0.1:{wiki_port}/w/api.php");
    println!("question={}", footnote::sources::samples::QUESTIONS[0]);
    loop {
        thread::park();
    }
}

fn listen(port: u16, server: Arc<Server>) -> io::Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let port = listener.local_addr()?.port();
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let server = server.clone();
            thread::spawn(move || server.serve(stream));
        }
    });
    Ok(port)
}
