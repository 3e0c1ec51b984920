//! Ties a control to one of the settings.

use footnote::desk::settings::Settings;
use leptos::prelude::*;

use crate::ui::{
    state::{setting, setup},
    widgets::Check,
};

/// What a text field does with what is typed: `write` puts it in the settings, or says why not.
pub fn writes(write: fn(&mut Settings, String) -> Result<(), String>) -> Callback<String, Result<(), String>> {
    Callback::new(move |text| {
        let mut outcome = Ok(());
        setup().change(|settings| outcome = write(settings, text));
        outcome
    })
}

/// A tick box for one of the settings.
pub fn flag(label: &'static str, read: fn(&Settings) -> bool, write: fn(&mut Settings, bool)) -> impl IntoView {
    let set = Callback::new(move |on| setup().change(|settings| write(settings, on)));
    view! { <Check label checked=setting(read) set /> }
}
