//! Sends the stand-ins' replies over real connections, with CORS, at a chosen pace.

mod connection;
mod control;

use std::{
    io::{self, ErrorKind},
    net::TcpStream,
    sync::{Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant, SystemTime},
};

use connection::Connection;
use control::{Progress, Record, Rule, State};

use crate::stand_ins::exchange::{Reply, Request};

#[derive(Clone, Copy, Default, clap::Args, serde::Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Pacing {
    /// The model's delay before its first token.
    #[arg(long, default_value_t = 0)]
    first_token_ms: u64,
    /// Its further delay for each 1,000 tokens of prompt.
    #[arg(long, default_value_t = 0)]
    prompt_ms: u64,
    /// The speed of each stream; 0 is no delay.
    #[arg(long, default_value_t = 0)]
    characters_per_second: u32,
    /// The delay of each request to the wiki.
    #[arg(long, default_value_t = 0)]
    wiki_ms: u64,
    /// Answers one model call at a time, as a local server does.
    #[arg(long)]
    serial: bool,
}

pub struct Server {
    state: Mutex<State>,
    model_turn: Mutex<()>,
}

impl Server {
    pub fn new(pacing: Pacing) -> Self {
        let mut state = State::default();
        state.pacing = pacing;
        Self { state: Mutex::new(state), model_turn: Mutex::new(()) }
    }

    /// A script that panics on one request must not take the others with it.
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn serve(&self, stream: TcpStream) -> io::Result<()> {
        let mut connection = Connection::new(stream)?;
        loop {
            let request = connection.read()?;
            if request.path.starts_with("/control/") {
                let reply = self.state().control(&request);
                connection.write_head(&reply)?;
                reply.chunks.iter().try_for_each(|chunk| connection.write_chunk(&chunk.bytes))?;
            } else {
                self.answer(&request, &mut connection)?;
            }
            connection.write_end()?;
        }
    }

    fn answer(&self, request: &Request, connection: &mut Connection) -> io::Result<()> {
        let mut started = Instant::now();
        let mut record = Record::new(request, now());
        let mut state = self.state();
        let (rule, pacing, index) = (state.take_rule(&record), state.pacing, state.records.len());
        let reply = match request.method.as_str() {
            "OPTIONS" => preflight(request),
            _ => rule.reply(request).unwrap_or_else(|| state.stand_ins.answer(request)),
        };
        (record.status, record.tokens) = (reply.status, reply.tokens);
        state.records.push(record);
        drop(state);

        let is_wiki = request.path == "/w/api.php";
        let is_call = request.method == "POST" && request.path.ends_with("/chat/completions");
        let allows_pages = !rule.without_cors && (!is_wiki || request.parameter("origin").as_deref() == Some("*"));
        let reply = if allows_pages { reply.with_header("Access-Control-Allow-Origin", "*") } else { reply };
        let _turn = (is_call && pacing.serial).then(|| {
            let turn = self.model_turn.lock();
            started = Instant::now();
            turn
        });
        started += Duration::from_millis(match (is_wiki, is_call) {
            (true, _) => pacing.wiki_ms,
            (_, true) => pacing.first_token_ms + pacing.prompt_ms * reply.prompt_tokens / 1_000,
            _ => 0,
        });
        let outcome = Delivery { server: self, connection, rule, index }.send(&reply, started, pacing);
        let record = &mut self.state().records[index];
        record.progress = if outcome.is_ok() { Progress::Finished } else { Progress::Dropped };
        record.ended = Some(now());
        outcome
    }
}

struct Delivery<'a> {
    server: &'a Server,
    connection: &'a mut Connection,
    rule: Rule,
    index: usize,
}

impl Delivery<'_> {
    /// The first words leave at `started`. Each later chunk leaves when its last character is due.
    fn send(&mut self, reply: &Reply, started: Instant, pacing: Pacing) -> io::Result<()> {
        let wait_for = |characters: usize| {
            let writing = Duration::from_secs(characters as u64).checked_div(pacing.characters_per_second);
            thread::sleep((started + writing.unwrap_or_default()).saturating_duration_since(Instant::now()));
        };
        self.obey_rule(0)?;
        wait_for(0);
        self.connection.write_head(reply)?;
        let mut characters = 0;
        for chunk in &reply.chunks {
            let is_first_token = characters == 0 && reply.chunks.len() > 1;
            characters += chunk.written.chars().count();
            wait_for(if is_first_token { 0 } else { characters });
            self.connection.write_chunk(&chunk.bytes)?;
            self.server.state().records[self.index].written += &chunk.written;
            self.obey_rule(characters)?;
        }
        Ok(())
    }

    fn obey_rule(&mut self, characters: usize) -> io::Result<()> {
        if self.rule.drop_after.is_some_and(|after| characters >= after) {
            return Err(ErrorKind::ConnectionAborted.into());
        }
        if self.rule.hold_after.take_if(|after| characters >= *after).is_some() {
            self.server.state().records[self.index].progress = Progress::Held;
            while !self.server.state().records[self.index].released {
                self.connection.check_open()?;
                thread::sleep(Duration::from_millis(10));
            }
            self.server.state().records[self.index].progress = Progress::Sending;
        }
        Ok(())
    }
}

/// Like Ollama, every host but OpenRouter, Anthropic and Wikipedia allows only the usual two headers.
fn preflight(request: &Request) -> Reply {
    let extra = match request.path.as_str() {
        "/w/api.php" => ", Api-User-Agent",
        _ if request.is_for_open_router() => ", HTTP-Referer, X-OpenRouter-Title, X-Title",
        _ if request.host == "api.anthropic.com" => {
            ", x-api-key, anthropic-version, anthropic-dangerous-direct-browser-access"
        }
        _ => "",
    };
    Reply::new(200, "text/plain", Vec::new())
        .with_header("Access-Control-Allow-Methods", "GET, POST")
        .with_header("Access-Control-Allow-Headers", &format!("Authorization, Content-Type{extra}"))
}

fn now() -> f64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64() * 1000.0
}
