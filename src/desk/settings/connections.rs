//! The model client and the sources of a run, made from its options and this tab's keys.

use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

use super::{Keys, Service, Settings};
use crate::{
    device::{Device, Encoder},
    evidence::{Document, Origin, SourceKind},
    model::{Client, Endpoint, ModelInfo},
    net::ApiKey,
    ports::Ports,
    research::{Options, Services},
    sources::{
        Freshness, OPENALEX, PageCache, Papers, Source, SourceFault, TAVILY, Web, Wiki, documents::Library,
        samples::Samples,
    },
};

/// Runs share clients and sources, and so their queues, their limits and what they have learnt.
pub struct Connections {
    pub keys: Keys,
    pub library: Library,
    pub device: Option<Rc<Device>>,
    ports: Ports,
    cache: PageCache,
    papers: Papers,
    samples: Rc<Samples>,
    clients: RefCell<Vec<KeptClient>>,
    wikis: RefCell<BTreeMap<String, Wiki>>,
}

struct KeptClient {
    client: Client,
    key: Option<ApiKey>,
    concurrency: usize,
}

impl Connections {
    pub fn new(ports: Ports, keys: Keys) -> Self {
        let cache = PageCache::new(ports.clone());
        Self {
            keys,
            device: None,
            library: Library::new(ports.clone()),
            papers: Papers::new(ports.clone(), cache.clone(), OPENALEX),
            samples: Rc::new(Samples::new(ports.clone())),
            clients: RefCell::default(),
            wikis: RefCell::default(),
            cache,
            ports,
        }
    }

    pub fn with_device(self, device: Rc<Device>) -> Self {
        Self { device: Some(device), ..self }
    }

    /// The options of a new run. For want of a key it has no model, which is no error.
    pub fn new_run(&self, settings: &Settings, listed: &[ModelInfo]) -> Result<Options, String> {
        let is_keyless =
            !settings.quotes_only && Endpoint::parse(&settings.endpoint).is_ok_and(|at| self.lacks_key(&at));
        let options =
            Settings { quotes_only: settings.quotes_only || is_keyless, ..settings.clone() }.run_options(listed)?;
        Ok(self.on_this_device(Options { is_keyless, ..options }, settings))
    }

    /// The options with whatever on-device models there are now.
    pub fn on_this_device(&self, options: Options, settings: &Settings) -> Options {
        let has = |model| self.device.as_ref().is_some_and(|device| device.has(model));
        let device_judge = has(Encoder::Judge) && (options.models.is_none() || settings.options.device_judge);
        Options { device_reader: has(Encoder::Reader), device_judge, ..options }
    }

    /// Makes no request. `Err` says what the person must set up before a run with these options can go on.
    pub fn services(&self, options: &Options) -> Result<Services, String> {
        let client = options.models.as_ref().map(|_| self.client_with_key(options)).transpose()?;
        let mut sources: BTreeMap<SourceKind, Rc<dyn Source>> = BTreeMap::new();
        sources.insert(SourceKind::Samples, self.samples.clone());
        sources.insert(SourceKind::Documents, Rc::new(self.library.clone()));
        sources.insert(SourceKind::Papers, Rc::new(self.papers.with_key(self.keys.get(&Service::OpenAlex))));
        let wiki = self.kept_wiki(&options.wiki).map(|wiki| Rc::new(wiki) as Rc<dyn Source>);
        let web = self.web(options, client.as_ref()).map(|web| Rc::new(web) as Rc<dyn Source>);
        for (kind, source) in [(SourceKind::Wiki, wiki), (SourceKind::Web, web)] {
            match source {
                Ok(source) => drop(sources.insert(kind, source)),
                Err(problem) if options.sources.contains(&kind) => return Err(problem),
                Err(_) => {}
            }
        }
        Ok(Services { client, sources, device: self.device.clone() })
    }

    /// It carries the key that was entered for `endpoint`, if any.
    pub fn client(&self, endpoint: &Endpoint, concurrency: usize) -> Client {
        let key = self.keys.get(&Service::Models(endpoint.clone()));
        let mut clients = self.clients.borrow_mut();
        clients.retain(|kept| kept.client.endpoint() != endpoint || kept.key == key);
        let fits = |kept: &&KeptClient| kept.client.endpoint() == endpoint && kept.concurrency == concurrency;
        if let Some(kept) = clients.iter().find(fits) {
            return kept.client.clone();
        }
        let client = Client::new(self.ports.clone(), endpoint.clone(), key.clone(), concurrency);
        clients.push(KeptClient { client: client.clone(), key, concurrency });
        client
    }

    /// An unknown endpoint may need no key, so it is never said to lack one.
    pub fn lacks_key(&self, endpoint: &Endpoint) -> bool {
        endpoint.provider().needs_key() && self.keys.get(&Service::Models(endpoint.clone())).is_none()
    }

    /// Whether OpenRouter would search the web for this run, and charge for it.
    pub fn pays_for_search(&self, options: &Options) -> bool {
        options.sources.contains(&SourceKind::Web) && self.keys.get(&Service::Tavily).is_none()
    }

    pub fn wiki(&self, address: &str) -> Result<Wiki, String> {
        Wiki::new(self.ports.clone(), self.cache.clone(), address)
    }

    /// The copy of a text that this browser holds. It needs no key and makes no request.
    pub async fn stored_text(&self, wiki: &str, kind: SourceKind, locator: &str) -> Result<Rc<Document>, String> {
        let stored = match kind {
            SourceKind::Wiki => self.kept_wiki(wiki)?.read(locator, Freshness::Stored).await,
            SourceKind::Samples => self.samples.read(locator, Freshness::Stored).await,
            SourceKind::Documents => self.library.read(locator, Freshness::Stored).await,
            SourceKind::Papers => self.papers.read(locator, Freshness::Stored).await,
            SourceKind::Web => Web::stored(&self.cache, locator).await,
            SourceKind::Calculation | SourceKind::Person => return Err("This has no text of its own.".to_owned()),
        };
        stored.map_err(|error| match error.kind {
            SourceFault::Missing => "This browser does not hold the whole text.".to_owned(),
            _ => error.message,
        })
    }

    /// The text that `origin` names. Only a wiki can send a past revision again, and it is asked only if `may_fetch`.
    pub async fn text_as_read(&self, wiki: &str, origin: &Origin, may_fetch: bool) -> Result<Rc<Document>, String> {
        let stored = self.stored_text(wiki, origin.kind, &origin.locator).await;
        if origin.kind != SourceKind::Wiki || stored.as_ref().is_ok_and(|page| page.origin.id == origin.id) {
            return stored;
        }
        if !may_fetch {
            return Err("This browser does not hold the revision that was read.".to_owned());
        }
        self.kept_wiki(wiki)?.revision(origin).await.map_err(|error| error.message)
    }

    fn kept_wiki(&self, address: &str) -> Result<Wiki, String> {
        let fresh = self.wiki(address)?;
        Ok(self.wikis.borrow_mut().entry(address.trim().to_owned()).or_insert(fresh).clone())
    }

    fn client_with_key(&self, options: &Options) -> Result<Client, String> {
        let endpoint = Endpoint::parse(&options.endpoint)?;
        if self.lacks_key(&endpoint) {
            return Err(endpoint.asks_for_key());
        }
        Ok(self.client(&endpoint, options.concurrency))
    }

    fn web(&self, options: &Options, client: Option<&Client>) -> Result<Web, String> {
        let (ports, cache) = (self.ports.clone(), self.cache.clone());
        if let Some(key) = self.keys.get(&Service::Tavily) {
            return Ok(Web::tavily(ports, cache, key, TAVILY));
        }
        let (client, models) =
            client
                .filter(|client| client.endpoint().is_openrouter())
                .zip(options.models.as_ref())
                .ok_or("Searching the web needs a model at OpenRouter, or a Tavily key. Add one in Settings.")?;
        let reader = models.reader.as_ref().filter(|reader| reader.takes_tools != Some(false));
        let reader = models.searcher.as_ref().or(reader);
        Ok(Web::openrouter(ports, cache, client.clone(), reader.unwrap_or(&models.main).clone()))
    }
}
