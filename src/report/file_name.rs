//! Names for downloaded files.

const MAX_STEM_BYTES: usize = 60;

/// A short name that recalls the question and is legal on Windows, macOS and Linux.
pub fn file_name(question: &str, extension: &str) -> String {
    let separates = |c: char| {
        let invisible_or_punctuation = matches!(c, '\u{2000}'..='\u{206f}' | '\u{3000}'..='\u{3003}' | '\u{feff}');
        let mark =
            if c.is_ascii() { !c.is_ascii_alphanumeric() } else { "¿¡«»？！：，؟،\u{61c}".contains(c) };
        c.is_control() || c.is_whitespace() || invisible_or_punctuation || mark
    };
    let question = question.replace(['\'', '’'], "").to_lowercase();
    let whole = question.split(separates).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let (mut stem, cut) = whole.split_at(whole.floor_char_boundary(MAX_STEM_BYTES));
    if !cut.is_empty() && !cut.starts_with('-') {
        stem = stem.rsplit_once('-').map(|(words, _)| words).filter(|words| words.len() > 20).unwrap_or(stem);
    }
    match stem.trim_end_matches('-') {
        "" => format!("report.{extension}"),
        stem if is_device(stem) => format!("{stem}-report.{extension}"),
        stem => format!("{stem}.{extension}"),
    }
}

/// Windows keeps these names for devices, whatever the extension.
fn is_device(stem: &str) -> bool {
    ["con", "prn", "aux", "nul", "com", "lpt"].contains(&stem.trim_end_matches(char::is_numeric))
}
