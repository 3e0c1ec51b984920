//! Finds names that a sentence may have taken from memory. Only a judge can say whether one matters.

use std::cell::LazyCell;

use super::wording::{bare, split_quotations};
use crate::evidence::{
    keywords,
    letters::{head, is_in_word},
};

/// The letters at the end of a long name that may differ, as in a plural or an adjective.
const ENDING: usize = 2;
const SHORTEST_STEM: usize = 5;

/// A sentence's first word has a capital whatever it is.
#[derive(Clone, Copy, PartialEq)]
pub enum FirstWord {
    Skipped,
    /// Unless it is a common word such as "The".
    MayBeAName,
}

/// For each sentence, its runs of capitalised words that have a word which `shown` lacks, unless `read` has the whole run.
pub fn unseen_names(sentences: &[&str], first: FirstWord, shown: &str, read: &str) -> Vec<Vec<String>> {
    let (shown, read) = (bare(shown), LazyCell::new(|| bare(read)));
    let has = |text: &str, name: &str| {
        let name = bare(name);
        text.contains(head(&name, name.chars().count().saturating_sub(ENDING).max(SHORTEST_STEM)))
    };
    let is_seen = |name: &String| name.split(' ').all(|word| has(&shown, word)) || has(&read, name);
    sentences
        .iter()
        .map(|sentence| names(sentence, first).into_iter().filter(|name| !is_seen(name)).collect())
        .collect()
}

fn names(sentence: &str, first: FirstWord) -> Vec<String> {
    // Quotations are compared whole elsewhere.
    let text = split_quotations(sentence).1.join(",");
    let counts_first = first == FirstWord::MayBeAName
        && sentence.starts_with(keywords(sentence).split(' ').next().unwrap_or_default());
    let text = if counts_first { &text } else { text.trim_start().trim_start_matches(is_in_word) };
    let is_capitalised = |word: &&str| word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    let mut names = Vec::new();
    for phrase in text.split(|letter| !is_in_word(letter) && letter != ' ') {
        let words: Vec<&str> = phrase.split_whitespace().collect();
        names.extend(words.split(|word| !is_capitalised(word)).filter(|run| !run.is_empty()).map(|run| run.join(" ")));
    }
    names
}

#[cfg(test)]
mod tests {
    use super::{FirstWord, unseen_names};

    #[test]
    fn a_name_is_unseen_unless_its_words_were_shown_or_it_was_read_whole() {
        let shown = "Quill told Total Guitar that the Republican bill was dead.";
        let read = "Ada Quill toured the world.";
        let cases: [(&str, &[&str]); 5] = [
            ("Later she told Guitar World so.", &["Guitar World"]),
            ("Quill moved to Dorset, near Poole's harbour.", &["Dorset", "Poole"]),
            ("Meanwhile, Ada Quill's view of the Republicans' bill was dim.", &[]),
            ("She sang \"Some Other Song\" in the US.", &[]),
            ("彼女はそう語った。", &[]),
        ];
        for (sentence, names) in cases {
            assert_eq!(unseen_names(&[sentence], FirstWord::Skipped, shown, read), [names], "{sentence}");
        }
    }

    #[test]
    fn a_first_word_is_a_name_only_if_it_may_be_and_is_no_common_word() {
        let unseen =
            |first| unseen_names(&["Marsh wrote it.", "The bill died."], first, "Quill wrote a bill.", "").concat();
        assert_eq!(unseen(FirstWord::MayBeAName), ["Marsh"]);
        assert!(unseen(FirstWord::Skipped).is_empty());
    }
}
