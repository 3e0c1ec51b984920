//! The report, its earlier versions, and how it differs from one of them or from a fork's.

use std::sync::Arc;

use footnote::{
    agents::{Answer, CriticState, DraftAuthor, Job, Refresh, Stage},
    desk::Status,
    report::{
        Report,
        markup::{Element, element},
    },
};
use leptos::{prelude::*, task::spawn_local};

use super::{
    head::focus_standing,
    live::Live,
    parts::{Errand, button, download, drawn, group, hint, notice, opening_words, select, when, words},
};
use crate::ui::{
    app, desk,
    format::counted,
    report::{DiffView, ExportMenu, ReportView},
    widgets::focus,
};

/// Marks a run's id among the numbers of versions.
const RUN: &str = "run ";
const QUOTED: &str =
    "These passages come closest to the question's words. With no model to read them, they may not answer it.";
const PASTED: &str =
    "Each footnote is the closest passage that was found. It bears the sentence out only where there is a ✓.";

pub fn view(live: Live) -> AnyView {
    let (chosen, compared) = (live.draft("version"), live.draft("compared"));
    let count = Memo::new(move |_| live.state().drafts.len());
    // A new version comes to the front, beside what it changed.
    Effect::new(move |before: Option<usize>| {
        if before.is_some_and(|before| before != count.get()) {
            chosen.set(String::new());
            compared.set(String::new());
        }
        count.get()
    });
    let version = Memo::new(move |_| {
        let last = count.get().saturating_sub(1);
        chosen.read().parse().map_or(last, |chosen: usize| chosen.min(last))
    });
    let report = Memo::new(move |_| {
        let is_streaming = live.state().drafts.get(version.get()).is_some_and(|draft| draft.stage == Stage::Writing);
        let state = if is_streaming { live.streaming_state() } else { live.state() };
        Arc::new(state.report(version.get()).unwrap_or_default())
    });
    let busy = Memo::new(move |_| {
        let is_checked = live.state().drafts.get(version.get()).is_some_and(|draft| draft.stage == Stage::Checked);
        !is_checked || (live.is_working() && version.get() + 1 == count.get())
    });
    let forks = live.forks;
    let name = move |index: usize| {
        let label = live.state().drafts.get(index).map(|draft| opening_words(&draft.label, 50));
        format!("{}. {}", index + 1, label.unwrap_or_default())
    };
    let versions = move || {
        let value = |index: usize| if index + 1 == count.get() { String::new() } else { index.to_string() };
        (0..count.get()).map(|index| (value(index), name(index))).collect()
    };
    let others = move || {
        let own =
            (0..count.get()).filter(|index| *index != version.get()).map(|index| (index.to_string(), name(index)));
        let forks = forks.get().into_iter().map(|(id, label)| (format!("{RUN}{id}"), label));
        [(String::new(), "Nothing".to_owned())].into_iter().chain(own).chain(forks).collect()
    };
    let whole_run = download(&live.id(), &live.state().question);
    let tools = vec![
        when(move || count.get() > 1, move || select("Version", chosen, Box::new(versions))),
        when(
            move || count.get() > 1 || !forks.read().is_empty(),
            move || select("Compare with", compared, Box::new(others)),
        ),
        view! { <ExportMenu report>{whole_run}</ExportMenu> }.into_any(),
        when(
            move || live.status() == Status::Finished,
            || button("Go further", "quiet jump", || focus(".afterwards .further:last-child h2")),
        ),
        when(
            move || live.status() == Status::Finished && !live.state().cards.is_empty(),
            || button("Take the quiz", "quiet jump", || focus(".afterwards h2")),
        ),
        button("See the work", "quiet jump", || focus(".behind h2")),
    ];
    let remarks = drawn(move || {
        let state = live.state();
        let author = state.drafts.get(version.get()).map(|draft| &draft.author);
        let is_pasted = state.job == Job::CheckText && author == Some(&DraftAuthor::Person);
        let remarks = [
            notice("warn", state.notice.as_deref().unwrap_or_default()),
            (author == Some(&DraftAuthor::Quotes)).then(|| words("p", "hint narrow", QUOTED)),
            is_pasted.then(|| words("p", "hint narrow", PASTED)),
            state.refresh.as_ref().map(refreshed),
            critique(&state.critic).filter(|_| state.critic.version == Some(version.get())),
        ];
        remarks.into_iter().flatten().collect()
    });
    let reading = view! { <ReportView report busy /> }.into_any();
    group(
        "stack versions",
        vec![
            group("report-tools", tools),
            remarks,
            restoring(live, version),
            comparison(live, compared, report),
            reading,
        ],
    )
}

/// Rewrites and edits start from the latest version, so an earlier one can be made the latest.
fn restoring(live: Live, version: Memo<usize>) -> AnyView {
    let opening = move || {
        let (state, answer) = (live.state(), Answer::Restore(version.get()));
        let is_earlier = state.report_version() != Some(version.get());
        live.gates()
            .into_iter()
            .find(|(_, gate)| is_earlier && gate.accepts(&answer, &state).is_ok())
            .map(|(path, _)| path)
    };
    when(
        move || opening().is_some(),
        move || {
            let errand = Errand::default();
            let restore = move || {
                let (Some(path), run, answer) = (opening(), live.run(), Answer::Restore(version.get())) else { return };
                errand.start(Box::pin(async move { run.answer(&path, answer).await.map(|()| focus_standing()) }));
            };
            let words = hint("This is an earlier version. Changes are made to the latest.");
            group(
                "notice narrow row spread",
                vec![words, button("Go on from this version", "small", restore), errand.view()],
            )
        },
    )
}

fn comparison(live: Live, compared: RwSignal<String>, report: Memo<Arc<Report>>) -> AnyView {
    let other = RwSignal::new(None::<Arc<Report>>);
    Effect::new(move || {
        let choice = compared.get();
        let Some(id) = choice.strip_prefix(RUN).map(str::to_owned) else {
            return other.set(choice.parse().ok().and_then(|version| live.state().report(version)).map(Arc::new));
        };
        spawn_local(async move {
            let state = desk().open(&id).await.ok().map(|run| run.state());
            if compared.try_get_untracked() == Some(choice) {
                other.set(state.and_then(|state| state.report(state.report_version()?)).map(Arc::new));
                if other.read_untracked().is_none() {
                    app().toasts.show("That run has no report to compare yet.");
                    compared.set(String::new());
                }
            }
        });
    });
    let old = Signal::derive(move || other.get().unwrap_or_default());
    when(
        move || other.read().is_some(),
        move || group("card narrow", vec![view! { <DiffView old new=report /> }.into_any()]),
    )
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
