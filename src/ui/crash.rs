//! What the page does after a panic, when none of its state can be trusted.

use std::sync::atomic::{AtomicBool, Ordering};

use leptos::prelude::{document, location, window};
use wasm_bindgen::JsValue;

use super::route::Route;

static CRASHED: AtomicBool = AtomicBool::new(false);

pub fn install() {
    std::panic::set_hook(Box::new(|panic| {
        console_error_panic_hook::hook(panic);
        if !CRASHED.swap(true, Ordering::Relaxed) {
            let _ = tell();
        }
    }));
}

pub fn has_happened() -> bool {
    CRASHED.load(Ordering::Relaxed)
}

fn tell() -> Result<(), JsValue> {
    // The screen that was open may be the cause, so the next load starts elsewhere.
    window().history()?.replace_state_with_url(&JsValue::NULL, "", Some(&Route::Ask.href()))?;
    let (notice, link) = (document().create_element("p")?, document().create_element("a")?);
    link.set_attribute("href", &location().pathname()?)?;
    link.set_text_content(Some("Open it again"));
    notice.set_class_name("notice bad crash");
    notice.set_attribute("role", "alert")?;
    notice
        .set_text_content(Some("Footnote has stopped because of a fault of its own. Your saved runs are in History. "));
    notice.append_child(&link)?;
    document().body().ok_or(JsValue::NULL)?.prepend_with_node_1(&notice)
}
