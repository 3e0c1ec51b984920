//! Elements and text. Names come from our code and only values from outside, so text can never become markup.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub tag: Cow<'static, str>,
    pub attributes: Vec<(Cow<'static, str>, String)>,
    pub children: Vec<Node>,
}

pub fn element(tag: &'static str) -> Element {
    Element { tag: tag.into(), attributes: Vec::new(), children: Vec::new() }
}

impl Element {
    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        self.attributes.push((name.into(), value.into()));
        self
    }

    pub fn class(self, class: &str) -> Self {
        self.set("class", class)
    }

    pub fn text(mut self, text: &str) -> Self {
        self.children.push(Node::Text(text.into()));
        self
    }

    pub fn child(mut self, child: Element) -> Self {
        self.children.push(Node::Element(child));
        self
    }

    pub fn children(self, children: impl IntoIterator<Item = Element>) -> Self {
        children.into_iter().fold(self, Self::child)
    }

    /// The element as text that reads the same as HTML and as XML.
    pub fn serialise(&self) -> String {
        let mut out = String::new();
        self.write(&mut out);
        out
    }

    fn write(&self, out: &mut String) {
        out.extend(["<", &self.tag]);
        for (name, value) in &self.attributes {
            out.extend([" ", name, "=\"", &escape(value), "\""]);
        }
        if self.tag == "meta" {
            return out.push_str("/>");
        }
        out.push('>');
        for child in &self.children {
            match child {
                Node::Text(text) => out.push_str(&escape(text)),
                Node::Element(element) => element.write(out),
            }
        }
        out.extend(["</", &self.tag, ">"]);
    }
}

/// Escapes markup, and leaves out the characters that XML cannot hold.
pub fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn printable(text: &str) -> String {
    text.replace(|c: char| (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}'), "")
}
