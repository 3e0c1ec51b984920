//! Takes a model's files a part at a time, then answers for that model.

use serde::Deserialize;
use tokenizers::{Tokenizer, TruncationParams};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen;

use crate::model::{MOST_TOKENS, Model};

/// Pairs are run together up to this many tokens: enough to keep the processor busy, and few enough for its cache.
const BATCH_TOKENS: usize = 512;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    /// More bytes of a file, with the size of all of it.
    Weights(usize),
    Tokenizer(usize),
    /// Answered with each pair's logits.
    Score(Vec<(String, String)>),
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
#[derive(Default)]
pub struct Session {
    weights: Vec<u8>,
    vocabulary: Vec<u8>,
    loaded: Option<(Tokenizer, Model)>,
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen)]
impl Session {
    #[cfg_attr(target_arch = "wasm32", wasm_bindgen(constructor))]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn answer(&mut self, request: &str, bytes: &[u8]) -> Result<String, String> {
        self.take(request, bytes).map_err(|error| error.to_string())
    }
}

impl Session {
    fn take(&mut self, request: &str, bytes: &[u8]) -> tokenizers::Result<String> {
        let (file, size) = match serde_json::from_str(request)? {
            Request::Weights(size) => (&mut self.weights, size),
            Request::Tokenizer(size) => (&mut self.vocabulary, size),
            Request::Score(pairs) => return Ok(serde_json::to_string(&self.score(pairs)?)?),
        };
        file.try_reserve_exact(size.saturating_sub(file.len())).map_err(|_| "There is too little memory for it.")?;
        file.extend_from_slice(bytes);
        Ok(String::new())
    }

    fn score(&mut self, pairs: Vec<(String, String)>) -> tokenizers::Result<Vec<Vec<f32>>> {
        let loaded = self.loaded.take().map_or_else(|| self.load(), Ok)?;
        let (tokenizer, model) = self.loaded.insert(loaded);
        let (mut logits, mut batch, mut tokens) = (Vec::new(), Vec::new(), 0);
        let count = pairs.len();
        for pair in pairs {
            let encoding = tokenizer.encode_fast(pair, true)?;
            tokens += encoding.len();
            batch.push(encoding);
            if tokens >= BATCH_TOKENS || logits.len() + batch.len() == count {
                logits.extend(model.logits(&std::mem::take(&mut batch))?);
                tokens = 0;
            }
        }
        Ok(logits)
    }

    fn load(&mut self) -> tokenizers::Result<(Tokenizer, Model)> {
        let mut tokenizer = Tokenizer::from_bytes(std::mem::take(&mut self.vocabulary))?;
        tokenizer.with_truncation(Some(TruncationParams { max_length: MOST_TOKENS, ..TruncationParams::default() }))?;
        Ok((tokenizer, Model::load(std::mem::take(&mut self.weights))?))
    }
}
