//! Whether a hyphen at the end of a line belongs to its word. The document's other words are the dictionary.

use fnv::FnvHashSet;

use crate::sources::documents::read::text::append;

const HYPHENS: [char; 3] = ['-', '‐', '\u{AD}'];

/// After these, a hyphen can make another word: "re-sign" and "resign".
const DOUBTFUL_PREFIXES: [&str; 3] = ["re", "co", "un"];
/// A document that breaks this many words which it elsewhere writes whole was hyphenated by its typesetter.
const PROOFS_OF_HYPHENATION: usize = 2;

pub(super) struct Vocabulary {
    words: FnvHashSet<String>,
    /// Word processors and browsers, as they are set at first, break a line only at a hyphen that the author typed.
    is_hyphenated: bool,
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphabetic() || letter == '-'
}

impl Vocabulary {
    /// Leaves out both halves of each broken word.
    pub fn new<'a>(lines: impl Iterator<Item = &'a String>) -> Self {
        let (mut words, mut joined) = (FnvHashSet::default(), FnvHashSet::default());
        let mut broken: Option<&str> = None;
        for line in lines {
            let mut parts = line.trim_end_matches(HYPHENS).split(|letter| !is_in_word(letter));
            let halves =
                broken.take().filter(|before| !before.is_empty()).and_then(|before| Some((before, parts.next()?)));
            joined.extend(halves.map(|(before, after)| format!("{before}{after}").to_lowercase()));
            broken = line.ends_with(HYPHENS).then(|| parts.next_back()).flatten();
            words.extend(parts.map(str::to_lowercase));
        }
        let is_hyphenated = joined.intersection(&words).count() >= PROOFS_OF_HYPHENATION;
        Self { words, is_hyphenated }
    }

    pub fn append(&self, paragraph: &mut String, line: &str) {
        let before = paragraph.strip_suffix(HYPHENS).and_then(|rest| rest.rsplit(|letter| !is_in_word(letter)).next());
        let after =
            line.split(|letter| !is_in_word(letter)).next().filter(|after| after.starts_with(char::is_lowercase));
        let is_soft = paragraph.ends_with('\u{AD}');
        if is_soft || before.zip(after).is_some_and(|(before, after)| self.is_one_word(&before.to_lowercase(), after)) {
            paragraph.pop();
            paragraph.push_str(line);
        } else {
            append(paragraph, line);
        }
    }

    fn is_one_word(&self, before: &str, after: &str) -> bool {
        if before.is_empty() || self.words.contains(&format!("{before}-{after}")) {
            return false;
        }
        let is_word = |part: &str| part.len() > 3 && self.words.contains(part);
        let may_be_compound =
            before.contains('-') || DOUBTFUL_PREFIXES.contains(&before) || (is_word(before) && is_word(after));
        self.words.contains(&format!("{before}{after}")) || (self.is_hyphenated && !may_be_compound)
    }
}
