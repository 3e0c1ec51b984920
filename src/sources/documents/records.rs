//! A document as records of the durable store, each small enough to handle between two frames.
//! `docs/documents.md` describes the format.

use serde::{Deserialize, Serialize};

use super::index;
use crate::evidence::{Document, Origin, Section, Sentence, Table};

const PLAIN_VERSION: u32 = 1;
/// The document has a folded table, which a reader of the plain version would take for an empty one.
const FOLDED_VERSION: u32 = 2;
/// A piece is closed once it holds this much.
const PIECE_BYTES: usize = 64 << 10;
/// Roughly what JSON adds to each part of a piece.
const PART_BYTES: usize = 48;

pub(super) const ENTRIES: &str = "library/entry/";
const PIECES: &str = "library/text/";
pub(super) const UNFINISHED: &str = "library/unfinished/";

pub(super) fn pieces_prefix(id: &str) -> String {
    format!("{PIECES}{id}/")
}

/// The id of the document that a record belongs to.
pub(super) fn owner(key: &str) -> &str {
    key.strip_prefix(PIECES).map_or(key.rsplit('/').next(), |rest| rest.split('/').next()).unwrap_or_default()
}

/// A key and its value.
pub type Record = (String, String);

/// What the library knows of a document without loading it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    version: u32,
    pub origin: Origin,
    pub sentences: usize,
    pub tables: usize,
    /// The origin's remarks, and what will be asked before a calculation.
    pub remarks: Vec<String>,
    pub(super) pieces: usize,
}

impl Entry {
    /// `None` for an entry that is damaged, or that another version wrote.
    pub fn parse(json: &str) -> Option<Self> {
        serde_json::from_str::<Self>(json).ok().filter(|entry| [PLAIN_VERSION, FOLDED_VERSION].contains(&entry.version))
    }

    pub(super) fn is_folded(&self) -> bool {
        self.version == FOLDED_VERSION
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Piece {
    sections: Vec<Section>,
    sentences: Vec<Sentence>,
    /// Further rows of the last table of the pieces before.
    rows: Vec<Vec<String>>,
    tables: Vec<Table>,
}

impl Piece {
    pub fn append_to(self, document: &mut Document) {
        document.sections.extend(self.sections);
        document.sentences.extend(self.sentences);
        if let Some(table) = document.tables.last_mut() {
            table.rows.extend(self.rows);
        }
        document.tables.extend(self.tables);
    }
}

/// Hands each record of `document` to `emit`, and gives the entry that makes them part of the library.
pub fn pack(document: Document, remarks: Vec<String>, emit: &mut dyn FnMut(Record)) -> Entry {
    index::shards(&document).for_each(&mut *emit);
    let version = if document.is_folded() { FOLDED_VERSION } else { PLAIN_VERSION };
    let (sentence_count, table_count) = (document.unfolded().count(), document.tables.len());
    let Document { origin, sections, sentences, tables, .. } = document;
    let prefix = pieces_prefix(&origin.id);
    let mut packer = Packer { prefix, piece: Piece::default(), bytes: 0, pieces: 0, emit };
    for section in sections {
        packer.room_for(section.heading.len()).sections.push(section);
    }
    for sentence in sentences {
        let references: usize = sentence.references.iter().map(|link| link.text.len() + link.url.len()).sum();
        packer.room_for(sentence.text.len() + references).sentences.push(sentence);
    }
    let size = |cells: &[String]| cells.iter().map(|cell| cell.len() + 3).sum();
    for mut table in tables {
        let rows = std::mem::take(&mut table.rows);
        packer.room_for(size(&table.headers)).tables.push(table);
        for row in rows {
            let piece = packer.room_for(size(&row));
            piece.tables.last_mut().map_or(&mut piece.rows, |table| &mut table.rows).push(row);
        }
    }
    packer.close();
    Entry { version, origin, sentences: sentence_count, tables: table_count, remarks, pieces: packer.pieces }
}

struct Packer<'a> {
    prefix: String,
    piece: Piece,
    bytes: usize,
    pieces: usize,
    emit: &'a mut dyn FnMut(Record),
}

impl Packer<'_> {
    fn room_for(&mut self, bytes: usize) -> &mut Piece {
        if self.bytes >= PIECE_BYTES {
            self.close();
        }
        self.bytes += bytes + PART_BYTES;
        &mut self.piece
    }

    fn close(&mut self) {
        let json = serde_json::to_string(&std::mem::take(&mut self.piece)).unwrap_or_default();
        (self.emit)((format!("{}{}", self.prefix, self.pieces), json));
        self.pieces += 1;
        self.bytes = 0;
    }
}
