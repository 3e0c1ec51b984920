//! Reads the labelled fields and lists of the product's prompts.

use footnote::evidence::best_share;

pub struct Prompt<'a>(pub &'a str);

impl<'a> Prompt<'a> {
    pub fn field(&self, label: &str) -> &'a str {
        self.0.lines().find_map(|line| line.strip_prefix(label)?.strip_prefix(": ")).unwrap_or_default()
    }

    pub fn number(&self, label: &str) -> usize {
        self.field(label).split([',', ' ']).next().and_then(|number| number.parse().ok()).unwrap_or(0)
    }

    pub fn block(&self, label: &str) -> &'a str {
        let rest = self.0.split_once(&format!("{label}:\n\"\"\"\n")).map_or("", |(_, rest)| rest);
        rest.split_once("\n\"\"\"").map_or("", |(block, _)| block)
    }

    /// Lines such as `(2) text`.
    pub fn items(&self) -> Vec<(usize, &'a str)> {
        self.numbered('(', ") ")
    }

    /// Lines such as `[2] text`, without the product's asides.
    pub fn notes(&self) -> Vec<(usize, &'a str)> {
        let bare = |text: &'a str| {
            [" (from a table", " (output of", " (the person's"]
                .iter()
                .fold(text, |text, aside| text.split(aside).next().unwrap())
        };
        self.numbered('[', "] ").into_iter().map(|(number, text)| (number, bare(text))).collect()
    }

    fn numbered(&self, open: char, close: &str) -> Vec<(usize, &'a str)> {
        let item = |line: &'a str| {
            let (number, text) = line.strip_prefix(open)?.split_once(close)?;
            Some((number.parse().ok()?, text))
        };
        self.0.lines().filter_map(item).collect()
    }
}

/// The share of `text`'s words that `within` holds.
pub fn share(text: &str, within: &str) -> f32 {
    best_share(text, &[within])
}

/// The opening of `text`, in whole words where it has spaces, and without the mark that ends it.
pub fn opening(text: &str, characters: usize) -> &str {
    let cut = match text.char_indices().nth(characters) {
        Some((end, _)) => text[..end].rsplit_once(' ').map_or(&text[..end], |(words, _)| words),
        None => text,
    };
    cut.trim_end_matches(['.', '。', ',', ';', ':', ' '])
}

/// The cells of a table row that was flattened to `Header: cell; Header: cell`.
pub fn cells(row: &str) -> Option<Vec<(&str, &str)>> {
    row.split("; ").map(|cell| cell.split_once(": ")).collect::<Option<Vec<_>>>().filter(|cells| cells.len() > 2)
}
