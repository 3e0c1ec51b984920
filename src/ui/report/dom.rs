//! Keeps DOM nodes in step with the report's markup. Nodes that did not change are left alone, so focus, selection and
//! open details outlive each streamed word.

use footnote::report::markup::{Element, Node};
use leptos::{html::ElementType, prelude::*};
use wasm_bindgen::{JsCast, JsValue};

/// Makes the children of `host` whatever `markup` gives, now and as its signals change.
pub fn fill<E>(markup: impl Fn() -> Vec<Element> + 'static) -> NodeRef<E>
where
    E: ElementType + 'static,
    E::Output: JsCast + Clone + 'static,
{
    let host = NodeRef::<E>::new();
    follow(Box::new(move || host.get().map(JsCast::unchecked_into)), Box::new(markup));
    host
}

/// The nearest element around an event's target that matches a CSS selector.
pub fn closest(event: &web_sys::Event, selector: &str) -> Option<web_sys::Element> {
    event.target()?.dyn_ref::<web_sys::Element>()?.closest(selector).ok()?
}

fn follow(host: Box<dyn Fn() -> Option<web_sys::Element>>, markup: Box<dyn Fn() -> Vec<Element>>) {
    Effect::new(move |shown: Option<Vec<Node>>| {
        let Some(host) = host() else { return Vec::new() };
        let shown = shown.unwrap_or_default();
        if shown.is_empty() {
            // Leptos leaves a placeholder in an element with no children.
            host.set_text_content(None);
        }
        let wanted: Vec<Node> = markup().into_iter().map(Node::Element).collect();
        // A translator or an extension may have moved our nodes: then start afresh.
        if patch(&host, &shown, &wanted).is_err() {
            host.set_text_content(None);
            let _ = patch(&host, &[], &wanted);
        }
        wanted
    });
}

fn patch(parent: &web_sys::Element, shown: &[Node], wanted: &[Node]) -> Result<(), JsValue> {
    let mut next = parent.first_child();
    for (index, old) in shown.iter().enumerate() {
        let node = next.ok_or(JsValue::NULL)?;
        next = node.next_sibling();
        match (old, wanted.get(index)) {
            (_, None) => drop(parent.remove_child(&node)?),
            (old, Some(new)) if old == new => {}
            (Node::Text(_), Some(Node::Text(text))) => node.set_text_content(Some(text)),
            (Node::Element(old), Some(Node::Element(new))) if old.tag == new.tag => {
                update(node.dyn_ref().ok_or(JsValue::NULL)?, Some(old), new)?;
            }
            (_, Some(new)) => drop(parent.replace_child(&create(parent, new)?, &node)?),
        }
    }
    wanted.iter().skip(shown.len()).try_for_each(|new| parent.append_child(&create(parent, new)?).map(drop))
}

fn update(node: &web_sys::Element, old: Option<&Element>, new: &Element) -> Result<(), JsValue> {
    let (attributes, children) = old.map(|old| (&*old.attributes, &*old.children)).unwrap_or_default();
    for (name, _) in attributes.iter().filter(|(name, _)| new.attributes.iter().all(|(kept, _)| kept != name)) {
        node.remove_attribute(name)?;
    }
    for (name, value) in new.attributes.iter().filter(|attribute| !attributes.contains(attribute)) {
        node.set_attribute(name, value)?;
    }
    patch(node, children, &new.children)
}

fn create(parent: &web_sys::Element, node: &Node) -> Result<web_sys::Node, JsValue> {
    let element = match node {
        Node::Text(text) => return Ok(document().create_text_node(text).into()),
        Node::Element(element) => element,
    };
    let namespace = match &*element.tag {
        "svg" => Some("http://www.w3.org/2000/svg".into()),
        "math" => Some("http://www.w3.org/1998/Math/MathML".into()),
        _ => parent.namespace_uri(),
    };
    let created = document().create_element_ns(namespace.as_deref(), &element.tag)?;
    update(&created, None, element)?;
    Ok(created.into())
}
