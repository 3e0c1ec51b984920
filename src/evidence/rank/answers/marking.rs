//! Which words of a sentence are of the kind that was asked for: a date, an amount or a name.

use std::ops::Range;

use super::asked::Asked;
use crate::evidence::{
    language::common_words,
    letters::{is_in_word, is_unspaced, listed},
    terms,
};

const MONTHS: &str = "January February March April May June July August September October November December";
/// Words that may stand inside a range or a name.
const JOINS: &str = "to and of de von van";
const BEFORE_A_PLACE: &str = "in at near from on";

struct Word<'a> {
    text: &'a str,
    /// Without the punctuation around it.
    range: Range<usize>,
    /// Punctuation follows it.
    is_closed: bool,
}

/// A stretch of a sentence that is of the kind asked for.
pub struct Mention {
    pub bytes: Range<usize>,
    /// In words, from the nearest word of the question. 0 if it holds one, as "50 states" does for "how many states".
    pub distance: usize,
}

/// The mention that is plainly the answer. With several in doubt it is the whole sentence, since a wrong mark is a wrong answer.
pub fn marked(asked: &Asked, sentence: &str) -> Option<Range<usize>> {
    let mentions = mentions(asked, sentence);
    let nearest = mentions.iter().min_by_key(|mention| mention.distance)?;
    let rivals = mentions.iter().filter(|other| other.distance <= 3 * nearest.distance + 3).count();
    let is_plain = rivals == 1 && (mentions.len() == 1 || nearest.distance <= 3);
    Some(if is_plain { nearest.bytes.clone() } else { 0..sentence.len() })
}

pub fn mentions(asked: &Asked, sentence: &str) -> Vec<Mention> {
    let words = words(sentence);
    let has_term = |word: &Word, among: &[String]| terms(word.text).iter().any(|term| among.contains(term));
    let is_new = |word: &Word| !has_term(word, &asked.words);
    let runs = if asked.question.asks_time {
        runs(&words, &|word| word.is_number() || listed(MONTHS, word.text), &|_| true)
            .filter(|run| words.get(run.clone()).into_iter().flatten().any(|word| word.is_year() && is_new(word)))
            .collect()
    } else if asked.question.asks_amount {
        amounts(&words, &|word| word.is_number() && !word.is_year() && is_new(word))
    } else if asked.question.asks_name {
        let is_name = |word: &Word| word.text.starts_with(char::is_uppercase) && !listed(MONTHS, word.text);
        let follows = |run: &Range<usize>| run.start.checked_sub(1).and_then(|before| words.get(before));
        // A capital at the start of a sentence says nothing by itself.
        let fits = |run: &Range<usize>| match asked.asks_place {
            true => follows(run).is_some_and(|word| listed(BEFORE_A_PLACE, word.text)),
            false => run.start > 0 || run.len() > 1,
        };
        let is_unasked =
            |run: &Range<usize>| words.get(run.clone()).into_iter().flatten().filter(|word| is_name(word)).all(is_new);
        runs(&words, &is_name, &|word| asked.asks_place || !word.is_closed).filter(fits).filter(is_unasked).collect()
    } else {
        Vec::new()
    };
    let places: Vec<usize> =
        (0..).zip(&words).filter(|(_, word)| has_term(word, &asked.cues)).map(|(at, _)| at).collect();
    let mention = |run: Range<usize>| {
        let distances = places.iter().map(|at| run.start.saturating_sub(*at).max((at + 1).saturating_sub(run.end)));
        let bytes = words.get(run.start)?.range.start..words.get(run.end - 1)?.range.end;
        Some(Mention { bytes, distance: distances.min().unwrap_or(words.len()) })
    };
    runs.into_iter().filter_map(mention).collect()
}

/// Each with the word after it, which is its unit or what it counts. The day of a date is no amount.
fn amounts(words: &[Word], is_figure: &dyn Fn(&Word) -> bool) -> Vec<Range<usize>> {
    let is_month = |at: Option<usize>| at.and_then(|at| words.get(at)).is_some_and(|word| listed(MONTHS, word.text));
    let with_unit = |run: Range<usize>| {
        let is_open = words.get(run.end - 1).is_some_and(|last| !last.is_closed && !last.text.ends_with('%'));
        let has_unit = words.get(run.end).is_some_and(|next| !listed(common_words("en"), next.text));
        run.start..run.end + usize::from(is_open && has_unit)
    };
    runs(words, is_figure, &|word| !word.is_closed)
        .filter(|run| !is_month(run.start.checked_sub(1)) && !is_month(Some(run.end)))
        .map(with_unit)
        .filter(|run| words.get(run.end).is_none_or(|next| next.text != "ago"))
        .collect()
}

/// The longest runs of members. A run goes on past a word only if `may_go_on` says so.
fn runs(
    words: &[Word],
    is_member: &dyn Fn(&Word) -> bool,
    may_go_on: &dyn Fn(&Word) -> bool,
) -> std::vec::IntoIter<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, _) in words.iter().enumerate().filter(|(_, word)| is_member(word)) {
        let reaches = |run: &&mut Range<usize>| match words.get(run.end - 1..at) {
            Some([last]) => may_go_on(last),
            Some([last, between]) => !last.is_closed && listed(JOINS, between.text),
            _ => false,
        };
        match runs.last_mut().filter(reaches) {
            Some(run) => run.end = at + 1,
            None => runs.push(at..at + 1),
        }
    }
    runs.into_iter()
}

fn words(sentence: &str) -> Vec<Word<'_>> {
    let is_mark = |letter: char| !is_in_word(letter) && !"%$£€¥°".contains(letter);
    let (mut words, mut start) = (Vec::new(), 0);
    for piece in sentence.split_inclusive(|letter: char| letter.is_whitespace() || is_unspaced(letter)) {
        let opened = piece.trim_start_matches(is_mark);
        let (text, first) = (opened.trim_end_matches(is_mark), start + piece.len() - opened.len());
        if !text.is_empty() {
            words.push(Word { text, range: first..first + text.len(), is_closed: opened.trim_end() != text });
        }
        start += piece.len();
    }
    words
}

impl Word<'_> {
    fn is_number(&self) -> bool {
        const SPELLED: &str = "two three four five six seven eight nine ten eleven twelve twenty thirty forty fifty \
            hundred thousand million billion";
        self.text.trim_start_matches(['$', '£', '€', '¥']).starts_with(char::is_numeric) || listed(SPELLED, self.text)
    }

    fn is_year(&self) -> bool {
        let digits = self.text.split(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default();
        digits.parse().is_ok_and(|year: u32| (1000..2100).contains(&year))
    }
}
