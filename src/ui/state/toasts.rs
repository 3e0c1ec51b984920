//! Short messages at the foot of the page, and words for screen readers alone.

use std::{sync::Arc, time::Duration};

use leptos::prelude::*;

const SHOWN_FOR: Duration = Duration::from_secs(6);
const MOST_SHOWN: usize = 3;

/// A button's label, and what it does.
type Action = (&'static str, Arc<dyn Fn() + Send + Sync>);

#[derive(Clone)]
struct Toast {
    id: u32,
    text: String,
    action: Option<Action>,
}

#[derive(Clone, Copy, Default)]
pub struct Toasts {
    shown: RwSignal<Vec<Toast>>,
    last_id: StoredValue<u32>,
    spoken: RwSignal<String>,
}

impl Toasts {
    /// A confirmation that fades by itself.
    pub fn show(self, text: impl Into<String>) {
        self.dismiss_after(self.add(text.into(), None), SHOWN_FOR);
    }

    /// A failure, which stays until it is dismissed.
    pub fn warn(self, text: impl Into<String>) {
        self.add(text.into(), None);
    }

    /// A message with a button, which stays until it is used or dismissed. Gives its id.
    pub fn offer(self, text: impl Into<String>, label: &'static str, act: impl Fn() + Send + Sync + 'static) -> u32 {
        self.add(text.into(), Some((label, Arc::new(act))))
    }

    pub fn dismiss_after(self, id: u32, delay: Duration) {
        set_timeout(move || self.dismiss(id), delay);
    }

    /// Read out by a screen reader, and not shown.
    pub fn announce(self, text: impl Into<String>) {
        self.spoken.set(text.into());
    }

    fn add(self, text: String, action: Option<Action>) -> u32 {
        let id = self.last_id.get_value().wrapping_add(1);
        self.last_id.set_value(id);
        self.shown.update(|shown| {
            shown.retain(|toast| toast.action.is_some() || toast.text != text);
            shown.push(Toast { id, text, action });
            shown.drain(..shown.len().saturating_sub(MOST_SHOWN));
        });
        id
    }

    fn dismiss(self, id: u32) {
        self.shown.update(|shown| shown.retain(|toast| toast.id != id));
    }

    pub fn view(self) -> impl IntoView {
        let toast = move |Toast { id, text, action }| {
            let action = action.map(|(label, act)| {
                let act = move |_| {
                    self.dismiss(id);
                    act();
                };
                view! { <button class="small" on:click=act>{label}</button> }
            });
            view! {
                <div class="toast">
                    <p dir="auto">{text}</p>
                    {action}
                    <button class="quiet small" aria-label="Dismiss" on:click=move |_| self.dismiss(id)>"✕"</button>
                </div>
            }
        };
        view! {
            <div class="toasts" aria-live="polite">
                <For each=move || self.shown.get() key=|toast| toast.id children=toast />
                <p class="visually-hidden">{self.spoken}</p>
            </div>
        }
    }
}
