//! TeX as MathML. Only the exporter's worker links this: it is large, and a fault in it must not stop the page.

use pulldown_latex::{Parser, ParserError, RenderConfig, Storage, config::DisplayMode, push_mathml};

use super::{Element, Node, element};
use crate::report::MAX_FORMULA_BYTES;

const MAX_NESTING: usize = 30;
const MAX_EVENTS: usize = 4 * MAX_FORMULA_BYTES;
const TAGS: &str = "math mrow mi mn mo mtext mspace mfrac msqrt mroot msub msup msubsup munder mover munderover \
    mtable mtr mtd mstyle mpadded mphantom";
const ATTRIBUTES: &str = "class depth display displaystyle height largeop linethickness mathvariant maxsize minsize \
    movablelimits scriptlevel stretchy symmetric width";

/// `None` when the TeX cannot be read.
pub fn mathml(tex: &str, display: bool) -> Option<Element> {
    // The library panics on some arguments of `\char`.
    if tex.len() > MAX_FORMULA_BYTES || tex.contains("\\char") {
        return None;
    }
    let storage = Storage::new();
    let events: Vec<_> = Parser::new(tex, &storage).take(MAX_EVENTS).collect::<Result<_, _>>().ok()?;
    if events.len() == MAX_EVENTS {
        return None;
    }
    let display_mode = if display { DisplayMode::Block } else { DisplayMode::Inline };
    let mut xml = String::new();
    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    push_mathml(&mut xml, events.into_iter().map(Ok::<_, ParserError>), config).ok()?;
    // The library writes HTML, which tolerates these.
    let repairs = [("&nbsp;", "\u{a0}"), ("><<", ">&lt;<"), ("><\u{338}", ">&lt;\u{338}"), (">&<", ">&amp;<")];
    let xml = repairs.iter().fold(xml, |xml, (html, repaired)| xml.replace(html, repaired));
    let math = convert(roxmltree::Document::parse(&xml).ok()?.root_element(), 0)?;
    Some(math.set("dir", "ltr").set("alttext", tex))
}

/// Keeps known names only. Styles go, since the page's policy forbids them.
fn convert(node: roxmltree::Node, depth: usize) -> Option<Element> {
    let known = |names: &'static str, name: &str| names.split(' ').find(|known| *known == name);
    let mut converted = element(known(TAGS, node.tag_name().name()).filter(|_| depth < MAX_NESTING)?);
    for attribute in node.attributes() {
        if let Some(name) = known(ATTRIBUTES, attribute.name()) {
            converted = converted.set(name, attribute.value());
        }
    }
    for child in node.children() {
        converted.children.push(match child.is_element() {
            true => Node::Element(convert(child, depth + 1)?),
            false => Node::Text(child.text()?.into()),
        });
    }
    Some(converted)
}
