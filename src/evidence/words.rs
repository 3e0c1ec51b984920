//! The words of a text, in the form in which they are compared.

use rust_stemmers::{Algorithm, Stemmer};

use super::{
    guess_language,
    language::common_words,
    letters::{fold, head, is_han, is_hangul, is_in_word, is_kana, is_unspaced, listed},
};

const LONGEST_WORD: usize = 40;
/// Question words and particles of the languages that have no spaces to find them by. Longer ones come first.
const UNSPACED_COMMON: &str = "为什么 為什麼 是什么 是什麼 什么时候 什么 什麼 怎么样 怎么 怎麼 怎样 如何 哪一个 哪些 哪个 哪里 哪一 哪 多少 是谁 \
    谁 誰 请问 吗 嗎 呢 ですか ますか でしょうか について とは なぜ どうして どのように どこ いつ 何 อะไร ทำไม อย่างไร ที่ไหน \
    เมื่อไหร่ เมื่อใด เท่าไหร่ เท่าไร เท่าใด ใคร";

/// Every word of `text`, folded and stemmed. Scripts without spaces give short overlapping runs of characters.
pub fn terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    each_word(text, &mut |word| terms.push(stem(word)));
    terms
}

/// The terms of `text` without its function words, unless it has no others.
pub fn content_terms(text: &str) -> Vec<String> {
    let common = common_words(guess_language(text));
    let mut content = Vec::new();
    each_word(&without_unspaced_common(text), &mut |word| content.extend((!listed(common, word)).then(|| stem(word))));
    if content.is_empty() { terms(text) } else { content }
}

/// A question's content words as they were typed, for a search engine that wants every word to match.
pub fn keywords(question: &str) -> String {
    let common = common_words(guess_language(question));
    let spaced = without_unspaced_common(question);
    let is_hiragana = |letter| matches!(letter, 'ぁ'..='ん');
    let separates = |c: char| !(is_in_word(c) || "-.,'’+#&".contains(c)) || "的のはがを".contains(c);
    let mut kept: Vec<&str> = Vec::new();
    for word in spaced.split(separates) {
        let word =
            word.trim_start_matches(|c| !is_in_word(c)).trim_end_matches(|c| !is_in_word(c) && !"+#".contains(c));
        let word = word.strip_suffix("'s").or(word.strip_suffix("’s")).unwrap_or(word);
        let is_acronym = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_common = fold(word).split(['\'', '-']).all(|part| listed(common, part)) || word.chars().all(is_hiragana);
        if !is_common || (is_acronym && question.contains(char::is_lowercase)) {
            kept.push(word);
        }
    }
    if kept.is_empty() { question.trim().to_owned() } else { kept.join(" ") }
}

fn without_unspaced_common(text: &str) -> String {
    let mut text = text.to_owned();
    if text.contains(is_unspaced) {
        text = UNSPACED_COMMON.split_ascii_whitespace().fold(text, |text, word| text.replace(word, " "));
    }
    text
}

/// Visits each folded word of `text`, before stemming.
pub(super) fn each_word(text: &str, visit: &mut dyn FnMut(&str)) {
    let folded = fold(text);
    let mut rest = folded.as_str();
    while let Some(start) = rest.find(is_in_word) {
        rest = rest.split_at(start).1;
        let unspaced = rest.starts_with(is_unspaced);
        let end = rest.find(|letter| !is_in_word(letter) || is_unspaced(letter) != unspaced).unwrap_or(rest.len());
        let (word, after) = rest.split_at(end);
        if unspaced {
            each_run(word, visit);
        } else {
            visit(head(word, LONGEST_WORD));
        }
        rest = after;
    }
}

fn each_run(text: &str, visit: &mut dyn FnMut(&str)) {
    for (at, letter) in text.char_indices() {
        let length = if is_han(letter) || is_kana(letter) || is_hangul(letter) { 2 } else { 3 };
        let run = head(text.split_at(at).1, length);
        if is_han(letter) {
            visit(head(run, 1));
        }
        if run.chars().count() == length || (at == 0 && !is_han(letter)) {
            visit(run);
        }
    }
}

/// Only English has a full stemmer, since each weighs on the page. The ranker also matches words that begin alike.
pub(super) fn stem(word: &str) -> String {
    let (prefixes, suffixes) = match word.chars().next() {
        Some('a'..='z') => return Stemmer::create(Algorithm::English).stem(word).into_owned(),
        Some('а'..='я') => (
            "",
            "ами ями ого его ому ему ыми ими ах ях ам ям ом ем ов ев ой ей ый ий ая яя ое ее ые ие ых \
            их ым им ую ия ии ию а я о е ы и у ю ь й",
        ),
        Some('ء'..='ي') => ("وال بال كال فال لل ال و", "ها ان ات ون ين يه هم ه ي ا"),
        Some('ऀ'..='ॿ') => ("", "ियों ियां ाओं ाएं ों ें ीं ा ी े ो ि"),
        _ => return word.to_owned(),
    };
    let long_enough = |rest: &&str| rest.chars().count() >= 3;
    let word = prefixes.split(' ').find_map(|prefix| word.strip_prefix(prefix).filter(long_enough)).unwrap_or(word);
    suffixes.split(' ').find_map(|suffix| word.strip_suffix(suffix).filter(long_enough)).unwrap_or(word).to_owned()
}
