//! A few short articles that ship with the page, so that a run needs no key and no network.

pub mod wikitext;

use std::{hash::Hasher, rc::Rc};

use wikitext::{Block, Span};

use super::{Freshness, Hit, Query, Source, SourceError, SourceFault};
use crate::{
    evidence::{self, Document, DocumentBuilder, Origin, SourceKind, best_matches, best_share, content_terms},
    model::Watcher,
    ports::{Clock, Pending, Ports},
};

/// Each title, with its wikitext.
pub const ARTICLES: [(&str, &str); 8] = [
    ("Tide", include_str!("../../../samples/Tide.txt")),
    ("Moon", include_str!("../../../samples/Moon.txt")),
    ("Tidal power", include_str!("../../../samples/Tidal_power.txt")),
    ("Tidal locking", include_str!("../../../samples/Tidal_locking.txt")),
    ("Bay of Fundy", include_str!("../../../samples/Bay_of_Fundy.txt")),
    ("Lord Kelvin", include_str!("../../../samples/Lord_Kelvin.txt")),
    ("University of Glasgow", include_str!("../../../samples/University_of_Glasgow.txt")),
    ("Sun Belt cities", include_str!("../../../samples/Sun_Belt_cities.txt")),
];

/// Questions that the articles answer: one of three parts, one fact, a chain of three hops, and a calculation.
pub const QUESTIONS: [&str; 4] = [
    "What causes the tides, how do tides affect the Moon, and how do tides generate electricity?",
    "What is the average distance from the Earth to the Moon?",
    "When was the university founded where the designer of the first tide-predicting machine taught?",
    "Which of Houston, Phoenix, San Antonio, San Diego and Dallas grew fastest since 1950, and why?",
];

/// The share of a search that an article must hold to be a hit.
const LEAST_COVERAGE: f32 = 0.4;

#[derive(Clone)]
pub struct Samples {
    clock: Rc<dyn Clock>,
}

impl Samples {
    pub fn new(ports: Ports) -> Self {
        Self { clock: ports.clock }
    }
}

impl Source for Samples {
    fn search<'a>(&'a self, query: &'a Query, _: &'a dyn Watcher) -> Pending<'a, Result<Vec<Hit>, SourceError>> {
        Box::pin(async move {
            self.clock.breathe().await;
            Ok(search(&query.terms).map(|title| Hit { title: title.into(), locator: title.into() }).collect())
        })
    }

    fn read<'a>(&'a self, locator: &'a str, _: Freshness) -> Pending<'a, Result<Rc<Document>, SourceError>> {
        Box::pin(async move {
            let (title, text) = article(locator).ok_or_else(|| SourceError {
                kind: SourceFault::Missing,
                message: format!("The sample library has no article named “{locator}”. Try Wikipedia."),
            })?;
            Ok(Rc::new(document(title, text, self.clock.now())))
        })
    }

    fn linked(&self, _from: &Document, title: &str) -> Option<String> {
        article(title).map(|(title, _)| title.into())
    }
}

fn article(name: &str) -> Option<(&'static str, &'static str)> {
    ARTICLES.into_iter().find(|(title, _)| title.eq_ignore_ascii_case(name))
}

/// Ranks by how much of the search an article holds, how much of it stands in one paragraph, and its title.
fn search(terms: &str) -> impl Iterator<Item = &'static str> {
    let best = |candidates: &[&str]| best_share(terms, candidates);
    // Near spellings help to rank, but alone they would offer "Baron" for "barometer".
    let words = content_terms(terms);
    let has_a_word = |text: &str| evidence::terms(text).iter().any(|word| words.contains(word));
    let mut hits: Vec<_> = best_matches(terms, &ARTICLES.map(|(_, text)| text))
        .into_iter()
        .filter(|(_, coverage)| *coverage >= LEAST_COVERAGE)
        .filter_map(|(index, coverage)| {
            let (title, text) = ARTICLES.get(index).filter(|(_, text)| has_a_word(text))?;
            Some((*title, coverage + best(&text.lines().collect::<Vec<_>>()) + best(&[title])))
        })
        .collect();
    hits.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
    hits.into_iter().map(|(title, _)| title)
}

fn document(title: &str, text: &str, retrieved: u64) -> Document {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(text.as_bytes());
    let mut builder = DocumentBuilder::new(Origin {
        id: format!("sample-{:08x}", hasher.finish() >> 32),
        kind: SourceKind::Samples,
        locator: title.into(),
        title: title.into(),
        publisher: "Footnote’s sample library".into(),
        language: "en".into(),
        retrieved,
        ..Origin::default()
    });
    let owned = |row: Vec<&str>| row.into_iter().map(String::from).collect();
    for block in wikitext::blocks(text) {
        match block {
            Block::Heading(level, heading) => builder.heading(level as u8, heading, None),
            Block::Paragraph(line) => builder.paragraph(&wikitext::plain(line)),
            Block::Item(line) => builder.item(&wikitext::plain(line)),
            Block::Infobox(rows) => rows.iter().fold(&mut builder, |builder, row| builder.item(&row.join(": "))),
            Block::Table(caption, rows) => {
                let mut rows = rows.into_iter().map(owned);
                builder.table(caption, rows.next().unwrap_or_default(), rows.collect())
            }
        };
    }
    let mut document = builder.finish();
    for span in wikitext::spans(text) {
        if let Span::Link { title, .. } = span
            && !document.links.contains(&title)
        {
            document.links.push(title);
        }
    }
    document
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(name: &str) -> Document {
        let (title, text) = article(name).unwrap();
        document(title, text, 0)
    }

    #[test]
    fn a_search_puts_the_article_with_the_answer_first() {
        for (terms, title) in [
            (QUESTIONS[1], "Moon"),
            (QUESTIONS[3], "Sun Belt cities"),
            ("what causes the tides", "Tide"),
            ("tidal power electricity", "Tidal power"),
            ("Lord Kelvin taught", "Lord Kelvin"),
            ("University of Glasgow founded", "University of Glasgow"),
        ] {
            assert_eq!(search(terms).next(), Some(title), "{terms}");
        }
    }

    #[test]
    fn one_common_word_or_a_part_of_one_makes_no_hit() {
        for terms in ["History of the Zorblat Canal", "barometers", "lighthouse"] {
            assert_eq!(search(terms).next(), None, "{terms}");
        }
    }

    #[test]
    fn no_markup_is_left_and_every_link_leads_to_an_article() {
        for (title, _) in ARTICLES {
            let document = read(title);
            for sentence in &document.sentences {
                assert!(!sentence.text.contains(['[', '|', '=', '*']) && !sentence.text.contains("''"), "{sentence:?}");
            }
            assert!(!document.links.is_empty(), "{title}");
            assert!(document.links.iter().all(|link| article(link).is_some()), "{:?}", document.links);
        }
    }

    #[test]
    fn the_cities_are_a_table() {
        let table = &read("Sun Belt cities").tables[0];
        assert_eq!(table.headers, ["City", "State", "1950", "2000", "2020"]);
        assert_eq!(table.rows.len(), 5);
        assert_eq!(table.rows[1], ["Phoenix", "Arizona", "106,818", "1,321,045", "1,608,139"]);
    }
}
