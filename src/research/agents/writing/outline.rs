//! Divides a report into sections once the reading is done. Each note goes to one section, so no fact is told twice.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    evidence::{clipped, estimate_tokens, estimate_words},
    research::{
        Halt, Node, State, Task,
        calls::{
            ask::Ask,
            prompt::{Prompt, note_lines},
        },
        limits,
    },
};

/// What one writer is asked for, at least and at most, in words.
const SHORTEST_SECTION: usize = 60;
const LONGEST_SECTION: usize = 900;
const MOST_SECTIONS: usize = 16;

#[derive(Deserialize, JsonSchema)]
struct Reply {
    sections: Vec<Section>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub struct Section {
    /// Empty for one that carries on the section before it.
    pub heading: String,
    #[serde(default)]
    pub point: String,
    pub notes: Vec<u32>,
    #[serde(default)]
    pub words: usize,
    /// It closes the report with a verdict, so it may draw on notes that other sections have told.
    #[serde(default)]
    pub weighs_up: bool,
}

/// The length of the report: what was asked for, but never more than the notes can fill.
pub fn length(state: &State) -> usize {
    let quoted: BTreeSet<&str> = state.evidence.kept_notes().flat_map(|(_, note)| note.words()).collect();
    let material: usize = quoted.into_iter().map(estimate_words).sum();
    let asked = state.planning.plan.as_ref().map_or(0, |plan| plan.words);
    // Writers come in a little under the length that they are given.
    (state.request.options.report_words(asked) * 21 / 20).min(material + 20).max(20)
}

pub fn tokens_of(state: &State, notes: &[u32]) -> usize {
    note_lines(state, notes).iter().map(|line| estimate_tokens(line) + 1).sum()
}

/// Sections of `words` words in all, none with more notes than fit in `room` tokens.
pub async fn outline(task: &Task, words: usize, room: usize) -> Result<Vec<Section>, Halt> {
    let state = task.state();
    let all = state.evidence.kept_numbers();
    let sees_sentences = tokens_of(state, &all) <= room;
    let (fewest, most) = ((words / 450).max(2), (words / 280 + 2).min(MOST_SECTIONS));
    let prompt = |prompt: Prompt| {
        let prompt = prompt
            .request(state)
            .language(state)
            .field("Words", words)
            .field("Sections", format!("{fewest} to {most}"));
        if sees_sentences { prompt.notes(state) } else { prompt.labels(state, &all) }
    };
    let ask = Ask::new(Node::Writer, include_str!("outline.txt"), (300 + most * 100 + all.len() * 4) as u32, &prompt);
    let planned = ask.json::<Reply>(task, "outline").await?.map(|reply| reply.sections).unwrap_or_default();
    let mut sections = with_each_note_once(planned, &all);
    if sections.is_empty() {
        sections = by_sub_question(state);
    }
    // A model that saw every sentence may leave a note out. One that saw only labels, or the person's own, may not.
    for number in all {
        let must_be_used = !sees_sentences
            || state
                .evidence
                .note(number)
                .is_some_and(|note| note.persons_words().is_some() || note.workings.is_some());
        if must_be_used && !sections.iter().any(|section| section.notes.contains(&number)) {
            let distance = |section: &&mut Section| section.notes.iter().map(|other| other.abs_diff(number)).min();
            if let Some(nearest) = sections.iter_mut().min_by_key(distance) {
                nearest.notes.push(number);
            }
        }
    }
    share_out(&mut sections, words);
    Ok(sections.into_iter().flat_map(|section| fitted(state, section, room)).take(limits::PARTS - 1).collect())
}

fn with_each_note_once(planned: Vec<Section>, all: &[u32]) -> Vec<Section> {
    let mut given = BTreeSet::new();
    let mut sections = Vec::new();
    let count = planned.len().min(MOST_SECTIONS);
    for (index, mut section) in planned.into_iter().take(count).enumerate() {
        section.weighs_up &= index > 0 && index + 1 == count;
        if section.weighs_up {
            given.clear();
        }
        section.notes.retain(|number| all.contains(number) && given.insert(*number));
        section.heading = clipped(section.heading.trim_start_matches(['#', ' ']), 120);
        section.point = clipped(&section.point, 300);
        if !section.notes.is_empty() {
            sections.push(section);
        }
    }
    sections
}

/// For a model that gave no outline that can be used.
fn by_sub_question(state: &State) -> Vec<Section> {
    let section = |thread: Option<usize>| Section {
        heading: thread.map(|thread| state.planning.ask(thread)).unwrap_or_default(),
        notes: state
            .evidence
            .kept_notes()
            .filter(|(_, note)| note.thread == thread)
            .map(|(number, _)| number)
            .collect(),
        ..Section::default()
    };
    let threads = (0..state.planning.threads.len()).map(Some).chain([None]);
    threads.map(section).filter(|section| !section.notes.is_empty()).collect()
}

/// Scales the sections to the report's length, by their notes where the model gave no lengths.
fn share_out(sections: &mut [Section], words: usize) {
    let has_lengths = sections.iter().all(|section| (1..=limits::REPORT_WORDS).contains(&section.words));
    let weight = |section: &Section| if has_lengths { section.words } else { section.notes.len() };
    let total: usize = sections.iter().map(weight).sum();
    for section in sections {
        section.words = (words * weight(section) / total.max(1)).max(SHORTEST_SECTION);
    }
}

/// The section, in as many pieces as its notes and its length need.
fn fitted(state: &State, section: Section, room: usize) -> Vec<Section> {
    let most_notes = section.notes.len().div_ceil(section.words.div_ceil(LONGEST_SECTION).max(1));
    let mut pieces: Vec<Vec<u32>> = Vec::new();
    for number in &section.notes {
        match pieces.last_mut() {
            Some(piece)
                if piece.len() < most_notes && tokens_of(state, &[piece.as_slice(), &[*number]].concat()) <= room =>
            {
                piece.push(*number)
            }
            _ => pieces.push(vec![*number]),
        }
    }
    let piece = |(index, notes): (usize, Vec<u32>)| Section {
        heading: if index == 0 { section.heading.clone() } else { String::new() },
        point: section.point.clone(),
        words: (section.words * notes.len() / section.notes.len()).max(SHORTEST_SECTION / 2),
        notes,
        weighs_up: section.weighs_up,
    };
    pieces.into_iter().enumerate().map(piece).collect()
}
