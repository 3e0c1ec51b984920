//! HTML as a flat list of nodes in reading order, so that nothing which walks it needs to recurse.

use std::ops::Range;

use html5gum::{
    Span, Tokenizer,
    emitters::callback::{CallbackEmitter, CallbackEvent},
};

use super::roles::{Role, Tag, struck_classes};
use crate::evidence::{letters::listed, pace::Pace};

/// Elements that are nested deeper than this keep their text, and lose their structure.
pub const MAX_HTML_DEPTH: usize = 128;

/// Every element's classes are looked for among these, so the list is kept short.
const MAX_STRUCK_CLASS_BYTES: usize = 1_000;
const VOID_TAGS: &str = "br img hr meta link input wbr area base col embed source track param";

pub(super) struct Node {
    pub role: Role,
    pub id: String,
    /// The index of the first node that is not inside this one.
    pub end: usize,
}

#[derive(Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub marked_as_disambiguation: bool,
    pub has_struck_text: bool,
    /// Separated by spaces.
    struck_classes: String,
    /// The index of the outermost open element that is struck out.
    struck: Option<usize>,
    /// The name and index of each element that is still open.
    open: Vec<(String, usize)>,
}

enum Token {
    Start(Tag),
    End(String),
    Text(String),
    /// This many bytes that mean nothing here.
    Ignored(usize),
}

impl Tree {
    pub async fn parse(html: &str, pace: &mut Pace<'_>) -> Self {
        let mut tree = Self::default();
        for Ok(token) in tokens(html) {
            let mut work = 8;
            match token {
                Token::Start(tag) => {
                    work = 32;
                    tree.start(tag);
                }
                Token::End(name) => tree.close(&name, if listed("table tr td th", &name) { "table" } else { "td th" }),
                Token::Text(text) => {
                    work += text.len() / 4;
                    tree.text(text);
                }
                Token::Ignored(bytes) => work = bytes / 4,
            }
            pace.spend(work).await;
        }
        tree.close_from(0);
        tree
    }

    /// The nodes in `range`, each with its index.
    pub fn within(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &Node)> {
        range.clone().zip(self.nodes.get(range).unwrap_or_default())
    }

    /// The indexes of everything inside a node.
    pub fn inside(&self, at: usize) -> Range<usize> {
        at + 1..self.nodes.get(at).map_or(0, |node| node.end)
    }

    /// The nodes inside `at` that pass `test` and are not inside another that does, nor in anything dropped.
    pub fn outermost(&self, at: usize, test: fn(&Role) -> bool) -> Vec<(usize, &Node)> {
        let mut found = Vec::new();
        let mut rest = self.inside(at);
        while let Some((at, node)) = self.within(rest.clone()).next() {
            let passes = test(&node.role);
            found.extend(passes.then_some((at, node)));
            rest.start = if passes || node.role == Role::Dropped { node.end } else { at + 1 };
        }
        found
    }

    /// Struck text goes and its elements stay, so that a struck cell keeps its column.
    fn text(&mut self, text: String) {
        if self.open.last().is_some_and(|(name, _)| name == "style")
            && self.struck_classes.len() < MAX_STRUCK_CLASS_BYTES
        {
            self.struck_classes
                .extend(struck_classes(&text).flat_map(|class| [class, " "]).take(MAX_STRUCK_CLASS_BYTES));
        }
        if self.struck.is_some() && !text.trim().is_empty() {
            self.has_struck_text = true;
        } else {
            self.nodes.push(Node { role: Role::Text(text), id: String::new(), end: self.nodes.len() + 1 });
        }
    }

    fn start(&mut self, tag: Tag) {
        let role = tag.role();
        // HTML lets these end without an end tag.
        match tag.name.as_str() {
            "li" => self.close("li", "ul ol td th"),
            "dt" | "dd" => self.close("dt dd", "dl td th"),
            "td" | "th" => self.close("td th", "tr table"),
            "tr" => self.close("tr caption", "table"),
            "a" => self.close("a", "td th"),
            _ if role.is_block() => self.close("p", "td th span"),
            _ => {}
        }
        self.marked_as_disambiguation |= tag.marks_disambiguation();
        let at = self.nodes.len();
        let has_room = self.open.len() < MAX_HTML_DEPTH + usize::from(role == Role::Dropped);
        self.nodes.push(Node { role, id: tag.get("id").to_owned(), end: at + 1 });
        if has_room && !tag.self_closing && !listed(VOID_TAGS, &tag.name) {
            self.struck = self.struck.or(tag.is_struck(&self.struck_classes).then_some(at));
            self.open.push((tag.name, at));
        }
    }

    /// Closes the innermost open element that is one of `names`, unless one of `barriers` is open inside it.
    fn close(&mut self, names: &str, barriers: &str) {
        let nearest =
            self.open.iter().enumerate().rfind(|(_, (name, _))| listed(names, name) || listed(barriers, name));
        if let Some((depth, _)) = nearest.filter(|(_, (name, _))| listed(names, name)) {
            self.close_from(depth);
        }
    }

    fn close_from(&mut self, depth: usize) {
        let end = self.nodes.len();
        for (_, at) in self.open.drain(depth..) {
            self.struck.take_if(|struck| *struck == at);
            if let Some(node) = self.nodes.get_mut(at) {
                node.end = end;
            }
        }
    }
}

fn tokens(html: &str) -> impl Iterator<Item = Result<Token, std::convert::Infallible>> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut tag = Tag::default();
    let mut wanted = false;
    let mut emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, _: Span<()>| {
        match event {
            CallbackEvent::OpenStartTag { name } => tag = Tag { name: text(name), ..Tag::default() },
            CallbackEvent::AttributeName { name } => {
                let known = Tag::ATTRIBUTES.into_iter().find(|known| known.as_bytes() == name);
                tag.attributes.extend(known.map(|name| (name, String::new())));
                wanted = known.is_some();
            }
            CallbackEvent::AttributeValue { value } => {
                if let Some(attribute) = tag.attributes.last_mut().filter(|_| wanted) {
                    attribute.1 = text(value);
                }
                return Some(Token::Ignored(value.len()));
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                return Some(Token::Start(Tag { self_closing, ..std::mem::take(&mut tag) }));
            }
            CallbackEvent::EndTag { name } => return Some(Token::End(text(name))),
            CallbackEvent::String { value } => return Some(Token::Text(text(value))),
            CallbackEvent::Comment { value } => return Some(Token::Ignored(value.len() + 8)),
            _ => {}
        }
        None
    });
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter)
}
