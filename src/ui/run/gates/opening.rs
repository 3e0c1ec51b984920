//! One opening of one gate: what is typed into it, how it is answered, and the frame that every gate shares.

use footnote::{
    agents::{Answer, Gate, NoteChanges},
    graph::Path,
};
use leptos::prelude::*;

use crate::ui::{
    run::{
        head::focus_standing,
        live::Live,
        parts::{Errand, Flag, Shared, button, fold, group, hint, summons, text_area, when},
        provision::Provision,
    },
    widgets::forget_drafts,
};

#[derive(Clone, Copy)]
pub struct Opening {
    pub live: Live,
    pub errand: Errand,
    pub provision: Provision,
    /// The report's Markdown in the person's hands; empty until they open the editor.
    pub edit: RwSignal<String>,
    pub feedback: RwSignal<String>,
    path: StoredValue<Path>,
}

#[derive(Default)]
pub struct Form {
    pub title: String,
    pub lede: String,
    pub body: Vec<AnyView>,
    pub actions: Vec<AnyView>,
    /// The changes to the notes that a rewording takes along.
    pub changes: Option<Signal<NoteChanges>>,
}

impl Opening {
    pub fn new(live: Live, path: Path) -> Self {
        let (edit, provision) = (live.draft(&format!("{path}/edit")), Provision::new(live, false));
        let feedback = live.draft(&format!("{path}/feedback"));
        Self { live, errand: Errand::default(), provision, edit, feedback, path: StoredValue::new(path) }
    }

    pub fn draft(self, name: &str) -> RwSignal<String> {
        self.live.draft(&format!("{}/{name}", self.path.get_value()))
    }

    pub fn prefilled(self, name: &str, text: &str) -> RwSignal<String> {
        let draft = self.draft(name);
        if draft.read_untracked().is_empty() {
            draft.set(text.to_owned());
        }
        draft
    }

    pub fn fold(self, summary: &'static str, draw: impl Fn() -> Vec<AnyView> + Shared) -> AnyView {
        fold(summary, Flag(self.draft(summary)), draw)
    }

    pub fn button(self, label: &str, class: &'static str, answer: impl Fn() -> Answer + 'static) -> AnyView {
        button(label, class, move || self.send(answer()))
    }

    pub fn markdown(self) -> String {
        self.live.state().report_draft().map(|draft| draft.markdown()).unwrap_or_default()
    }

    pub fn send(self, answer: Answer) {
        let is_edited = !self.edit.read().is_empty() && *self.edit.read() != self.markdown();
        if is_edited && !matches!(answer, Answer::Edit(_)) {
            return self.errand.fail("You have edited the text. Save the edit or discard it first.");
        }
        let (run, path) = (self.live.run(), self.path.get_value());
        let answering = Box::pin(async move {
            run.answer(&path, answer).await?;
            forget_drafts(&format!("{}/{path}/", run.id()));
            focus_standing();
            Ok(())
        });
        self.errand.start(Provision::then(self.live.run(), self.provision.options(), answering));
    }

    pub fn frame(self, gate: &Gate, Form { title, lede, body, actions, changes }: Form) -> AnyView {
        let state = self.live.state();
        let can_reword = gate.accepts(&Answer::Reword(state.question.clone(), None), &state).is_ok();
        let other_ways = move || {
            let mut ways = Vec::new();
            if can_reword {
                let question = self.prefilled("question", &self.live.state().question);
                let reword = move || Answer::Reword(question.get(), changes.map(|changes| changes.get()));
                ways.push(text_area("New wording", question, 2, ""));
                ways.push(group(
                    "row",
                    vec![self.button("Plan afresh", "", reword), hint("The notes so far are kept.")],
                ));
            }
            let reject = self.button("End the run", "danger", || Answer::Reject);
            ways.push(group("row", vec![reject, hint("Its work stays in your history.")]));
            ways
        };
        let summary = if can_reword { "Reword the question, or end here" } else { "End here" };
        let mut parts = vec![group("gate-head", vec![summons(&title), hint(&lede)])];
        parts.extend(body);
        parts.push(self.provision.view(false));
        let unsent =
            when(move || !self.feedback.read().trim().is_empty(), || hint("Approve goes on without this feedback."));
        parts.push(group("decision", vec![self.errand.view(), group("row", actions), unsent]));
        parts.push(self.fold(summary, other_ways));
        view! {
            <form class="card stack summons" aria-label=super::name(gate) on:submit=|event| event.prevent_default()>
                {parts}
            </form>
        }
        .into_any()
    }
}
