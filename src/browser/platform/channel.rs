//! Messages to Footnote's other tabs.

use gloo_events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::{BroadcastChannel, MessageEvent};

use super::PREFIX;

/// A tab never hears its own messages. Where the browser has no such channel, nothing is sent or heard.
pub struct Channel(Option<(BroadcastChannel, EventListener)>);

impl Channel {
    pub fn open(name: &str, hear: impl Fn(String) + 'static) -> Self {
        Self(BroadcastChannel::new(&format!("{PREFIX}{name}")).ok().map(|channel| {
            let listener = EventListener::new(&channel, "message", move |event| {
                if let Some(text) = event.unchecked_ref::<MessageEvent>().data().as_string() {
                    hear(text);
                }
            });
            (channel, listener)
        }))
    }

    pub fn post(&self, text: &str) {
        if let Some((channel, _)) = &self.0 {
            let _ = channel.post_message(&text.into());
        }
    }
}

impl Drop for Channel {
    fn drop(&mut self) {
        if let Some((channel, _)) = &self.0 {
            channel.close();
        }
    }
}
