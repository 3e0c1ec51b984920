//! Reads the files that the tools are given.

use std::{fs::File, io::read_to_string, path::Path};

use flate2::read::MultiGzDecoder;

/// The file's text, unpacked if its name ends in `.gz`.
pub fn read_text(path: &Path) -> Result<String, String> {
    let gzipped = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let read = |file| if gzipped { read_to_string(MultiGzDecoder::new(file)) } else { read_to_string(file) };
    let text = File::open(path).and_then(read).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    Ok(text.trim_start_matches('\u{FEFF}').to_owned())
}

/// `part` as a share of `whole`; 0 if there is nothing to count.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}
