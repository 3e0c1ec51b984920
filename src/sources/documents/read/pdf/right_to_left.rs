//! Arabic and Hebrew, which a PDF draws from the left.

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
pub(super) fn repair<'a>(texts: impl Iterator<Item = &'a mut String>, glyphs: &[(String, u32)]) {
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
}

/// Where a font gives a whole word to one glyph and nothing to the rest, pdf.js takes the rest's codes for letters.
fn stand_ins(glyphs: &[(String, u32)]) -> fnv::FnvHashSet<char> {
    let as_code = |(text, code): &(String, u32)| char::from_u32(*code).filter(|letter| text.chars().eq([*letter]));
    let codes: fnv::FnvHashSet<char> = glyphs.iter().filter_map(as_code).filter(|letter| *letter > 'ÿ').collect();
    // In some fonts the codes really are the letters.
    if codes.iter().any(|letter| is_right_to_left(*letter)) { Default::default() } else { codes }
}
