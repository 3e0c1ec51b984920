//! Any past step, the state that it found, and a fork from it.

use footnote::{
    graph::Record,
    report::markup::{Element, element},
    research::{Models, Node, Options, State},
};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ui::{
    format::{counted, grouped},
    route::Route,
    run::{
        connection::describe,
        findings,
        live::Live,
        markup::{drawn_once, words},
        operation::{Failure, Operation},
    },
    state::{app, provider, setup},
    widgets::{Hint, Select},
};

/// The model that a fork goes on with.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum ForkModel {
    Same,
    AsInSettings,
    /// The id of one in the endpoint's list.
    Listed(String),
}

#[component]
pub fn TimeTravel(live: Live) -> impl IntoView {
    let (chosen, model) = (live.remembered("step", None::<usize>), live.remembered("fork model", ForkModel::Same));
    let choices = Signal::derive(move || {
        let steps = steps(live);
        let mut choices = vec![(None, "Choose a step".to_owned())];
        for (index, (step, node)) in steps.iter().enumerate() {
            let next = steps.get(index + 1).filter(|_| *node == Node::Supervisor);
            let choice = next.map(|(_, next)| format!(" chooses: {}", next.label())).unwrap_or_default();
            choices.push((Some(*step), format!("{step}. {}{choice}", node.label())));
        }
        choices
    });
    let opened = Memo::new(move |_| steps(live).into_iter().find(|(step, _)| Some(*step) == chosen.get()));
    let past = move |(step, node)| {
        view! {
            <div class="side-by-side">
                <div class="card findings">{drawn_once(as_it_was(&live.run().state_before(step)))}</div>
                <ForkForm live step node model />
            </div>
        }
    };
    view! {
        <div class="stack">
            <div class="narrow"><Select label="Step" value=chosen choices /></div>
            <For each=move || opened.get() key=|(step, _)| *step children=past />
            <Show when=move || opened.read().is_none()>
                <Hint text="Open a step to see the run as it was then, or to fork from it with another answer, model or plan." />
            </Show>
        </div>
    }
}

fn steps(live: Live) -> Vec<(usize, Node)> {
    live.state();
    let run = live.run();
    let log = run.log();
    let top_level = log.entries().iter().filter(|entry| entry.1.depth() == 1);
    top_level
        .filter_map(|entry| if let Record::Began(node) = entry.2 { Some((entry.1.step(), node)) } else { None })
        .collect()
}

fn as_it_was(state: &State) -> Vec<Element> {
    let counts = format!(
        "{}, {}, {} tokens used",
        counted(state.planning.threads.len(), "sub-question"),
        counted(state.evidence.kept_notes().count(), "note"),
        grouped(state.spending.ledger.used.tokens())
    );
    let mut parts = vec![words("h3", "", "Before this step"), words("p", "hint", &counts), findings::list(state, &[])];
    let texts = [
        ("The code", state.calculations.programs.last().map(|program| program.code.clone())),
        ("The draft", state.drafts.versions.last().map(|draft| draft.markdown())),
    ];
    for (label, text) in texts {
        parts.extend(
            text.map(|text| element("details").child(element("summary").text(label)).child(words("pre", "", &text))),
        );
    }
    parts
}

#[component]
fn ForkForm(live: Live, step: usize, node: Node, model: RwSignal<ForkModel>) -> impl IntoView {
    provider().prepare();
    let operation = Operation::default();
    let options = move || {
        let Options { endpoint, models, caps, .. } = match model.get() {
            ForkModel::Same => live.state().request.options.clone(),
            chosen => {
                let mut options = provider().run_options()?;
                if let ForkModel::Listed(id) = chosen
                    && let Some(main) = provider().listing().catalog.models.iter().find(|model| model.id == id)
                {
                    options.models = Some(Models { main: main.clone(), ..Models::default() });
                }
                Options { caps: live.state().request.options.caps, ..options }
            }
        };
        let before = live.run().state_before(step).request.options.clone();
        Ok::<_, String>(setup().on_this_device(Options { endpoint, models, caps, ..before }))
    };
    let start = move |edits_plan: bool| {
        let (run, options) = (live.run(), options());
        operation.start(Box::pin(async move {
            let mut options = options?;
            options.gates.plan |= edits_plan;
            setup().connections.services(&options)?;
            Route::Run(run.fork(step, options).await.id().to_owned()).go();
            app().toasts.show("This is the fork. The original stays in your history.");
            Ok(())
        }));
    };
    let models = Signal::derive(move || {
        let mut choices = vec![(ForkModel::Same, "The same model as this run".to_owned())];
        if let Some(options) = provider().run_options().ok().filter(|options| !options.is_keyless) {
            choices.push((ForkModel::AsInSettings, "As in Settings".to_owned()));
            let listed = provider().listing().catalog;
            choices.extend(
                listed
                    .models
                    .iter()
                    .filter(|_| options.models.is_some())
                    .map(|model| (ForkModel::Listed(model.id.clone()), model.id.clone())),
            );
        }
        choices
    });
    let effect = if node.is_gate() { "opens this review again, for another answer" } else { "does this step afresh" };
    let explanation =
        format!("A fork is a new run that {effect}. Nothing before it is paid for again, and this run stays as it is.");
    let will_use =
        move || options().ok().map(|options| view! { <Hint text=format!("It will use {}.", describe(&options)) /> });
    view! {
        <div class="stack">
            <Hint text=explanation />
            <Select label="Fork with" value=model choices=models />
            {will_use}
            <Failure of=operation />
            <div class="row">
                <button class="primary" on:click=move |_| start(false)>"Fork from here"</button>
                {(node == Node::Planner).then(|| view! { <button on:click=move |_| start(true)>"Fork and edit the plan"</button> })}
            </div>
        </div>
    }
}
