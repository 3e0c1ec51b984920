//! The cited works in a citation style, as a page that keeps its italics when pasted into a word processor.

use chrono::Datelike;
use hayagriva::{
    BibliographyDriver, BibliographyRequest, CitationItem, CitationRequest, ElemChild, Entry, Formatted,
    archive::{ArchivedStyle, LOCALES},
    citationberg::{FontStyle, Locale, Style},
    types::{Date, EntryType, Person, QualifiedUrl},
};

use super::{
    ExportError,
    bibliography::{bare_doi, key, link, split_name},
    failed, html,
};
use crate::{
    evidence::{Origin, SourceKind},
    report::{
        markup::{Element, Node, element},
        wording::{RETRACTED, day},
    },
};

/// A style, and the heading that it gives its list.
pub type Named = (ArchivedStyle, &'static str);

pub const APA: Named = (ArchivedStyle::AmericanPsychologicalAssociation, "References");
pub const MLA: Named = (ArchivedStyle::ModernLanguageAssociation, "Works Cited");
pub const CHICAGO: Named = (ArchivedStyle::ChicagoAuthorDate, "References");

/// The library's own list of locales would link all of them, a megabyte. A test checks this place in it.
#[expect(clippy::indexing_slicing, reason = "the compiler checks the index of a constant")]
const US_ENGLISH: &[u8] = LOCALES[14];

/// The lists are in English, whatever the language of the works.
fn english() -> Result<Locale, ExportError> {
    ciborium::from_reader(US_ENGLISH).map_err(failed)
}

pub fn formatted(works: &[&Origin], (style, heading): Named) -> Result<String, ExportError> {
    let Style::Independent(style) = style.get() else { return Err(failed("the style is incomplete")) };
    let locales = [english()?];
    // Letters after equal dates are given in order of citation, and should follow the list's order.
    let mut works = works.to_vec();
    works.sort_by_key(|origin| origin.title.to_lowercase());
    let entries: Vec<Entry> = works.iter().enumerate().map(|(index, origin)| entry(origin, index)).collect();
    let mut driver = BibliographyDriver::new();
    for entry in &entries {
        driver.citation(CitationRequest::from_items(vec![CitationItem::with_entry(entry)], &style, &locales));
    }
    let rendered = driver.finish(BibliographyRequest::new(&style, None, &locales));
    let items = rendered.bibliography.ok_or_else(|| failed("the style has no list"))?.items;
    let paragraphs = items.iter().map(|item| {
        let paragraph = item.content.0.iter().fold(element("p").class("reference"), append);
        let retracted = entries.iter().zip(&works).any(|(entry, origin)| entry.key() == item.key && origin.retracted);
        if retracted { paragraph.text(" ").child(element("strong").text(RETRACTED)) } else { paragraph }
    });
    let article = element("article").class("report").child(element("h1").text(heading)).children(paragraphs);
    Ok(html::document(heading, "en", article))
}

fn append(parent: Element, child: &ElemChild) -> Element {
    match child {
        ElemChild::Text(Formatted { text, formatting })
        | ElemChild::Link { text: Formatted { text, formatting }, .. } => match formatting.font_style {
            FontStyle::Italic => parent.child(element("i").text(text)),
            FontStyle::Normal => continued(parent, text),
        },
        ElemChild::Elem(inner) => inner.children.0.iter().fold(parent, append),
        ElemChild::Markup(text) => parent.text(text),
        ElemChild::Transparent { .. } => parent,
    }
}

/// Chicago leaves a comma before the full stop when a paper has no volume.
fn continued(mut parent: Element, text: &str) -> Element {
    let Some(Node::Text(last)) = parent.children.last_mut() else { return parent.text(text) };
    *last = format!("{last}{text}").replace(",.", ".");
    parent
}

fn entry(origin: &Origin, index: usize) -> Entry {
    let (kind, container) = match origin.kind {
        SourceKind::Papers => (EntryType::Article, EntryType::Periodical),
        // As an encyclopedia entry, the library would print the wiki's name as a volume's title.
        SourceKind::Wiki | SourceKind::Samples | SourceKind::Web => (EntryType::Web, EntryType::Web),
        _ => (EntryType::Misc, EntryType::Misc),
    };
    let mut entry = Entry::new(&key(origin, index), kind);
    entry.set_title(origin.title.clone().into());
    if !origin.publisher.is_empty() {
        let mut parent = Entry::new("container", container);
        parent.set_title(origin.publisher.clone().into());
        entry.set_parents(vec![parent]);
    }
    if !origin.authors.is_empty() {
        entry.set_authors(origin.authors.iter().map(|name| person(name)).collect());
    }
    if let Some(year) = origin.year {
        entry.set_date(Date::from_year(year));
    }
    // Given a DOI and no volume, Chicago would call the paper "ahead of print".
    let doi = bare_doi(origin).map(|doi| format!("https://doi.org/{doi}"));
    if let Some(value) = doi.or_else(|| link(origin)).and_then(|link| link.parse().ok()) {
        // Months and days count from zero here.
        let visit_date = day(origin.retrieved).filter(|_| origin.doi.is_none()).map(|day| Date {
            month: day.month0().try_into().ok(),
            day: day.day0().try_into().ok(),
            ..Date::from_year(day.year())
        });
        entry.set_url(QualifiedUrl { value, visit_date });
    }
    if let Ok(language) = origin.language.parse() {
        entry.set_language(language);
    }
    entry
}

fn person(name: &str) -> Person {
    let (family, given) = split_name(name);
    let given_name = (!given.is_empty()).then(|| given.to_owned());
    Person { name: family.into(), given_name, prefix: None, suffix: None, comma_suffix: false, alias: None }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_one_locale_that_is_linked_is_us_english() {
        assert_eq!(super::english().unwrap().lang.unwrap().0, "en-US");
    }
}
