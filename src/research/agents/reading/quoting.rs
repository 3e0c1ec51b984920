//! Reading with no model to write: the sentences that best answer the sub-question are the notes.

use std::rc::Rc;

use super::pointers::{self, Shown};
use crate::{
    evidence::{Answers, Confidence, Document, Passage, Quote, SentenceSet, clipped, keywords, opens_with_pronoun},
    research::{Coverage, Note, Outcome, State, Task},
};

const LEAST_MATCH: f32 = 0.25;
/// From a window that a model gave no notes on.
const NOTES_IN_A_MODELS_PLACE: usize = 5;

/// What a thread's pages give.
pub struct Quoted {
    pub passages: Vec<Passage>,
    pub notes: Vec<Note>,
    pub outcome: Outcome,
}

pub async fn by_words(task: &Task, thread: usize, documents: &[Rc<Document>], skip: &SentenceSet) -> Answers {
    let (state, pause) = (task.state(), || task.context().ports.clock.breathe());
    Answers::by_words(documents, &question(state, thread), &super::subject::named_in(state, thread), skip, &pause).await
}

pub fn question(state: &State, thread: usize) -> String {
    let feedback = state.planning.threads.get(thread).and_then(|thread| thread.feedback.as_deref());
    format!("{} {}", state.planning.ask(thread), feedback.unwrap_or_default()).trim_end().to_owned()
}

/// A note for each of the best sentences. The first is marked as the answer, unless none stands out.
pub fn quoted(state: &State, thread: usize, answers: &Answers, skip: &SentenceSet) -> Quoted {
    let confidence = answers.confidence();
    let (mut passages, mut notes) = (Vec::new(), Vec::<Note>::new());
    for (document, mut numbers) in answers.best() {
        let is_answer = notes.is_empty() && confidence != Confidence::Low;
        let text = |number: usize| document.sentences.get(number).map_or("", |sentence| &sentence.text);
        if notes.iter().flat_map(|note| &note.quotes).any(|quote| quote.text == text(numbers.start)) {
            continue;
        }
        let [before, first] = [numbers.start.wrapping_sub(1), numbers.start].map(|at| document.sentences.get(at));
        // The best sentence comes first, and the report puts what it leans on beside it.
        if !notes.is_empty()
            && opens_with_pronoun(text(numbers.start))
            && before
                .zip(first)
                .is_some_and(|(before, first)| before.block == first.block && !opens_with_pronoun(&before.text))
        {
            numbers.start -= 1;
        }
        let names = numbers.map(|number| (document.origin.id.clone(), number));
        let own = document.passages_in(&names.filter(|name| !skip.contains(name)).collect());
        let quotes: Vec<Quote> = own.iter().flat_map(Passage::quotes).collect();
        notes.push(Note { thread: Some(thread), is_answer, ..Note::of_quotes(quotes) });
        passages.extend(own);
        if notes.len() == state.request.options.depth.passages() {
            break;
        }
    }
    let coverage = match confidence {
        Confidence::Low => Coverage::Unanswered,
        Confidence::Likeliest => Coverage::Partly,
        Confidence::High => Coverage::Answered,
    };
    Quoted { passages, outcome: outcome(&notes, coverage), notes }
}

/// For a model that gave no notes: those of the sentences that it was shown which best match the sub-question.
pub fn notes(ask: &str, shown: &[Shown]) -> (Vec<Note>, Outcome) {
    let ranked = pointers::closest(ask, shown, LEAST_MATCH);
    let mut notes: Vec<Note> = Vec::new();
    for (index, _) in ranked.iter().take(NOTES_IN_A_MODELS_PLACE) {
        let mut quotes = pointers::quotes(&[*index], shown);
        quotes.retain(|quote| !notes.iter().any(|note| note.quotes.contains(quote)));
        notes.extend((!quotes.is_empty()).then(|| Note::of_quotes(quotes)));
    }
    let coverage = match ranked.first() {
        None => Coverage::Unanswered,
        Some((index, _)) if shown.get(*index).is_some_and(|best| best.has_most_words_of(ask)) => Coverage::Answered,
        Some(_) => Coverage::Partly,
    };
    let outcome = outcome(&notes, coverage);
    (notes, outcome)
}

fn outcome(notes: &[Note], coverage: Coverage) -> Outcome {
    let answer = notes.first().map(|note| clipped(&keywords(&note.text), 80)).unwrap_or_default();
    Outcome { coverage, answer, ..Outcome::default() }
}
