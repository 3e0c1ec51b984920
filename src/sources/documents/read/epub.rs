//! EPUB books: their chapters are HTML, read in the order of the spine.

use std::collections::{HashMap, HashSet};

use super::{
    archive::{self, part, resolve},
    damaged, html,
    xml::{attribute, descendants, parse},
};
use crate::{evidence::DocumentBuilder, sources::documents::Refusal};

pub(super) fn read(bytes: &[u8], builder: &mut DocumentBuilder) -> Result<(), Refusal> {
    let archive = &mut archive::open(bytes)?;
    let container = part(archive, "META-INF/container.xml")?;
    let container = parse(&container)?;
    let path = descendants(container.root(), "rootfile").find_map(|file| attribute(file, "full-path"));
    let path = path.ok_or_else(|| damaged("it holds no book"))?;
    let (package, encrypted) = (part(archive, path)?, part(archive, "META-INF/encryption.xml")?);
    let package = parse(&package)?;
    let items = descendants(package.root(), "item");
    let files: HashMap<&str, &str> =
        items.filter_map(|item| attribute(item, "id").zip(attribute(item, "href"))).collect();
    let mut seen = HashSet::new();
    for file in descendants(package.root(), "itemref").filter_map(|item| files.get(attribute(item, "idref")?)) {
        let name = resolve(path, file);
        if encrypted.contains(&name) {
            return Err(Refusal::Locked);
        }
        if archive.index_for_name(&name).is_none() {
            builder.remark(&format!("The chapter {name} is missing from the file."));
        } else if seen.insert(name.clone()) {
            // As HTML, XHTML's `<title/>` would never end, so the head is skipped.
            let chapter = part(archive, &name)?;
            builder.append(html(chapter.find("<body").and_then(|body| chapter.get(body..)).unwrap_or(&chapter)));
        }
    }
    Ok(())
}
