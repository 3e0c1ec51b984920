//! Which page a question is about, with no model to say.

use super::{super::in_order_of, asked::related};
use crate::evidence::{
    content_terms, keywords,
    letters::{fold, is_in_word, is_unspaced, listed},
    terms,
};

const MOST_PHRASES: usize = 5;

/// Its key words, and then those that are left when words such as "die" and "long" are taken out.
pub fn first_searches(question: &str) -> Vec<String> {
    let all = keywords(question);
    let subject = all.split(' ').filter(|word| !is_aspect(word)).collect::<Vec<_>>().join(" ");
    let is_other = !subject.is_empty() && subject != all;
    [all].into_iter().chain(is_other.then_some(subject)).collect()
}

/// For when no title is named yet: pairs of its key words that stand together, and single ones. Names come first.
pub fn further_searches(question: &str) -> Vec<String> {
    let (made, all) = (first_searches(question), keywords(question));
    let words: Vec<&str> = all.split(' ').filter(|word| !is_aspect(word)).collect();
    let pairs = words.windows(2).map(|pair| pair.join(" ")).filter(|pair| question.contains(pair));
    let mut phrases: Vec<String> = pairs.chain(words.iter().map(|word| (*word).to_owned())).collect();
    phrases.retain(|phrase| !made.contains(phrase));
    let names = |phrase: &String| f32::from(phrase.split(' ').all(is_name));
    in_order_of(&phrases.iter().map(names).collect::<Vec<_>>(), &phrases).into_iter().take(MOST_PHRASES).collect()
}

/// Whether a question says "he" or "them" of the subject before it, and so has none of its own to search for.
pub fn is_about_the_last(question: &str) -> bool {
    const PERSONAL: &str =
        "he him his she her they them their er ihn ihm elle ils elles ella ellos он она они его ее их";
    let (words, all): (Vec<&str>, _) =
        (question.split(|it| !is_in_word(it)).filter(|it| !it.is_empty()).collect(), keywords(question));
    let Some(place) = words.iter().position(|word| listed(PERSONAL, &fold(word))) else { return false };
    let is_subject = |word: &&str| all.split(' ').any(|keyword| keyword == *word) && !is_aspect(word);
    let is_the_object = place + 1 == words.len() && words.iter().filter(|word| is_subject(word)).count() <= 1;
    !words.iter().skip(1).any(|word| word.len() > 1 && is_name(word))
        && (is_the_object || !words.iter().take(place).any(is_subject))
}

fn is_aspect(word: &str) -> bool {
    !is_name(word) && terms(word).iter().any(|term| !related(term).is_empty())
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

/// The share of a title's words that the text has, from 0 to 1. What only tells namesakes apart does not count.
pub fn naming(text: &str, title: &str) -> f32 {
    let name = title.split([',', '(']).next().unwrap_or(title);
    let mut wanted = content_terms(name);
    wanted.retain(|term| term.chars().count() > 1 || term.starts_with(is_unspaced) || name.chars().count() == 1);
    let initials: String =
        name.split(' ').filter_map(|word| word.chars().next().filter(|it| it.is_uppercase())).collect();
    let (said, initials) = (terms(text), fold(&initials));
    if initials.chars().count() > 1 && fold(text).replace('.', "").split(|it| !is_in_word(it)).any(|it| it == initials)
    {
        return 1.0;
    }
    let whole = wanted.iter().filter(|term| said.contains(term)).count();
    // Beside a whole word, a shortened one counts too, as in "Man United".
    let is_shortened = |term: &&String| said.iter().any(|word| word.len() >= 3 && term.starts_with(word.as_str()));
    let named =
        if whole > 0 { wanted.iter().filter(|term| said.contains(term) || is_shortened(term)).count() } else { 0 };
    named as f32 / wanted.len().max(1) as f32
}

/// The titles that some searches gave, the likeliest to be the subject's first.
pub fn likeliest_titles<'a>(question: &str, hits: &[Vec<&'a str>]) -> Vec<&'a str> {
    let mut titles: Vec<&str> = Vec::new();
    for title in hits.iter().flatten() {
        titles.extend((!titles.contains(title)).then_some(title));
    }
    let score = |title: &&str| {
        let places = hits.iter().filter_map(|hits| hits.iter().position(|hit| hit == title));
        let named = naming(question, title);
        let words = named * content_terms(title).len().min(3) as f32;
        // "Live (band)" is named by "live" no less than "Cat" is by "cats".
        let namesake = f32::from(title.contains('(') && naming(question, &title.replace('(', "")) < named);
        named * named * (1.5 - namesake) + 0.2 * words + places.map(|place| 1.0 / (place + 2) as f32).sum::<f32>()
    };
    in_order_of(&titles.iter().map(score).collect::<Vec<_>>(), &titles)
}
