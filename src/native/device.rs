//! The on-device models' shelf in a folder, and their engine in a child process.

use std::{
    fs,
    io::{self, BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, Command, Stdio},
    rc::Rc,
};

use futures::{FutureExt, future::ready};

use crate::{
    device::Device,
    ports::{Engine, Engines, Pending, Ports, Shelf, StoreError},
};

/// `program` is the binary of the `encoder` package.
pub fn device(ports: Ports, folder: PathBuf, program: PathBuf) -> Device {
    Device::new(ports, Rc::new(Folder(folder)), Rc::new(Program(program)))
}

struct Folder(PathBuf);

fn stored<'a>(outcome: io::Result<()>) -> Pending<'a, Result<(), StoreError>> {
    ready(outcome.map_err(|error| StoreError::Unavailable(error.to_string()))).boxed_local()
}

impl Shelf for Folder {
    fn get<'a>(&'a self, key: &'a str) -> Pending<'a, Option<Vec<u8>>> {
        ready(fs::read(self.0.join(key)).ok()).boxed_local()
    }

    fn put<'a>(&'a self, key: &'a str, bytes: &'a [u8]) -> Pending<'a, Result<(), StoreError>> {
        let path = self.0.join(key);
        stored(path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&path, bytes)))
    }

    fn remove<'a>(&'a self, folder: &'a str) -> Pending<'a, Result<(), StoreError>> {
        stored(fs::remove_dir_all(self.0.join(folder)))
    }
}

struct Program(PathBuf);

impl Engines for Program {
    fn start(&self) -> Pending<'static, Result<Box<dyn Engine>, String>> {
        let child = Command::new(&self.0).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let child = child.map_err(|error| format!("{} did not start: {error}.", self.0.display()));
        ready(child.map(|child| Box::new(child) as Box<dyn Engine>)).boxed_local()
    }
}

/// It ends when its input is closed.
impl Engine for Child {
    fn call<'a>(&'a mut self, request: &'a str, bytes: &'a [u8]) -> Pending<'a, Result<String, String>> {
        ready(exchange(self, request, bytes).unwrap_or_else(|error| Err(error.to_string()))).boxed_local()
    }
}

fn exchange(child: &mut Child, request: &str, bytes: &[u8]) -> io::Result<Result<String, String>> {
    let (input, output) = child.stdin.as_mut().zip(child.stdout.as_mut()).ok_or(io::ErrorKind::BrokenPipe)?;
    writeln!(input, "{} {request}", bytes.len())?;
    input.write_all(bytes)?;
    let mut line = String::new();
    BufReader::new(output).read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}
