//! The on-device models with small files, a shelf in memory and an engine that the test scripts.

use std::{cell::RefCell, collections::BTreeMap, future::ready, rc::Rc, sync::LazyLock};

use footnote::{
    device::{Device, Encoder, File},
    ports::{Engine, Engines, Pending, Ports, Shelf, StoreError},
};
use futures::FutureExt;
use serde_json::Value;
use sha2::{Digest, Sha256};

pub const VOCABULARY: &[u8] = b"a vocabulary";
/// Two whole parts and a little more.
pub static WEIGHTS: LazyLock<Vec<u8>> = LazyLock::new(|| (0..(8 << 20) + 1_000).map(|at| (at % 251) as u8).collect());

static FILES: LazyLock<[File; 2]> = LazyLock::new(|| {
    let described = |file: File, bytes: &[u8]| {
        let hash: String = Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect();
        File { bytes: bytes.len(), sha256: hash.leak(), ..file }
    };
    let [tokenizer, weights] = Encoder::Reader.files();
    [described(tokenizer, VOCABULARY), described(weights, &WEIGHTS)]
});

type Script = Rc<dyn Fn(&str, &str) -> Result<Vec<f32>, String>>;

/// What a browser keeps between tabs.
#[derive(Clone, Default)]
pub struct Machine {
    pub shelf: Rc<RefCell<BTreeMap<String, Vec<u8>>>>,
    pub is_full: Rc<RefCell<bool>>,
    /// Every pair that was scored.
    pub scored: Rc<RefCell<Vec<(String, String)>>>,
    script: Rc<RefCell<Option<Script>>>,
}

impl Machine {
    pub fn device(&self, ports: Ports) -> Device {
        Device::new(ports, Rc::new(self.clone()), Rc::new(self.clone())).with_files(|_| *FILES)
    }

    pub fn script(&self, logits: impl Fn(&str, &str) -> Result<Vec<f32>, String> + 'static) {
        self.script.replace(Some(Rc::new(logits)));
    }
}

/// A file as the person would choose it.
pub fn chosen(bytes: &[u8]) -> (usize, footnote::device::Chunks) {
    (bytes.len(), Box::pin(futures::stream::iter([Ok(bytes.to_vec())])))
}

impl Shelf for Machine {
    fn get<'a>(&'a self, key: &'a str) -> Pending<'a, Option<Vec<u8>>> {
        ready(self.shelf.borrow().get(key).cloned()).boxed_local()
    }

    fn put<'a>(&'a self, key: &'a str, bytes: &'a [u8]) -> Pending<'a, Result<(), StoreError>> {
        if *self.is_full.borrow() {
            return ready(Err(StoreError::Full)).boxed_local();
        }
        self.shelf.borrow_mut().insert(key.to_owned(), bytes.to_vec());
        ready(Ok(())).boxed_local()
    }

    fn remove<'a>(&'a self, folder: &'a str) -> Pending<'a, Result<(), StoreError>> {
        self.shelf.borrow_mut().retain(|key, _| !key.starts_with(folder));
        ready(Ok(())).boxed_local()
    }
}

impl Engines for Machine {
    fn start(&self) -> Pending<'static, Result<Box<dyn Engine>, String>> {
        ready(Ok(Box::new(Scripted { machine: self.clone(), received: 0 }) as Box<dyn Engine>)).boxed_local()
    }
}

struct Scripted {
    machine: Machine,
    received: usize,
}

impl Engine for Scripted {
    fn call<'a>(&'a mut self, request: &'a str, bytes: &'a [u8]) -> Pending<'a, Result<String, String>> {
        self.received += bytes.len();
        let request: Value = serde_json::from_str(request).unwrap();
        let Ok(pairs) = serde_json::from_value::<Vec<(String, String)>>(request["score"].clone()) else {
            return ready(Ok(String::new())).boxed_local();
        };
        assert_eq!(self.received, VOCABULARY.len() + WEIGHTS.len(), "the engine is asked before it has the model");
        self.machine.scored.borrow_mut().extend(pairs.clone());
        let script = self.machine.script.borrow().clone().expect("the test scripts the engine");
        let logits: Result<Vec<_>, _> = pairs.iter().map(|(first, second)| script(first, second)).collect();
        ready(logits.map(|logits| serde_json::to_string(&logits).unwrap())).boxed_local()
    }
}
