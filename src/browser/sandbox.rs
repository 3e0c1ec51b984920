//! Approved code runs in QuickJS, in a worker of its own that is thrown away afterwards.

use futures::{
    FutureExt,
    channel::oneshot,
    future::{Either, pending, select},
};
use gloo_timers::future::TimeoutFuture;
use js_sys::Uint8Array;
use serde::Deserialize;
use serde_json::json;
use web_sys::WorkerType;

use super::worker::{Worker, WorkerError};
use crate::ports::{Execution, Outcome, Pending, Sandbox};

/// Counted from the moment that the interpreter and the inputs have loaded.
pub const MAX_SECONDS: u32 = 2;
pub const MAX_MEMORY_MB: u32 = 128;
/// It all goes into a note.
pub const MAX_OUTPUT_CHARS: u32 = 4_000;
pub const MAX_STACK_KB: u32 = 256;

/// Names that code written for a browser or for Node reaches for.
const HOST_NAMES: [&str; 12] = [
    "fetch",
    "XMLHttpRequest",
    "WebSocket",
    "importScripts",
    "require",
    "process",
    "window",
    "document",
    "localStorage",
    "indexedDB",
    "setTimeout",
    "Intl",
];

#[derive(Default)]
pub struct QuickJs;

#[derive(Deserialize)]
struct Reply {
    end: End,
    tables: Vec<usize>,
    notes: Vec<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum End {
    Printed(String),
    Thrown(String),
    Output,
    Memory,
    Unfinished,
}

impl Sandbox for QuickJs {
    fn run(&self, code: &str, inputs: &str) -> Pending<'static, Result<Outcome, String>> {
        let job = json!({
            "code": code,
            "memory": MAX_MEMORY_MB << 20,
            "stack": MAX_STACK_KB << 10,
            "output": MAX_OUTPUT_CHARS,
        });
        let unloaded = "The code interpreter could not be loaded. Check the connection and try again.";
        let inputs = Uint8Array::from(inputs.as_bytes());
        execute(job.to_string(), inputs).map(|result| result.map_err(|_| unloaded.to_owned())).boxed_local()
    }
}

async fn execute(job: String, inputs: Uint8Array) -> Result<Outcome, WorkerError> {
    let mut worker = Worker::script("sandbox.js", WorkerType::Classic).await?;
    let (start, started) = oneshot::channel();
    let mut start = Some(start);
    let mut on_start = |_| {
        let _ = start.take().map(|start| start.send(()));
    };
    // Kept on this side, because a worker in an endless loop can only be ended from outside.
    let deadline = async {
        match started.await {
            Ok(()) => TimeoutFuture::new(MAX_SECONDS * 1000).await,
            Err(_) => pending().await,
        }
    };
    let reply = match select(worker.call(&job, Some(inputs), &mut on_start).boxed_local(), deadline.boxed_local()).await
    {
        Either::Left((reply, _)) => reply?,
        Either::Right(_) => {
            let execution = stopped(&format!("ran for more than {MAX_SECONDS} seconds"));
            return Ok(Outcome { execution, tables: Vec::new(), notes: Vec::new() });
        }
    };
    let Reply { end, tables, notes } = serde_json::from_str(&reply.text).map_err(|_| WorkerError::Crashed)?;
    let execution = match end {
        End::Printed(text) if text.trim().is_empty() => {
            Execution::Failed("The code printed nothing. It must print its result with console.log.".to_owned())
        }
        End::Printed(text) => Execution::Printed(text.trim_end().to_owned()),
        End::Output => stopped(&format!("printed more than {MAX_OUTPUT_CHARS} characters")),
        End::Memory => out_of_memory(),
        End::Unfinished => stopped("waited for a promise that nothing settles"),
        End::Thrown(error) => explain(&error),
    };
    Ok(Outcome { execution, tables, notes })
}

fn stopped(cause: &str) -> Execution {
    Execution::Failed(format!("The code was stopped because it {cause}."))
}

fn out_of_memory() -> Execution {
    stopped(&format!("needed more than {MAX_MEMORY_MB} MB of memory"))
}

fn explain(error: &str) -> Execution {
    let missing = |name: &&&str| error.starts_with(&format!("ReferenceError: '{name}' is not defined"));
    if error.contains("InternalError: out of memory") || error.contains("InternalError: string too long") {
        out_of_memory()
    } else if error.contains("InternalError: stack overflow") || error.contains("Maximum call stack") {
        stopped("called functions too many levels deep")
    } else if let Some(name) = HOST_NAMES.iter().find(missing) {
        stopped(&format!("used {name}. It runs as plain JavaScript, with no network, storage, timers or page"))
    } else {
        Execution::Failed(format!("The code failed: {error}"))
    }
}
