//! Writes a quiz whose answers are cited and checked, and orders study notes from the writer.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::report::{self, Card, Verdict};
use crate::research::{
    DraftAuthor, DraftsUpdate, Key, Node, Order, Route, Task,
    agents::checking::judge::{self, Scope},
    agents::reading::pointers::overlap,
    calls::ask::Ask,
    calls::prompt::{Prompt, clipped, fingerprint},
};

#[derive(Deserialize, JsonSchema)]
struct Reply {
    cards: Vec<Item>,
}

#[derive(Deserialize, JsonSchema)]
struct Item {
    question: String,
    answer: String,
    wrong: Vec<String>,
    sentence: String,
}

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let prompt = |prompt: Prompt| prompt.request(state).language(state).notes(state.evidence.kept_notes());
    let ask = Ask::new(Node::Tutor, include_str!("tutor.txt"), 1_400, &prompt);
    let reply: Option<Reply> = ask.json(&task.child(Key::Call), "quiz").await?;
    let mut cards: Vec<Card> = reply.into_iter().flat_map(|reply| reply.cards).take(12).filter_map(card).collect();

    let notes: Vec<u32> = state.evidence.kept_notes().map(|(number, _)| number).collect();
    let scope = Scope { state, notes: &notes, author: &DraftAuthor::Model(String::new()) };
    let checks = judge::check(&task, &scope, cards.iter().map(|card| card.answer.clone()).collect()).await?;
    // A quiz teaches its answers, so one that did not pass is left out rather than marked.
    cards.retain_mut(|card| {
        let new = checks.iter().find(|(key, _)| *key == scope.key(&card.answer));
        card.answer.check = new.map_or_else(|| scope.check(&card.answer), |(_, check)| check.clone());
        card.answer.notes = scope.cited(&card.answer);
        matches!(card.answer.check.verdict, Verdict::Supported | Verdict::Inferred | Verdict::Yours)
    });
    if cards.is_empty() {
        task.emit(
            Key::Notice,
            DraftsUpdate::Noticed(
                "No quiz question passed the fact check. Ask again, or try another model.".to_owned(),
            ),
        );
    } else {
        task.emit(Key::Quiz, DraftsUpdate::Quizzed(cards));
    }
    task.emit(Key::Order, DraftsUpdate::Ordered(Order::StudyNotes));
    Ok(Some(Node::Supervisor))
}

fn card(item: Item) -> Option<Card> {
    let answer = (*report::claims(&report::parse(&item.sentence)).first()?).clone();
    let right = clipped(&item.answer, 200);
    let mut choices: Vec<String> =
        item.wrong.iter().take(3).map(|wrong| clipped(wrong, 200)).chain([right.clone()]).collect();
    // A hash shuffles them the same way on every replay.
    choices.sort_by_cached_key(|choice| fingerprint([item.question.as_str(), choice]));
    choices.dedup();
    let is_stated = answer.text.contains(&right) || overlap(&right, &answer.text).is_some_and(|share| share >= 0.5);
    let right = choices
        .iter()
        .position(|choice| *choice == right)
        .filter(|_| is_stated && choices.len() > 1 && !right.is_empty())?;
    Some(Card { question: clipped(&item.question, 300), choices, right, answer })
}
