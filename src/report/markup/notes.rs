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

/// What the readers of sources put around a formula.
pub(super) const TEX_OPENS: &str = "\\(";
pub(super) const TEX_CLOSES: &str = "\\)";

impl Setting<'_> {
    /// What follows the text: a lesser notice of what it leaves unmet, the sources, and the credit that licences ask
    /// for. The page lists them by work, and a file by number.
    pub fn sources(&self, report: &Report) -> Vec<Element> {
        let mut elements = Vec::from_iter(super::body::unmet(report, false));
        if report.footnotes.is_empty() {
            return elements;
        }
        elements.push(element("h2").text(report.head.sources_heading()));
        if self.interactive {
            elements.extend(self.works(report));
        } else {
            let entries = report.numbered_footnotes().map(|(number, footnote)| {
                element("li").children(self.entry(footnote)).set("id", &format!("footnote-{number}"))
            });
            elements.extend(report.head.reading_line().map(|line| english("p").class("hint").text(&line)));
            elements.push(element("ol").children(entries));
        }
        elements.extend(Footnote::credits(&report.footnotes));
        elements
    }

    pub(in crate::report) fn entry(&self, footnote: &Footnote) -> Vec<Element> {
        footnote.parts().iter().map(|part| self.part(part, &footnote.origin, false)).collect()
    }

    /// Adds a source's words to `parent`, with their formulas typeset.
    pub fn quoted(&self, mut parent: Element, mut text: &str) -> Element {
        while let Some((before, rest)) = text.split_once(TEX_OPENS)
            && let Some((tex, after)) = rest.split_once(TEX_CLOSES)
        {
            parent = parent.text(before).child(self.formula(tex, false));
            text = after;
        }
        parent.text(text)
    }

    /// A footnote's quotes, each marked between the sentences around it.
    pub fn in_context(&self, footnote: &Footnote) -> Vec<Element> {
        self.passages(
            footnote.quotes.iter().map(|(quote, around)| Part::Quote(quote, around)).collect(),
            &footnote.origin,
        )
    }

    /// A footnote with its quotes in their context, a link to the passage, and the works that the source itself cites.
    pub fn card(&self, footnote: &Footnote) -> Vec<Element> {
        let mut elements = self.passages(footnote.parts(), &footnote.origin);
        elements.extend(footnote.link().map(|address| english("p").child(link("Open this passage", &address))));
        elements.extend(references(footnote));
        elements
    }

    fn passages(&self, parts: Vec<Part>, origin: &Origin) -> Vec<Element> {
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
                    Some(self.part(&Part::Quote(&whole, &around), origin, true))
                }
                single => single.first().map(|single| self.part(single, origin, true)),
            });
        }
        elements
    }

    pub(super) fn part(&self, part: &Part, origin: &Origin, in_context: bool) -> Element {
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
                    return self.quoted(block, &quote.text);
                }
                let marked = self.quoted(element("mark"), &quote.text);
                let block = self.quoted(block, &format!("{} ", around.before)).child(marked);
                self.quoted(block, &format!(" {}", around.after))
            }
        }
    }
}

impl Footnote {
    pub(in crate::report) fn credits(footnotes: &[Self]) -> Vec<Element> {
        wording::credits(footnotes).iter().map(|credit| phrases(english("p").class("credit"), credit)).collect()
    }
}

fn references(footnote: &Footnote) -> Vec<Element> {
    let mut elements = Vec::new();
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
        // A style sheet cannot typeset, so the words stop at the first formula.
        let quote = footnote.quotes.first().map_or("", |(quote, _)| &quote.text);
        let quote = quote.split_once(TEX_OPENS).map_or_else(|| quote.to_owned(), |(words, _)| format!("{words}…"));
        let line = |text: &str| element("span").set("data-text", text);
        let title = if footnote.origin.retracted {
            format!("⚠ Retracted: {}", footnote.title())
        } else {
            footnote.title().into()
        };
        Some(element("div").set("data-footnote", &number.to_string()).child(line(&title)).child(line(&quote)))
    };
    (before..block.last_footnote()).map_while(|index| note(index + 1)).collect()
}

impl Block {
    /// The highest footnote number that it cites, or 0.
    pub fn last_footnote(&self) -> usize {
        claims(std::slice::from_ref(self)).into_iter().flat_map(|claim| &claim.footnotes).copied().max().unwrap_or(0)
    }
}

pub(super) fn phrases(parent: Element, phrases: &[Phrase]) -> Element {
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
