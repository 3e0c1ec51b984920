//! The small pieces that this screen is built from. Each boxes its closures, so that it is compiled once.

use std::sync::Arc;

use footnote::{
    ports::Pending,
    report::markup::{Element, element},
};
use leptos::{prelude::*, task::spawn_local};

use crate::ui::{
    app,
    report::fill,
    transfer::download_run,
    widgets::{TextArea, focus, unique_id},
};

pub trait Shared: Send + Sync + 'static {}
impl<T: Send + Sync + 'static> Shared for T {}

/// One view for each key, drawn once and left alone for as long as its key stays.
pub fn each(keys: impl Fn() -> Vec<String> + Shared, draw: impl Fn(&str) -> AnyView + Shared) -> AnyView {
    keyed(Box::new(keys), Arc::new(draw))
}

fn keyed(
    keys: Box<dyn Fn() -> Vec<String> + Send + Sync>,
    draw: Arc<dyn Fn(&str) -> AnyView + Send + Sync>,
) -> AnyView {
    let keys = Memo::new(move |_| keys());
    view! { <For each=move || keys.get() key=String::clone children=move |key| untrack(|| draw(&key)) /> }.into_any()
}

pub fn when(holds: impl Fn() -> bool + Shared, draw: impl Fn() -> AnyView + Shared) -> AnyView {
    each(move || if holds() { vec![String::new()] } else { Vec::new() }, move |_| draw())
}

/// Markup with no controls, patched in place as its signals change.
pub fn drawn(markup: impl Fn() -> Vec<Element> + 'static) -> AnyView {
    fn host(markup: Box<dyn Fn() -> Vec<Element>>) -> AnyView {
        view! { <div class="drawn" node_ref=fill(markup) /> }.into_any()
    }
    host(Box::new(markup))
}

pub fn still(markup: Vec<Element>) -> AnyView {
    drawn(move || markup.clone())
}

/// Text that may be in any language.
pub fn words(tag: &'static str, class: &str, text: &str) -> Element {
    element(tag).class(class).set("dir", "auto").text(text)
}

pub fn hint(text: &str) -> AnyView {
    still(vec![words("p", "hint", text)])
}

pub fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn button(label: &str, class: &'static str, press: impl Fn() + 'static) -> AnyView {
    named_button(label, None, class, Box::new(press))
}

/// `name` tells it from others with the same label.
pub fn named_button(label: &str, name: Option<String>, class: &'static str, press: Box<dyn Fn()>) -> AnyView {
    view! { <button type="button" class=class aria-label=name on:click=move |_| press()>{label.to_owned()}</button> }
        .into_any()
}

pub fn download(id: &str, title: &str) -> AnyView {
    let (id, title) = (id.to_owned(), title.to_owned());
    button("Download the run (JSON)", "", move || download_run(id.clone(), title.clone()))
}

pub fn text_area(label: &str, value: RwSignal<String>, rows: u32, placeholder: &'static str) -> AnyView {
    view! { <TextArea label=label value rows placeholder /> }.into_any()
}

/// One line to type, which Enter or its button sends.
pub fn prompt(
    label: &'static str,
    placeholder: &'static str,
    value: RwSignal<String>,
    action: &str,
    send: Callback<()>,
) -> AnyView {
    let field = view! { <TextArea label value rows=1 placeholder on_submit=send /> }.into_any();
    group("prompt", vec![field, button(action, "", move || send.run(()))])
}

/// `choices` gives each option's value and label.
pub fn select(
    label: &'static str,
    value: RwSignal<String>,
    choices: Box<dyn Fn() -> Vec<(String, String)> + Send + Sync>,
) -> AnyView {
    let id = unique_id();
    let options = fill(move || {
        let chosen = value.get();
        let option = |(value, label): (String, String)| {
            let option = element("option").set("value", &value).text(&label);
            if value == chosen { option.set("selected", "") } else { option }
        };
        choices().into_iter().map(option).collect()
    });
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <select id=id node_ref=options prop:value=value on:change=move |event| value.set(event_target_value(&event)) />
        </div>
    }
    .into_any()
}

/// A draft that stands for yes or no.
#[derive(Clone, Copy)]
pub struct Flag(pub RwSignal<String>);

impl Flag {
    pub fn get(self) -> bool {
        !self.0.read().is_empty()
    }

    pub fn set(self, is_set: bool) {
        self.0.set(if is_set { "yes" } else { "" }.to_owned());
    }
}

/// Detail on demand. Its contents exist only while it is open.
pub fn fold(summary: &'static str, open: Flag, draw: impl Fn() -> Vec<AnyView> + Shared) -> AnyView {
    disclosure(summary, open, when(move || open.get(), move || group("stack", draw())))
}

fn disclosure(summary: &'static str, open: Flag, contents: AnyView) -> AnyView {
    let toggle = move |event: leptos::ev::MouseEvent| {
        event.prevent_default();
        open.set(!open.get());
    };
    view! { <details class="fold" open=move || open.get()><summary on:click=toggle>{summary}</summary>{contents}</details> }
        .into_any()
}

/// Work that the person asked for, and why it failed, shown in place.
#[derive(Clone, Copy, Default)]
pub struct Errand {
    failure: RwSignal<String>,
    underway: StoredValue<usize>,
    turn: StoredValue<Arc<async_lock::Mutex<()>>>,
}

impl Errand {
    /// Does nothing while earlier work is underway, so that a double click acts once.
    pub fn start(self, work: Pending<'static, Result<(), String>>) {
        if self.underway.get_value() == 0 {
            self.queue(work);
        }
    }

    pub fn queue(self, work: Pending<'static, Result<(), String>>) {
        *self.underway.write_value() += 1;
        self.failure.set(String::new());
        let turn = self.turn.get_value();
        spawn_local(async move {
            let _turn = turn.lock().await;
            let outcome = work.await;
            self.underway.try_update_value(|underway| *underway -= 1);
            self.failure.try_set(outcome.err().unwrap_or_default());
        });
    }

    pub fn fail(self, failure: &str) {
        self.failure.set(failure.to_owned());
    }

    pub fn view(self) -> AnyView {
        drawn(move || {
            notice("bad", &self.failure.read()).into_iter().map(|notice| notice.set("role", "alert")).collect()
        })
    }
}

/// Nothing, if there is no text.
pub fn notice(tone: &str, text: &str) -> Option<Element> {
    (!text.is_empty()).then(|| words("p", &format!("notice {tone}"), text))
}

/// The heading of something that needs the person. It takes the focus, or is read out if they are busy elsewhere.
pub fn summons(title: &str) -> AnyView {
    let id = unique_id();
    let (selector, spoken) = (format!("#{id}"), title.to_owned());
    Effect::new(move || {
        let engaged = document().active_element().and_then(|active| active.closest("textarea, input, .behind").ok()?);
        if engaged.is_none() { focus(&selector) } else { app().toasts.announce(&spoken) }
    });
    view! { <h2 id=id tabindex="-1" dir="auto">{title.to_owned()}</h2> }.into_any()
}

/// The first words of a text, on one line.
pub fn opening_words(text: &str, most: usize) -> String {
    let mut letters = text.chars().map(|letter| if letter.is_whitespace() { ' ' } else { letter });
    let start: String = letters.by_ref().take(most).collect();
    if letters.next().is_some() { start + "…" } else { start }
}

/// For an element that is about to be drawn.
pub fn focus_soon(selector: String) {
    request_animation_frame(move || focus(&selector));
}
