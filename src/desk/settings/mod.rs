//! What the person has set up: their choices, their keys, and what their provider offers.

mod catalog;
mod connections;
mod estimate;
mod keys;
mod store;
mod trial;
pub mod typed;

use serde::{Deserialize, Serialize};

pub use self::{
    catalog::Catalog,
    connections::Connections,
    estimate::{Estimate, estimate},
    keys::{Keys, Service},
    store::SettingsStore,
    trial::{Finding, Tone, try_out},
};
use crate::{
    evidence::SourceKind,
    model::{DEFAULT_MODEL, Endpoint, ModelInfo, Provider},
    research::{Models, Options},
};

/// Holds no key. Addresses and model ids are as the person typed them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub endpoint: String,
    pub model: String,
    /// This and the next three are empty where the main model does the job.
    pub reader: String,
    pub writer: String,
    pub checker: String,
    pub fallback: String,
    /// Tokens of context: for Ollama to load, and for models whose provider does not say.
    pub context: Option<u32>,
    pub quotes_only: bool,
    /// The sample library was put in place of the wiki by one click, which leaving quotes only takes back.
    pub is_trying_samples: bool,
    /// The names of the on-device models that are not to be offered again.
    pub declined: Vec<String>,
    /// For new runs. [`Settings::run_options`] fills in the endpoint and the models.
    pub options: Options,
    pub theme: Theme,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            endpoint: Endpoint::OPENROUTER.to_owned(),
            model: DEFAULT_MODEL.to_owned(),
            reader: String::new(),
            writer: String::new(),
            checker: String::new(),
            fallback: String::new(),
            context: None,
            quotes_only: false,
            is_trying_samples: false,
            declined: Vec::new(),
            options: Options::default(),
            theme: Theme::System,
        }
    }
}

impl Settings {
    /// Whether the person has yet to pick a model: there is none, or the provider lacks the one suggested.
    /// An id that they typed is taken on trust, because lists can be incomplete.
    pub fn needs_a_model(&self, listed: &[ModelInfo]) -> bool {
        let id = self.model.trim();
        let is_suggested =
            id == DEFAULT_MODEL || Endpoint::parse(&self.endpoint).is_ok_and(|at| at.provider().first_model == id);
        id.is_empty() || is_suggested && !listed.is_empty() && listed.iter().all(|model| model.id != id)
    }

    /// A model that the person chose stays; one that was only suggested makes way for this provider's.
    pub fn choose_provider(&mut self, provider: &Provider) {
        self.endpoint = provider.address.to_owned();
        if Provider::offered().any(|offered| offered.first_model == self.model.trim()) {
            self.model = provider.first_model.to_owned();
        }
    }

    /// What is known of the model with this id. `None` for no id.
    pub fn model_named(&self, id: &str, listed: &[ModelInfo]) -> Option<ModelInfo> {
        let id = Some(id.trim()).filter(|id| !id.is_empty())?;
        // Ollama takes a name without this tag.
        let is_meant = |model: &&ModelInfo| model.id == id || model.id.strip_suffix(":latest") == Some(id);
        let model = listed.iter().find(is_meant).cloned().unwrap_or_else(|| ModelInfo::unlisted(id));
        let to_load = self.context.zip(model.most_loadable_context).map(|(wanted, most)| wanted.min(most));
        Some(ModelInfo { context_tokens: to_load.or(model.context_tokens).or(self.context), ..model })
    }

    /// Takes the addresses of `other`, and the models that go with them.
    pub fn connect_as(&mut self, other: &Self) {
        let options = Options { wiki: other.options.wiki.clone(), ..self.options.clone() };
        let Self { quotes_only, is_trying_samples, theme, .. } = *self;
        *self =
            Self { options, quotes_only, is_trying_samples, theme, declined: self.declined.clone(), ..other.clone() };
    }

    pub fn try_samples(&mut self) {
        (self.quotes_only, self.is_trying_samples) = (true, true);
        self.options.sources = vec![SourceKind::Samples];
    }

    pub fn set_quotes_only(&mut self, quotes_only: bool) {
        self.quotes_only = quotes_only;
        if std::mem::take(&mut self.is_trying_samples) && self.options.sources == [SourceKind::Samples] {
            self.options.sources = vec![SourceKind::Wiki];
        }
    }

    /// The options of a run that starts now. `listed` is what is known of the endpoint's models, and may be empty.
    pub fn run_options(&self, listed: &[ModelInfo]) -> Result<Options, String> {
        if self.quotes_only {
            return Ok(Options { endpoint: String::new(), models: None, ..self.options.clone() });
        }
        let endpoint = Endpoint::parse(&self.endpoint)?;
        let find = |id: &str| self.model_named(id, listed);
        let main = find(&self.model)
            .filter(|_| !self.needs_a_model(listed))
            .ok_or_else(|| format!("Pick one of the models that {} offers.", endpoint.name()))?;
        let reader = find(&self.reader);
        let searches = endpoint.is_openrouter() && self.options.sources.contains(&SourceKind::Web);
        let models = Models {
            searcher: searcher(reader.as_ref().unwrap_or(&main), listed).filter(|_| searches),
            main,
            reader,
            writer: find(&self.writer),
            checker: find(&self.checker),
            fallback: find(&self.fallback),
        };
        Ok(Options { endpoint: endpoint.as_str().to_owned(), models: Some(models), ..self.options.clone() })
    }
}

/// The default model, if `chosen` cannot search or costs more: a search's worst case on a dear model would fill the cap.
fn searcher(chosen: &ModelInfo, listed: &[ModelInfo]) -> Option<ModelInfo> {
    let cheap = listed.iter().find(|model| model.id == DEFAULT_MODEL && model.takes_tools != Some(false))?;
    let is_dearer = chosen.prices.zip(cheap.prices).is_some_and(|(chosen, cheap)| chosen.input > cheap.input);
    (is_dearer || chosen.takes_tools == Some(false)).then(|| cheap.clone())
}
