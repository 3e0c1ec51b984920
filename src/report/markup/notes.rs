//! Footnotes: in the source list, in the margin, and opened with their context.

use super::{
    Element, Setting,
    body::{code, english},
    element,
};
use crate::{
    evidence::{Link, Origin, Quote, Surroundings},
    report::{
        Block, Footnote, Report, claims,
        wording::{self, Part, Phrase},
    },
};

impl Setting<'_> {
    /// What follows the text: a lesser notice of what it leaves unmet, the numbered source list, and the credit that licences ask for.
    pub fn sources(&self, report: &Report) -> Vec<Element> {
        let mut elements = Vec::from_iter(super::body::unmet(report, false));
        if report.footnotes.is_empty() {
            return elements;
        }
        let entries = report.numbered_footnotes().map(|(number, footnote)| {
            let item = element("li").children(footnote.entry());
            if self.interactive { item } else { item.set("id", &format!("footnote-{number}")) }
        });
        elements.push(element("h2").text(report.head.sources_heading()));
        elements.extend(report.head.reading_line().map(|line| english("p").class("hint").text(&line)));
        elements.push(element("ol").children(entries));
        elements.extend(Footnote::credits(&report.footnotes));
        elements
    }
}

impl Footnote {
    pub(in crate::report) fn entry(&self) -> Vec<Element> {
        self.parts().iter().map(|part| self::part(part, &self.origin, false)).collect()
    }

    pub(in crate::report) fn credits(footnotes: &[Self]) -> Vec<Element> {
        wording::credits(footnotes).iter().map(|credit| phrases(english("p").class("credit"), credit)).collect()
    }
}

/// A footnote with its quotes in their context, a link to the passage, and the works that the source itself cites.
pub fn card(footnotes: &[Footnote], number: usize) -> Vec<Element> {
    let Some(footnote) = wording::footnote(footnotes, number) else { return Vec::new() };
    let parts = footnote.parts();
    let mut elements = Vec::new();
    // Neighbouring quotes are each other's context, so they are shown as one passage.
    let follows = |a: &Part, b: &Part| matches!((a, b), (Part::Quote(a, _), Part::Quote(b, _)) if a.number.checked_add(1) == Some(b.number));
    for run in parts.chunk_by(follows) {
        elements.extend(match run {
            [Part::Quote(first, opening), .., Part::Quote(_, closing)] => {
                let texts = run
                    .iter()
                    .filter_map(|part| if let Part::Quote(quote, _) = part { Some(&*quote.text) } else { None });
                let whole = Quote { text: texts.collect::<Vec<_>>().join(" "), ..(*first).clone() };
                let around = Surroundings { after: closing.after.clone(), ..(*opening).clone() };
                Some(part(&Part::Quote(&whole, &around), &footnote.origin, true))
            }
            single => single.first().map(|single| part(single, &footnote.origin, true)),
        });
    }
    let passage = footnote.quotes.first().and_then(|(quote, _)| wording::address(&quote.link(&footnote.origin)?));
    elements.extend(passage.map(|address| english("p").child(link("Open this passage", &address))));
    let mut references: Vec<&Link> = footnote.quotes.iter().flat_map(|(_, around)| &around.references).collect();
    references.dedup();
    if !references.is_empty() {
        // Text, not links: nothing has fetched these addresses.
        let reference = |link: &Link| {
            let address = element("code").set("dir", "ltr").text(&link.url);
            element("li").set("dir", "auto").text(&link.text).text(" ").child(address)
        };
        elements.push(english("p").class("label").text("The source cites"));
        elements.push(element("ul").class("references").children(references.into_iter().map(reference)));
    }
    elements
}

/// The footnotes that a block is the first to cite, for its margin. `before` is the highest number cited earlier.
pub fn margin(footnotes: &[Footnote], before: usize, block: &Block) -> Vec<Element> {
    let note = |number: usize| {
        let footnote = wording::footnote(footnotes, number)?;
        // Drawn by the style sheet, so that copying or searching the page does not meet them twice.
        let quote = footnote.quotes.first().map_or("", |(quote, _)| &quote.text);
        let line = |text: &str| element("span").set("data-text", text);
        let title = if footnote.origin.retracted {
            format!("⚠ Retracted: {}", footnote.title())
        } else {
            footnote.title().into()
        };
        Some(element("div").set("data-footnote", &number.to_string()).child(line(&title)).child(line(quote)))
    };
    (before..block.last_footnote()).map_while(|index| note(index + 1)).collect()
}

impl Block {
    /// The highest footnote number that it cites, or 0.
    pub fn last_footnote(&self) -> usize {
        claims(std::slice::from_ref(self)).into_iter().flat_map(|claim| &claim.footnotes).copied().max().unwrap_or(0)
    }
}

fn part(part: &Part, origin: &Origin, in_context: bool) -> Element {
    match part {
        Part::Line(line) => phrases(element("p").class("origin"), line),
        Part::Warning(text) => english("p").class("warning").text(text),
        Part::Code(text) => code(text),
        Part::Quote(quote, around) => {
            let mut block = element("blockquote").set("dir", "auto");
            if !origin.language.is_empty() {
                block = block.set("lang", &origin.language);
            }
            if !in_context {
                return block.text(&quote.text);
            }
            let marked = element("mark").text(&quote.text);
            block.text(&format!("{} ", around.before)).child(marked).text(&format!(" {}", around.after))
        }
    }
}

fn phrases(parent: Element, phrases: &[Phrase]) -> Element {
    phrases.iter().fold(parent, |parent, phrase| match &phrase.address {
        Some(address) => parent.child(link(&phrase.text, address)),
        None => parent.text(&phrase.text),
    })
}

fn link(text: &str, address: &str) -> Element {
    let text = if text.trim().is_empty() { address } else { text };
    let page = address.split('#').next().unwrap_or(address);
    let link = element("a").set("href", address).set("data-page", page);
    link.set("target", "_blank").set("rel", "noreferrer").set("dir", "auto").text(text)
}
