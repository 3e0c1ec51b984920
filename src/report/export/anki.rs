//! Flash cards as the tab-separated text that Anki imports.

use crate::report::{
    Card, Footnote, Quiz,
    markup::{Element, Setting, element},
    wording,
};

const HEADER: &str = "#separator:tab\n#html:true\n#columns:Front\tBack\n";

pub fn cards(quiz: &Quiz) -> String {
    let row =
        |card: &Card| format!("{}\t{}\n", cell([paragraph(&card.question)].into()), cell(back(card, &quiz.footnotes)));
    quiz.cards.iter().map(row).fold(HEADER.into(), |file, row| file + &row)
}

fn back(card: &Card, footnotes: &[Footnote]) -> Vec<Element> {
    let cited = card.answer.footnotes.iter().filter_map(|number| wording::footnote(footnotes, *number));
    let cited: Vec<Footnote> = cited.cloned().collect();
    let choice = card.choices.get(card.right).map(|choice| paragraph("").child(element("b").text(choice)));
    let remark = card.answer.remark().map(|remark| paragraph(&remark));
    // Anki typesets TeX between these marks by itself.
    let setting =
        Setting { interactive: false, formula: &|tex, _| Some(element("span").text(&format!("\\({tex}\\)"))) };
    let entries = cited.iter().flat_map(|footnote| setting.entry(footnote));
    let sources = element("small").children(entries).children(Footnote::credits(&cited));
    choice.into_iter().chain([paragraph(&card.answer.text)]).chain(remark).chain([sources]).collect()
}

fn paragraph(text: &str) -> Element {
    element("p").set("dir", "auto").text(text)
}

/// A cell always opens with a tag, so no spreadsheet reads it as a formula. Anki reads `[sound:…]` and `[latex]` as
/// commands, so brackets are escaped too.
fn cell(elements: Vec<Element>) -> String {
    let html: String = elements.iter().map(Element::serialise).collect();
    let html = html.replace('[', "&#91;").replace('\n', "&#10;").replace('\t', "&#9;");
    format!("\"{}\"", html.replace('"', "\"\""))
}
