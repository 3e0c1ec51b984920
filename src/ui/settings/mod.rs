//! The Settings dialog. Every field saves as it is typed.

mod connection;
mod controls;
mod data;
mod device;
mod key;
mod models;
mod research;
mod sources;
mod trial;

use footnote::desk::settings::Theme;
use leptos::prelude::*;

pub use self::{
    controls::flag,
    device::Download,
    key::{Credit, KeyField, Remember},
};
use super::{
    state::{app, connected, setup},
    widgets::{Dialog, Segments},
};

const THEMES: [(Theme, &str); 3] = [(Theme::System, "System"), (Theme::Light, "Light"), (Theme::Dark, "Dark")];

#[component]
pub fn SettingsDialog() -> impl IntoView {
    let open = app().settings_open;
    // Runs at start-up too. Once Settings closes, the endpoint is no longer half typed.
    Effect::new(move || {
        if !open.get() {
            connected();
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
            <Part title="On this device"><device::DeviceModels /></Part>
            <Part title="Appearance">
                <Segments legend="Theme" labels=THEMES.map(|(_, name)| name).to_vec() chosen=theme.into() choose=choose_theme />
            </Part>
            <Part title="Your data"><data::Data /></Part>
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
