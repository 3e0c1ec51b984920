//! The one box, always at hand at the foot of the screen: for steering the team, then for talking about the report.

use footnote::{
    desk::Status,
    research::{Answer, Job},
};
use leptos::prelude::*;

use super::{
    live::Live,
    operation::Failure,
    requests::{CancelButton, Requests, clear_sent},
    selection::selected_passage,
    status::status_line,
};
use crate::ui::{
    format::{counted, opening_words},
    widgets::{Prompt, focus},
};

const PASSAGE_REQUESTS: [(&str, &str); 2] =
    [("Expand", "Expand this passage, with more from the sources."), ("Shorten", "Shorten this passage.")];

/// Where the words in the box go.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Guidance,
    Request,
    /// With no model there is nobody to talk to, so a question starts a new run.
    FollowUp,
}

impl Purpose {
    /// The box's label, its placeholder and its button.
    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Guidance => ["A note to the supervisor", "Steer the team while it works", "Send"],
            Self::Request => ["Ask, or say what to change", "Ask, or change it", "Send"],
            Self::FollowUp => ["Follow up", "Ask more, in a new run", "Ask"],
        }
    }
}

#[component]
pub fn Dock(requests: Requests) -> impl IntoView {
    let live = requests.live;
    let words = live.draft("words");
    let passage = selected_passage(live, words);
    let purpose = Memo::new(move |_| match (requests.has_report(), requests.has_model()) {
        (false, _) => Purpose::Guidance,
        (true, true) => Purpose::Request,
        (true, false) => Purpose::FollowUp,
    });
    // A review or a pause needs the room. The box then stays only if it holds words, and no longer covers anything.
    let is_at_hand = Memo::new(move |_| match purpose.get() {
        Purpose::Guidance => is_steerable(live),
        _ => requests.is_open() || live.is_working(),
    });
    let has_passage = move || purpose.get() == Purpose::Request && !passage.read().is_empty();
    let ask = move |text: String, is_typed: bool| {
        let about = passage.get_untracked();
        let answer = if about.is_empty() { Answer::Feedback(text.clone()) } else { Answer::About(text.clone(), about) };
        let sent = move || {
            passage.try_set(String::new());
            if is_typed { clear_sent(words, &text) } else { focus(".dock") }
        };
        requests.send_then(answer, Box::new(sent));
    };
    let send = Callback::new(move |()| match purpose.get_untracked() {
        _ if words.read_untracked().trim().is_empty() => focus(".dock textarea"),
        Purpose::Guidance => requests.guide(words),
        Purpose::Request => ask(words.get_untracked(), true),
        Purpose::FollowUp => requests.follow_up(words),
    });
    let shortcut = move |(label, request): (&'static str, &'static str)| {
        view! { <button class="small" on:click=move |_| ask(request.to_owned(), false)>{label}</button> }
    };
    let leave_passage = move |_| {
        passage.set(String::new());
        focus(".dock textarea");
    };
    let can_follow_up = move || purpose.get() == Purpose::Request && !has_passage() && !words.read().trim().is_empty();
    let [label, placeholder, action] = [0, 1, 2]
        .map(|part| Signal::derive(move || purpose.get().words().get(part).copied().unwrap_or_default().to_owned()));
    view! {
        <div class="dock" class:at-hand=is_at_hand tabindex="-1" hidden=move || !is_at_hand.get() && words.read().is_empty()>
            <Show when=move || live.has_request_in_hand() && live.is_working()>
                <div class="dock-line">
                    <span class="spinner" />
                    <p dir="auto">{move || headway(live)}</p>
                    <CancelButton live />
                </div>
            </Show>
            <Show when=has_passage>
                <div class="dock-line" role="group" aria-label="Selected passage">
                    <q dir="auto">{move || opening_words(&passage.read(), 200)}</q>
                    {PASSAGE_REQUESTS.map(shortcut)}
                    <button class="quiet small" aria-label="Leave the passage out" on:click=leave_passage>"✕"</button>
                </div>
            </Show>
            <Failure of=requests.operation />
            <Show when=can_follow_up>
                <button class="quiet small new-run" on:click=move |_| requests.follow_up(words)>"Follow up in a new run instead"</button>
            </Show>
            <Show when=move || is_at_hand.get() || !words.read().is_empty()>
                <Prompt label placeholder value=words action send>
                    <Show when=move || requests.has_report()>
                        <button class="quiet" on:click=|_| focus(".further h2")>"More"</button>
                    </Show>
                </Prompt>
            </Show>
        </div>
    }
}

/// Only a model reads notes to the supervisor, and only while it is researching a question.
fn is_steerable(live: Live) -> bool {
    let request = &live.state().request;
    live.status() == Status::Working && request.options.models.is_some() && request.job == Job::Research
}

/// What the team is doing about the request in hand, and what it has found for it.
fn headway(live: Live) -> String {
    let state = live.state();
    let before = state.conversation.checkpoint.unwrap_or_default();
    let mut line = status_line(live);
    let last_read = state.planning.threads.iter().skip(before.threads).flat_map(|thread| &thread.read).last();
    if let Some(origin) = last_read.and_then(|id| state.evidence.origins.get(id)) {
        line += &format!(" · {}", origin.title);
    }
    match state.evidence.notes.len().saturating_sub(before.notes) {
        0 => line,
        new => format!("{line} · {}", counted(new, "new note")),
    }
}
