//! A MediaWiki that holds the sample library and a few pages that only tests need.

mod api;
mod html;
mod words;

use footnote::sources::samples::{
    ARTICLES,
    wikitext::{self, Block},
};

const TEST_PAGES: [(&str, &str, &str); 6] = [
    ("Mercury", "en", include_str!("../pages/mercury.txt")),
    ("Mercury (planet)", "en", include_str!("../pages/mercury-planet.txt")),
    ("Mercury (element)", "en", include_str!("../pages/mercury-element.txt")),
    ("Lighthouse", "en", include_str!("../pages/lighthouse.txt")),
    ("潮汐", "ja", include_str!("../pages/tide-ja.txt")),
    ("المد والجزر", "ar", include_str!("../pages/tide-ar.txt")),
];
const REDIRECTS: [(&str, &str); 3] = [("Tides", "Tide"), ("William Thomson", "Lord Kelvin"), ("Luna", "Moon")];
const DISAMBIGUATION_MARK: &str = "__DISAMBIG__";

#[derive(Clone)]
pub struct Wiki {
    pages: Vec<Page>,
}

#[derive(Clone)]
pub struct Page {
    pub id: usize,
    pub revision: usize,
    pub title: String,
    pub language: &'static str,
    text: String,
    /// The stems of its title and text, sorted.
    stems: Vec<String>,
}

/// How many of a search's words a page must hold.
#[derive(Clone, Copy)]
pub enum Matching {
    All,
    /// Wikipedia's relaxed profile: four or five words may miss one, and more may miss half.
    Relaxed,
    Half,
}

impl Default for Wiki {
    fn default() -> Self {
        // Stemming every page for each of a thousand simulated runs would take longer than the runs.
        static FIRST: std::sync::LazyLock<Wiki> = std::sync::LazyLock::new(|| {
            let pages = ARTICLES.into_iter().map(|(title, text)| (title, "en", text)).chain(TEST_PAGES).zip(1..);
            Wiki { pages: pages.map(|((title, language, text), id)| Page::new(id, title, language, text)).collect() }
        });
        FIRST.clone()
    }
}

impl Wiki {
    /// Saves a new revision of a page, or a new page.
    pub fn edit(&mut self, title: &str, text: &str) {
        match self.pages.iter_mut().find(|page| page.title == title) {
            Some(page) => {
                *page = Page { revision: page.revision + 1, ..Page::new(page.id, title, page.language, text) }
            }
            None => self.pages.push(Page::new(self.pages.len() + 1, title, "en", text)),
        }
    }

    /// `language` picks one Wikipedia; `None` holds every page.
    pub fn pages<'a>(&'a self, language: Option<&str>) -> impl Iterator<Item = &'a Page> {
        self.pages.iter().filter(move |page| language.is_none_or(|language| page.language == language))
    }

    pub fn search(&self, query: &str, language: Option<&str>, matching: Matching) -> Vec<&Page> {
        let mut terms = words::stems(query);
        terms.dedup();
        let needed = match (matching, terms.len()) {
            (Matching::Relaxed, count @ 4..=5) => count - 1,
            (Matching::Relaxed, count @ 6..) | (Matching::Half, count) => count.div_ceil(2),
            (_, count) => count,
        };
        let holds_enough = |page: &&Page| terms.iter().filter(|term| page.count(term) > 0).count() >= needed.max(1);
        let mut hits: Vec<_> = self.pages(language).filter(holds_enough).collect();
        hits.sort_by(|a, b| b.score(&terms).total_cmp(&a.score(&terms)));
        hits
    }
}

impl Page {
    fn new(id: usize, title: &str, language: &'static str, text: &str) -> Self {
        let stems = words::stems(&format!("{title} {text}"));
        Self { id, revision: id * 1000, title: title.to_owned(), language, text: text.to_owned(), stems }
    }

    pub fn is_disambiguation(&self) -> bool {
        self.text.contains(DISAMBIGUATION_MARK)
    }

    fn blocks(&self) -> Vec<Block<'_>> {
        wikitext::blocks(self.text.trim_end().trim_end_matches(DISAMBIGUATION_MARK))
    }

    pub fn paragraphs(&self) -> Vec<String> {
        let prose = |block| match block {
            Block::Paragraph(line) => Some(html::cited_parts(line).map(|(text, _)| wikitext::plain(text)).collect()),
            _ => None,
        };
        self.blocks().into_iter().filter_map(prose).collect()
    }

    fn count(&self, term: &String) -> usize {
        self.stems.partition_point(|stem| stem <= term) - self.stems.partition_point(|stem| stem < term)
    }

    /// A title that the search names outweighs the text, and a disambiguation page so named comes first.
    fn score(&self, terms: &[String]) -> f64 {
        let title = words::stems(&self.title);
        let named = title.iter().filter(|stem| terms.contains(stem)).count() as f64;
        let weight = if self.is_disambiguation() { 100.0 } else { 4.0 };
        let text: f64 = terms.iter().map(|term| (self.count(term) as f64).ln_1p()).sum();
        text + weight * named * named / title.len().max(1) as f64
    }
}
