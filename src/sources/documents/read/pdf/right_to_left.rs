//! Arabic and Hebrew, which a PDF draws from the left.

use super::runs::Run;

/// How many glyphs that belong to no run, such as those off the page, may be stepped over.
const MAX_SKIPPED: usize = 256;

pub(super) fn is_right_to_left(letter: char) -> bool {
    matches!(letter, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
        && !matches!(letter, '\u{660}'..='\u{66C}' | '\u{6F0}'..='\u{6F9}')
}

pub(super) fn is_mostly_right_to_left<'a>(texts: impl Iterator<Item = &'a String>) -> bool {
    let letters = texts.flat_map(|text| text.chars()).filter(|letter| letter.is_alphabetic());
    letters.map(|letter| if is_right_to_left(letter) { 1 } else { -1 }).sum::<i64>() > 0
}

/// pdf.js reverses a run letter by letter, which also turns round each glyph of several letters: "لا" (no) becomes
/// "ال" (the). `glyphs` are the page's own, in the order of drawing, each with its code in its font.
/// Says whether any glyph had no text, and was dropped.
pub(super) fn repair<'a>(texts: impl Iterator<Item = &'a mut String>, glyphs: &[(String, u32)]) -> bool {
    let letters = |text: &str| text.chars().filter(|letter| is_right_to_left(*letter)).collect::<Vec<char>>();
    let drawn: Vec<char> = glyphs.iter().flat_map(|(text, _)| letters(text)).collect();
    let turned: Vec<char> = glyphs.iter().flat_map(|(text, _)| letters(text).into_iter().rev()).collect();
    let stand_ins = stand_ins(glyphs);
    let mut place = 0;
    for text in texts {
        let mut own = letters(text);
        if own.is_empty() {
            continue;
        }
        own.reverse();
        let found = (place..place + MAX_SKIPPED).find(|at| drawn.get(*at..at + own.len()) == Some(&own));
        let right = found.and_then(|at| turned.get(at..at + own.len())).unwrap_or(&own);
        let mut right = right.iter().rev().copied();
        let kept = text.chars().filter(|letter| !stand_ins.contains(letter));
        *text = kept.filter_map(|letter| if is_right_to_left(letter) { right.next() } else { Some(letter) }).collect();
        place = found.unwrap_or(place) + own.len();
    }
    !stand_ins.is_empty()
}

/// In a line that reads from the right, a run such as "300 ,1987" holds its numbers and stops as they are seen. This
/// gives each its own run, so that they are put in order like the words.
pub(super) fn separate_numbers_and_stops(row: &[Run]) -> Vec<Run> {
    let is_latin = |run: Option<&Run>| {
        run.is_some_and(|run| run.text.contains(char::is_alphabetic) && !run.text.contains(is_right_to_left))
    };
    let (row, mut separate) = (with_stops_inside(row), Vec::new());
    for (at, run) in row.iter().enumerate() {
        if run.text.contains(is_right_to_left) {
            separate.push(run.clone());
            continue;
        }
        let has_words = is_latin(Some(run));
        let words: Vec<&str> = if has_words { vec![&run.text] } else { run.text.split_inclusive(' ').collect() };
        let letter_width = (run.right - run.left) / run.text.chars().count() as f32;
        let mut left = run.left;
        for word in words {
            let is_paired = word.matches(['(', '[']).count() == word.matches([')', ']']).count();
            let is_stop = |letter: char| ".,:;!?،؛؟".contains(letter) || (!is_paired && "()[]".contains(letter));
            // Within a stretch of Latin words, stops stand where they are read.
            let is_inner = |other: Option<usize>| has_words && is_latin(other.and_then(|other| row.get(other)));
            let whole = word.trim_end();
            let rest = if is_inner(at.checked_sub(1)) { whole } else { whole.trim_start_matches(is_stop) };
            let core = if is_inner(Some(at + 1)) { rest } else { rest.trim_end_matches(is_stop) };
            let stops = |stops: Option<&str>| stops.unwrap_or_default().chars().rev().collect();
            for text in [stops(whole.strip_suffix(rest)), core.to_owned(), stops(rest.strip_prefix(core))] {
                let right = left + letter_width * text.chars().count() as f32;
                separate.extend((!text.is_empty()).then_some(Run { text, left, right, ..*run }));
                left = right;
            }
            left += letter_width * (word.len() - whole.len()) as f32;
        }
    }
    separate
}

/// A stop may be drawn on its own, into a gap that was left for it between the words of a run.
fn with_stops_inside(row: &[Run]) -> Vec<Run> {
    let mut runs: Vec<Run> = Vec::new();
    for run in row {
        let is_stop = !run.text.contains(char::is_alphanumeric);
        let host =
            runs.last_mut().filter(|host| is_stop && run.right < host.right && host.text.contains(is_right_to_left));
        let place = host.and_then(|host| {
            let offset = (host.right - run.right) / (host.right - host.left) * host.text.len() as f32;
            let space = host
                .text
                .match_indices(' ')
                .map(|(at, _)| at)
                .chain([0])
                .min_by_key(|at| at.abs_diff(offset as usize))?;
            Some((host, space))
        });
        match place {
            Some((host, 0)) => host.text.insert_str(0, &format!("{} ", run.text.trim())),
            Some((host, space)) => host.text.insert_str(space, run.text.trim()),
            None => runs.push(run.clone()),
        }
    }
    runs
}

/// Some programs name a bracket by its shape and others by its meaning, so its place beside a word decides.
pub(super) fn with_brackets_facing_inward(text: &str) -> String {
    const PAIRS: [[char; 2]; 3] = [['(', ')'], ['[', ']'], ['«', '»']];
    let letters: Vec<char> = text.chars().collect();
    let is_word = |at: Option<usize>| {
        at.and_then(|at| letters.get(at)).is_some_and(|letter| letter.is_alphanumeric() || *letter == '%')
    };
    let turn = |(at, letter): (usize, &char)| match (
        PAIRS.iter().find(|pair| pair.contains(letter)),
        is_word(at.checked_sub(1)),
        is_word(Some(at + 1)),
    ) {
        (Some([opening, _]), false, true) => *opening,
        (Some([_, closing]), true, false) => *closing,
        _ => *letter,
    };
    letters.iter().enumerate().map(turn).collect()
}

/// Where a font gives a whole word to one glyph and nothing to the rest, pdf.js takes the rest's codes for letters.
fn stand_ins(glyphs: &[(String, u32)]) -> fnv::FnvHashSet<char> {
    let as_code = |(text, code): &(String, u32)| char::from_u32(*code).filter(|letter| text.chars().eq([*letter]));
    let codes: fnv::FnvHashSet<char> =
        glyphs.iter().filter_map(as_code).filter(|letter| *letter > 'ÿ' || letter.is_control()).collect();
    // In some fonts the codes really are the letters.
    if codes.iter().any(|letter| is_right_to_left(*letter)) { Default::default() } else { codes }
}
