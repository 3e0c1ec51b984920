//! Scores pairs of texts with a small transformer. `src/device/loaded.rs` is the other end of the conversation.

mod attention;
mod kernels;
mod layers;
mod model;
mod session;

/// `web/encoder-worker.js` drives the session.
#[cfg(target_arch = "wasm32")]
fn main() {}

/// A request is a line with a count of bytes and a text, then those bytes. Its answer is a `Result` as a line of JSON.
#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::io::Result<()> {
    use std::io::{BufRead, Error, Read, stdin};

    let (mut session, mut input, mut line) = (session::Session::new(), stdin().lock(), String::new());
    while input.read_line(&mut line)? > 0 {
        let (count, text) = line.split_once(' ').ok_or_else(|| Error::other("a request has no count of bytes"))?;
        let mut bytes = vec![0; count.parse().map_err(Error::other)?];
        input.read_exact(&mut bytes)?;
        println!("{}", serde_json::to_string(&session.answer(text, &bytes))?);
        line.clear();
    }
    Ok(())
}
