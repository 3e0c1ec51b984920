//! A claim as a row of the worksheet, and what the row shows once it is opened.

use super::{
    Element, Setting,
    body::{english, sign_of},
    element,
};
use crate::report::{
    Block, Claim, Edit, Footnote, Report, Span, diff,
    wording::{REPAIRED, SIGNED_OFF},
};

/// What is seen of every claim: its verdict, its words, the reason and the correction.
pub fn claim_row(number: usize, claim: &Claim, language: &str) -> Vec<Element> {
    let verdict = claim.check.verdict;
    let badge = |sign: &str, label: &str| element("span").class(&format!("badge {sign}")).text(label);
    let mut badges = vec![element("span").class("number").text(&number.to_string())];
    badges.push(badge(sign_of(verdict), verdict.label()));
    badges.extend(claim.repair.is_some().then(|| badge("is-repaired", REPAIRED)));
    badges.extend(claim.signed_off.then(|| badge("is-signed", SIGNED_OFF)));
    badges.extend(claim.correction_rejected.then(|| badge("", "Correction rejected")));
    // The spaces part the badges for a screen reader.
    let badges = badges.into_iter().fold(element("span").class("badges"), |line, badge| line.child(badge).text(" "));

    let sentence = || element("span").class("sentence").set("dir", "auto").set("lang", language);
    let mut row = vec![badges, sentence().text(&claim.text)];
    row.extend(claim.reason().map(|reason| element("span").class("reason").set("dir", "auto").text(reason)));
    if let Some(correction) = claim.open_correction() {
        let label = element("span").class("label").text("Proposed correction ");
        row.push(element("span").class("correction").child(label).child(changed(sentence(), &claim.text, correction)));
    }
    row
}

/// The judge, the repair, and the passages in their context.
pub fn claim_evidence(setting: &Setting, claim: &Claim, footnotes: &[Footnote]) -> Vec<Element> {
    let label = |text: &str| english("p").class("label").text(text);
    let sentence = |text: &str| element("p").class("sentence").set("dir", "auto").text(text);
    let mut parts = Vec::from_iter(claim.judged_by().map(|judge| english("p").class("hint").text(&judge)));
    if claim.correction_rejected {
        parts.extend([label("The correction that you rejected"), sentence(&claim.check.correction)]);
    }
    if let Some(repair) = &claim.repair {
        parts.extend([label("Before its repair"), sentence(&repair.words_before())]);
        parts.push(element("p").class("hint").set("dir", "auto").text(&repair.reason));
    }
    parts.extend((!claim.footnotes.is_empty()).then(|| label(claim.passages_are())));
    for number in &claim.footnotes {
        let card = crate::report::wording::footnote(footnotes, *number).map(|footnote| setting.card(footnote));
        parts.push(element("div").class("passage").children(card.unwrap_or_default()));
    }
    parts
}

/// Both wordings as one. A screen reader, which announces no deletions, reads the new one alone.
fn changed(parent: Element, old: &str, new: &str) -> Element {
    let alone = |text: &str| {
        let claim = Claim { spans: vec![Span::Text(text.to_owned())], ..Claim::default() };
        Report { blocks: vec![Block::Paragraph(vec![claim])], ..Report::default() }
    };
    diff(&alone(old), &alone(new)).iter().fold(parent, |parent, change| match change.edit {
        Edit::Kept => parent.text(&change.text),
        Edit::Removed => parent.child(element("del").set("aria-hidden", "true").text(&change.text)),
        Edit::Added => parent.child(element("ins").text(&change.text)),
    })
}
