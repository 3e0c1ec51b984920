//! The desk: starts runs, opens them, and wakes those that a reload cut short.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::{Rc, Weak},
};

use futures::{
    FutureExt,
    channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded},
    future::select,
};

use super::{OpenRun, Status, history::ACTIVE, open_run::Inner};
use crate::{
    evidence::Quote,
    graph::{Journal, LoadError, Path, Run, Saving},
    ports::{Pending, Ports, StoreError, Write},
    research::{
        EvidenceUpdate, Job, Options, RequestUpdate, Research, Services, Update, documents_behind_notes, limits,
    },
};

/// Runs that keep a copy in localStorage. A browser loads all of it at start-up, so it is kept small.
const LOCAL_RUNS: usize = 10;

type Connect = dyn Fn(&Options) -> Result<Services, String>;

/// What the desk needs from the page around it.
pub struct Host {
    /// `Err` says what the person must do first, such as enter a key.
    pub connect: Box<Connect>,
    pub spawn: Box<dyn Fn(Pending<'static, ()>)>,
    /// Makes the other tabs call [`Desk::heard`] with this run's id.
    pub announce: Box<dyn Fn(&str)>,
}

#[derive(Clone, Debug, Default)]
pub struct Brief {
    pub job: Job,
    pub question: String,
    pub options: Options,
    /// A run whose approved notes this one starts with.
    pub from: Option<String>,
}

#[derive(Clone)]
pub struct Desk(pub(super) Rc<Shared>);

pub(super) struct Shared {
    pub ports: Ports,
    pub host: Host,
    pub open: RefCell<BTreeMap<String, Weak<Inner>>>,
    /// Runs that storage has refused, which would be lost with their last handle.
    pub unsaved: RefCell<BTreeMap<String, OpenRun>>,
    listeners: RefCell<Vec<UnboundedSender<String>>>,
    is_halted: Cell<bool>,
    halted: event_listener::Event,
}

impl Desk {
    pub fn new(ports: Ports, host: Host) -> Self {
        let (open, unsaved, listeners, is_halted, halted) = Default::default();
        Self(Rc::new(Shared { ports, host, open, unsaved, listeners, is_halted, halted }))
    }

    pub async fn start(&self, Brief { job, question, options, from }: Brief) -> Result<OpenRun, String> {
        match job {
            Job::Research => limits::required("The question", &question, limits::QUESTION)?,
            Job::CheckText => limits::required("The text", &question, limits::TEXT_TO_CHECK)?,
        }
        if options.sources.is_empty() {
            return Err("No source is ticked. Choose at least one to read from.".to_owned());
        }
        (self.0.host.connect)(&options)?;
        // A pasted text is given back as it came.
        let question = if job == Job::CheckText { question } else { question.trim().to_owned() };
        let mut inputs: Vec<Update> =
            vec![RequestUpdate::Configured(Box::new(options)).into(), RequestUpdate::Started(job, question).into()];
        let mut documents = Vec::new();
        if let Some(id) = from {
            let earlier = self.load(&id).await.map_err(|error| error.to_string())?;
            documents = documents_behind_notes(&earlier.log());
            let earlier = earlier.state();
            let inheritance = earlier.inheritance(&id);
            // Only what surrounds the notes that are handed on: the rest may be from a private document.
            let quotes = inheritance.notes.iter().flat_map(|note| &note.quotes);
            let around = |quote: &Quote| {
                let text = earlier.evidence.surroundings.get(&(quote.source.clone(), quote.number))?;
                Some((quote.source.clone(), quote.number, text.clone()))
            };
            let surrounded = EvidenceUpdate::Surrounded(quotes.filter_map(around).collect());
            inputs.splice(1..1, [EvidenceUpdate::Inherited(inheritance).into(), surrounded.into()]);
        }
        let run = Run::create(&self.0.ports, &self.new_id());
        run.shown(&Path::default().join(0), documents);
        inputs.into_iter().for_each(|input| run.input(input));
        Ok(self.launch(run).await)
    }

    pub(super) async fn launch(&self, run: Rc<Run<Research>>) -> OpenRun {
        let run = self.adopt(run);
        run.begin().await;
        run
    }

    /// Opens a run, and carries it on if it was cut short.
    pub async fn open(&self, id: &str) -> Result<OpenRun, LoadError> {
        let run = self.load(id).await?;
        run.attend().await;
        Ok(run)
    }

    /// Opens a run without setting it going.
    pub(super) async fn load(&self, id: &str) -> Result<OpenRun, LoadError> {
        match self.already_open(id) {
            Some(run) => Ok(run),
            None if is_id(id) => {
                let run = Run::<Research>::load(&self.0.ports, id).await?;
                // Storage filled up between the log's first line and its question.
                if run.state().request.question.is_empty() {
                    return Err(LoadError::Damaged(run.log().entries().len() + 1));
                }
                Ok(self.adopt(run))
            }
            None => Err(LoadError::Missing),
        }
    }

    pub(super) fn already_open(&self, id: &str) -> Option<OpenRun> {
        self.0.open.borrow().get(id)?.upgrade().map(OpenRun)
    }

    /// One tab has one copy of a run, however many callers asked for it at once.
    fn adopt(&self, run: Rc<Run<Research>>) -> OpenRun {
        self.already_open(run.id()).unwrap_or_else(|| {
            let run = OpenRun::new(self.clone(), run);
            let mut open = self.0.open.borrow_mut();
            open.retain(|_, run| run.strong_count() > 0);
            open.insert(run.id().to_owned(), Rc::downgrade(&run.0));
            run
        })
    }

    pub(super) fn open_runs(&self) -> Vec<OpenRun> {
        self.0.open.borrow().values().filter_map(Weak::upgrade).map(OpenRun).collect()
    }

    /// Carries on every run that was cut short. For start-up, and for coming back online.
    pub async fn wake(&self) {
        let active = self.by_run(ACTIVE).await;
        let mut runs = self.open_runs();
        for id in active.keys().filter(|id| self.already_open(id).is_none()) {
            runs.extend(self.load(id).await.ok());
        }
        for run in runs {
            // A tab that slept through a deletion must not put the old words back in the index.
            if !run.is_driving() {
                run.0.run.follow().await;
            }
            run.attend().await;
            // The page may have gone between a run's last entry and its line in the history.
            if !matches!(run.status(), Status::Working | Status::Elsewhere) && !run.is_driving() {
                self.index(&run).await;
            }
        }
        self.empty_trash().await;
    }

    /// Another tab has changed this run.
    pub async fn heard(&self, id: &str) {
        if let Some(run) = self.already_open(id) {
            run.0.run.follow().await;
            run.attend().await;
        }
        self.notify(id);
    }

    /// The page is closing in good order, so its runs did not crash it.
    pub fn leaving(&self) {
        self.open_runs().iter().filter(|run| run.is_driving()).for_each(OpenRun::forgive);
    }

    /// Whether a run has steps that no store would take, and that closing the page would lose.
    pub fn has_unsaved_work(&self) -> bool {
        !self.0.is_halted.get() && self.open_runs().iter().any(|run| matches!(run.saving(), Saving::Unsaved(_)))
    }

    /// The id of each run whose place in the history changes.
    pub fn changes(&self) -> UnboundedReceiver<String> {
        let (sender, receiver) = unbounded();
        self.0.listeners.borrow_mut().push(sender);
        receiver
    }

    fn notify(&self, id: &str) {
        self.0.listeners.borrow_mut().retain(|listener| listener.unbounded_send(id.to_owned()).is_ok());
    }

    pub(super) fn changed(&self, id: &str) {
        self.notify(id);
        (self.0.host.announce)(id);
    }

    pub(super) fn spawn(&self, work: impl Future<Output = ()> + 'static) {
        if !self.0.is_halted.get() {
            (self.0.host.spawn)(select(self.0.halted.listen(), work.boxed_local()).map(drop).boxed_local());
        }
    }

    /// Drops all work in this tab for good, and writes nothing more.
    pub fn halt(&self) {
        self.0.is_halted.set(true);
        self.0.halted.notify(usize::MAX);
        self.0.unsaved.take();
    }

    /// Halts, then empties both stores of everything that is this app's.
    pub async fn forget_everything(&self) -> Result<(), StoreError> {
        self.halt();
        let Ports { local, durable, .. } = &self.0.ports;
        let outcome = durable.write(vec![Write::DeletePrefix(String::new())]).await;
        local.keys("").iter().for_each(|key| local.remove(key));
        outcome
    }

    /// Leaves older runs to IndexedDB alone; when localStorage is full, all that are at rest.
    pub(super) async fn tidy(&self, is_full: bool) {
        let ids = Journal::local_ids(self.0.ports.local.as_ref());
        for id in ids.iter().rev().skip(if is_full { 0 } else { LOCAL_RUNS }) {
            if let Some(_lock) = self.0.ports.locks.acquire(&lock_name(id), false).await {
                Journal::new(&self.0.ports, id).archive().await;
            }
        }
    }

    /// Sorts by age, and is unique across tabs and browsers.
    pub(super) fn new_id(&self) -> String {
        let mut random = [0; 4];
        self.0.ports.random.fill(&mut random);
        format!("{:011x}{:08x}", self.0.ports.clock.now(), u32::from_le_bytes(random))
    }
}

/// An id comes from an address or a file, and becomes part of a storage key.
pub(super) fn is_id(text: &str) -> bool {
    (1..=32).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

pub(super) fn lock_name(id: &str) -> String {
    format!("run/{id}")
}
