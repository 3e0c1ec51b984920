//! What the core needs from the outside world. The page and the tests each supply their own.

use std::rc::Rc;

use futures::{future::LocalBoxFuture, stream::LocalBoxStream};
use serde::{Deserialize, Serialize};

/// Work in progress on the page's one thread. Dropping it cancels it.
pub type Pending<'a, T> = LocalBoxFuture<'a, T>;

/// Milliseconds: a duration, or a moment counted from 1970.
pub type Millis = u64;

#[derive(Clone)]
pub struct Ports {
    pub http: Rc<dyn Http>,
    pub clock: Rc<dyn Clock>,
    pub random: Rc<dyn Random>,
    pub local: Rc<dyn LocalStore>,
    pub durable: Rc<dyn DurableStore>,
    pub locks: Rc<dyn Locks>,
    pub sandbox: Rc<dyn Sandbox>,
}

/// A POST if it has a body, else a GET. Not `Debug`, because a header may hold a key.
#[derive(Clone)]
pub struct Request {
    pub url: String,
    pub headers: Vec<(&'static str, String)>,
    pub body: Option<String>,
}

pub struct Response {
    pub status: u16,
    pub retry_after: Option<String>,
    pub body: LocalBoxStream<'static, Result<Vec<u8>, NetworkError>>,
}

/// A browser gives no cause: a stopped server, CORS and a lost connection all look alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the connection failed")]
pub struct NetworkError;

pub trait Http {
    fn send(&self, request: Request) -> Pending<'static, Result<Response, NetworkError>>;
    /// False only when the device knows that it has no network.
    fn online(&self) -> bool;
    /// The origin that services see, for messages about CORS.
    fn origin(&self) -> String;
}

pub trait Clock {
    fn now(&self) -> Millis;
    fn sleep(&self, duration: Millis) -> Pending<'static, ()>;
    /// Lets the page paint if this task has held the thread for a while; otherwise ready at once.
    fn breathe(&self) -> Pending<'static, ()>;
}

pub trait Random {
    /// Fills `bytes` with values fit for secrets.
    fn fill(&self, bytes: &mut [u8]);
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("this browser's storage is full")]
    Full,
    #[error("this browser's storage cannot be used ({0})")]
    Unavailable(String),
    #[error("another tab stored this first")]
    Taken,
}

/// localStorage: immediate and small, but it reaches disk late. Keys are private to this app.
pub trait LocalStore {
    fn get(&self, key: &str) -> Option<String>;
    fn set(&self, key: &str, value: &str) -> Result<(), StoreError>;
    fn remove(&self, key: &str);
    fn keys(&self, prefix: &str) -> Vec<String>;
}

pub enum Write {
    Put(String, String),
    /// Fails the whole batch with [`StoreError::Taken`] if the key exists.
    Add(String, String),
    Delete(String),
    DeletePrefix(String),
}

/// IndexedDB: large, and on disk once a write has finished.
pub trait DurableStore {
    fn get(&self, key: &str) -> Pending<'static, Result<Option<String>, StoreError>>;
    /// Every key and value whose key starts with `prefix`, in key order.
    fn scan(&self, prefix: &str) -> Pending<'static, Result<Vec<(String, String)>, StoreError>>;
    /// Applies all of `batch` or none of it.
    fn write(&self, batch: Vec<Write>) -> Pending<'static, Result<(), StoreError>>;
}

/// A lock that every tab respects. Dropping it lets go.
pub trait Lock {
    /// Finishes when another tab takes the lock by force.
    fn lost(&self) -> Pending<'static, ()>;
}

pub trait Locks {
    /// `None` if another tab holds the lock, unless `force` takes it from that tab.
    fn acquire(&self, name: &str, force: bool) -> Pending<'static, Option<Box<dyn Lock>>>;
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Execution {
    Printed(String),
    /// The code threw or passed a cap; the text says which, for the person and the coder.
    Failed(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    pub execution: Execution,
    /// The index of each table whose rows the code read, and the number of each note.
    pub tables: Vec<usize>,
    pub notes: Vec<u32>,
}

pub trait Sandbox {
    /// Runs JavaScript that sees `console.log` and the global `inputs`, and nothing of the page.
    /// The first line of `inputs` is JSON of its `notes` and `tables`. Each further line is an array of a table's
    /// index and more of its rows. `Err` means that the interpreter itself could not start.
    fn run(&self, code: &str, inputs: &str) -> Pending<'static, Result<Outcome, String>>;
}

/// Large files, as bytes under keys. The browser may clear it, and all that it holds can be fetched again.
pub trait Shelf {
    fn get<'a>(&'a self, key: &'a str) -> Pending<'a, Option<Vec<u8>>>;
    fn put<'a>(&'a self, key: &'a str, bytes: &'a [u8]) -> Pending<'a, Result<(), StoreError>>;
    /// Removes every key in `folder`, which ends with a slash.
    fn remove<'a>(&'a self, folder: &'a str) -> Pending<'a, Result<(), StoreError>>;
}

/// Runs one small model, off this thread. Dropping it ends it. `Err` is a sentence for the person.
pub trait Engine {
    fn call<'a>(&'a mut self, request: &'a str, bytes: &'a [u8]) -> Pending<'a, Result<String, String>>;
}

pub trait Engines {
    fn start(&self) -> Pending<'static, Result<Box<dyn Engine>, String>>;
}
