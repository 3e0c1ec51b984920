//! A run as signals, refreshed at most once a frame.

use std::{collections::BTreeSet, rc::Rc};

use footnote::{
    desk::{OpenRun, Status},
    graph::{Event, Path, Saving},
    ports::Millis,
    report::Report,
    research::{Answer, Gate, Job, Node, Stage, State},
};
use futures::{FutureExt, StreamExt, future::abortable};
use leptos::{prelude::*, task::spawn_local};

use crate::ui::state::{Storable, app, desk, draft, kept, remembered};

const FRAME: Millis = 16;

struct Snapshot {
    run: OpenRun,
    state: Rc<State>,
    status: Status,
    saving: Saving,
    gates: Vec<(Path, Gate)>,
}

impl Snapshot {
    fn of(run: OpenRun) -> Self {
        let status = run.status();
        // A run at rest is resumed before its gates are answered.
        let gates = if matches!(status, Status::Waiting | Status::Finished) { run.gates() } else { Vec::new() };
        Self { state: run.state(), saving: run.saving(), run, status, gates }
    }
}

#[derive(Clone, Copy)]
pub struct Live {
    snapshot: StoredValue<Snapshot, LocalStorage>,
    /// Fires for everything but streamed text.
    stepped: Trigger,
    streamed: Trigger,
    /// The runs that share this one's beginning, each with its id and a name.
    pub forks: RwSignal<Vec<(String, String)>>,
    /// The name that the person gave the run.
    pub name: RwSignal<Option<String>>,
    /// The version on show. With none chosen, it is the latest.
    pub chosen_version: RwSignal<Option<usize>>,
    /// The report's Markdown as the person has changed it, until they save or discard it.
    pub edit: RwSignal<Option<String>>,
}

impl Live {
    pub fn follow(run: OpenRun) -> Self {
        let mut events = run.events();
        let (forks, name) = (forks(&run), given_name(run.id().to_owned()));
        let chosen_version = remembered(&format!("{}/version", run.id()), None);
        let edit = kept(&format!("{}/edit", run.id()), None);
        let snapshot = StoredValue::new_local(Snapshot::of(run));
        let live =
            Self { snapshot, stepped: Trigger::new(), streamed: Trigger::new(), forks, name, chosen_version, edit };
        let (following, handle) = abortable(async move {
            while let Some(first) = events.next().await {
                let mut has_grown = first == Event::Appended;
                while let Some(Some(event)) = events.next().now_or_never() {
                    has_grown |= event == Event::Appended;
                }
                live.refresh(has_grown);
                let clock = &app().ports.clock;
                // A hidden tab's timers are throttled, and its title must still tell of a gate.
                if document().hidden() { clock.breathe() } else { clock.sleep(FRAME) }.await;
            }
        });
        spawn_local(following.map(drop));
        on_cleanup(move || handle.abort());
        live
    }

    fn refresh(self, has_grown: bool) {
        let next = Snapshot::of(self.run());
        let has_moved = self.snapshot.with_value(|last| last.status != next.status || last.saving != next.saving);
        self.snapshot.set_value(next);
        self.streamed.notify();
        if has_grown || has_moved {
            self.stepped.notify();
        }
    }

    /// Take it before any await: the screen may be gone afterwards.
    pub fn run(self) -> OpenRun {
        self.snapshot.with_value(|snapshot| snapshot.run.clone())
    }

    pub fn id(self) -> String {
        self.run().id().to_owned()
    }

    pub fn state(self) -> Rc<State> {
        self.stepped.track();
        self.snapshot.with_value(|snapshot| snapshot.state.clone())
    }

    /// As [`Self::state`], for a reader that follows every streamed word.
    pub fn streaming_state(self) -> Rc<State> {
        self.streamed.track();
        self.state()
    }

    /// The run's name, or what stands for one.
    pub fn title(self) -> String {
        let state = self.state();
        self.name.get().unwrap_or_else(|| match state.request.job {
            Job::Research => state.request.question.clone(),
            Job::CheckText if self.status() == Status::Finished => "Your text, checked".to_owned(),
            Job::CheckText => "Checking your text".to_owned(),
        })
    }

    pub fn stage(self, version: usize) -> Option<Stage> {
        self.state().drafts.versions.get(version).map(|draft| draft.stage)
    }

    /// One version, word by word while it is written, and under the name that the person gave the run.
    pub fn report(self, version: usize) -> Option<Report> {
        let state = if self.stage(version)? == Stage::Writing { self.streaming_state() } else { self.state() };
        let mut report = state.report(version)?;
        if let Some(name) = self.name.get() {
            let is_study_notes = state.drafts.versions.get(version)?.is_study_notes;
            report.head.title = if is_study_notes { format!("Study notes: {name}") } else { name };
        }
        Some(report)
    }

    /// Whether something that was asked of a checked report is still to be finished or cancelled.
    pub fn has_request_in_hand(self) -> bool {
        let is_at_rest = self.run().gates().iter().any(|(_, gate)| gate.takes_requests());
        self.state().can_cancel() && !is_at_rest && self.status() != Status::Rejected
    }

    /// Refuses an answer that would leave the person's unsaved edit behind.
    pub fn keeps_the_edit(self, answer: &Answer) -> Result<(), &'static str> {
        let is_editable = self.gates().iter().any(|(_, gate)| gate.takes_requests());
        if is_editable && self.edit.read().is_some() && !matches!(answer, Answer::Edit(_)) {
            return Err("You have edited the text. Save the edit or discard it first.");
        }
        Ok(())
    }

    pub fn status(self) -> Status {
        self.stepped.track();
        self.snapshot.with_value(|snapshot| snapshot.status.clone())
    }

    pub fn is_working(self) -> bool {
        matches!(self.status(), Status::Working | Status::Elsewhere)
    }

    /// Whether requests ended with no usage reported, so that their worst case still counts.
    pub fn has_cut_off_requests(self) -> bool {
        self.state().spending.ledger.held.tokens() > 0 && !self.is_working()
    }

    pub fn saving(self) -> Saving {
        self.stepped.track();
        self.snapshot.with_value(|snapshot| snapshot.saving.clone())
    }

    pub fn gates(self) -> Vec<(Path, Gate)> {
        self.stepped.track();
        self.snapshot.with_value(|snapshot| snapshot.gates.clone())
    }

    /// The nodes that have begun and not ended, outermost first.
    pub fn active(self) -> Vec<(Path, Node)> {
        self.stepped.track();
        self.run().log().active()
    }

    /// How the names of all that is typed into this run's reviews begin.
    pub fn forms_prefix(self) -> String {
        format!("{}/form/", self.id())
    }

    /// The name under which one field of one review is kept.
    pub fn form_name(self, opening: &Path, field: &str) -> String {
        format!("{}{opening}#{field}", self.forms_prefix())
    }

    /// Text of this run's that survives a closed tab.
    pub fn draft(self, name: &str) -> RwSignal<String> {
        draft(&format!("{}/{name}", self.id()))
    }

    /// A choice of this run's that survives a reload.
    pub fn remembered<T: Storable>(self, name: &str, initial: T) -> RwSignal<T> {
        remembered(&format!("{}/{name}", self.id()), initial)
    }
}

/// Followed as it changes.
fn given_name(id: String) -> RwSignal<Option<String>> {
    let name = RwSignal::new(None);
    Effect::new(move || {
        app().runs_changed.track();
        let id = id.clone();
        spawn_local(async move {
            let stored = desk().title(&id).await;
            if name.try_get_untracked().is_some_and(|shown| shown != stored) {
                name.set(stored);
            }
        });
    });
    name
}

fn forks(run: &OpenRun) -> RwSignal<Vec<(String, String)>> {
    let (forks, id) = (RwSignal::new(Vec::new()), run.id().to_owned());
    let started = run.log().entries().first().map(|entry| entry.0);
    spawn_local(async move {
        // A fork copies its original's first entry, time and all; ids sort by age.
        let history = desk().history().await;
        let family: BTreeSet<String> =
            history.into_iter().filter(|run| Some(run.started) == started).map(|run| run.id).collect();
        let name = |place| if place == 0 { "The original".to_owned() } else { format!("Fork {place}") };
        let others = family.into_iter().enumerate().filter(|(_, other)| *other != id);
        forks.try_set(others.map(|(place, other)| (other, name(place))).collect());
    });
    forks
}
