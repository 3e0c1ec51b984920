//! The look before planning: what a first search finds, and the sections of each page.

use futures::future::join_all;
use serde::{Deserialize, Serialize};

use crate::{
    evidence::{Document, Origin, SourceKind, clipped, guess_language},
    research::{
        EvidenceUpdate, Halt, Key, Page, Reading, Task,
        calls::{
            prompt::Prompt,
            sources::{Found, query, search_and_read},
        },
    },
};

/// Pages are named by letter.
const MOST_PAGES: usize = 26;
const PAGES_FROM_AN_ENCYCLOPEDIA: usize = 3;
const MOST_SECTIONS_SHOWN: usize = 90;
const MOST_OTHER_TITLES: usize = 8;

/// Logged, since the planner's reply names its pages by letter.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Survey {
    pages: Vec<Contents>,
    other_titles: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Contents {
    origin: Origin,
    opening: String,
    /// The index, heading and length in words of each section that has any text.
    sections: Vec<(usize, String, usize)>,
}

impl Survey {
    /// Adds what these searches find. The first is the question itself, and finds more pages than a title does.
    pub async fn look(&mut self, task: &Task, searches: &[String], may_go_outside: bool) -> Result<(), Halt> {
        let state = task.state();
        let language = guess_language(&state.request.question);
        let kinds = state
            .request
            .options
            .sources
            .iter()
            .filter(|kind| kind.is_surveyed() && (may_go_outside || !kind.is_outside()));
        let wanted = |kind: SourceKind| match kind {
            SourceKind::Documents => kind.hits_to_read(),
            _ if self.pages.is_empty() && searches.len() == 1 => PAGES_FROM_AN_ENCYCLOPEDIA,
            _ => 1,
        };
        let wanted = &wanted;
        let work = async {
            let looks = searches.iter().enumerate().flat_map(|(index, terms)| {
                kinds.clone().map(move |kind| async move {
                    search_and_read(&task.child(index), *kind, &query(task, terms, language), wanted(*kind), &|_| true)
                        .await
                })
            });
            let mut found = Found::default();
            for look in join_all(looks).await {
                found.extend(look?);
            }
            let other_titles = found.offered.into_iter().map(|page| page.title).take(MOST_OTHER_TITLES).collect();
            Ok::<_, Halt>(Self {
                pages: found.documents.iter().map(|document| contents(document)).collect(),
                other_titles,
            })
        };
        let Self { pages, other_titles } = task.call(Key::Output, work).await?;
        for page in pages {
            if self.pages.len() < MOST_PAGES && self.pages.iter().all(|known| known.origin.id != page.origin.id) {
                self.pages.push(page);
            }
        }
        self.other_titles = other_titles;
        if self.shows_private_text() {
            let private =
                self.pages.iter().map(|page| page.origin.clone()).filter(|origin| origin.kind == SourceKind::Documents);
            task.emit(Key::Found, EvidenceUpdate::Read(private.collect(), Vec::new()));
        }
        Ok(())
    }

    pub fn shows_private_text(&self) -> bool {
        self.pages.iter().any(|page| page.origin.kind == SourceKind::Documents)
    }

    pub fn describe(&self, prompt: Prompt) -> Prompt {
        let lettered = || ('A'..='Z').zip(&self.pages);
        let openings = lettered().map(|(letter, Contents { origin, opening, sections })| {
            let own = if origin.kind == SourceKind::Documents { ", one of the person's own files" } else { "" };
            let words: usize = sections.iter().map(|(.., words)| words).sum();
            format!("{letter}: {} ({words} words{own}). {opening}", origin.title)
        });
        let tables_of_contents = lettered().map(|(letter, page)| {
            let shown = page.sections.iter().enumerate().take(MOST_SECTIONS_SHOWN);
            let mut names: Vec<String> =
                shown.map(|(place, (_, heading, words))| format!("{letter}{place} {heading} ({words})")).collect();
            names.extend(
                (page.sections.len() > names.len())
                    .then(|| format!("and so on to {letter}{}", page.sections.len() - 1)),
            );
            names.join("; ")
        });
        prompt
            .field("Pages", if self.pages.is_empty() { "the first search found none" } else { "" })
            .list("Pages", openings)
            .field("Other titles", self.other_titles.join("; "))
            .list("Sections, with their words", tables_of_contents)
    }

    /// What names such as "B", "A0" and "A3-A7" stand for. A name that fits nothing is passed over.
    pub fn resolve(&self, names: &[String]) -> Vec<Reading> {
        let mut readings: Vec<Reading> = Vec::new();
        for (page, places) in names.iter().flat_map(|name| name.split([',', ';'])).filter_map(|name| self.named(name)) {
            let Origin { id, kind, title, locator, .. } = page.origin.clone();
            if readings.iter().all(|known| known.source != id) {
                let page = Page { source: kind, title, locator };
                readings.push(Reading { page, source: id.clone(), sections: Vec::new() });
            }
            if let Some(reading) = readings.iter_mut().find(|known| known.source == id) {
                reading
                    .sections
                    .extend(page.sections.iter().take(places.end).skip(places.start).map(|(index, ..)| *index));
            }
        }
        readings.retain(|reading| !reading.sections.is_empty());
        readings
    }

    fn named(&self, name: &str) -> Option<(&Contents, std::ops::Range<usize>)> {
        let mut letters = name.trim().chars();
        let letter = letters.next()?.to_ascii_uppercase();
        let (_, page) = ('A'..='Z').zip(&self.pages).find(|(known, _)| *known == letter)?;
        let number = |text: &str| {
            let digits = text.trim().trim_start_matches([letter, letter.to_ascii_lowercase()]);
            digits.split(' ').next()?.parse::<usize>().ok()
        };
        let (first, last) = match letters.as_str() {
            "" => (0, usize::MAX),
            rest => match rest.split_once(['-', '–']).and_then(|(first, last)| number(first).zip(number(last))) {
                Some(run) => run,
                None => number(rest).map(|only| (only, only))?,
            },
        };
        Some((page, first..last.saturating_add(1)))
    }
}

fn contents(document: &Document) -> Contents {
    let mut sections = Vec::new();
    for sentences in document.sentences.chunk_by(|one, next| one.section == next.section) {
        let Some(index) = sentences.first().map(|first| first.section) else { continue };
        let heading = document.sections.get(index).map_or("", |section| &section.heading);
        // A section that follows its parent needs only its own name, and a mark of its depth.
        let name = heading.rsplit(" › ").next().filter(|name| !name.is_empty()).unwrap_or("Opening");
        let is_new_parent = |parent: &&str| {
            sections.last().is_none_or(|(last, ..): &(usize, _, _)| {
                !document.sections.get(*last).is_some_and(|section| section.heading.starts_with(parent))
            })
        };
        let parent = heading.rsplit_once(" › ").map(|(parent, _)| parent).filter(is_new_parent);
        let name = if parent.is_some() {
            heading.to_owned()
        } else if heading.contains(" › ") {
            format!("› {name}")
        } else {
            name.to_owned()
        };
        let words = sentences.iter().map(|sentence| crate::evidence::estimate_words(&sentence.text)).sum();
        sections.push((index, clipped(&name, 90), words));
    }
    let prose = document.sentences.iter().find(|sentence| sentence.kind == crate::evidence::SentenceKind::Prose);
    let opening = prose.or(document.sentences.first()).map(|sentence| clipped(&sentence.text, 240)).unwrap_or_default();
    Contents { origin: document.origin.clone(), opening, sections }
}
