//! From a sentence's number back to its words, its context and its address.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::{Document, Origin, Passage, Quote, Surroundings};

const ANCHOR: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.');
/// How many words of each end of a long quote its link names.
const END_WORDS: usize = 4;

impl Document {
    /// The sentence on each side of sentence `number`, within its section, and the works that it cites.
    pub fn surroundings(&self, number: usize) -> Surroundings {
        let Some(sentence) = self.sentences.get(number) else { return Surroundings::default() };
        let neighbour = |number: Option<usize>| {
            let other = self.sentences.get(number?)?;
            (other.section == sentence.section).then(|| other.text.clone())
        };
        Surroundings {
            before: neighbour(number.checked_sub(1)).unwrap_or_default(),
            after: neighbour(number.checked_add(1)).unwrap_or_default(),
            references: sentence.references.clone(),
        }
    }
}

impl Passage {
    pub fn quotes(&self) -> impl Iterator<Item = Quote> {
        self.sentences.iter().map(|(number, text)| Quote {
            source: self.source.clone(),
            number: *number,
            text: text.clone(),
            section: self.section.clone(),
            anchor: self.anchor.clone(),
        })
    }
}

impl Quote {
    /// The permalink with a text fragment. A browser that does not find the words goes to the section instead.
    pub fn link(&self, origin: &Origin) -> Option<String> {
        let url = origin.url.as_deref().filter(|url| is_web_address(url))?;
        let page = url.split('#').next().unwrap_or(url);
        let anchor = utf8_percent_encode(self.anchor.as_deref().unwrap_or_default(), ANCHOR);
        Some(format!("{page}#{anchor}:~:text={}", text_fragment(&self.text)))
    }
}

pub(super) fn is_web_address(url: &str) -> bool {
    url.split_once("://").is_some_and(|(scheme, rest)| {
        (scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https")) && !rest.is_empty()
    })
}

/// Names only the ends of the quote, and stops each at punctuation, where the page may have a reference mark.
fn text_fragment(text: &str) -> String {
    let encode = |words: &str| utf8_percent_encode(words, NON_ALPHANUMERIC).to_string();
    let marks = [", ", "; ", ": ", " (", ") ", "，", "、", "（", "）"];
    let text = text.trim_end_matches(|last: char| !last.is_alphanumeric());
    let opening = marks.iter().fold(text, |rest, mark| rest.split(mark).next().unwrap_or(rest));
    let start: Vec<&str> = opening.split(' ').take(END_WORDS).collect();
    let start = start.join(" ");
    let rest = text.strip_prefix(&start).unwrap_or_default();
    let closing = marks.iter().fold(rest, |rest, mark| rest.rsplit(mark).next().unwrap_or(rest));
    let mut end: Vec<&str> = closing.split_whitespace().rev().take(END_WORDS).collect();
    end.reverse();
    if end.is_empty() { encode(&start) } else { format!("{},{}", encode(&start), encode(&end.join(" "))) }
}
