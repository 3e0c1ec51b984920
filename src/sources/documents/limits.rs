//! Which files are taken, and what is said of the others.

use crate::{evidence::Table, ports::StoreError};

pub const MAX_FILE_MB: u64 = 50;
pub const MAX_DOCUMENTS: usize = 200;
/// The most that an Office file or an EPUB may unpack to, and that a table may grow to with a header beside each cell.
pub const MAX_UNPACKED_MB: u64 = 250;
/// Counting the empty cells within a table.
pub const MAX_CELLS: usize = 10_000_000;
/// As in Excel.
pub const MAX_COLUMNS: usize = 16_384;

/// What the tables of one calculation may hold together, for the sandbox to take them within its time and memory.
pub const MAX_CELLS_FOR_CODE: usize = 1_000_000;

pub fn cell_count(table: &Table) -> usize {
    let width = table.rows.iter().map(Vec::len).max().unwrap_or(0);
    table.rows.len().saturating_mul(width)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Pdf,
    Docx,
    Pptx,
    Epub,
    Markdown,
    Text,
    Html,
    /// CSV or TSV, told apart by their content.
    Delimited,
    Xlsx,
    Xls,
    Ods,
    Unsupported,
}

/// A file under any other name is read as plain text.
const EXTENSIONS: [(&str, Format); 11] = [
    ("pdf", Format::Pdf),
    ("docx docm", Format::Docx),
    ("pptx pptm", Format::Pptx),
    ("epub", Format::Epub),
    ("md markdown", Format::Markdown),
    ("html htm xhtml", Format::Html),
    ("csv tsv", Format::Delimited),
    ("xlsx xlsm", Format::Xlsx),
    ("xls", Format::Xls),
    ("ods", Format::Ods),
    ("doc ppt rtf odt odp xlsb pages numbers zip png jpg jpeg gif webp heic svg mp3 mp4", Format::Unsupported),
];

impl Format {
    pub fn of(name: &str) -> Self {
        let extension = name.trim_end().rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_listed = |known: &str| known.split(' ').any(|known| known.eq_ignore_ascii_case(extension));
        EXTENSIONS.iter().find(|(known, _)| is_listed(known)).map_or(Self::Text, |(_, format)| *format)
    }

    /// Needs only a file's name and size, so a refusal comes before any of it is read.
    pub fn admit(name: &str, bytes: u64) -> Result<Self, Refusal> {
        match Self::of(name) {
            Self::Unsupported => Err(Refusal::Unsupported),
            _ if bytes == 0 => Err(Refusal::Empty),
            _ if bytes > MAX_FILE_MB << 20 => Err(Refusal::TooLarge),
            format => Ok(format),
        }
    }

    pub(super) fn is_workbook(self) -> bool {
        matches!(self, Self::Xlsx | Self::Xls | Self::Ods)
    }

    pub(super) fn is_sheet(self) -> bool {
        self == Self::Delimited || self.is_workbook()
    }
}

/// Why a file was not added. Each message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("Footnote does not read this kind of file. Save it as PDF, DOCX, PPTX, XLSX, CSV, HTML or plain text.")]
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
    #[error("The file is in an older Office format under a newer name. Open it and save it as DOCX, PPTX or XLSX.")]
    OldOffice,
    #[error("The file is damaged, or is not what its name says ({0}). Open it in its own program and save it again.")]
    Damaged(String),
    #[error("The book is locked against copying (DRM). Add a copy without that lock.")]
    Locked,
    #[error(
        "The file is not text in any encoding that could be recognised. Save it again as UTF-8 (in Excel, \"CSV UTF-8\")."
    )]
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
