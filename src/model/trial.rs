//! Trying an endpoint and a model while the person watches, so with no waits between tries.

use serde::Deserialize;
use serde_json::json;

use super::{Chat, Client, Effort, ModelError, ModelFault, ModelInfo, Schema, Unwatched, client::Patience, read_json};

/// What an endpoint that answers says of itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Reached {
    /// Empty if it has no list.
    pub models: Vec<ModelInfo>,
    /// US dollars that the key may still spend, where it has a cap.
    pub remaining: Option<f64>,
}

#[derive(Deserialize)]
struct Pointed {
    #[expect(dead_code, reason = "only the shape is tried")]
    sentences: Vec<u32>,
}

impl Client {
    /// Tries the address and the key, with no call to a model.
    pub async fn reach(&self) -> Result<Reached, ModelError> {
        if self.provider().needs_key() && self.key().is_none() {
            return Err(ModelError { kind: ModelFault::BadKey, message: self.endpoint().asks_for_key() });
        }
        // OpenRouter's list of models ignores the key.
        let remaining = if self.endpoint().is_openrouter() { self.key_report().await?.remaining } else { None };
        match self.list_models().await {
            Ok(models) => Ok(Reached { models, remaining }),
            // Some gateways have no list, and some keys may not read it.
            Err(failure) if matches!(failure.status, 403..=405) => Ok(Reached { models: Vec::new(), remaining }),
            Err(failure) => Err(self.explain(failure)),
        }
    }

    /// Asks for one small structured reply, as a run would. False if the model answers in another shape.
    pub async fn try_model(&self, model: &ModelInfo) -> Result<bool, ModelError> {
        let fields = json!({"sentences": {"type": "array", "items": {"type": "integer"}}});
        let json =
            json!({"type": "object", "properties": fields, "required": ["sentences"], "additionalProperties": false});
        let chat = Chat {
            model: model.clone(),
            system: "You point at sentences by their numbers. Reply in JSON.".into(),
            user: "1. The harbour froze.\n2. The ferry is red.\nWhich sentences name a colour?".into(),
            max_tokens: 64,
            temperature: Some(0.0),
            effort: Effort::Least,
            schema: Some(Schema { name: "trial", json }),
        };
        let completion = self.call_with(Patience::None, self.draft(&chat), &Unwatched).await?;
        Ok(read_json::<Pointed>(&completion.answer.text).is_ok())
    }
}
