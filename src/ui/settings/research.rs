//! Where a run stops for the person, and how far it may go.

use footnote::{
    desk::settings::{Settings, typed},
    research::{Gates, LANGUAGES, MOST_SUB_QUESTIONS},
};
use leptos::prelude::*;

use super::controls::{flag, writes};
use crate::ui::{
    format::grouped,
    state::{setting, setup},
    widgets::{Field, TextArea, unique_id},
};

#[component]
pub fn Reviews() -> impl IntoView {
    let hands_off = |it: &mut Settings, on| it.options.gates = if on { Gates::HANDS_OFF } else { Gates::default() };
    view! {
        <fieldset>
            <legend>"Wait for my approval of"</legend>
            <div class="row ticks">
                {flag("The plan", |it| it.options.gates.plan, |it, on| it.options.gates.plan = on)}
                {flag("The research", |it| it.options.gates.research, |it, on| it.options.gates.research = on)}
                {flag("The draft", |it| it.options.gates.draft, |it, on| it.options.gates.draft = on)}
                </div>
        </fieldset>
        <div>
            {flag("Hands-off", |it| it.options.gates == Gates::HANDS_OFF, hands_off)}
            <p class="hint">"Waits for none of those. Code always waits for your approval before it runs."</p>
        </div>
        <Instructions />
    }
}

#[component]
fn Instructions() -> impl IntoView {
    let saved = Memo::new(|_| setup().settings.with(|settings| settings.options.instructions.clone()));
    let text = RwSignal::new(saved.get_untracked().join("\n"));
    let read = Memo::new(move |_| text.with(|text| typed::instructions(text)));
    Effect::new(move || {
        if let Some(lines) = read.get().ok().filter(|lines| *lines != saved.get_untracked()) {
            setup().change(|settings| settings.options.instructions = lines);
        }
    });
    // Another tab may add one.
    Effect::new(move || {
        if read.get_untracked() != Ok(saved.get()) {
            text.set(saved.get_untracked().join("\n"));
        }
    });
    view! {
        <div class="field">
            <TextArea label="Standing instructions" value=text placeholder="Use metric units." />
            <p class="hint" class:error=move || read.with(Result::is_err) aria-live="polite">
                {move || read.get().err().unwrap_or_else(|| "One on each line. Every new run follows them.".to_owned())}
            </p>
        </div>
    }
}

#[component]
pub fn Work() -> impl IntoView {
    let branches = writes(|settings, text| {
        let count = (!text.trim().is_empty()).then(|| typed::whole(&text, 1..=MOST_SUB_QUESTIONS as u64));
        count.transpose().map(|count| settings.options.sub_questions = count.map(|count| count as usize))
    });
    let context = writes(|settings, text| {
        let tokens = (!text.trim().is_empty()).then(|| typed::whole(&text, 1_024..=10_000_000));
        tokens.transpose().map(|tokens| settings.context = tokens.map(|tokens| tokens as u32))
    });
    view! {
        <div class="field-grid">
            <Field
                label="Spending cap"
                all_or_nothing=true
                hint="US dollars a run, where prices are known."
                value=setting(|settings| settings.options.caps.cost.to_string())
                accept=writes(|it, text| typed::decimal(&text, typed::COST_CAPS).map(|cap| it.options.caps.cost = cap))
            />
            <Field
                label="Token cap"
                all_or_nothing=true
                hint="At either cap, a run pauses and asks."
                value=setting(|settings| grouped(settings.options.caps.tokens))
                accept=writes(|it, text| typed::whole(&text, typed::TOKEN_CAPS).map(|cap| it.options.caps.tokens = cap))
            />
            <Field
                label="Branches"
                all_or_nothing=true
                placeholder="3, or 5 when Deep"
                hint="The most sub-questions in a plan."
                value=setting(|it| it.options.sub_questions.map(|count| count.to_string()).unwrap_or_default())
                accept=branches
            />
            <Field
                label="Context size"
                all_or_nothing=true
                placeholder="Automatic"
                hint="Tokens that Ollama loads a model with, or that an unlisted one has."
                value=setting(|it| it.context.map(|tokens| grouped(tokens.into())).unwrap_or_default())
                accept=context
            />
            <Language />
            <Field
                label="Concurrency"
                all_or_nothing=true
                hint="Calls in flight at once."
                value=setting(|settings| settings.options.concurrency.to_string())
                accept=writes(|it, text| {
                    typed::whole(&text, 1..=typed::MOST_CONCURRENCY).map(|calls| it.options.concurrency = calls as usize)
                })
            />
            <Field
                label="Temperature"
                all_or_nothing=true
                hint="For writing. A model that thinks is given none below 1."
                value=setting(|settings| settings.options.temperature.to_string())
                accept=writes(|it, text| {
                    typed::decimal(&text, typed::TEMPERATURES).map(|degree| it.options.temperature = degree as f32)
                })
            />
        </div>
        {flag("Write sections side by side, which is quicker and reads worse", |it| it.options.writes_side_by_side, |it, on| it.options.writes_side_by_side = on)}
        {flag("Ask the critic at every depth", |it| it.options.critic, |it, on| it.options.critic = on)}
    }
}

#[component]
fn Language() -> impl IntoView {
    let id = unique_id();
    let chosen = setting(|settings| settings.options.language.clone().unwrap_or_default());
    let option = move |&(code, name): &(&'static str, &'static str)| {
        view! { <option value=code prop:selected=move || chosen.get() == code>{name}</option> }
    };
    let choose = |event| {
        let code = Some(event_target_value(&event)).filter(|code| !code.is_empty());
        setup().change(|settings| settings.options.language = code);
    };
    view! {
        <div class="field">
            <label for=id.clone()>"Language"</label>
            <select id=id on:change=choose>
                {[("", "The one I ask in")].iter().chain(LANGUAGES).map(option).collect_view()}
            </select>
            <p class="hint">"Of the report. Quotes keep their own."</p>
        </div>
    }
}
