//! Whether a hyphen at the end of a line belongs to its word. The document's other words are the dictionary.

use fnv::FnvHashSet;

use crate::sources::documents::read::text::append;

const HYPHENS: [char; 3] = ['-', '‐', '\u{AD}'];

pub(super) struct Vocabulary(FnvHashSet<String>);

fn is_in_word(letter: char) -> bool {
    letter.is_alphabetic() || letter == '-'
}

impl Vocabulary {
    /// Leaves out both halves of each broken word.
    pub fn new<'a>(lines: impl Iterator<Item = &'a String>) -> Self {
        let (mut words, mut broken) = (FnvHashSet::default(), false);
        for line in lines {
            let mut whole: Vec<&str> = line.split(|letter| !is_in_word(letter)).skip(broken.into()).collect();
            broken = line.ends_with(HYPHENS);
            whole.truncate(whole.len().saturating_sub(broken.into()));
            words.extend(whole.into_iter().map(str::to_lowercase));
        }
        Self(words)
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
        let is_word = |part: &str| part.len() > 3 && self.0.contains(part);
        let is_compound = self.0.contains(&format!("{before}-{after}"))
            || before.contains('-')
            || (is_word(before) && is_word(after));
        !before.is_empty() && (self.0.contains(&format!("{before}{after}")) || !is_compound)
    }
}
