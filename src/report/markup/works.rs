//! The page's list of sources: one entry for each page or document, with its footnotes folded away.

use super::{Element, Setting, body::english, element, notes::phrases};
use crate::{
    evidence::{Origin, SourceKind},
    report::{
        Footnote, Report, WorkRead,
        wording::{self, Part, linked, plain},
    },
};

impl Setting<'_> {
    pub(super) fn works(&self, report: &Report) -> Vec<Element> {
        let works = wording::works(&report.footnotes);
        let citing = |is_its: &dyn Fn(&Origin) -> bool| -> Vec<(usize, &Footnote)> {
            report.numbered_footnotes().filter(|(_, footnote)| is_its(&footnote.origin)).collect()
        };
        let mut entries = Vec::new();
        for work in &works {
            let read = report.head.reading.iter().find(|read| read.source == work.id);
            let open = english("button").class("small").set("data-source", &work.id).text("Read the source");
            let entry = element("li").child(element("div").children(self.work(work, read))).child(open);
            entries.push(entry.children(self.folded(&citing(&|origin| origin.id == work.id))));
        }
        for (kind, name) in [(SourceKind::Calculation, "Calculations"), (SourceKind::Person, "Your own notes")] {
            let folded = self.folded(&citing(&|origin| origin.kind == kind));
            entries.extend(folded.map(|folded| element("li").child(english("b").text(name)).child(folded)));
        }
        // Two revisions of a page are still one source.
        let is_alike = |one: &Origin, other: &Origin| (one.kind, &one.locator) == (other.kind, &other.locator);
        let has_one = works.first().is_some_and(|first| works.iter().all(|work| is_alike(first, work)));
        let caution = has_one.then(|| english("p").class("hint").text("This report rests on a single source."));
        caution.into_iter().chain([element("ul").class("plain-list works").children(entries)]).collect()
    }

    /// A work's name with the way to the original, when and how much of it was read, and any warnings.
    pub fn work(&self, origin: &Origin, read: Option<&WorkRead>) -> Vec<Element> {
        let name = [linked(&origin.title, origin.url.as_deref()), plain(wording::details(origin, String::new()))];
        let date = wording::day(origin.retrieved).map(|day| format!("As it stood on {day}."));
        let share = read.map(|read| format!("The team read {} of it.", read.share()));
        let reading: Vec<String> = date.into_iter().chain(share).collect();
        let mut lines = vec![phrases(element("p").class("origin"), &name)];
        lines.extend((!reading.is_empty()).then(|| english("p").class("hint").text(&reading.join(" "))));
        lines.extend(wording::warnings(origin).map(|warning| self.part(&Part::Warning(warning), origin, false)));
        lines
    }

    fn folded(&self, footnotes: &[(usize, &Footnote)]) -> Option<Element> {
        let count = match footnotes.len() {
            0 => return None,
            1 => "1 footnote".to_owned(),
            many => format!("{many} footnotes"),
        };
        let item = |(number, footnote): &(usize, &Footnote)| {
            element("li").set("value", &number.to_string()).children(self.under_its_work(footnote))
        };
        let list = element("ol").children(footnotes.iter().map(item));
        Some(element("details").child(english("summary").text(&count)).child(list))
    }

    /// A footnote without what the entry of its work has said.
    fn under_its_work(&self, footnote: &Footnote) -> Vec<Element> {
        if !footnote.origin.kind.is_published() {
            return self.entry(footnote);
        }
        let sections = Some(footnote.sections()).filter(|sections| !sections.is_empty());
        let place = sections.map(|sections| Part::Line(vec![linked(&sections, footnote.link().as_deref())]));
        let quotes = footnote.quotes.iter().map(|(quote, around)| Part::Quote(quote, around));
        place.into_iter().chain(quotes).map(|part| self.part(&part, &footnote.origin, false)).collect()
    }
}
