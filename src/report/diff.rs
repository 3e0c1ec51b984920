//! What changed between two versions of a report.

use similar::{
    DiffOp, DiffTag,
    algorithms::{Capture, Replace, myers},
};
use unicode_segmentation::UnicodeSegmentation;

use super::{Block, Report};

/// A longer rewrite is shown as one removal and one addition, since comparing words takes quadratic time.
const MAX_COMPARED_WORDS: usize = 600;
const LINE_END: &str = "\n";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Kept,
    Removed,
    Added,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub edit: Edit,
    /// A line feed ends each paragraph, item and row.
    pub text: String,
}

/// Both texts as one: sentences are matched first, then the words of those that were reworded.
pub fn diff(old: &Report, new: &Report) -> Vec<Change> {
    let (old, new) = (sentences(old), sentences(new));
    let mut changes = Vec::new();
    for (tag, removed, added) in compare(&borrowed(&old), &borrowed(&new)) {
        let parts = if tag == DiffTag::Replace { reworded(&removed, &added) } else { None };
        for (tag, removed, added) in parts.unwrap_or_else(|| vec![(tag, removed, added)]) {
            if tag == DiffTag::Equal {
                push(&mut changes, Edit::Kept, added);
            } else {
                push(&mut changes, Edit::Removed, removed);
                push(&mut changes, Edit::Added, added);
            }
        }
    }
    changes
}

type Comparison = Vec<(DiffTag, String, String)>;

/// The changes word by word, unless so little is kept that they would read as noise.
fn reworded(old: &str, new: &str) -> Option<Comparison> {
    let (old_words, new_words) = (spaced_words(old), spaced_words(new));
    if old_words.len() + new_words.len() > MAX_COMPARED_WORDS {
        return None;
    }
    let parts = compare(&old_words, &new_words);
    let kept: usize = parts.iter().filter(|(tag, ..)| *tag == DiffTag::Equal).map(|(_, text, _)| text.len()).sum();
    (kept * 2 >= old.len().min(new.len())).then_some(parts)
}

/// Each word with the space before it, so that a space alone never counts as kept.
fn spaced_words(text: &str) -> Vec<&str> {
    let mut start = 0;
    let ends = text.split_word_bound_indices().map(|(at, word)| (at + word.len(), word));
    ends.filter(|(end, word)| *word != " " || *end == text.len())
        .filter_map(|(end, _)| text.get(std::mem::replace(&mut start, end)..end))
        .collect()
}

fn compare(old: &[&str], new: &[&str]) -> Comparison {
    let mut hook = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut hook, old, 0..old.len(), new, 0..new.len());
    let joined = |parts: Option<&[&str]>| parts.unwrap_or_default().concat();
    let part = |op: &DiffOp| (op.tag(), joined(old.get(op.old_range())), joined(new.get(op.new_range())));
    hook.into_inner().ops().iter().map(part).collect()
}

fn sentences(report: &Report) -> Vec<String> {
    let lines = report.blocks.iter().flat_map(Block::lines);
    lines.flat_map(|line| line.into_iter().map(|sentence| sentence + " ").chain([LINE_END.into()])).collect()
}

fn borrowed(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}

fn push(changes: &mut Vec<Change>, edit: Edit, text: String) {
    match changes.last_mut() {
        Some(last) if last.edit == edit => last.text.push_str(&text),
        _ if text.is_empty() => {}
        _ => changes.push(Change { edit, text }),
    }
}
