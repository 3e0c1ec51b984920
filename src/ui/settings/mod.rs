//! The Settings dialog. Every field saves as it is typed.

mod connection;
mod data;
mod key;
mod models;
mod research;
mod sources;

use footnote::desk::settings::{Settings, Theme};
use leptos::prelude::*;

pub use self::{
    data::Data,
    key::{Credit, KeyField, Remember},
};
use super::{
    app,
    setup::{setting, setup},
    widgets::{Check, Dialog, Segments},
    workbench::{Piece, wanted},
};

const THEMES: [(Theme, &str); 3] = [(Theme::System, "System"), (Theme::Light, "Light"), (Theme::Dark, "Dark")];

#[component]
pub fn SettingsDialog() -> impl IntoView {
    let open = app().settings_open;
    // Runs at start-up too. Once Settings closes, the endpoint is no longer half typed.
    Effect::new(move || {
        if !open.get() {
            app().connected();
        }
    });
    let theme = Memo::new(|_| THEMES.iter().position(|(theme, _)| setup().settings.with(|it| it.theme == *theme)));
    Effect::new(move || {
        if let Some((root, (_, name))) = document().document_element().zip(theme.get().and_then(|at| THEMES.get(at))) {
            let _ = root.set_attribute("data-theme", &name.to_ascii_lowercase());
        }
    });
    let choose_theme = Callback::new(|index: usize| {
        if let Some((theme, _)) = THEMES.get(index) {
            setup().change(|settings| settings.theme = *theme);
        }
    });
    view! {
        <Dialog title="Settings" open drawer=true>
            <Unsaved />
            <Part title="Connection"><connection::Connection /></Part>
            <Part title="Sources"><sources::Sources /></Part>
            <Part title="Your say"><research::Reviews /></Part>
            <Part title="The work"><research::Work /></Part>
            <Part title="A model for each job"><models::Roles /></Part>
            <Part title="Appearance">
                <Segments legend="Theme" labels=THEMES.map(|(_, name)| name).to_vec() chosen=theme.into() choose=choose_theme />
            </Part>
            <Part title="Your data">{wanted(Piece::Data)}</Part>
        </Dialog>
    }
}

#[component]
fn Part(title: &'static str, children: Children) -> impl IntoView {
    view! {
        <section class="settings-part stack">
            <h3>{title}</h3>
            {children()}
        </section>
    }
}

#[component]
pub fn Unsaved() -> impl IntoView {
    || {
        setup().unsaved.get().map(|cause| {
            let text =
                format!("Your last change is not saved, because {cause}. It holds until you close or reload the page.");
            view! { <p class="notice warn" role="alert">{text}</p> }
        })
    }
}

/// What a text field does with what is typed: `write` puts it in the settings, or says why not.
fn writes(write: fn(&mut Settings, String) -> Result<(), String>) -> Callback<String, Result<(), String>> {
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
