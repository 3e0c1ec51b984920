//! The report, its earlier versions, and how it differs from one of them or from a fork's.

use std::sync::Arc;

use footnote::{
    desk::Status,
    report::{
        Claim, Report,
        markup::{Element, element},
    },
    research::{Answer, Draft, DraftAuthor, Job, Refresh, Stage},
};
use leptos::{prelude::*, task::spawn_local};
use serde::{Deserialize, Serialize};

use super::{
    device_offer::DeviceOffer,
    live::Live,
    markup::{drawn, notice, words},
    requests::{RequestButton, Requests},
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

const JUDGED_HERE: &str =
    "A small model on this device judged these. It makes mistakes, so read the passage before you rely on a verdict.";

/// What the report on show is compared with.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum Compared {
    Nothing,
    Version(usize),
    /// The latest report of the run with this id.
    Fork(String),
}

#[component]
pub fn Versions(live: Live, requests: Requests) -> impl IntoView {
    let (chosen, compared) = (live.chosen_version, live.remembered("compared", Compared::Nothing));
    let listed = Memo::new(move |_| listed(live));
    let count = Memo::new(move |_| listed.read().len());
    let latest = Memo::new(move |_| listed.read().last().copied().unwrap_or_default());
    // A new version comes to the front.
    Effect::new(move |before: Option<usize>| {
        if before.is_some_and(|before| before != latest.get()) {
            chosen.set(None);
            compared.set(Compared::Nothing);
        }
        latest.get()
    });
    let version = Memo::new(move |_| chosen.get().filter(|it| listed.read().contains(it)).unwrap_or(latest.get()));
    // No version is compared with itself, and the latest is followed rather than chosen.
    Effect::new(move || {
        if compared.get() == Compared::Version(version.get()) {
            compared.set(Compared::Nothing);
        }
        if chosen.get() == Some(latest.get()) {
            chosen.set(None);
        }
    });
    let report = Memo::new(move |_| Arc::new(live.report(version.get()).unwrap_or_default()));
    let busy = Memo::new(move |_| {
        live.stage(version.get()) != Some(Stage::Checked) || (live.is_working() && version.get() == latest.get())
    });
    let (forks, sheet) = (live.forks, worksheet::opened(live));
    let name = move |index: usize| {
        let drafts = &live.state().drafts;
        let label = drafts.versions.get(index).map(|draft| opening_words(&draft.label, 50));
        format!("{}. {}", drafts.number_of(index), label.unwrap_or_default())
    };
    let versions = Signal::derive(move || {
        listed.get().into_iter().map(|index| ((index != latest.get()).then_some(index), name(index))).collect()
    });
    let others = Signal::derive(move || {
        let mut others = vec![(Compared::Nothing, "No comparison".to_owned())];
        for index in listed.get().into_iter().filter(|index| *index != version.get()) {
            others.push((Compared::Version(index), name(index)));
        }
        others.extend(forks.get().into_iter().map(|(id, label)| (Compared::Fork(id), label)));
        others
    });
    let title = Memo::new(move |_| live.title());
    let is_finished = move || live.status() == Status::Finished;
    let remarks = drawn(move || {
        let state = live.state();
        let author = state.drafts.versions.get(version.get()).map(|draft| &draft.author);
        let is_pasted = state.request.job == Job::CheckText && author == Some(&DraftAuthor::Person);
        // Why something that was said came to nothing is told in the thread.
        let any_claim = |test: fn(&Claim) -> bool| report.with(|it| it.counted_claims().into_iter().any(test));
        let says_so_itself = || report.read().head.has_only_closest || any_claim(|claim| claim.answer.is_some());
        let is_judged_here = || any_claim(|claim| claim.check.verdict.is_tentative());
        let remarks = [
            notice("warn", state.drafts.notice.as_deref().filter(|_| !state.serves_a_request()).unwrap_or_default()),
            (author == Some(&DraftAuthor::Quotes) && !says_so_itself()).then(|| words("p", "hint narrow", QUOTED)),
            is_pasted.then(|| words("p", "hint narrow", if is_judged_here() { JUDGED_HERE } else { PASTED })),
            state.drafts.refresh.as_ref().map(refreshed),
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
                <ExportMenu report text=worksheet::own_text(live, version)>
                    {move || view! { <DownloadRun id=live.id() title=title.get() /> }}
                </ExportMenu>
                <Show when=move || is_finished() && !live.state().drafts.cards.is_empty()>
                    <Jump label="Take the quiz" to=".test h2" />
                </Show>
                <Jump label="See the work" to=".behind h2" />
            </div>
            {remarks}
            <DeviceOffer requests />
            <NotTheReport requests version />
            <Comparison live compared report />
            <WorkedReport live version report busy open=sheet />
        </div>
    }
}

/// The versions that can be read. What a request is writing joins them once it is checked, so the report stays on show.
fn listed(live: Live) -> Vec<usize> {
    let (state, is_in_hand) = (live.state(), live.has_request_in_hand());
    let versions = state.drafts.versions.iter().enumerate();
    let readable = versions.filter(|(_, draft)| !draft.is_answer && (!is_in_hand || draft.stage == Stage::Checked));
    readable.map(|(index, _)| index).collect()
}

/// Moves the focus down the page, to what the selector `to` matches.
#[component]
fn Jump(label: &'static str, to: &'static str) -> impl IntoView {
    view! { <button class="quiet jump" on:click=move |_| focus(to)>{label}</button> }
}

/// Says so when study notes or an earlier version are on show, since requests are about the latest report.
#[component]
fn NotTheReport(requests: Requests, version: Memo<usize>) -> impl IntoView {
    let live = requests.live;
    let other = move || {
        let (drafts, version) = (&live.state().drafts, version.get());
        let latest =
            listed(live).into_iter().rfind(|index| drafts.versions.get(*index).is_some_and(Draft::is_report))?;
        (latest != version).then_some((version, latest, drafts.versions.get(version)?.is_study_notes))
    };
    let remark = move |(version, latest, is_study_notes): (usize, usize, bool)| {
        let what = if is_study_notes { "These are study notes." } else { "This is an earlier version." };
        let text = format!("{what} Changes and edits start from version {}.", live.state().drafts.number_of(latest));
        let answer = Answer::Restore(version);
        let can_restore = Memo::new(move |_| requests.accepts(&Answer::Restore(version)));
        let back = move |_| {
            live.chosen_version.set(Some(latest));
            focus_status();
        };
        view! {
            <div class="notice narrow row spread">
                <Hint text />
                <div class="row">
                    <Show when=move || can_restore.get()>
                        <RequestButton requests label="Go on from this version" answer=answer.clone() />
                    </Show>
                    <button class="small" on:click=back>"Back to the report"</button>
                </div>
            </div>
            {is_study_notes.then(|| view! { <h2>"Study notes"</h2> })}
        }
    };
    view! { <For each=other key=|other| *other children=remark /> }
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
