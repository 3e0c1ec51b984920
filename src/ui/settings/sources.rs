//! Where researchers read.

use footnote::desk::settings::{Service, typed};
use leptos::prelude::*;

use super::{controls::writes, key::SourceKey};
use crate::ui::{
    state::{setting, setup},
    widgets::Field,
};

#[component]
pub fn Sources() -> impl IntoView {
    view! {
        <Field
            label="Wiki address"
            placeholder="Wikipedia"
            hint="Empty for Wikipedia. For another MediaWiki, paste the address of any of its pages."
            value=setting(|settings| settings.options.wiki.clone())
            accept=writes(|settings, text| {
                settings.options.wiki = text;
                Ok(())
            })
            problem=setting(|settings| setup().connections.wiki(&settings.options.wiki).err())
        />
        <SourceKey
            label="Tavily key"
            hint="Optional. Without it, the web is searched through OpenRouter, for a small fee a search."
            service=|| Service::Tavily
        />
        <SourceKey
            label="OpenAlex key"
            hint="Optional, and free at openalex.org. Without it, a search for papers is often turned away."
            service=|| Service::OpenAlex
        />
        <div class="field-grid">
            <Field
                label="Only these sites"
                hint="For web searches, such as nasa.gov, esa.int"
                value=setting(|settings| settings.options.sites.include.join(", "))
                accept=writes(|settings, text| typed::sites(&text).map(|sites| settings.options.sites.include = sites))
            />
            <Field
                label="Never these sites"
                value=setting(|settings| settings.options.sites.exclude.join(", "))
                accept=writes(|settings, text| typed::sites(&text).map(|sites| settings.options.sites.exclude = sites))
            />
        </div>
    }
}
