//! Any past step, the state that it found, and a fork from it.

use footnote::{
    agents::{Models, Node, Options, State},
    graph::Record,
    report::markup::{Element, element},
};
use leptos::prelude::*;

use crate::ui::{
    app,
    format::{counted, grouped},
    provider::provider,
    route::Route,
    run::{
        findings,
        live::Live,
        parts::{Errand, button, drawn, each, group, hint, select, still, words},
        provision::describe,
    },
};

/// Marks the choice of whatever Settings holds, among the ids of models.
const AS_IN_SETTINGS: &str = " settings";

pub fn view(live: Live) -> AnyView {
    let (chosen, model) = (live.draft("step"), live.draft("fork model"));
    let choices = move || {
        let all = steps(live);
        let steps = all.iter().enumerate().map(|(index, (step, node))| {
            let next = all.get(index + 1).filter(|_| *node == Node::Supervisor);
            let choice = next.map(|(_, next)| format!(" chooses: {}", next.label())).unwrap_or_default();
            (step.to_string(), format!("{step}. {}{choice}", node.label()))
        });
        [(String::new(), "Choose a step".to_owned())].into_iter().chain(steps).collect()
    };
    let draw = move |chosen: &str| match steps(live).into_iter().find(|(step, _)| step.to_string() == chosen) {
        Some((step, node)) => {
            let state = live.run().state_before(step);
            group(
                "side-by-side",
                vec![group("card findings", vec![still(as_it_was(&state))]), fork(live, step, node, model)],
            )
        }
        None => {
            hint("Open a step to see the run as it was then, or to fork from it with another answer, model or plan.")
        }
    };
    group(
        "stack",
        vec![group("narrow", vec![select("Step", chosen, Box::new(choices))]), each(move || vec![chosen.get()], draw)],
    )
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
        counted(state.threads.len(), "sub-question"),
        counted(state.kept_notes().count(), "note"),
        grouped(state.ledger.used.tokens())
    );
    let mut parts = vec![words("h3", "", "Before this step"), words("p", "hint", &counts), findings::list(state, &[])];
    let texts = [
        ("The code", state.programs.last().map(|program| program.code.clone())),
        ("The draft", state.drafts.last().map(|draft| draft.markdown())),
    ];
    for (label, text) in texts {
        parts.extend(
            text.map(|text| element("details").child(element("summary").text(label)).child(words("pre", "", &text))),
        );
    }
    parts
}

fn fork(live: Live, step: usize, node: Node, model: RwSignal<String>) -> AnyView {
    provider().prepare();
    let errand = Errand::default();
    let options = move || {
        let Options { endpoint, models, caps, .. } = match model.get().as_str() {
            "" => live.state().options.clone(),
            id => {
                let mut options = provider().run_options()?;
                if let Some(main) = provider().listing().catalog.models.iter().find(|model| model.id == id) {
                    options.models = Some(Models { main: main.clone(), ..Models::default() });
                }
                Options { caps: live.state().options.caps, ..options }
            }
        };
        Ok::<_, String>(Options { endpoint, models, caps, ..live.run().state_before(step).options })
    };
    let start = move |edits_plan: bool| {
        let (run, options) = (live.run(), options());
        errand.start(Box::pin(async move {
            let mut options = options?;
            options.gates.plan |= edits_plan;
            app().setup.connections.services(&options)?;
            Route::Run(run.fork(step, options).await.id().to_owned()).go();
            app().toasts.show("This is the fork. The original stays in your history.");
            Ok(())
        }));
    };
    let models = move || {
        let mut choices = vec![(String::new(), "The same model as this run".to_owned())];
        if let Ok(options) = provider().run_options() {
            choices.push((AS_IN_SETTINGS.to_owned(), "As in Settings".to_owned()));
            let listed = provider().listing().catalog;
            choices.extend(
                listed
                    .models
                    .iter()
                    .filter(|_| options.models.is_some())
                    .map(|model| (model.id.clone(), model.id.clone())),
            );
        }
        choices
    };
    let is_gate = matches!(
        node,
        Node::PlanGate | Node::RoundsGate | Node::ResearchGate | Node::CodeGate | Node::DraftGate | Node::Ready
    );
    let effect = if is_gate { "opens this review again, for another answer" } else { "does this step afresh" };
    let mut actions = vec![button("Fork from here", "primary", move || start(false))];
    actions.extend((node == Node::Planner).then(|| button("Fork and edit the plan", "", move || start(true))));
    let parts = vec![
        hint(&format!(
            "A fork is a new run that {effect}. Nothing before it is paid for again, and this run stays as it is."
        )),
        select("Fork with", model, Box::new(models)),
        drawn(move || {
            options().iter().map(|options| words("p", "hint", &format!("It will use {}.", describe(options)))).collect()
        }),
        errand.view(),
        group("row", actions),
    ];
    group("stack", parts)
}
