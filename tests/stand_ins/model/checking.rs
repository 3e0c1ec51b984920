//! Verdicts by word overlap, mended sentences and the critic's review.

use serde_json::{Value, json};

use super::{Prompt, prompt::share, writing};

pub fn verdicts(prompt: &Prompt) -> Value {
    let evidence = prompt.notes();
    let (mut problems, mut supported) = (Vec::new(), Vec::new());
    for (n, line) in prompt.items() {
        let cited = evidence.iter().filter(|(number, _)| line.contains(&format!("[{number}]")));
        let cited = cited.map(|(_, text)| *text).collect::<Vec<_>>().join(" ");
        let sentence = line.rsplit_once(" [").map_or(line, |(sentence, _)| sentence);
        let claim = sentence.split(['“', '”', '「', '」']).nth(1).unwrap_or(sentence);
        let denies = |text: &str| text.contains(" never ");
        if share(claim, &cited) < 0.6 && !cited.contains(claim) {
            problems.push(json!({ "n": n, "why": "The passage does not say this.", "verdict": "not_found" }));
        } else if denies(claim) && !denies(&cited) {
            problems.push(json!({ "n": n, "why": "The passage says the opposite.", "verdict": "contradicted" }));
        } else {
            supported.push(n);
        }
    }
    json!({ "problems": problems, "supported": supported })
}

/// Each failed sentence becomes a quote of the evidence that is closest to it.
pub fn fixes(prompt: &Prompt) -> Value {
    let evidence = prompt.notes();
    let fix = |(n, line): (usize, &str)| {
        let (number, text) =
            evidence.iter().max_by(|one, other| share(line, one.1).total_cmp(&share(line, other.1)))?;
        let words = text.split_once(") ").map_or(*text, |(_, words)| words);
        Some(json!({ "n": n, "text": writing::sentence(prompt, 6, (*number, words), 240) }))
    };
    json!({ "fixes": prompt.items().into_iter().filter_map(fix).collect::<Vec<_>>() })
}

pub fn critique() -> Value {
    json!({ "verdict": "accept", "comments": "", "gaps": [] })
}
