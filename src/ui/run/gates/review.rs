//! One visit to one gate: what is typed into it, how it is answered, and the parts that every gate's form shares.

use footnote::{
    graph::Path,
    research::{Answer, Gate, NoteChanges},
};
use leptos::prelude::*;

use crate::ui::{
    run::{
        connection::{ConnectionChoice, ConnectionOffer, Failed, configure_then},
        live::Live,
        operation::{Failure, Operation},
        status::{focus_status, gate_name},
    },
    state::{Storable, kept},
    widgets::{AttentionHeading, Fold, Hint, TextArea},
};

#[derive(Clone, Copy)]
pub struct Review {
    pub live: Live,
    pub operation: Operation,
    pub connection: ConnectionChoice,
    pub feedback: RwSignal<String>,
    path: StoredValue<Path>,
    gate: StoredValue<Gate>,
}

impl Review {
    pub fn new(live: Live, path: Path, gate: Gate) -> Self {
        let found_nothing = live.state().evidence.notes.is_empty();
        Self {
            live,
            operation: Operation::default(),
            connection: ConnectionChoice::new(live, if found_nothing { Failed::Source } else { Failed::Nothing }),
            feedback: kept(&live.form_name(&path, "feedback"), String::new()),
            path: StoredValue::new(path),
            gate: StoredValue::new(gate),
        }
    }

    /// Work in this form. It survives a closed tab, and text in it that the answer leaves behind is shown as unsent.
    pub fn remembered<T: Storable>(self, name: &str, initial: T) -> RwSignal<T> {
        kept(&self.live.form_name(&self.path.get_value(), name), initial)
    }

    pub fn prefilled(self, name: &str, text: &str) -> RwSignal<String> {
        self.remembered(name, text.to_owned())
    }

    pub fn send(self, answer: Answer) {
        if let Err(problem) = self.live.keeps_the_edit(&answer) {
            return self.operation.fail(problem);
        }
        let (run, path) = (self.live.run(), self.path.get_value());
        let answering = Box::pin(async move {
            run.answer(&path, answer).await?;
            focus_status();
            Ok(())
        });
        self.operation.start(configure_then(self.live.run(), self.connection.options(), answering));
    }
}

/// The card around a gate's fields. `children` end with a [`Decision`].
#[component]
pub fn ReviewForm(
    review: Review,
    #[prop(into)] title: String,
    #[prop(into)] lede: String,
    /// The changes to the notes that a rewording takes along.
    #[prop(optional)]
    changes: Option<Signal<NoteChanges>>,
    children: Children,
) -> impl IntoView {
    let (state, gate) = (review.live.state(), review.gate.get_value());
    let can_reword = gate.accepts(&Answer::Reword(state.request.question.clone(), None), &state).is_ok();
    let summary = if can_reword { "Reword the question, or end here" } else { "End here" };
    view! {
        <form class="card stack attention" aria-label=gate_name(&gate) on:submit=|event| event.prevent_default()>
            <div class="gate-head">
                <AttentionHeading title />
                <Hint text=lede />
            </div>
            {children()}
            <Fold summary open=review.remembered("other ways", false)>
                {can_reword.then(|| view! { <Rewording review changes /> })}
                <div class="row">
                    <AnswerButton review label="End the run" class="danger" answer=|| Answer::Reject />
                    <Hint text="Its work stays in your history." />
                </div>
            </Fold>
        </form>
    }
}

#[component]
fn Rewording(review: Review, changes: Option<Signal<NoteChanges>>) -> impl IntoView {
    let question = review.prefilled("question", &review.live.state().request.question);
    let answer = move || Answer::Reword(question.get(), changes.map(|changes| changes.get()));
    view! {
        <TextArea label="New wording" value=question rows=2 />
        <div class="row">
            <AnswerButton review label="Plan afresh" answer />
            <Hint text="The notes so far are kept." />
        </div>
    }
}

/// The buttons that answer a gate, with all that bears on the answer.
#[component]
pub fn Decision(review: Review, children: Children) -> impl IntoView {
    view! {
        <ConnectionOffer connection=review.connection />
        <div class="decision">
            <Failure of=review.operation />
            <div class="row">{children()}</div>
            <Show when=move || !review.feedback.read().trim().is_empty()>
                <Hint text="Approve goes on without this feedback." />
            </Show>
        </div>
    }
}

#[component]
pub fn AnswerButton(
    review: Review,
    label: &'static str,
    #[prop(optional)] class: &'static str,
    /// Tells it from other buttons with the same label.
    #[prop(optional)]
    name: Option<String>,
    #[prop(into)] answer: Callback<(), Answer>,
) -> impl IntoView {
    view! { <button type="button" class=class aria-label=name on:click=move |_| review.send(answer.run(()))>{label}</button> }
}
