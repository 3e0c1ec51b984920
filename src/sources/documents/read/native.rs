//! Reads a file from disk as the page would, with Node in place of the pdf.js worker.

use std::{
    error::Error,
    fs::{self, File},
    path::Path,
    process::Command,
};

use super::{Reading, read};
use crate::sources::documents::{Format, Refusal};

pub fn read_file(path: &Path) -> Result<Reading, Box<dyn Error>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let bytes = match Format::admit(&name, fs::metadata(path)?.len())? {
        Format::Pdf => positioned_text(path)?,
        _ => fs::read(path)?,
    };
    Ok(read(&name, &bytes)?)
}

fn positioned_text(pdf: &Path) -> Result<Vec<u8>, Box<dyn Error>> {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("web/pdf-node.js");
    let output = Command::new("node").arg(script).stdin(File::open(pdf)?).output();
    let output = output.map_err(|error| format!("Reading a PDF here needs Node, which did not start: {error}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    match output.status.code() {
        Some(0) => Ok(output.stdout),
        Some(2) => Err(Refusal::from_pdf_exception(&complaint).into()),
        _ => Err(format!("Node could not run pdf.js: {complaint}").into()),
    }
}
