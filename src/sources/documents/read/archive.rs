//! The zip archive around an Office file or an EPUB.

use std::io::{Cursor, Read, copy, sink};

use zip::ZipArchive;

use super::{composed, damaged};
use crate::sources::documents::{MAX_UNPACKED_MB, Refusal};

/// How both the older Office formats and a file with a password begin.
const COMPOUND_FILE: [u8; 4] = [0xD0, 0xCF, 0x11, 0xE0];

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn is_compound_file(bytes: &[u8]) -> bool {
    bytes.starts_with(&COMPOUND_FILE)
}

/// The text of an XML part. A part that is absent reads as an empty element.
pub(super) fn part(archive: &mut Archive, name: &str) -> Result<String, Refusal> {
    let Ok(mut part) = archive.by_name(name) else { return Ok("<absent/>".to_owned()) };
    let mut bytes = Vec::new();
    part.read_to_end(&mut bytes).map_err(damaged)?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed { Err(damaged("its text cannot be decoded")) } else { Ok(composed(&text)) }
}

/// The name of the part that a link in the part `from` leads to.
pub(super) fn resolve(from: &str, link: &str) -> String {
    let mut path: Vec<&str> = if link.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    path.pop();
    let link = percent_encoding::percent_decode_str(link).decode_utf8_lossy();
    for step in link.split('/') {
        match step {
            ".." => drop(path.pop()),
            "" | "." => {}
            name => path.push(name),
        }
    }
    path.join("/")
}

/// A link from one part of an Office file to another.
pub(super) struct Relationship {
    pub id: String,
    /// The last word of its type, such as "slide".
    pub kind: String,
    pub part: String,
}

pub(super) fn relationships(archive: &mut Archive, from: &str) -> Result<Vec<Relationship>, Refusal> {
    let file = from.rsplit('/').next().unwrap_or(from);
    let text = part(archive, &resolve(from, &format!("_rels/{file}.rels")))?;
    let relationship = |node: roxmltree::Node| {
        let kind = node.attribute("Type")?.rsplit('/').next()?.to_owned();
        Some(Relationship {
            id: node.attribute("Id")?.to_owned(),
            kind,
            part: resolve(from, node.attribute("Target")?),
        })
    };
    Ok(super::xml::parse(&text)?.root_element().children().filter_map(relationship).collect())
}

/// Makes sure that unpacking all of `bytes` is safe.
pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>, Refusal> {
    if is_compound_file(bytes) {
        let stream: Vec<u8> = "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
        let encrypted = bytes.windows(stream.len()).any(|window| window == stream);
        return Err(if encrypted { Refusal::Password } else { Refusal::OldOffice });
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut left = MAX_UNPACKED_MB << 20;
    if archive.decompressed_size().is_some_and(|declared| declared > left.into()) {
        return Err(Refusal::Inflates);
    }
    // The sizes that an archive declares may be false.
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let declared = part.size();
        left = left.checked_sub(declared).ok_or(Refusal::Inflates)?;
        if copy(&mut part.take(declared + 1), &mut sink()).map_err(damaged)? > declared {
            return Err(damaged("a part unpacks to more than its stated size"));
        }
    }
    Ok(archive)
}
