//! One HTML file that needs nothing else and can load nothing else.

use base64::{Engine, engine::general_purpose::STANDARD};
use sha2::{Digest, Sha256};

use crate::report::{
    Report,
    markup::{Element, Setting, element, escape, summary},
};

const STYLE: &str = concat!(
    include_str!("../../../style/tokens.css"),
    include_str!("../../../style/base.css"),
    include_str!("../../../style/report.css"),
    include_str!("../../../style/print.css"),
);

pub fn report(report: &Report, formula: &dyn Fn(&str, bool) -> Option<Element>) -> String {
    let setting = Setting { interactive: false, formula };
    let blocks = report.blocks.iter().map(|block| element("div").class("block").child(setting.block(block)));
    let article = element("article")
        .class("report")
        .set("dir", if report.head.is_right_to_left() { "rtl" } else { "ltr" })
        .child(element("h1").set("dir", "auto").text(&report.head.title))
        .child(element("header").children(summary(report, false)))
        .children(blocks)
        .child(element("section").class("sources").children(setting.sources(report)));
    document(&report.head.title, &report.head.language, article)
}

pub fn document(title: &str, language: &str, article: Element) -> String {
    // A browser reads every line end as a line feed before it hashes.
    let style = STYLE.replace("\r\n", "\n");
    let hash = STANDARD.encode(Sha256::digest(&style));
    let policy = format!("default-src 'none'; style-src 'sha256-{hash}'; base-uri 'none'; form-action 'none'");
    let head = [
        element("meta").set("charset", "utf-8"),
        element("meta").set("http-equiv", "Content-Security-Policy").set("content", &policy),
        element("meta").set("name", "viewport").set("content", "width=device-width, initial-scale=1"),
        element("title").text(title),
    ];
    let head: String = head.iter().map(Element::serialise).collect();
    let language = escape(if language.is_empty() { "und" } else { language });
    let body = element("body").child(element("main").class("standalone").child(article)).serialise();
    format!("<!doctype html>\n<html lang=\"{language}\"><head>{head}<style>{style}</style></head>{body}</html>\n")
}
