//! Verdicts that point at the sentences with a claim's words, mended sentences, and the critic's review.

use serde_json::{Value, json};

use super::{
    Prompt,
    words::{first_words, is_figure, stems},
    writing,
};

/// The share of a sentence's words that its sources must hold.
const ENOUGH: f32 = 0.7;
const MOST_POINTERS: usize = 3;

pub fn verdicts(prompt: &Prompt) -> Value {
    let sources: Vec<_> = prompt
        .sources()
        .into_iter()
        .map(|(number, place, text)| (number, text, stems(&format!("{place} {text}"))))
        .collect();
    let (mut problems, mut supported, mut no_claim) = (Vec::new(), Vec::new(), Vec::new());
    for (n, sentence) in prompt.statements() {
        let is_heading = !sentence.contains(['.', '。', ':']) && !sentence.contains(char::is_numeric);
        if is_heading || sentence.ends_with('?') {
            no_claim.push(n);
            continue;
        }
        let mut lacking = stems(sentence);
        let total = lacking.len().max(1) as f32;
        let (mut by, mut texts) = (Vec::new(), Vec::new());
        while let Some((number, text, held)) =
            sources.iter().rev().max_by_key(|(.., held)| held.intersection(&lacking).count())
            && by.len() < MOST_POINTERS
            && held.intersection(&lacking).count() > usize::from(!by.is_empty())
        {
            by.push(*number);
            texts.push(*text);
            lacking.retain(|stem| !held.contains(stem));
        }
        let source = texts.first().copied().unwrap_or_default();
        let figure_in = |text: &'_ str, is_wanted: &dyn Fn(&str) -> bool| {
            let figures = text.split(' ').map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
            figures.filter(|word| is_figure(word)).find(|word| is_wanted(&word.replace(',', ""))).map(str::to_owned)
        };
        let wrong = figure_in(sentence, &|figure| lacking.contains(figure));
        let right = figure_in(source, &|figure| !stems(sentence).contains(figure));
        let problem = |verdict, words: &str, fix: String| json!({ "n": n, "by": by, "words": words, "why": "The passage does not say this.", "verdict": verdict, "fix": fix });
        if 1.0 - lacking.iter().filter(|stem| !is_figure(stem)).count() as f32 / total < ENOUGH {
            problems.push(json!({ "n": n, "by": [], "words": "", "why": "The source does not say this.", "verdict": "not_found", "fix": "" }));
        } else if let Some((wrong, right)) = wrong.as_ref().zip(right) {
            problems.push(problem("contradicted", &right, sentence.replace(wrong, &right)));
        } else if wrong.is_some() {
            problems.push(problem("partly", "", String::new()));
        } else if sentence.contains(" never ") && !source.contains(" never ") {
            problems.push(problem("contradicted", &first_words(source, 8), sentence.replace(" never ", " ")));
        } else {
            let is_asked_again = prompt.0.contains("in question:");
            supported.push(json!({ "n": n, "by": by, "sums": [] }));
            if is_asked_again {
                supported.last_mut().unwrap()["words"] = first_words(source, 8).into();
            }
        }
    }
    json!({ "problems": problems, "supported": supported, "no_claim": no_claim })
}

/// Each failed sentence becomes a paraphrase of the first source sentence that is given for it.
pub fn fixes(prompt: &Prompt) -> Value {
    let fix = |(n, line): (usize, &str)| {
        let (_, rest) = prompt.0.split_once(&format!("({n}) {line}\n"))?;
        let source =
            rest.lines().take_while(|line| !line.starts_with('(')).find_map(|line| line.strip_prefix("Source: "))?;
        let note = line.rsplit_once('[').and_then(|(_, rest)| rest.split_once(']')?.0.parse().ok())?;
        Some(json!({ "n": n, "text": writing::sentence(prompt, 5, note, source) }))
    };
    json!({ "fixes": prompt.items().into_iter().filter_map(fix).collect::<Vec<_>>() })
}

/// The first capitalised words of each sentence that is to be checked.
pub fn titles(prompt: &Prompt) -> Value {
    let mut titles: Vec<String> = Vec::new();
    for line in
        prompt.list("Text").into_iter().filter(|line| !line.starts_with("(context)") && !line.starts_with("Today"))
    {
        let words = line.split(' ').map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let title = words
            .filter(|word| word.starts_with(char::is_uppercase) && word.len() > 3)
            .take(2)
            .collect::<Vec<_>>()
            .join(" ");
        let title = if title.is_empty() { first_words(line, 3) } else { title };
        if !titles.contains(&title) && !prompt.field("Read already").split("; ").any(|read| read == title) {
            titles.push(title);
        }
    }
    json!({ "titles": titles })
}

pub fn critique() -> Value {
    json!({ "verdict": "accept", "comments": "", "gaps": [] })
}
