//! The cited works, for reference managers.

use chrono::Datelike;
use serde_json::{Value, json};

use super::one_line;
use crate::{
    evidence::{Origin, SourceKind},
    report::wording::{self, address, day},
};

/// A name as (family, given). A single word is all family name.
pub fn split_name(name: &str) -> (&str, &str) {
    let name = name.trim();
    if let Some((family, given)) = name.split_once(',') {
        return (family.trim(), given.trim());
    }
    // A particle in lower case, as in "Ludwig van Beethoven", belongs to the family name.
    let spaces = || name.match_indices(' ').map(|(at, _)| name.split_at(at));
    let split =
        spaces().find(|(_, rest)| rest.trim_start().starts_with(char::is_lowercase)).or_else(|| spaces().next_back());
    split.map_or((name, ""), |(given, family)| (family.trim(), given.trim()))
}

pub fn bare_doi(origin: &Origin) -> Option<&str> {
    origin.doi.as_deref().map(|doi| doi.trim_start_matches("https://doi.org/"))
}

pub fn link(origin: &Origin) -> Option<String> {
    address(origin.url.as_deref()?)
}

fn note(origin: &Origin) -> String {
    let revision = origin.revision.as_ref().filter(|_| origin.kind == SourceKind::Wiki);
    let notes = [
        origin.retracted.then(|| wording::RETRACTED.to_owned()),
        (origin.kind == SourceKind::Papers).then(|| wording::ABSTRACT_ONLY.to_owned()),
        revision.map(|revision| format!("Revision {revision}.")),
        origin.licence.as_ref().map(|licence| format!("Licence: {}.", licence.text)),
    ];
    notes.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// A key that is unique within the file.
pub fn key(origin: &Origin, index: usize) -> String {
    let name = origin.authors.first().map_or(origin.title.as_str(), |author| split_name(author).0);
    let letters: String = name.chars().filter(char::is_ascii_alphanumeric).take(16).collect();
    format!("{}-{}", if letters.is_empty() { "source".into() } else { letters.to_ascii_lowercase() }, index + 1)
}

pub fn bibtex(works: &[&Origin]) -> String {
    let entry = |(index, origin): (usize, &&Origin)| {
        let is_paper = origin.kind == SourceKind::Papers;
        let author = |name: &String| match split_name(name) {
            (family, "") => format!("{{{}}}", tex(family)),
            (family, given) => {
                format!("{{{}}}, {}", tex(family), tex(given).replace(" and ", " {and} ").replace(',', "{,}"))
            }
        };
        let verbatim = |text: &str| one_line(text).replace('{', "%7B").replace('}', "%7D").replace('\\', "%5C");
        let fields = [
            ("title", format!("{{{}}}", tex(&origin.title))),
            ("author", origin.authors.iter().map(author).collect::<Vec<_>>().join(" and ")),
            (if is_paper { "journal" } else { "howpublished" }, tex(&origin.publisher)),
            ("year", origin.year.iter().map(i32::to_string).collect()),
            ("doi", bare_doi(origin).map(verbatim).unwrap_or_default()),
            ("url", verbatim(&link(origin).unwrap_or_default())),
            ("urldate", day(origin.retrieved).iter().map(ToString::to_string).collect()),
            ("note", tex(&note(origin))),
        ];
        let filled = fields.iter().filter(|(_, value)| !value.is_empty());
        let lines: String = filled.map(|(name, value)| format!("  {name} = {{{value}}},\n")).collect();
        format!("@{}{{{},\n{lines}}}\n", if is_paper { "article" } else { "misc" }, key(origin, index))
    };
    works.iter().enumerate().map(entry).collect::<Vec<_>>().join("\n")
}

/// Braces become commands, because BibTeX counts even escaped ones.
fn tex(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => "\\textbackslash{}".into(),
        '{' => "\\textbraceleft{}".into(),
        '}' => "\\textbraceright{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '#' | '$' | '%' | '&' | '_' => format!("\\{c}"),
        _ => c.to_string(),
    };
    one_line(text).chars().map(escape).collect()
}

pub fn ris(works: &[&Origin]) -> String {
    let record = |origin: &&Origin| {
        let kind = match origin.kind {
            SourceKind::Papers => "JOUR",
            SourceKind::Wiki => "ENCYC",
            SourceKind::Web => "ELEC",
            _ => "GEN",
        };
        let author = |name: &String| match split_name(name) {
            (family, "") => ("AU", family.to_owned()),
            (family, given) => ("AU", format!("{family}, {given}")),
        };
        let mut fields = vec![("TY", kind.to_owned()), ("TI", origin.title.clone())];
        fields.extend(origin.authors.iter().map(author));
        fields.extend([
            ("T2", origin.publisher.clone()),
            ("PY", origin.year.iter().map(i32::to_string).collect()),
            ("DO", bare_doi(origin).unwrap_or_default().into()),
            ("UR", link(origin).unwrap_or_default()),
            ("Y2", day(origin.retrieved).iter().map(|day| day.to_string().replace('-', "/")).collect()),
            ("LA", origin.language.clone()),
            ("N1", note(origin)),
        ]);
        fields.retain(|(_, value)| !value.trim().is_empty());
        let lines: String = fields.iter().map(|(tag, value)| format!("{tag}  - {}\r\n", one_line(value))).collect();
        lines + "ER  - \r\n"
    };
    works.iter().map(record).collect()
}

pub fn csl_json(works: &[&Origin]) -> String {
    let item = |(index, origin): (usize, &&Origin)| {
        let kind = match origin.kind {
            SourceKind::Papers => "article-journal",
            SourceKind::Wiki => "entry-encyclopedia",
            SourceKind::Web => "webpage",
            _ => "document",
        };
        let author = |name: &String| match split_name(name) {
            (family, "") => json!({ "literal": family }),
            (family, given) => json!({ "family": family, "given": given }),
        };
        let accessed = day(origin.retrieved).map(|day| json!({ "date-parts": [[day.year(), day.month(), day.day()]] }));
        let mut item = json!({
            "id": key(origin, index),
            "type": kind,
            "title": origin.title,
            "author": origin.authors.iter().map(author).collect::<Vec<_>>(),
            "container-title": origin.publisher,
            "issued": origin.year.map(|year| json!({ "date-parts": [[year]] })),
            "accessed": accessed,
            "DOI": bare_doi(origin),
            "URL": link(origin),
            "language": origin.language,
            "note": note(origin),
        });
        if let Some(fields) = item.as_object_mut() {
            fields.retain(|_, value| !value.is_null() && *value != "" && *value != json!([]));
        }
        item
    };
    format!("{:#}\n", works.iter().enumerate().map(item).collect::<Value>())
}
