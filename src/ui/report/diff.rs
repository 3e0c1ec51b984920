//! Two versions of a report as one marked text.

use std::sync::Arc;

use footnote::report::{Change, Edit, Report, diff, markup::element};
use leptos::prelude::*;

use super::dom::fill;

#[component]
pub fn DiffView(#[prop(into)] old: Signal<Arc<Report>>, #[prop(into)] new: Signal<Arc<Report>>) -> impl IntoView {
    let text = fill(move || {
        let new = new.get();
        let changes = diff(&old.get(), &new);
        if changes.iter().all(|change| change.edit == Edit::Kept) {
            return vec![element("p").class("hint").text("The two versions have the same text.")];
        }
        let key = element("p")
            .class("hint")
            .text("Struck-through words are only in the version compared with. Underlined words are only in this one.");
        let paragraph = || element("p").set("dir", "auto").set("lang", &new.head.language);
        let (mut done, mut open) = (vec![key], paragraph());
        for Change { edit, text } in &changes {
            for line in text.split_inclusive('\n') {
                open = match edit {
                    _ if line.trim().is_empty() => open.text(line),
                    Edit::Kept => open.text(line),
                    Edit::Removed => open.child(element("del").text(line)),
                    Edit::Added => open.child(element("ins").text(line)),
                };
                if line.ends_with('\n') {
                    done.push(std::mem::replace(&mut open, paragraph()));
                }
            }
        }
        done.extend((!open.children.is_empty()).then_some(open));
        done
    });
    view! { <section class="diff" aria-label="Changes" node_ref=text /> }
}
