//! Writes a quiz whose answers are cited and checked, and orders study notes from the writer.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    evidence::{clipped, shared_wording},
    report::{self, Block, Card},
    research::{
        DraftsUpdate, Key, Node, Order, Route, Task,
        agents::checking::{checker, hearing::Text},
        calls::{ask::Ask, prompt::Prompt},
        fingerprint,
    },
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
    let prompt = |prompt: Prompt| prompt.request(state).language(state).notes(state);
    let ask = Ask::new(Node::Tutor, include_str!("tutor.txt"), 1_400, &prompt);
    let reply: Option<Reply> = ask.json(&task.child(Key::Call), "quiz").await?;
    let mut cards: Vec<Card> = reply
        .into_iter()
        .flat_map(|reply| reply.cards)
        .take(12)
        .filter_map(|item| card(item, &state.evidence.kept_numbers()))
        .collect();

    // A table's rows stand alone, with no context, and so do cards.
    let rows = cards.iter().map(|card| report::Row { cells: Vec::new(), claim: card.answer.clone() }).collect();
    let mut blocks = [Block::Table { headers: Vec::new(), rows }];
    state.give_keys(&mut blocks);
    let mut text = Text::new(state, report::claims(&blocks).into_iter().cloned().collect());
    checker::check(&task.child(Key::Check), &mut text, &Vec::from_iter(0..cards.len()), &[]).await?;
    for (card, answer) in cards.iter_mut().zip(text.claims) {
        card.answer = answer;
    }
    // A quiz teaches its answers, so one that did not pass is left out rather than marked.
    cards.retain(|card| card.answer.check.verdict.has_passed());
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

fn card(item: Item, notes: &[u32]) -> Option<Card> {
    let answer = (*report::claims(&report::parse(&report::tidy(&item.sentence, notes))).first()?).clone();
    let right = clipped(&item.answer, 200);
    let mut choices: Vec<String> =
        item.wrong.iter().take(3).map(|wrong| clipped(wrong, 200)).chain([right.clone()]).collect();
    // A hash shuffles them the same way on every replay.
    choices.sort_by_cached_key(|choice| fingerprint([item.question.as_str(), choice]));
    choices.dedup();
    let is_stated =
        answer.text.contains(&right) || shared_wording(&right, &answer.text).is_some_and(|share| share >= 0.5);
    let right = choices
        .iter()
        .position(|choice| *choice == right)
        .filter(|_| is_stated && choices.len() > 1 && !right.is_empty())?;
    Some(Card { question: clipped(&item.question, 300), choices, right, answer })
}
