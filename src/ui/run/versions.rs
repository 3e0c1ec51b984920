//! The report, its earlier versions, and how it differs from one of them or from a fork's.

use std::sync::Arc;

use footnote::{
    desk::Status,
    report::{
        Report,
        markup::{Element, element},
    },
    research::{Answer, CriticState, DraftAuthor, Job, Refresh, Stage},
};
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::{
    live::Live,
    markup::{drawn, notice, words},
    operation::{Failure, Operation},
    status::focus_status,
    worksheet::{self, WorkedReport},
};
use crate::ui::{
    format::{counted, opening_words},
    report::{DiffView, ExportMenu},
    state::{app, desk},
    transfer::DownloadRun,
    widgets::{Hint, Select, focus},
    worksheet::WorksheetSwitch,
};

const QUOTED: &str =
    "These passages come closest to the question's words. With no model to read them, they may not answer it.";
const PASTED: &str =
    "Each footnote is the closest passage that was found. It bears the sentence out only where there is a ✓.";

/// What the report on show is compared with.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Compared {
    Nothing,
    Version(usize),
    /// The latest report of the run with this id.
    Fork(String),
}

#[component]
pub fn Versions(live: Live) -> impl IntoView {
    // With no version chosen, the latest is shown.
    let chosen = live.remembered("version", None::<usize>);
    let compared = live.remembered("compared", Compared::Nothing);
    let count = Memo::new(move |_| live.state().drafts.versions.len());
    // A new version comes to the front, beside what it changed.
    Effect::new(move |before: Option<usize>| {
        if before.is_some_and(|before| before != count.get()) {
            chosen.set(None);
            compared.set(Compared::Nothing);
        }
        count.get()
    });
    let version = Memo::new(move |_| {
        let last = count.get().saturating_sub(1);
        chosen.get().map_or(last, |chosen| chosen.min(last))
    });
    let report = Memo::new(move |_| {
        let is_streaming =
            live.state().drafts.versions.get(version.get()).is_some_and(|draft| draft.stage == Stage::Writing);
        let state = if is_streaming { live.streaming_state() } else { live.state() };
        Arc::new(state.report(version.get()).unwrap_or_default())
    });
    let busy = Memo::new(move |_| {
        let is_checked =
            live.state().drafts.versions.get(version.get()).is_some_and(|draft| draft.stage == Stage::Checked);
        !is_checked || (live.is_working() && version.get() + 1 == count.get())
    });
    let (forks, sheet) = (live.forks, worksheet::opened(live));
    let name = move |index: usize| {
        let label = live.state().drafts.versions.get(index).map(|draft| opening_words(&draft.label, 50));
        format!("{}. {}", index + 1, label.unwrap_or_default())
    };
    let versions = Signal::derive(move || {
        (0..count.get()).map(|index| ((index + 1 < count.get()).then_some(index), name(index))).collect()
    });
    let others = Signal::derive(move || {
        let mut others = vec![(Compared::Nothing, "Nothing".to_owned())];
        for index in (0..count.get()).filter(|index| *index != version.get()) {
            others.push((Compared::Version(index), name(index)));
        }
        others.extend(forks.get().into_iter().map(|(id, label)| (Compared::Fork(id), label)));
        others
    });
    let is_finished = move || live.status() == Status::Finished;
    let (id, title) = (live.id(), live.state().request.question.clone());
    let remarks = drawn(move || {
        let state = live.state();
        let author = state.drafts.versions.get(version.get()).map(|draft| &draft.author);
        let is_pasted = state.request.job == Job::CheckText && author == Some(&DraftAuthor::Person);
        let remarks = [
            notice("warn", state.drafts.notice.as_deref().unwrap_or_default()),
            (author == Some(&DraftAuthor::Quotes)).then(|| words("p", "hint narrow", QUOTED)),
            is_pasted.then(|| words("p", "hint narrow", PASTED)),
            state.drafts.refresh.as_ref().map(refreshed),
            critique(&state.drafts.critic).filter(|_| state.drafts.critic.version == Some(version.get())),
        ];
        remarks.into_iter().flatten().collect()
    });
    view! {
        <div class="stack versions">
            <div class="report-tools">
                <Show when=move || { count.get() > 1 }><Select label="Version" value=chosen choices=versions /></Show>
                <Show when=move || { count.get() > 1 || !forks.read().is_empty() }>
                    <Select label="Compare with" value=compared choices=others />
                </Show>
                <WorksheetSwitch open=sheet />
                <ExportMenu report text=worksheet::own_text(live, version)><DownloadRun id title /></ExportMenu>
                <Show when=is_finished><Jump label="Go further" to=".afterwards .further:last-child h2" /></Show>
                <Show when=move || is_finished() && !live.state().drafts.cards.is_empty()>
                    <Jump label="Take the quiz" to=".afterwards h2" />
                </Show>
                <Jump label="See the work" to=".behind h2" />
            </div>
            {remarks}
            <Restore live version />
            <Comparison live compared report />
            <WorkedReport live version report busy open=sheet />
        </div>
    }
}

/// Moves the focus down the page, to what the selector `to` matches.
#[component]
fn Jump(label: &'static str, to: &'static str) -> impl IntoView {
    view! { <button class="quiet jump" on:click=move |_| focus(to)>{label}</button> }
}

/// Rewrites and edits start from the latest version, so an earlier one can be made the latest.
#[component]
fn Restore(live: Live, version: Memo<usize>) -> impl IntoView {
    let gate = move || {
        let (state, answer) = (live.state(), Answer::Restore(version.get()));
        let is_earlier = state.drafts.report_version() != Some(version.get());
        live.gates()
            .into_iter()
            .find(|(_, gate)| is_earlier && gate.accepts(&answer, &state).is_ok())
            .map(|(path, _)| path)
    };
    let operation = Operation::default();
    let restore = move |_| {
        let (Some(path), run, answer) = (gate(), live.run(), Answer::Restore(version.get())) else { return };
        operation.start(Box::pin(async move { run.answer(&path, answer).await.map(|()| focus_status()) }));
    };
    view! {
        <Show when=move || gate().is_some()>
            <div class="notice narrow row spread">
                <Hint text="This is an earlier version. Changes are made to the latest." />
                <button class="small" on:click=restore>"Go on from this version"</button>
                <Failure of=operation />
            </div>
        </Show>
    }
}

#[component]
fn Comparison(live: Live, compared: RwSignal<Compared>, report: Memo<Arc<Report>>) -> impl IntoView {
    let other = RwSignal::new(None::<Arc<Report>>);
    Effect::new(move || {
        let choice = compared.get();
        let id = match &choice {
            Compared::Nothing => return other.set(None),
            Compared::Version(version) => return other.set(live.state().report(*version).map(Arc::new)),
            Compared::Fork(id) => id.clone(),
        };
        spawn_local(async move {
            let state = desk().open(&id).await.ok().map(|run| run.state());
            if compared.try_get_untracked() == Some(choice) {
                other.set(state.and_then(|state| state.report(state.drafts.report_version()?)).map(Arc::new));
                if other.read_untracked().is_none() {
                    app().toasts.show("That run has no report to compare yet.");
                    compared.set(Compared::Nothing);
                }
            }
        });
    });
    let old = Signal::derive(move || other.get().unwrap_or_default());
    view! {
        <Show when=move || other.read().is_some()>
            <div class="card narrow"><DiffView old new=report /></div>
        </Show>
    }
}

fn critique(critic: &CriticState) -> Option<Element> {
    let text = match critic.comments.as_str() {
        "" if critic.requested && critic.done => "The critic asked for no changes.".to_owned(),
        "" => return None,
        comments => format!("The critic’s last word: {comments}"),
    };
    notice("info narrow", &text)
}

fn refreshed(Refresh { sources_read, sentences, failures }: &Refresh) -> Element {
    let outcome = match sentences.len() {
        0 if *sources_read == 0 => String::new(),
        0 => " None of the evidence in them has changed.".to_owned(),
        changed => format!(" The evidence has changed for {}:", counted(changed, "sentence")),
    };
    element("div")
        .class("notice narrow")
        .child(words("p", "", &format!("Read {} again.{outcome}", counted(*sources_read, "source"))))
        .child(element("ul").children(sentences.iter().map(|sentence| words("li", "", sentence))))
        .children(failures.iter().map(|failure| words("p", "error", &format!("Not refreshed. {failure}"))))
}
