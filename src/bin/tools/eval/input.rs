//! Reads the files that the tools are given.

use std::{fs::File, io::read_to_string, path::Path};

use flate2::read::MultiGzDecoder;
use regex::{Regex, RegexBuilder};
use serde::{Deserialize, de::DeserializeOwned};

/// The file's text, unpacked if its name ends in `.gz`.
pub fn read_text(path: &Path) -> Result<String, String> {
    let gzipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let read = |file| if gzipped { read_to_string(MultiGzDecoder::new(file)) } else { read_to_string(file) };
    let text = File::open(path).and_then(read).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(text.trim_start_matches('\u{FEFF}').to_owned())
}

/// The rows of a JSON Lines file. `fields` says what a row holds, for the message about one that does not.
pub fn read_rows<T: DeserializeOwned>(file: &Path, fields: &str) -> Result<Vec<T>, String> {
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(read_text(file)?.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let unreadable =
            |error| format!("line {number} of {} should be a JSON object with {fields}: {error}", file.display());
        rows.push(serde_json::from_str(line).map_err(unreadable)?);
    }
    if rows.is_empty() { Err(format!("{} has no rows", file.display())) } else { Ok(rows) }
}

/// A regular expression that ignores case.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = regex::Error;

    fn try_from(pattern: String) -> Result<Self, Self::Error> {
        RegexBuilder::new(&pattern).case_insensitive(true).build().map(Self)
    }
}

/// `part` as a share of `whole`; 0 if there is nothing to count.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
