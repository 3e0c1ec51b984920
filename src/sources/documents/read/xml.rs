//! Finding things in XML by their local names, since each program chooses its own prefixes.

use roxmltree::{Document, Node};

use super::damaged;
use crate::sources::documents::Refusal;

pub(super) fn parse(text: &str) -> Result<Document<'_>, Refusal> {
    Document::parse(text).map_err(damaged)
}

pub(super) fn children<'a>(node: Node<'a, 'a>, name: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name() == name)
}

pub(super) fn child<'a>(node: Node<'a, 'a>, name: &str) -> Option<Node<'a, 'a>> {
    children(node, name).next()
}

pub(super) fn descendants<'a>(node: Node<'a, 'a>, name: &str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.descendants().filter(move |inner| inner.tag_name().name() == name)
}

pub(super) fn attribute<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == name).map(|attribute| attribute.value())
}

/// The `r:id` by which an element names one of its part's relationships.
pub(super) fn relationship_id<'a>(node: Node<'a, 'a>) -> Option<&'a str> {
    node.attributes().find(|attribute| attribute.name() == "id" && attribute.namespace().is_some()).map(|id| id.value())
}
