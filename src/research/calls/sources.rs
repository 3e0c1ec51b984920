//! How any agent searches and reads a source: logged, inside the cap, and with its failures kept.

use std::rc::Rc;

use futures::future::join_all;

use super::{ask::declined, budget::Meter};
use crate::{
    evidence::{Document, Origin, Quote, SourceKind},
    model::Attempt,
    research::{CallTrace, EvidenceUpdate, Halt, Key, LANGUAGES, Node, Page, Pause, SpendingUpdate, Task},
    sources::{Freshness, Hit, Query, Source, SourceError, SourceFault, in_script_of},
};

/// What a source gave.
#[derive(Default)]
pub struct Found {
    pub documents: Vec<Rc<Document>>,
    /// Further hits, which were not read.
    pub offered: Vec<Page>,
    pub failures: Vec<SourceError>,
    /// A page that only lists others of its name, if one came up.
    pub list: Option<Rc<Document>>,
}

impl Found {
    pub fn extend(&mut self, other: Self) {
        for document in other.documents {
            self.add(document);
        }
        self.offered.extend(other.offered);
        self.failures.extend(other.failures);
    }

    fn add(&mut self, document: Rc<Document>) {
        if document.disambiguation {
            self.list = Some(document);
        } else if self.documents.iter().all(|known| known.origin.id != document.origin.id) {
            self.documents.push(document);
        }
    }

    /// A source's failure is noted and the work goes on, unless waiting would mend it.
    fn keep<T>(&mut self, task: &Task, outcome: Result<T, SourceError>) -> Result<Option<T>, Halt> {
        let Err(error) = outcome else { return Ok(outcome.ok()) };
        match error.kind {
            SourceFault::Offline => return Err(Halt::pause(Pause::Source(error))),
            SourceFault::Declined => declined(task)?,
            SourceFault::Missing => {}
            SourceFault::RateLimited | SourceFault::Failed if self.failures.contains(&error) => {}
            SourceFault::RateLimited | SourceFault::Failed => self.failures.push(error),
        }
        Ok(None)
    }

    fn source<'a>(&mut self, task: &'a Task, kind: SourceKind) -> Option<&'a Rc<dyn Source>> {
        let source = task.context().services.sources.get(&kind);
        if source.is_none() {
            let message =
                format!("The source “{kind:?}” is not set up in this tab. Check Settings, then research again.");
            self.failures.push(SourceError { kind: SourceFault::Failed, message });
        }
        source
    }

    /// Opens pages from the front of `pages` until it has `wanted`.
    pub async fn open_first(
        &mut self,
        task: &Task,
        pages: &mut dyn Iterator<Item = Page>,
        wanted: usize,
    ) -> Result<(), Halt> {
        // A second pass replaces pages that were missing or only listed other pages.
        for _ in 0..2 {
            let batch: Vec<Page> = pages.take(wanted.saturating_sub(self.documents.len())).collect();
            self.open(task, &batch).await?;
        }
        Ok(())
    }

    pub async fn open(&mut self, task: &Task, pages: &[Page]) -> Result<(), Halt> {
        let readable: Vec<_> = pages.iter().filter_map(|page| Some((self.source(task, page.source)?, page))).collect();
        for read in join_all(readable.iter().map(|(source, page)| source.read(&page.locator, Freshness::Recent))).await
        {
            if let Some(document) = self.keep(task, read)? {
                self.add(document);
            }
        }
        Ok(())
    }
}

/// A query for these words, which may begin with the code of another language's wiki, as in "de:Gezeiten".
pub fn query(task: &Task, terms: &str, language: &str) -> Query {
    let prefixed = terms.split_once(':').filter(|(code, _)| LANGUAGES.iter().any(|(known, _)| known == code));
    let (language, terms) = prefixed.unwrap_or((language, terms));
    let sites = task.state().request.options.sites.clone();
    Query {
        terms: terms.trim().to_owned(),
        language: in_script_of(&task.state().request.question, language).to_owned(),
        since_year: None,
        sites,
    }
}

/// Searches one source, and reads the first `wanted` hits that `is_new` accepts.
pub async fn search_and_read(
    task: &Task,
    kind: SourceKind,
    query: &Query,
    wanted: usize,
    is_new: &dyn Fn(&Hit) -> bool,
) -> Result<Found, Halt> {
    let task = &task.child(kind as usize);
    let mut found = Found::default();
    let Some(source) = found.source(task, kind).filter(|_| !query.terms.is_empty()) else { return Ok(found) };
    let hits = found.keep(task, search(task, kind, source.as_ref(), query).await)?.unwrap_or_default();
    let mut pages = hits.into_iter().filter(is_new).map(|Hit { title, locator }| Page { source: kind, title, locator });
    found.open_first(task, &mut pages, wanted).await?;
    found.offered.extend(pages);
    Ok(found)
}

async fn search(task: &Task, kind: SourceKind, source: &dyn Source, query: &Query) -> Result<Vec<Hit>, SourceError> {
    let (clock, meter) = (&task.context().ports.clock, Meter::new(task, task.node(), &|_| {}));
    let mut sent = None;
    let work = async {
        sent = Some(clock.now());
        let hits = source.search(query, &meter).await?;
        if kind == SourceKind::Documents {
            task.shown(hits.iter().map(|hit| (hit.locator.clone(), hit.title.clone())));
        }
        Ok::<_, SourceError>(hits)
    };
    let hits = task.call(Key::Hits, work).await;
    if let Some(sent) = sent {
        let mut attempts = meter.attempts.take();
        if attempts.is_empty() {
            let usage = Some(Default::default());
            attempts.push(Attempt { sent, first_token: None, ended: clock.now(), usage, error: None });
        }
        let reply = match &hits {
            Ok(hits) => hits.iter().map(|hit| format!("{}\n", hit.title)).collect(),
            Err(error) => error.message.clone(),
        };
        let (model, prompt) = (format!("{kind:?}"), query.terms.clone());
        let trace = CallTrace { agent: Node::Gatherer, model, system: String::new(), prompt, reply, attempts };
        task.child(Key::Trace).append(SpendingUpdate::Traced(Box::new(trace)));
    }
    hits
}

/// The very text that `origin` names, if it can be had with no request.
pub async fn stored(task: &Task, origin: &Origin) -> Option<Rc<Document>> {
    let source = task.context().services.sources.get(&origin.kind)?;
    source.read(&origin.locator, Freshness::Stored).await.ok().filter(|document| document.origin.id == origin.id)
}

/// Copies each quote's context into the run, which must outlive the page cache.
pub fn record_surroundings<'a>(task: &Task, documents: &[Rc<Document>], quotes: impl Iterator<Item = &'a Quote>) {
    let mut found = Vec::new();
    for quote in quotes {
        if let Some(document) = documents.iter().find(|document| document.origin.id == quote.source) {
            found.push((quote.source.clone(), quote.number, document.surroundings(quote.number)));
        }
    }
    if !found.is_empty() {
        task.emit(Key::Context, EvidenceUpdate::Surrounded(found));
    }
}
