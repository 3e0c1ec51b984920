//! The zip archive around a DOCX or XLSX file.

use std::io::{Cursor, Read, copy, sink};

use zip::ZipArchive;

use super::damaged;
use crate::sources::documents::{MAX_UNPACKED_MB, Refusal};

/// How both the older Office formats and a file with a password begin.
const COMPOUND_FILE: [u8; 4] = [0xD0, 0xCF, 0x11, 0xE0];

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Makes sure that unpacking all of `bytes` is safe.
pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>, Refusal> {
    if bytes.starts_with(&COMPOUND_FILE) {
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
