//! The head and the text of a report.

use super::{Element, chart, element};
use crate::report::{
    Answering, Block, Claim, MAX_LIST_DEPTH, Report, Row, Span, Verdict,
    wording::{NOT_DRAWN, REPAIRED, SIGNED_OFF},
};

/// What differs between the page and a file.
pub struct Setting<'a> {
    /// In the page a marker opens its footnote in place; in a file it links to the source list.
    pub interactive: bool,
    /// The MathML for some TeX, shown as a block or not. Without it the TeX is shown as written.
    pub formula: &'a dyn Fn(&str, bool) -> Option<Element>,
}

/// The tally, and what the report does not cover.
pub fn summary(report: &Report, busy: bool) -> Vec<Element> {
    let tally = report.tally();
    let line = match (busy, tally.total() - tally.unchecked) {
        (true, 0) => "Not checked yet".into(),
        (true, checked) => format!("{checked} of {} sentences checked so far", tally.total()),
        (false, _) => report.byline(),
    };
    let (first, rest) = line.split_at(line.find(" · ").unwrap_or(line.len()));
    let tone = match tally {
        _ if busy || tally.unchecked + tally.likely_supported > 0 && tally.need_a_look == 0 || tally.total() == 0 => {
            "tally"
        }
        _ if tally.need_a_look > 0 => "tally doubtful",
        _ => "tally sound",
    };
    let mut elements = vec![english("p").class(tone).child(element("strong").text(first)).text(rest)];
    elements.extend(unmet(report, true));
    elements
}

pub(super) fn unmet(report: &Report, is_top: bool) -> Option<Element> {
    let unmet = report.head.unmet_at(is_top);
    let items = unmet.iter().map(|unmet| element("li").set("dir", "auto").text(unmet));
    let title = element("p").text(report.head.unmet_heading());
    (!unmet.is_empty()).then(|| element("div").class("unmet").child(title).child(element("ul").children(items)))
}

/// An element for our own labels, which are in English whatever the report's language.
pub(super) fn english(tag: &'static str) -> Element {
    element(tag).set("lang", "en").set("dir", "ltr")
}

impl Setting<'_> {
    pub fn block(&self, block: &Block) -> Element {
        match block {
            Block::Heading { level, claim } => {
                let tag = match level {
                    ..=2 => "h2",
                    3 => "h3",
                    _ => "h4",
                };
                match claim.check.verdict {
                    Verdict::NoClaim => self.spans(element(tag), &claim.spans),
                    _ => self.claims(element(tag), std::slice::from_ref(claim)),
                }
            }
            Block::Paragraph(claims) => self.claims(element("p"), claims),
            Block::Quotation(claims) => {
                let words = self.claims(element("p").set("dir", "auto"), claims);
                match claims.iter().find_map(|claim| claim.answer.as_deref()) {
                    Some(answer) => answer_card(answer).child(words),
                    None => element("blockquote").child(words),
                }
            }
            Block::List { ordered, start, depth, items } => {
                let list = if *ordered { element("ol").set("start", &start.to_string()) } else { element("ul") };
                let items = items.iter().map(|claims| self.claims(element("li"), claims));
                list.class(&format!("depth-{}", MAX_LIST_DEPTH.min(*depth))).children(items)
            }
            Block::Table { headers, rows } => self.table(headers, rows),
            Block::Code { text, .. } => code(text),
            Block::Formula(tex) => scrolling("Formula").child(self.formula(tex, true)),
            Block::Chart(data) => {
                let values = element("details").child(english("summary").text("Values and their sources"));
                let (drawing, values) = match data.is_sound() {
                    true => (chart::draw(data), values),
                    false => (Some(english("p").class("hint").text(NOT_DRAWN)), values.set("open", "")),
                };
                element("figure")
                    .class("chart")
                    .child(element("figcaption").text(&data.title))
                    .children(drawing)
                    .child(values.child(self.block(&data.table())))
            }
        }
    }

    fn table(&self, headers: &[Vec<Span>], rows: &[Row]) -> Element {
        let header = |spans: &Vec<Span>| match spans.iter().all(|span| span.text().is_empty()) {
            true => element("td"),
            false => self.spans(element("th").set("scope", "col"), spans),
        };
        let row = |row: &Row| {
            let mut cells: Vec<Element> = row.cells.iter().map(|cell| self.spans(element("td"), cell)).collect();
            let last = cells.pop().map(|cell| self.marks(cell, &row.claim));
            checked(element("tr"), &row.claim).children(cells).children(last)
        };
        let head = element("thead").child(element("tr").children(headers.iter().map(header)));
        scrolling("Table").child(element("table").child(head).child(element("tbody").children(rows.iter().map(row))))
    }

    pub fn claims(&self, parent: Element, claims: &[Claim]) -> Element {
        claims.iter().fold(parent, |parent, claim| {
            let words = match (claim.check.verdict, claim.spans.as_slice()) {
                (Verdict::Verbatim, [Span::Text(quote)]) => self.verbatim(quote, claim.answer.as_deref()),
                (_, spans) => self.spans(element("span").class("words"), spans),
            };
            parent.child(self.marks(checked(element("span"), claim).child(words), claim)).text(" ")
        })
    }

    fn verbatim(&self, quote: &str, answer: Option<&Answering>) -> Element {
        let words = element("span").class("words");
        let pieces = answer.and_then(|Answering { marked, .. }| {
            Some((quote.get(..marked.start)?, quote.get(marked.clone())?, quote.get(marked.end..)?))
        });
        let Some((before, marked, after)) = pieces else { return self.quoted(words, quote) };
        self.quoted(self.quoted(words, before).child(self.quoted(element("mark"), marked)), after)
    }

    fn marks(&self, mut parent: Element, claim: &Claim) -> Element {
        if !claim.footnotes.is_empty() {
            let markers = claim.footnotes.iter().map(|number| self.marker(&number.to_string()));
            let class = if claim.brackets_markers() { "markers bracketed" } else { "markers" };
            parent = parent.child(element("sup").class(class).children(markers));
        }
        if claim.check.verdict == Verdict::Supported {
            let label = Verdict::Supported.label();
            parent = parent.child(english("span").class("tick").set("role", "img").set("aria-label", label));
        }
        if self.interactive {
            parent = parent.children(signs(claim));
        }
        match claim.remark() {
            Some(remark) => parent.text(" ").child(english("small").class("remark").text(&remark)),
            None => parent,
        }
    }

    fn marker(&self, number: &str) -> Element {
        let marker = match self.interactive {
            // Not a <button>, which would not flow with the line as a word does.
            true => element("span").set("role", "button").set("tabindex", "0").set("aria-haspopup", "dialog"),
            false => element("a").set("href", &format!("#footnote-{number}")),
        };
        marker
            .class("marker")
            .set("data-footnote", number)
            .set("aria-label", &format!("Footnote {number}"))
            .text(number)
    }

    fn spans(&self, parent: Element, spans: &[Span]) -> Element {
        spans.iter().fold(parent, |parent, span| match span {
            Span::Text(text) => parent.text(text),
            Span::Emphasis(text) => parent.child(element("em").text(text)),
            Span::Strong(text) => parent.child(element("strong").text(text)),
            Span::Code(text) => parent.child(element("code").set("dir", "ltr").text(text)),
            Span::Formula(tex) => parent.child(self.formula(tex, false)),
        })
    }

    pub(super) fn formula(&self, tex: &str, display: bool) -> Element {
        (self.formula)(tex, display).unwrap_or_else(|| element("code").set("dir", "ltr").text(tex))
    }
}

fn answer_card(Answering { is_likely, place, lead_in, .. }: &Answering) -> Element {
    let label = english("strong").text(if *is_likely { "Answer" } else { "Likeliest answer" });
    let lead_in = (!lead_in.is_empty()).then(|| element("p").class("lead-in").set("dir", "auto").text(lead_in));
    let heading = element("p").class("hint").child(label).text(" · ").child(element("bdi").text(place));
    element("blockquote").class("answer").child(heading).children(lead_in)
}

pub(super) fn code(text: &str) -> Element {
    element("pre").set("dir", "ltr").child(element("code").text(text.trim_end()))
}

/// A box that scrolls sideways, by keyboard too.
pub(super) fn scrolling(name: &str) -> Element {
    element("div").class("scrolls").set("role", "group").set("aria-label", name).set("tabindex", "0")
}

fn checked(holder: Element, claim: &Claim) -> Element {
    let class = match claim.check.verdict {
        Verdict::Unchecked => "claim unchecked",
        Verdict::Contradicted => "claim doubtful contradicted",
        Verdict::Unsure => "claim unsure",
        verdict if verdict.needs_a_look() => "claim doubtful",
        Verdict::NoClaim => "claim no-claim",
        _ => "claim",
    };
    let holder = holder.class(class).set("data-verdict", claim.check.verdict.label());
    // The worksheet finds the sentence of its nth row by counting these.
    if claim.text.is_empty() { holder } else { holder.set("data-claim", "") }
}

/// What stands for a sentence's remark where a worksheet gives the rest. The style sheet shows one or the other.
fn signs(claim: &Claim) -> Vec<Element> {
    let sign = |class: &str, label: &str, more: &str| {
        english("span").class(&format!("sign {class}")).set("role", "img").set("aria-label", label).set("title", more)
    };
    let verdict = claim.check.verdict;
    let mut signs = Vec::from_iter(claim.verdict_remark().map(|more| sign(sign_of(verdict), verdict.label(), &more)));
    signs.extend(claim.repair.is_some().then(|| sign("is-repaired", REPAIRED, REPAIRED)));
    signs.extend(claim.signed_off.then(|| sign("is-signed", SIGNED_OFF, SIGNED_OFF)));
    signs
}

/// The class that gives a verdict its shape and colour.
pub(super) fn sign_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Supported => "is-supported",
        Verdict::Contradicted => "is-contradicted",
        Verdict::Partly | Verdict::NotFound | Verdict::Doubtful => "is-doubted",
        Verdict::LikelySupported => "is-likely",
        Verdict::LikelyContradicted => "is-unlikely",
        Verdict::Unsure => "is-unsure",
        Verdict::Unchecked => "is-unchecked",
        Verdict::Inferred => "is-inferred",
        Verdict::Yours => "is-yours",
        Verdict::NoClaim | Verdict::Verbatim => "",
    }
}
