//! Reads figures that are written in words.

use super::{
    figures::{Figure, Form, Reading},
    number_words::{HALF, cardinal, implied, is_number_word, ordinal, scale},
    tokens::Tokens,
};
use crate::evidence::letters::{is_han, listed};

/// "two hundred and five", "twenty-first", "a million", "two and a half", "三千五百".
pub(super) fn in_words(tokens: &Tokens, start: usize, language: &str) -> Option<Figure> {
    if !is_number_word(tokens.text(start)) {
        return None;
    }
    let language = if language.is_empty() { "en" } else { language };
    if let Some(figure) = share_of_a_scale(tokens, start, language) {
        return Some(figure);
    }
    let (mut total, mut group, mut small) = (0.0, 0.0, 0.0);
    let (mut end, mut step, mut is_ordinal) = (start, 1.0, false);
    while !is_ordinal {
        let joined = end > start
            && (tokens.text(end) == "-" || (listed("and y", tokens.text(end)) && (step > 1.0 || language == "es")));
        let at = end + usize::from(joined);
        let word = tokens.text(at);
        if let Some(value) = cardinal(word, language).or_else(|| ordinal(word)) {
            if word.starts_with(is_han) {
                small = small * 10.0 + value;
            } else if small == 0.0 || (small >= 20.0 && small % 10.0 == 0.0 && value < 10.0) {
                small += value;
            } else {
                break;
            }
            (step, is_ordinal) = (1.0, ordinal(word).is_some());
        } else if end > start && (0..3).map(|next| tokens.text(end + next)).eq(["and", "a", "half"]) {
            step /= 2.0;
            (small, end) = (small + step, end + 3);
            continue;
        } else if let Some(factor) = scale(word).filter(|_| !joined && (end > start || !word.ends_with('s'))) {
            if factor < 1e3 || (factor == 1e3 && word.starts_with(is_han)) {
                group += f64::max(small, 1.0) * factor;
            } else if factor > total {
                (total, group) = (f64::max(total + group + small, 1.0) * factor, 0.0);
            } else {
                (total, group) = (total + (group + small) * factor, 0.0);
            }
            (small, step) = (0.0, if factor < 100.0 { 1.0 } else { factor });
        } else {
            break;
        }
        end = at + 1;
    }
    if end == start {
        let readings = vec![Reading { value: implied(tokens.text(start))?, step }];
        return Some(Figure::new(tokens, start..start + 1, readings, Form::Loose));
    }
    let value = total + group + small;
    let parts = parts(tokens.text(end + usize::from(tokens.text(end) == "-"))).filter(|parts| *parts > value);
    let in_name = start > 0 && tokens.all.get(start).is_some_and(|token| token.capital);
    let counted = (cardinal(tokens.text(start), language).is_some() && !tokens.text(start).starts_with(is_han))
        || (tokens.before(start, 1) == "a" && value >= 100.0);
    let refers_back =
        value == 2.0 && (language != "en" || listed("the these those other its their", tokens.before(start, 1)));
    let firm = counted && value > 1.0 && !refers_back && !is_ordinal && !in_name && parts.is_none();
    let mut figure =
        Figure::new(tokens, start..end, vec![Reading { value, step }], if firm { Form::Plain } else { Form::Loose });
    if let Some(parts) = parts {
        figure.also(value / parts * 100.0, 1.0);
    }
    Some(figure)
}

/// Into how many parts "quarters" or "thirds" cut a whole.
fn parts(word: &str) -> Option<f64> {
    if word.starts_with("quarter") {
        Some(4.0)
    } else {
        ordinal(word.trim_end_matches('s')).filter(|parts| *parts > 2.0)
    }
}

/// "half a million", "eine halbe Million", "three-quarters of a billion".
fn share_of_a_scale(tokens: &Tokens, start: usize, language: &str) -> Option<Figure> {
    let past = |at: usize, word: &str| at + usize::from(tokens.text(at) == word);
    let count = cardinal(tokens.text(start), language);
    let at = if count.is_some() { past(start + 1, "-") } else { start };
    let word = tokens.text(at);
    // Without "of", "the third million" is an ordinal.
    let is_share = word == "quarter" || tokens.text(at + 1) == "of";
    let parts = if listed(HALF, word) { 2.0 } else { parts(word).filter(|_| is_share)? };
    let last = past(past(past(at + 1, "-"), "of"), "a");
    let step = scale(tokens.text(last)).filter(|_| !tokens.text(last).ends_with('s'))? / parts;
    let readings = vec![Reading { value: count.unwrap_or(1.0) * step, step }];
    Some(Figure::new(tokens, start..last + 1, readings, Form::Plain))
}
