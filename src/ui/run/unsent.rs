//! What was typed into a review and did not go with its answer. It stays on show until the person discards it.

use footnote::desk::OpenRun;
use leptos::prelude::*;
use serde_json::Value;

use super::{live::Live, status::focus_status};
use crate::ui::state::take_drafts;

#[component]
pub fn Unsent(live: Live) -> impl IntoView {
    let text = live.draft("unsent");
    // A review may also be answered in another tab, or cancelled, so this follows the run and not a button.
    let open_forms = Memo::new(move |_| {
        let is_halted = live.status().message().is_some();
        let names: Vec<String> = live.run().gates().iter().map(|(path, _)| live.form_name(path, "")).collect();
        (!is_halted).then_some(names)
    });
    Effect::new(move || {
        let Some(open) = open_forms.get() else { return };
        let closed = take_drafts(&live.forms_prefix(), &|name| !open.iter().any(|form| name.starts_with(form)));
        for typed in not_in_the_log(&live.run(), &closed) {
            text.update(|text| *text = format!("{text}\n\n{typed}").trim_start().to_owned());
        }
    });
    let discard = move |_| {
        text.set(String::new());
        focus_status();
    };
    view! {
        <Show when=move || !text.read().is_empty()>
            <section class="notice narrow unsent" aria-label="Typed and not sent">
                <div class="row spread">
                    <b>"You typed this at a review, and it was not sent"</b>
                    <button class="small" on:click=discard>"Discard"</button>
                </div>
                <p dir="auto">{text}</p>
            </section>
        </Show>
    }
}

/// The texts in these drafts that the run has never held: neither offered for editing, nor sent.
fn not_in_the_log(run: &OpenRun, drafts: &[String]) -> Vec<String> {
    let mut texts = Vec::new();
    for draft in drafts {
        gather_texts(serde_json::from_str(draft).unwrap_or_default(), &mut texts);
    }
    if texts.is_empty() {
        return texts;
    }
    let log = run.log();
    let entries: Vec<String> = log.entries().iter().filter_map(|entry| serde_json::to_string(entry).ok()).collect();
    let is_logged = |text: &str| {
        let quoted = Value::from(text).to_string();
        text.trim().is_empty() || entries.iter().any(|entry| entry.contains(&quoted))
    };
    // The person's own notes are sent line by line.
    texts.retain(|text| !is_logged(text) && !text.lines().all(is_logged));
    texts
}

fn gather_texts(value: Value, texts: &mut Vec<String>) {
    match value {
        Value::String(text) if !text.trim().is_empty() && !texts.contains(&text) => texts.push(text),
        Value::Array(items) => items.into_iter().for_each(|item| gather_texts(item, texts)),
        Value::Object(fields) => fields.into_iter().for_each(|(_, field)| gather_texts(field, texts)),
        _ => {}
    }
}
