//! One run of a graph: its log in memory and in storage, and the driving of it.

use std::{
    cell::{Cell, Ref, RefCell},
    collections::{BTreeMap, BTreeSet},
    pin::pin,
    rc::Rc,
};

use futures::{
    StreamExt,
    channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded},
    future::{AbortHandle, Either, abortable, select},
};

use super::{Entry, Flow, Halt, Journal, LoadError, Log, Path, Record, Rest, Saving, Task, log::encode};
use crate::ports::{Clock, Ports};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// The log grew.
    Appended,
    /// Something else that a viewer shows has changed: streaming text, saving, who is driving.
    Changed,
}

pub struct Run<F: Flow> {
    log: RefCell<Log<F>>,
    journal: Journal,
    pub(super) clock: Rc<dyn Clock>,
    /// Updates on show but not yet in the log, by the task that shows them.
    previews: RefCell<BTreeMap<Path, F::Update>>,
    folded: RefCell<Option<Rc<F::State>>>,
    driver: RefCell<Option<AbortHandle>>,
    /// The calls in flight, and word of each one's end.
    calling: RefCell<BTreeSet<Path>>,
    call_ended: event_listener::Event,
    /// How many of the first entries localStorage holds no more of than resuming needs.
    thinned: Cell<usize>,
    listeners: RefCell<Vec<UnboundedSender<Event>>>,
}

impl<F: Flow> Run<F> {
    fn blank(ports: &Ports, id: &str) -> Rc<Self> {
        Rc::new(Self {
            log: RefCell::default(),
            journal: Journal::new(ports, id),
            clock: ports.clock.clone(),
            previews: RefCell::default(),
            folded: RefCell::default(),
            driver: RefCell::default(),
            calling: RefCell::default(),
            call_ended: event_listener::Event::new(),
            thinned: Cell::new(0),
            listeners: RefCell::default(),
        })
    }

    pub fn create(ports: &Ports, id: &str) -> Rc<Self> {
        let run = Self::blank(ports, id);
        run.journal.append(Journal::header(super::FORMAT), None);
        run
    }

    pub async fn load(ports: &Ports, id: &str) -> Result<Rc<Self>, LoadError> {
        let run = Self::blank(ports, id);
        run.reload().await?;
        Ok(run)
    }

    /// Reads a whole log from its stored lines.
    pub fn parse(lines: &[String]) -> Result<Log<F>, LoadError> {
        let (header, entries) = lines.split_first().ok_or(LoadError::Missing)?;
        let mut log = Log::default();
        log.format = Journal::read_header(header)?;
        for (index, line) in entries.iter().enumerate() {
            log.push(serde_json::from_str(line).map_err(|_| LoadError::Damaged(index + 1))?);
        }
        Ok(log)
    }

    pub async fn reload(&self) -> Result<(), LoadError> {
        self.log.replace(Self::parse(&self.journal.read().await?)?);
        self.previews.take();
        self.grew();
        Ok(())
    }

    /// Takes in what another tab has committed since.
    pub async fn follow(&self) {
        while let Some(line) = self.journal.read_next().await {
            let unreadable = || Entry(self.clock.now(), Path::default(), Record::Elsewhere);
            let entry = serde_json::from_str(&line).unwrap_or_else(|_| unreadable());
            let is_rewritten = matches!(entry.2, Record::Rewritten);
            self.log.borrow_mut().push(entry);
            if is_rewritten {
                self.reload().await.ok();
            }
            self.grew();
        }
    }

    /// Takes in whatever another tab has done to the stored log. Called before writing.
    pub async fn catch_up(&self) -> Result<(), LoadError> {
        let is_displaced = self.flush().await.is_err();
        match self.saving() {
            // Memory holds more than storage does.
            Saving::Unsaved(_) | Saving::LocalOnly(_) if !is_displaced && !self.journal.is_behind() => Ok(()),
            _ => self.reload().await,
        }
    }

    /// A new run with this one's steps before `step`, so that none of them is paid for again.
    pub fn fork(&self, ports: &Ports, id: &str, step: usize) -> Rc<Self> {
        let fork = Self::blank(ports, id);
        fork.log.borrow_mut().format = self.log().format;
        fork.journal.append(Journal::header(self.log().format), None);
        for entry in self.log().entries().iter().take_while(|entry| entry.1.step() < step.max(1)) {
            if let Ok(copy) = serde_json::from_str(&encode(entry)) {
                fork.store(copy);
            }
        }
        fork.resume();
        fork
    }

    pub fn id(&self) -> &str {
        self.journal.id()
    }

    pub fn log(&self) -> Ref<'_, Log<F>> {
        self.log.borrow()
    }

    /// The log as it is stored, unsaved entries included.
    pub fn lines(&self) -> Vec<String> {
        self.log().lines()
    }

    /// The state now, with whatever is still streaming.
    pub fn state(&self) -> Rc<F::State> {
        let mut state = self.logged_state();
        for update in self.previews.borrow().values() {
            F::reduce(Rc::make_mut(&mut state), update);
        }
        state
    }

    pub(super) fn logged_state(&self) -> Rc<F::State> {
        self.folded.borrow_mut().get_or_insert_with(|| Rc::new(self.log().state())).clone()
    }

    pub fn events(&self) -> UnboundedReceiver<Event> {
        let (sender, receiver) = unbounded();
        self.listeners.borrow_mut().push(sender);
        receiver
    }

    pub fn notify(&self, event: Event) {
        self.listeners.borrow_mut().retain(|listener| listener.unbounded_send(event).is_ok());
    }

    pub fn saving(&self) -> Saving {
        self.journal.saving()
    }

    /// True once another tab has written where this one meant to. [`Self::reload`] mends it.
    pub fn is_displaced(&self) -> bool {
        self.journal.is_displaced()
    }

    /// Adds an update from outside the graph. Nodes see it from the next step on.
    pub fn input(&self, update: impl Into<F::Update>) {
        self.append_to_step(Record::Update(update.into()));
    }

    /// Records that these private sources, each an id and a name, have come into view. Call it before anything uses them.
    pub fn shown(&self, under: &Path, mut sources: Vec<(String, String)>) {
        let known = self.log().shown();
        sources.retain(|(id, name)| known.get(id) != Some(name));
        if !sources.is_empty() {
            self.append(under, Record::Shown(sources));
        }
    }

    /// Answers one opening of one gate. False if that opening is not waiting.
    pub fn answer(&self, gate: &Path, answer: F::Answer) -> bool {
        let is_open = self.log().open_gates().iter().any(|(path, _)| path == gate);
        if is_open {
            self.record(gate.join("answer"), Record::Answered(answer));
        }
        is_open
    }

    pub fn rest(&self, reason: Rest<F::Pause>) {
        self.append_to_step(Record::Rested(reason));
    }

    pub fn resume(&self) {
        self.append_to_step(Record::Resumed);
    }

    /// Cancels the work in flight, and keeps what was on show.
    pub fn stop(&self) {
        self.cancel();
        self.keep_previews();
        self.rest(Rest::Stopped);
    }

    /// Gives up the step in hand, so that the graph goes on from its start once `updates` have been applied.
    pub fn abandon_step(&self, updates: Vec<F::Update>) {
        let Some((step, node)) = self.log().step_in_hand() else { return };
        let path = Path::default().join(step);
        self.previews.take();
        self.record(path.clone(), Record::Began(node));
        for update in updates {
            self.input(update);
        }
        self.record(path.join("end"), Record::Ended(Some(F::START)));
    }

    fn migrate(&self) {
        let Some((step, node)) = self.log().step_in_hand() else { return };
        let is_old = self.log().format < super::FORMAT;
        let undoing = is_old.then(|| F::undo_step(node, &self.log().state_before(step), &self.logged_state()));
        if let Some(updates) = undoing.flatten() {
            self.abandon_step(updates);
        }
    }

    /// Drops the work in flight and writes nothing.
    pub fn cancel(&self) {
        if let Some(driver) = self.driver.take() {
            driver.abort();
        }
    }

    /// Runs the graph until it ends, waits at a gate, comes to rest or is cancelled.
    pub async fn drive(self: &Rc<Self>, context: Rc<F::Context>) {
        self.migrate();
        let (work, handle) = abortable(async {
            loop {
                let answers = self.answers();
                match Task::root(self.clone(), context.clone()).walk(F::START).await {
                    // One branch's gate was answered while another branch was still at work.
                    Err(Halt::Waiting) if self.answers() > answers => {}
                    outcome => break outcome,
                }
            }
        });
        self.driver.replace(Some(handle));
        let committing = async {
            let mut events = self.events();
            while !self.journal.is_displaced()
                && let Some(event) = events.next().await
            {
                if event == Event::Appended {
                    self.flush().await.ok();
                }
            }
        };
        if let Either::Left((Ok(Err(Halt::Rest(reason))), _)) = select(pin!(work), pin!(committing)).await {
            self.keep_previews();
            self.rest(reason);
        }
        self.driver.take();
        self.previews.take();
        self.flush().await.ok();
    }

    /// Waits until IndexedDB has the whole log, or has refused it.
    pub async fn flush(&self) -> Result<(), Halt<F>> {
        let before = self.saving();
        self.journal.flush().await;
        self.thin();
        if self.saving() != before {
            self.notify(Event::Changed);
        }
        if self.journal.is_displaced() { Err(Halt::Displaced) } else { Ok(()) }
    }

    /// A step that has ended is never replayed, so its raw results need only the large store.
    fn thin(&self) {
        let log = self.log();
        let committed = (1..self.journal.committed()).zip(log.entries()).skip(self.thinned.get());
        for (sequence, entry) in committed.take_while(|(_, entry)| entry.1.step() < log.step()) {
            let thinner = match &entry.2 {
                Record::Call(_) => Some(stub(entry)),
                Record::Update(update) => {
                    F::remainder(update).map(|rest| encode(&Entry::<F>(entry.0, entry.1.clone(), Record::Update(rest))))
                }
                _ => None,
            };
            thinner.inspect(|line| self.journal.thin(sequence, line));
            self.thinned.set(sequence);
        }
    }

    /// Waits until no other task is making the call at `path`, and keeps them out until the result is dropped.
    pub(super) async fn claim<'a>(&'a self, path: &'a Path) -> impl Drop + 'a {
        while !self.calling.borrow_mut().insert(path.clone()) {
            self.call_ended.listen().await;
        }
        scopeguard::guard((), move |()| {
            self.calling.borrow_mut().remove(path);
            self.call_ended.notify(usize::MAX);
        })
    }

    fn answers(&self) -> usize {
        self.log().entries().iter().filter(|entry| matches!(entry.2, Record::Answered(_))).count()
    }

    pub(super) fn preview(&self, path: &Path, update: F::Update) {
        self.previews.borrow_mut().insert(path.clone(), update);
        self.notify(Event::Changed);
    }

    pub(super) fn drop_previews(&self, within: &Path) {
        self.previews.borrow_mut().retain(|path, _| !path.is_within(within));
    }

    fn keep_previews(&self) {
        for (path, update) in self.previews.take().into_iter().filter(|(_, update)| F::is_kept(update)) {
            self.append(&path, Record::Update(update));
        }
    }

    fn append_to_step(&self, record: Record<F>) {
        let path = self.log().next_input();
        self.record(path, record);
    }

    pub(super) fn append(&self, under: &Path, record: Record<F>) {
        let sequence = self.log().entries().len();
        self.record(under.appended(sequence), record);
    }

    /// The first record at a path stands; a replay that writes it again changes nothing.
    pub(super) fn record(&self, path: Path, record: Record<F>) {
        if self.log().at(&path).is_none() {
            self.store(Entry(self.clock.now(), path, record));
        }
    }

    fn store(&self, entry: Entry<F>) {
        let is_bulky = matches!(&entry.2, Record::Update(update) if F::is_bulky(update));
        self.journal.append(encode(&entry), is_bulky.then(|| stub(&entry)));
        if let Record::Update(update) = &entry.2 {
            let mut folded = self.folded.borrow_mut();
            match folded.as_mut().filter(|_| F::is_order_free(update)) {
                Some(state) => F::reduce(Rc::make_mut(state), update),
                None => *folded = None,
            }
        }
        self.log.borrow_mut().push(entry);
        self.notify(Event::Appended);
    }

    fn grew(&self) {
        self.folded.take();
        self.notify(Event::Appended);
    }
}

fn stub<F: Flow>(entry: &Entry<F>) -> String {
    encode(&Entry::<F>(entry.0, Path::default(), Record::Elsewhere))
}
