//! Opens a footnote beside its marker, or in a sheet on a phone: for a moment on hover or focus, and to stay on a
//! click, a tap or Enter.

use std::time::Duration;

use footnote::report::Footnote;
use leptos::{ev, html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::{
    dom::{closest, fill},
    formulas::Formulas,
    sentence_clicks::SentenceClicks,
    viewer::Viewer,
};

/// Long enough that a pointer passing over the text opens nothing, and that one moving to the card keeps it open.
const OPEN_AFTER: Duration = Duration::from_millis(150);
const CLOSE_AFTER: Duration = Duration::from_millis(350);

#[derive(Clone, PartialEq)]
struct Open {
    marker: HtmlElement,
    number: usize,
    pinned: bool,
}

impl Open {
    fn at(event: &web_sys::Event, pinned: bool) -> Option<Self> {
        let marker = closest(event, "[data-footnote]")?;
        Some(Self {
            number: marker.get_attribute("data-footnote")?.parse().ok()?,
            marker: marker.dyn_into().ok()?,
            pinned,
        })
    }
}

/// Serves every marker and sentence among its children.
#[component]
pub fn Footnotes(footnotes: Signal<Vec<Footnote>>, formulas: Formulas, children: Children) -> impl IntoView {
    let (viewer, clicks) = (Viewer::here(), SentenceClicks::new(footnotes));
    let frame = NodeRef::<html::Div>::new();
    let panel = NodeRef::<html::Div>::new();
    let open = RwSignal::new_local(None::<Open>);
    let timer = StoredValue::new(None::<TimeoutHandle>);
    let stop_timer = move || timer.try_update_value(|timer| timer.take().map(|timer| timer.clear()));
    let show = move |next: Option<Open>| {
        stop_timer();
        open.try_set(next);
    };
    let is_pinned = move || open.with_untracked(|open| open.as_ref().is_some_and(|open| open.pinned));
    let hover = move |next: Option<Open>| {
        if !is_pinned() {
            stop_timer();
            let delay = if next.is_some() { OPEN_AFTER } else { CLOSE_AFTER };
            timer.set_value(set_timeout_with_handle(move || show(next), delay).ok());
        }
    };
    let close = move || {
        if let Some(open) = open.get_untracked().filter(|open| open.pinned) {
            let _ = open.marker.focus();
        }
        show(None);
    };
    let pointed = move |event: ev::PointerEvent| match closest(&event, ".footnote-card") {
        Some(_) => drop(stop_timer()),
        None if event.pointer_type() == "touch" => {}
        None => hover(closest(&event, ".marker").and(Open::at(&event, false))),
    };
    let focused = move |event: ev::FocusEvent| {
        // A press also focuses, and a sheet that opened then would take the click.
        if closest(&event, ".footnote-card").is_none() && closest(&event, ":focus-visible").is_some() {
            show(Open::at(&event, false));
        }
    };
    let left = move |event: ev::FocusEvent| {
        let next = event.related_target().and_then(|next| next.dyn_into::<web_sys::Node>().ok());
        if next.is_some() && frame.get_untracked().is_some_and(|frame| !frame.contains(next.as_ref())) {
            show(None);
        }
    };
    let pressed = move |event: ev::KeyboardEvent| {
        if let Some(next) = Open::at(&event, true).filter(|_| matches!(event.key().as_str(), "Enter" | " ")) {
            event.prevent_default();
            show(Some(next));
        } else if event.key() == "Tab" && panel.get_untracked().is_some_and(|panel| tabs_out(&panel, &event)) {
            // The card stands after the whole text, so the focus goes on from its marker instead.
            if let Some(open) = open.get_untracked() {
                let _ = open.marker.focus();
            }
            show(None);
            if event.shift_key() {
                event.prevent_default();
            }
        }
    };
    let escape = window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" && open.with_untracked(Option::is_some) {
            close();
        }
    });
    let click = window_event_listener(ev::click, move |event| {
        let ours = |open: &Open| frame.get_untracked().is_some_and(|frame| frame.contains(Some(&open.marker)));
        if closest(&event, ".footnote-card").is_none() {
            show(Open::at(&event, true).filter(ours));
        }
    });
    on_cleanup(move || {
        escape.remove();
        click.remove();
    });

    let footnote = Memo::new(move |_| {
        let index = open.get()?.number.checked_sub(1)?;
        footnotes.read().get(index).cloned()
    });
    let contents = fill(move || {
        formulas.set(&|setting| footnote.read().iter().flat_map(|footnote| setting.card(footnote)).collect())
    });
    let has_source = move || {
        viewer.is_some() && footnote.read().as_ref().is_some_and(|footnote| footnote.origin.kind.is_published())
    };
    let show_source = move |_| {
        let (Some(viewer), Some(footnote), Some(open)) = (viewer, footnote.get(), open.get()) else { return };
        close();
        viewer.show(footnote, &footnotes.read(), Some(open.marker));
    };
    Effect::new(move |last: Option<Option<Open>>| {
        if let Some(last) = last.flatten() {
            let _ = last.marker.remove_attribute("aria-expanded");
        }
        let now = open.get();
        if let (Some(open), Some(frame), Some(panel)) = (now.clone(), frame.get(), panel.get()) {
            let _ = open.marker.set_attribute("aria-expanded", "true");
            // By the next frame the card has its contents, and so its height.
            request_animation_frame(move || place(&open, &frame, &panel));
        }
        now
    });
    let name = move || open.get().map(|open| format!("Footnote {}", open.number));
    let verdict = move || open.get()?.marker.closest("[data-verdict]").ok()??.get_attribute("data-verdict");
    view! {
        <div
            class="footnoted"
            node_ref=frame
            on:pointerover=pointed
            on:pointerleave=move |_| hover(None)
            on:focusin=focused
            on:focusout=left
            on:keydown=pressed
            on:pointerdown=move |event| clicks.pressed(&event)
            on:click=move |event| { clicks.clicked(&event); }
        >
            {children()}
            <div class="footnote-card" node_ref=panel role="dialog" aria-label=name tabindex="-1" hidden=move || name().is_none()>
                <div class="row spread card-head">
                    <p class="eyebrow">{name} {move || verdict().map(|verdict| format!(" · {verdict}"))}</p>
                    <button class="quiet small" on:click=move |_| close()>"Close"</button>
                </div>
                <div class="footnote-text" node_ref=contents />
                <div class="card-foot" hidden=move || !has_source()>
                    <button class="small" on:click=show_source>"Show in the source"</button>
                </div>
            </div>
        </div>
    }
}

/// Whether this press of Tab would take the focus out of the card.
fn tabs_out(panel: &HtmlElement, event: &ev::KeyboardEvent) -> bool {
    let (Some(target), Ok(controls)) = (event.target(), panel.query_selector_all("a, :not([hidden]) > button")) else {
        return false;
    };
    let edge = controls.item(if event.shift_key() { 0 } else { controls.length().saturating_sub(1) });
    let target = target.dyn_ref();
    (event.shift_key() && panel.is_same_node(target)) || edge.is_some_and(|edge| edge.is_same_node(target))
}

/// Puts the card under its marker, or above it where only that fits. On a phone the style sheet overrules this.
fn place(open: &Open, frame: &HtmlElement, panel: &HtmlElement) {
    const GAP: f64 = 8.0;
    panel.set_scroll_top(0);
    let (marker, frame) = (open.marker.get_bounding_client_rect(), frame.get_bounding_client_rect());
    let card = panel.get_bounding_client_rect();
    let screen = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(f64::MAX);
    // The sentence stays in view, since the card is read against it.
    let sentence = open
        .marker
        .closest(".claim")
        .ok()
        .flatten()
        .map_or(marker.top(), |claim| claim.get_bounding_client_rect().top());
    let above = marker.bottom() + card.height() + GAP > screen && sentence > card.height() + GAP;
    let top = if above { sentence - card.height() - GAP } else { marker.bottom() + GAP };
    let left = (marker.left() - frame.left() - card.width() / 2.0).min(frame.width() - card.width()).max(0.0);
    let _ = panel.style().set_property("--top", &format!("{}px", (top - frame.top()) as i32));
    let _ = panel.style().set_property("--left", &format!("{}px", left as i32));
    if open.pinned || open.marker.matches(":focus-visible") == Ok(true) {
        let options = ScrollIntoViewOptions::new();
        options.set_block(ScrollLogicalPosition::Nearest);
        open.marker.scroll_into_view_with_scroll_into_view_options(&options);
    }
    if open.pinned {
        let _ = panel.focus();
    }
}
