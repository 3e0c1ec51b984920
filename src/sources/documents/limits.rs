//! Which files are taken, and what is said of the others.

use crate::ports::StoreError;

pub const MAX_FILE_MB: u64 = 50;
pub const MAX_DOCUMENTS: usize = 200;
/// The most that a DOCX or XLSX file may unpack to, and that a table may grow to with a header beside each cell.
pub const MAX_UNPACKED_MB: u64 = 250;
/// Counting the empty cells within a table.
pub const MAX_CELLS: usize = 10_000_000;
/// As in Excel.
pub const MAX_COLUMNS: usize = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pdf,
    Docx,
    Markdown,
    Text,
    Html,
    /// CSV or TSV, told apart by their content.
    Delimited,
    Xlsx,
}

pub const EXTENSIONS: [(&str, Format); 11] = [
    ("pdf", Format::Pdf),
    ("docx", Format::Docx),
    ("md", Format::Markdown),
    ("markdown", Format::Markdown),
    ("txt", Format::Text),
    ("html", Format::Html),
    ("htm", Format::Html),
    ("csv", Format::Delimited),
    ("tsv", Format::Delimited),
    ("xlsx", Format::Xlsx),
    ("xlsm", Format::Xlsx),
];

impl Format {
    pub fn of(name: &str) -> Option<Self> {
        let (_, extension) = name.trim_end().rsplit_once('.')?;
        EXTENSIONS.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).map(|(_, format)| *format)
    }

    /// Needs only a file's name and size, so a refusal comes before any of it is read.
    pub fn admit(name: &str, bytes: u64) -> Result<Self, Refusal> {
        let format = Self::of(name).ok_or(Refusal::Unsupported)?;
        match bytes {
            0 => Err(Refusal::Empty),
            _ if bytes > MAX_FILE_MB << 20 => Err(Refusal::TooLarge),
            _ => Ok(format),
        }
    }
}

/// Why a file was not added. Each message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Footnote does not read this kind of file. Save it as PDF, DOCX, Markdown, text, HTML, CSV, TSV or XLSX.")]
    Unsupported,
    #[error("The file is empty: it holds no text. Check that it was saved in full.")]
    Empty,
    #[error("The file is larger than the limit of {MAX_FILE_MB} MB. Split it and add the parts.")]
    TooLarge,
    #[error("The file unpacks to more than the limit of {MAX_UNPACKED_MB} MB. Split it and add the parts.")]
    Inflates,
    #[error("The file has more than the limit of {} million cells. Split it and add the parts.", MAX_CELLS / 1_000_000)]
    TooManyCells,
    #[error("A row has more than the limit of {MAX_COLUMNS} cells. If the file is no table, add it as text.")]
    TooWide,
    #[error(
        "The PDF has no text, so it is probably scanned. Run it through text recognition (OCR) and add the result."
    )]
    Scanned,
    #[error(
        "The PDF's fonts do not say which letters they draw. Run it through text recognition (OCR) and add the result."
    )]
    Unmapped,
    #[error("The file is protected by a password. Save a copy without one and add that.")]
    Password,
    #[error("The file is in an older Office format under a newer name. Open it and save it as DOCX or XLSX.")]
    OldOffice,
    #[error("The file is damaged, or is not what its name says ({0}). Open it in its own program and save it again.")]
    Damaged(String),
    #[error("The file is not UTF-8 text. Save it again as UTF-8 (in Excel, \"CSV UTF-8\").")]
    Encoding,
    #[error("A quotation mark on line {0} is never closed. Close or remove it and add the file again.")]
    OpenQuote(usize),
    #[error("The library holds its limit of {MAX_DOCUMENTS} documents. Delete one to make room.")]
    LibraryFull,
    #[error("Another tab is adding this document. It will be in the library once that tab has finished.")]
    Busy,
    #[error("The library holds a copy that this version cannot read. Delete that copy and add the file again.")]
    UnreadableCopy,
    #[error("It could not be kept, because {0}. Delete documents or runs that you no longer need, and try again.")]
    Store(#[from] StoreError),
}

impl Refusal {
    /// From an exception of pdf.js, as "Name: message".
    pub fn from_pdf_exception(exception: &str) -> Self {
        match exception.split_once(": ") {
            Some(("PasswordException", _)) => Self::Password,
            parts => Self::Damaged(parts.map_or(exception, |(_, message)| message).trim_end_matches('.').to_owned()),
        }
    }
}
