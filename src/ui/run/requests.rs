//! Sends what the person asks of a report, and takes it back.

use footnote::{
    desk::Brief,
    graph::Path,
    research::{Answer, Gate, Job, Options},
};
use leptos::prelude::*;

use super::{
    connection::{ConnectionChoice, Failed, configure_then},
    live::Live,
    operation::{Failure, Operation},
    status::focus_status,
};
use crate::ui::{
    route::Route,
    state::{app, desk, setup},
    widgets::{focus, focus_soon},
};

const NOT_NOW: &str = "The run is not ready for another request. Let it finish, or cancel the one in hand.";

#[derive(Clone, Copy)]
pub struct Requests {
    pub live: Live,
    /// Its failures are shown by the box.
    pub operation: Operation,
    pub connection: ConnectionChoice,
    gate: Memo<Option<(Path, Gate)>>,
    has_report: Memo<bool>,
}

impl Requests {
    pub fn new(live: Live) -> Self {
        let gate = Memo::new(move |_| live.gates().into_iter().find(|(_, gate)| gate.takes_requests()));
        let (connection, operation) = (ConnectionChoice::new(live, Failed::Nothing), Operation::default());
        // Neither a refusal nor a change of Settings from an earlier step bears on the next request.
        Effect::new(move || {
            gate.track();
            connection.decline();
            operation.clear();
        });
        let has_report = Memo::new(move |had_report: Option<&bool>| {
            // A request is logged a moment before the run takes it in hand, and the screen must not blink meanwhile.
            let is_between = live.is_working() && live.state().drafts.has_draft() && had_report == Some(&true);
            gate.read().is_some() || live.has_request_in_hand() || is_between
        });
        Self { live, operation, connection, gate, has_report }
    }

    /// Whether the report waits for a request.
    pub fn is_open(self) -> bool {
        self.gate.read().is_some()
    }

    /// Whether there is a checked report to talk about, though a request may be in hand.
    pub fn has_report(self) -> bool {
        self.has_report.get()
    }

    pub fn has_model(self) -> bool {
        self.connection.options().models.is_some()
    }

    pub fn accepts(self, answer: &Answer) -> bool {
        self.gate.get().is_some_and(|(_, gate)| gate.accepts(answer, &self.live.state()).is_ok())
    }

    pub fn send(self, answer: Answer) {
        // These are answered below the report. The rest show at its top.
        let is_below = matches!(answer, Answer::Feedback(_) | Answer::About(..) | Answer::Critique);
        self.send_then(answer, Box::new(move || if is_below { focus(".dock") } else { focus_status() }));
    }

    /// `sent` is called once the run has taken the request.
    pub fn send_then(self, answer: Answer, sent: Box<dyn FnOnce()>) {
        let Some((path, _)) = self.gate.get_untracked() else { return self.operation.fail(NOT_NOW) };
        if let Err(problem) = self.live.keeps_the_edit(&answer) {
            return self.operation.fail(problem);
        }
        let run = self.live.run();
        let answering = Box::pin(async move { run.answer(&path, answer).await.map(|()| sent()) });
        self.operation.start(configure_then(self.live.run(), self.connection.options(), answering));
    }

    /// Leaves the words for the supervisor's next decision.
    pub fn guide(self, words: RwSignal<String>) {
        let (run, note) = (self.live.run(), words.get_untracked());
        self.operation.start(Box::pin(async move {
            run.guide(&note).await?;
            clear_sent(words, &note);
            app().toasts.show("The supervisor will read your note at its next decision.");
            Ok(())
        }));
    }

    /// Asks the words as the question of a new run, which starts with this one's notes.
    pub fn follow_up(self, words: RwSignal<String>) {
        let Options { caps, instructions, .. } = setup().settings.with_untracked(|settings| settings.options.clone());
        let options = Options { caps, instructions, ..self.connection.options() };
        let question = words.get_untracked();
        let brief = Brief { job: Job::Research, question: question.clone(), options, from: Some(self.live.id()) };
        self.operation.start(Box::pin(async move {
            let run = desk().start(brief).await?;
            clear_sent(words, &question);
            Route::Run(run.id().to_owned()).go();
            Ok(())
        }));
    }
}

/// Whatever was typed while the words were on their way stays.
pub fn clear_sent(words: RwSignal<String>, sent: &str) {
    words.try_update(|words| *words = words.strip_prefix(sent).unwrap_or(words).trim_start().to_owned());
}

#[component]
pub fn RequestButton(requests: Requests, label: &'static str, answer: Answer) -> impl IntoView {
    view! {
        <button type="button" class="small" disabled=move || !requests.is_open() on:click=move |_| requests.send(answer.clone())>
            {label}
        </button>
    }
}

#[component]
pub fn CancelButton(live: Live) -> impl IntoView {
    let operation = Operation::default();
    let cancel = move |_| {
        let run = live.run();
        operation.start(Box::pin(async move {
            run.cancel_request().await?;
            app().toasts.show("Cancelled. The report is as it was.");
            focus_soon(".dock".to_owned());
            Ok(())
        }));
    };
    view! {
        <button type="button" class="small" on:click=cancel>"Cancel the request"</button>
        <Failure of=operation />
    }
}
