//! In words, what past runs lose with a document.

use footnote::research::Loss;

use crate::ui::format::counted;

const ALSO_GOES: &str = "The plans and the notes' labels go too, with your edits of any of this. Other sources' quotes \
    stay, and replace a report that goes. What you typed yourself stays. This cannot be undone.";

/// A paragraph each.
pub fn described(loss: Loss) -> Vec<String> {
    let mut lines = Vec::new();
    if loss.runs > 0 {
        let notes = (loss.notes > 0).then(|| format!(", and will lose {} on it", counted(loss.notes, "note")));
        lines.push(format!("{} had it in view{}.", counted(loss.runs, "run"), notes.unwrap_or_default()));
        lines.push(written(loss));
    } else if loss.unreadable_runs == 0 {
        lines.push("No run holds anything of it.".to_owned());
    }
    if loss.old_runs > 0 {
        lines.push(format!(
            "An earlier release made {} of these, and did not record when it was read. There, all that a model wrote \
             goes, which may be too much.",
            loss.old_runs
        ));
    }
    lines.extend(left_behind(loss));
    lines
}

fn written(Loss { versions, words, calculations, cards, calls, .. }: Loss) -> String {
    let texts = format!("{} of a report ({})", counted(versions, "version"), counted(words, "word"));
    let parts = [
        (versions, texts),
        (calculations, counted(calculations, "calculation")),
        (cards, counted(cards, "quiz card")),
        (calls, format!("the words of {}", counted(calls, "model call"))),
    ];
    let parts: Vec<String> = parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words).collect();
    if parts.is_empty() {
        return "No model's text goes with it, and other sources' quotes stay. This cannot be undone.".to_owned();
    }
    format!("What a model wrote after seeing it goes: {}. {ALSO_GOES}", parts.join(", "))
}

pub fn spared(runs: usize) -> String {
    format!(
        "In {}, no note or verdict rests on it. The writer there worked from a plan that was made with it in view, so a \
         word of it may remain.",
        counted(runs, "run")
    )
}

pub fn left_behind(loss: Loss) -> Option<String> {
    let runs = counted(loss.unreadable_runs, "run");
    (loss.unreadable_runs > 0)
        .then(|| format!("It stays in {runs} that cannot be read, which you can delete in History."))
}
