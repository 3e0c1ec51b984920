//! The most tokens that a text can be, whichever tokenizer counts it. `docs/models.md` says how this was measured.

/// Weights are in quarters of a token.
const TOKEN: u64 = 4;
/// A longer run of letters is less like a word than like a code, and may take a token for each.
const LONGEST_WORD: usize = 12;

pub fn most_tokens(text: &str) -> u64 {
    let (mut quarters, mut letters, mut previous) = (0, 0, '\n');
    for character in text.chars() {
        quarters += match character {
            'a'..='z' if (1..LONGEST_WORD).contains(&letters) => 2,
            // A space and the letter after it are one token, and the space was counted.
            'a'..='z' | 'A'..='Z' if previous == ' ' => 0,
            // Small Greek and Cyrillic letters, Hebrew and Arabic.
            'ά'..='ώ' | 'а'..='я' | '\u{5D0}'..='\u{5EA}' | '\u{621}'..='\u{64A}' => 5,
            // Devanagari and kana.
            '\u{900}'..='\u{97F}' | '\u{3040}'..='\u{30FF}' => 6,
            // Bengali, Tamil and Thai.
            '\u{980}'..='\u{9FF}' | '\u{B80}'..='\u{BFF}' | '\u{E00}'..='\u{E7F}' => 9,
            // No token is shorter than a byte, and many tokenizers give each digit its own.
            _ => TOKEN * character.len_utf8() as u64,
        };
        letters = if character.is_ascii_alphabetic() { letters + 1 } else { 0 };
        previous = character;
    }
    quarters.div_ceil(TOKEN)
}
