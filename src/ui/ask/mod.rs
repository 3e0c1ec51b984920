//! The first screen: a question to research, or a text to check.
//!
//! `index.html` holds a likeness of it, which a browser test keeps in step.

mod choices;
mod earlier;
mod first_run;
mod summary;

use footnote::{browser::platform::ask_to_persist, desk::Brief, evidence::SourceKind, research::Job, sources::samples};
use leptos::{prelude::*, task::spawn_local};

use self::{
    choices::{DepthChoice, QuotesOnly, SourceChoice},
    earlier::EarlierNotes,
    first_run::{FirstRun, TEXT_BOX},
    summary::Summary,
};
use super::{
    history::Recent,
    library,
    route::{Route, set_title},
    settings::{Credit, Unsaved},
    state::{app, desk, draft, provider, setup},
    widgets::{TextArea, focus},
};

const EXAMPLES: [&str; 3] = [
    "Why did the Library of Alexandria decline?",
    "How do mRNA vaccines work, and who developed them?",
    "Which of Lagos, Dhaka, Lima, Cairo and Jakarta grew fastest since 1950, and why?",
];

const EVERYDAY_EXAMPLES: [&str; 3] =
    ["How long do cats live?", "When did the Berlin Wall fall?", "Who discovered oxygen?"];

struct Wording {
    tab: &'static str,
    heading: &'static str,
    lede: &'static str,
    label: &'static str,
    placeholder: &'static str,
    button: &'static str,
}

const RESEARCH: Wording = Wording {
    tab: "Research",
    heading: "What would you like to know?",
    lede: "A team of agents reads the sources, you approve their notes, and every sentence of the report is checked against the passage it cites.",
    label: "Question",
    placeholder: "Ask a question, in any language",
    button: "Start research",
};

const CHECK: Wording = Wording {
    tab: "Check my text",
    heading: "Does it hold up?",
    lede: "Paste an essay or another assistant’s answer. The team looks for evidence on each claim, and marks what it finds.",
    label: "Text to check",
    placeholder: "Paste your text",
    button: "Start checking",
};

#[component]
pub fn Ask(job: Job) -> impl IntoView {
    let researching = job == Job::Research;
    let words = if researching { RESEARCH } else { CHECK };
    set_title(words.tab);
    // A run may have used some since it was last shown.
    if provider().has_account() {
        provider().load_account();
    }
    let text = draft(if researching { "question" } else { "text" });
    let from = RwSignal::new(None);
    let problem = RwSignal::new(None::<String>);
    let starting = RwSignal::new(false);
    Effect::new(move || {
        text.track();
        setup().settings.track();
        setup().keys_changed.track();
        problem.set(None);
    });
    let start = move || {
        if starting.get_untracked() {
            return;
        }
        starting.set(true);
        let (question, from) = (text.get_untracked(), from.get_untracked());
        spawn_local(async move {
            match begin(job, question, from).await {
                Ok(route) => {
                    text.try_set(String::new());
                    route.go();
                }
                Err(message) => {
                    problem.try_set(Some(message));
                    starting.try_set(false);
                }
            }
        });
    };
    let tab = move |to: Route, label: &'static str, current: bool| {
        view! { <a href=to.href() aria-current=current.then_some("page")>{label}</a> }
    };
    let text_box = match job {
        Job::Research => view! {
            <TextArea label=words.label hide_label=true value=text placeholder=words.placeholder on_submit=move |()| start() />
        }
        .into_any(),
        Job::CheckText => {
            view! { <TextArea label=words.label hide_label=true value=text placeholder=words.placeholder rows=9 /> }.into_any()
        }
    };
    view! {
        <div class="ask column stack" class:checking=!researching>
            <header class="stack">
                <h1>{words.heading}</h1>
                <p class="lede">{words.lede}</p>
            </header>
            <div class="composer card stack">
                <div class="modes row">
                    {tab(Route::Ask, RESEARCH.tab, researching)}
                    {tab(Route::Check, CHECK.tab, !researching)}
                </div>
                {text_box}
                {researching.then(|| view! { <EarlierNotes question=text from /> <DepthChoice /> })}
                <SourceChoice />
                <Show when=|| !app().settings_open.get() && !setup().settings.with(|settings| settings.quotes_only)>
                    <Credit only_when_short=true />
                </Show>
                <Show when=|| !app().settings_open.get()>
                    <Unsaved />
                </Show>
                {move || problem.get().map(|problem| view! { <p class="notice bad" role="alert">{problem}</p> })}
                <div class="launch row">
                    <div class="launch-terms">
                        <QuotesOnly />
                        <Summary estimated=researching />
                    </div>
                    <span class="spinner" hidden=move || !starting.get() />
                    <button class="primary" on:click=move |_| start()>{words.button}</button>
                </div>
                <FirstRun text example=researching />
            </div>
            <Recent />
            {researching.then(|| view! { <Examples text /> })}
        </div>
    }
}

async fn begin(job: Job, question: String, from: Option<String>) -> Result<Route, String> {
    provider().prices_known().await;
    let options = untrack(|| provider().run_options()).inspect_err(|_| app().settings_open.set(true))?;
    if options.sources.contains(&SourceKind::Documents) {
        library::all_added().await;
    }
    let id = desk().start(Brief { job, question, options, from }).await?.id().to_owned();
    // Now there is something worth keeping.
    spawn_local(async { _ = ask_to_persist().await });
    Ok(Route::Run(id))
}

#[component]
fn Examples(text: RwSignal<String>) -> impl IntoView {
    let only_samples = Memo::new(|_| setup().settings.with(|it| it.options.sources == [SourceKind::Samples]));
    let example = move |question: &'static str| {
        let choose = move |_| {
            text.set(question.to_owned());
            focus(TEXT_BOX);
        };
        view! { <li><button on:click=choose>{question}</button></li> }
    };
    let has_no_model = Memo::new(|_| setup().has_no_model());
    let examples = move || match (only_samples.get(), has_no_model.get()) {
        // The others take a chain of searches or a calculation, which need a model.
        (true, true) => samples::QUESTIONS.split_at(2).0,
        (true, false) => samples::QUESTIONS.as_slice(),
        (false, true) => EVERYDAY_EXAMPLES.as_slice(),
        (false, false) => EXAMPLES.as_slice(),
    };
    view! {
        <section>
            <h2 class="eyebrow">"Try one of these"</h2>
            <ul class="examples plain-list">{move || examples().iter().copied().map(example).collect_view()}</ul>
        </section>
    }
}
