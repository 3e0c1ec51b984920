//! Offers the on-device model that would better a run with no model of its own, and puts it to work once it is here.

use footnote::{
    desk::{Status, settings::Settings},
    device::Encoder,
    research::Answer,
};
use leptos::prelude::*;

use super::requests::{RequestButton, Requests};
use crate::ui::{
    settings::Download,
    state::{on_device, setup},
};

#[component]
pub fn DeviceOffer(requests: Requests) -> impl IntoView {
    let live = requests.live;
    let wanted = Memo::new(move |_| live.state().would_gain_from().filter(|_| live.status() == Status::Finished));
    move || wanted.get().map(|model| view! { <Offer requests model /> })
}

#[component]
fn Offer(requests: Requests, model: Encoder) -> impl IntoView {
    let is_here = Memo::new(move |_| on_device().has(model));
    Effect::new(move |was_here: Option<bool>| {
        if is_here.get() && was_here == Some(false) {
            untrack(|| requests.send(Answer::UseDevice));
        }
        is_here.get()
    });
    let (pitch, label) = match model {
        Encoder::Reader => ("A small model in this page finds answers far more often.", "Use the on-device reader"),
        Encoder::Judge => {
            ("A small model in this page can say which sentences are likely supported.", "Use the on-device judge")
        }
    };
    let is_declined = move |settings: &Settings| settings.declined.iter().any(|name| name == model.name());
    let decline = move |_| setup().change(|settings| settings.declined.push(model.name().to_owned()));
    move || {
        match (is_here.get(), setup().settings.with(is_declined)) {
        (true, _) => view! { <div class="row"><RequestButton requests label answer=Answer::UseDevice /></div> }.into_any(),
        (false, true) => ().into_any(),
        (false, false) => view! {
            <div class="notice narrow stack device-offer">
                <p>{pitch} " It comes from Hugging Face."</p>
                <Download model>
                    <button class="small quiet" hidden=move || on_device().fetch(model).percent.read().is_some() on:click=decline>"No thanks"</button>
                </Download>
            </div>
        }
        .into_any(),
    }
    }
}
