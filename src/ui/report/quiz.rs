//! A quiz to take in the page, each answer with its footnote.

use std::sync::Arc;

use footnote::report::{Card, Quiz, export::Job, file_name, markup::element, quotes_documents};
use leptos::prelude::*;

use super::{
    dom::fill,
    export::{PRIVATE, download},
    footnote::Footnotes,
    formulas::Formulas,
};

#[component]
pub fn QuizView(
    quiz: Arc<Quiz>,
    /// The choices made so far, as JSON.
    answers: RwSignal<String>,
    /// Names the file of flash cards.
    #[prop(optional, into)]
    title: String,
) -> impl IntoView {
    let total = quiz.cards.len();
    let earlier: Option<Vec<Option<usize>>> = serde_json::from_str(&answers.get_untracked()).ok();
    let chosen = RwSignal::new(earlier.unwrap_or_else(|| vec![None; total]));
    Effect::new(move || answers.set(serde_json::to_string(&chosen.get()).unwrap_or_default()));
    let status = RwSignal::new(String::new());
    let formulas = Formulas::new();
    let quiz = StoredValue::new(quiz);
    let score = move || {
        let (chosen, quiz) = (chosen.get(), quiz.get_value());
        let answered = chosen.iter().flatten().count();
        let right = chosen.iter().zip(&quiz.cards).filter(|(chosen, card)| **chosen == Some(card.right)).count();
        format!("{answered} of {total} answered, {right} right")
    };
    let save = move |_| {
        let name = file_name(&title, "anki.txt");
        download(Job::Cards(quiz.get_value()), name, "text/plain", status, || ());
    };
    view! {
        <Footnotes formulas footnotes=Signal::stored(quiz.get_value().footnotes.clone())>
            <section class="quiz stack" aria-label="Quiz">
                {quiz.get_value().cards.iter().cloned().enumerate().map(|(index, card)| question(index, card, chosen, formulas)).collect_view()}
                <div class="row spread">
                    <p role="status">{score}</p>
                    <div class="row">
                        <button on:click=move |_| chosen.set(vec![None; total])>"Start again"</button>
                        <button on:click=save>"Download flash cards"</button>
                    </div>
                </div>
                {quotes_documents(&quiz.get_value().footnotes).then(|| view! { <p class="notice warn">{PRIVATE}</p> })}
                <p class="hint" role="status">{status}</p>
            </section>
        </Footnotes>
    }
}

fn question(index: usize, card: Card, all: RwSignal<Vec<Option<usize>>>, formulas: Formulas) -> impl IntoView {
    let Card { question, choices, right, answer } = card;
    let chosen = Memo::new(move |_| all.read().get(index).copied().flatten());
    let choice = move |(at, text): (usize, String)| {
        let choose = move |_| {
            if let Some(slot) = all.write().get_mut(index) {
                slot.get_or_insert(at);
            }
        };
        let outcome = move || match chosen.get()? {
            _ if at == right => Some("Right answer"),
            chosen => (chosen == at).then_some("Your answer"),
        };
        // Not `disabled`, which would drop the keyboard's focus.
        view! {
            <button
                class:right=move || at == right && chosen.get().is_some()
                class:wrong=move || at != right && chosen.get() == Some(at)
                aria-disabled=move || chosen.get().map(|_| "true")
                on:click=choose
            >
                <span dir="auto">{text}</span>
                <small>{outcome}</small>
            </button>
        }
    };
    let explanation = fill(move || {
        let Some(chosen) = chosen.get() else { return Vec::new() };
        let outcome = element("p").class("eyebrow").text(if chosen == right { "Right" } else { "Not quite" });
        let sentence = std::slice::from_ref(&answer);
        formulas.set(&|setting| vec![outcome.clone(), setting.claims(element("p").set("dir", "auto"), sentence)])
    });
    view! {
        <fieldset class="question">
            <legend dir="auto">{question}</legend>
            {choices.into_iter().enumerate().map(choice).collect_view()}
            <div class="answer" aria-live="polite" node_ref=explanation />
        </fieldset>
    }
}
