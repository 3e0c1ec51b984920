//! The report as it is read.

use std::sync::Arc;

use footnote::report::{
    Report,
    markup::{margin, summary},
};
use leptos::prelude::*;

use super::{dom::fill, footnote::Footnotes, formulas::Formulas};

#[component]
pub fn ReportView(
    #[prop(into)] report: Signal<Arc<Report>>,
    #[prop(into)] busy: Signal<bool>,
    #[prop(default = "Report")] label: &'static str,
) -> impl IntoView {
    let formulas = Formulas::new();
    // Each part reads the report through a memo, so a streamed word redraws only its own block.
    let whole =
        Memo::new_with_compare(move |_| report.get(), |old, new| !old.zip(new).is_some_and(|(a, b)| Arc::ptr_eq(a, b)));
    let count = Memo::new(move |_| whole.read().blocks.len());
    let cited = Memo::new(move |_| {
        let report = whole.get();
        Report { head: report.head.clone(), blocks: Vec::new(), footnotes: report.footnotes.clone() }
    });
    let cited_before = Memo::new(move |_| {
        let mut highest = 0;
        let report = whole.get();
        let before = report.blocks.iter().map(|block| {
            let before = highest;
            highest = highest.max(block.last_footnote());
            before
        });
        before.collect::<Vec<usize>>()
    });
    let block = move |index: usize| {
        let block = Memo::new(move |_| whole.read().blocks.get(index).cloned());
        let before = Memo::new(move |_| cited_before.read().get(index).copied().unwrap_or_default());
        let text =
            fill(move || formulas.set(&|setting| block.read().iter().map(|block| setting.block(block)).collect()));
        let notes = fill(move || {
            block.read().iter().flat_map(|block| margin(&cited.read().footnotes, before.get(), block)).collect()
        });
        view! {
            <div class="block" node_ref=text />
            <div class="margin" aria-hidden="true" node_ref=notes />
        }
    };
    let head = fill(move || summary(&whole.read(), busy.get()));
    let sources = fill(move || formulas.set(&|setting| setting.sources(&cited.read())));
    let language = move || Some(cited.read().head.language.clone()).filter(|language| !language.is_empty());
    let direction = move || if cited.read().head.is_right_to_left() { "rtl" } else { "ltr" };
    view! {
        <Footnotes formulas footnotes=Signal::derive(move || cited.read().footnotes.clone())>
            <article class="report" aria-label=label aria-busy=move || busy.get().to_string() lang=language dir=direction>
                <header node_ref=head />
                <For each=move || 0..count.get() key=|index| *index children=block />
                <section class="sources" node_ref=sources />
            </article>
        </Footnotes>
    }
}
