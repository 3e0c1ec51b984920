//! Plain text, and the rules for lines that a PDF shares with it.

use crate::evidence::DocumentBuilder;

/// A text longer than the first number of lines is cited by line, to within an eighth of it between these bounds.
const LINES_TO_A_SECTION: (usize, usize) = (10, 40);
/// Editors and mail programs wrap lines at no fewer characters than this.
const NARROWEST_WRAP: usize = 50;

pub(super) fn read(text: &str, builder: &mut DocumentBuilder) {
    let ((fewest, most), count) = (LINES_TO_A_SECTION, text.lines().count());
    let mut next_section = if count > fewest { 1 } else { usize::MAX };
    let mut lines = (1..).zip(text.lines().map(str::trim)).peekable();
    while let Some((number, mut last)) = lines.find(|(_, line)| !line.is_empty()) {
        if number >= next_section {
            builder.heading(1, &format!("From line {number}"), None);
            next_section = number + (count / 8).clamp(fewest, most);
        }
        let mut paragraph = last.to_owned();
        while let Some((_, line)) = lines.next_if(|(at, line)| wraps(last, line, *at >= next_section)) {
            append(&mut paragraph, line);
            last = line;
        }
        if starts_item(&paragraph) {
            builder.item(&paragraph)
        } else {
            builder.paragraph(&paragraph)
        };
    }
}

fn wraps(line: &str, next: &str, section_is_due: bool) -> bool {
    let width: usize = line.chars().map(|letter| if is_unspaced(letter) { 2 } else { 1 }).sum();
    let runs_on = width >= NARROWEST_WRAP || next.starts_with(char::is_lowercase);
    let breaks = next.is_empty() || starts_item(next) || (section_is_due && ends_sentence(line));
    runs_on && !breaks
}

pub(super) fn append(paragraph: &mut String, line: &str) {
    let unspaced = paragraph.ends_with(is_unspaced) && line.starts_with(is_unspaced);
    let hyphenated = paragraph.strip_suffix(['-', '‐', '–', '—']).is_some_and(|rest| !rest.ends_with(' '));
    if !(unspaced || hyphenated) {
        paragraph.push(' ');
    }
    paragraph.push_str(line);
}

/// Chinese and Japanese, with their punctuation.
pub(super) fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3000}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{FF00}'..='\u{FF9F}')
}

pub(super) fn ends_sentence(text: &str) -> bool {
    text.trim_end_matches(['"', '”', '’', ')', '」']).ends_with(['.', '!', '?', ':', '。', '！', '？', '؟'])
}

pub(super) fn starts_item(line: &str) -> bool {
    line.split_once([' ', '\t']).is_some_and(|(first, _)| is_marker(first))
}

/// A bullet, or a label such as "3." or "(b)".
pub(super) fn is_marker(word: &str) -> bool {
    let is_label = |label: &str| {
        let label = label.trim_start_matches('(');
        (label.len() <= 2 && label.parse::<u8>().is_ok())
            || (label.len() == 1 && (word.ends_with(')') || ("a"..="h").contains(&label)))
    };
    ["-", "*", "•", "◦", "▪", "●", "○", "■"].contains(&word) || word.strip_suffix(['.', ')']).is_some_and(is_label)
}
