//! Hands a model to its engine on first use, and asks it. `encoder/src/session.rs` is the other end.

use futures::FutureExt;
use serde::de::DeserializeOwned;

use super::{Device, Encoder, ready_key};
use crate::{
    evidence::Ranker,
    ports::{Engine, Millis, Pending},
};

/// A model that has not been asked for this long gives its memory back.
const IDLE: Millis = 3 * 60_000;

impl Device {
    /// The model's `N` logits for each pair of texts. `Err` is a whole message for the person.
    pub async fn score<const N: usize>(
        &self,
        model: Encoder,
        pairs: &[(String, String)],
    ) -> Result<Vec<[f32; N]>, String>
    where
        [f32; N]: DeserializeOwned,
    {
        let failed = |cause: String| format!("The on-device {} could not run. {cause}", model.name());
        let mut slot = self.slot(model).lock().await;
        // It is out of its slot while it works, so that a call that fails or is dropped ends it.
        let mut engine = match slot.take() {
            Some(engine) => engine,
            None => self.load(model).await.map_err(failed)?,
        };
        let pairs_as_json = serde_json::to_string(pairs).unwrap_or_default();
        let reply = engine.call(&format!("{{\"score\":{pairs_as_json}}}"), &[]).await.map_err(failed)?;
        let logits = serde_json::from_str::<Vec<[f32; N]>>(&reply).ok().filter(|logits| logits.len() == pairs.len());
        *slot = Some(engine);
        self.last_used.set(self.ports.clock.now());
        logits.ok_or_else(|| failed("Its answer could not be read.".to_owned()))
    }

    pub fn unload_if_idle(&self) {
        if self.ports.clock.now().saturating_sub(self.last_used.get()) > IDLE {
            self.loaded.iter().filter_map(async_lock::Mutex::try_lock).for_each(|mut slot| *slot = None);
        }
    }

    async fn load(&self, model: Encoder) -> Result<Box<dyn Engine>, String> {
        let gone = || {
            self.ports.local.remove(&ready_key(model));
            "This browser no longer holds it. Download it again in Settings.".to_owned()
        };
        if !self.has(model) {
            return Err(gone());
        }
        let mut engine = self.engines.start().await?;
        for file in (self.files)(model) {
            for key in file.parts(model) {
                let part = self.shelf.get(&key).await.ok_or_else(gone)?;
                engine.call(&format!("{{\"{}\":{}}}", file.role, file.bytes), &part).await?;
            }
        }
        Ok(engine)
    }
}

impl Ranker for Device {
    fn scores<'a>(&'a self, question: &'a str, texts: Vec<String>) -> Pending<'a, Result<Vec<f32>, String>> {
        async move {
            let pairs: Vec<_> = texts.into_iter().map(|text| (question.to_owned(), text)).collect();
            Ok(self.score::<1>(Encoder::Reader, &pairs).await?.concat())
        }
        .boxed_local()
    }
}
