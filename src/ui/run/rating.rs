//! What the person made of the run, and a correction kept for later runs.

use footnote::{
    desk::settings::typed,
    evidence::one_line,
    research::{Rating, limits},
};
use leptos::prelude::*;

use super::{
    live::Live,
    operation::{Failure, Operation},
};
use crate::ui::{
    state::{app, setup},
    widgets::{Segments, TextArea},
};

#[component]
pub fn RatingForm(live: Live) -> impl IntoView {
    let saved = move || live.state().request.rating.clone().unwrap_or_default();
    let (corrections, operation) = (live.draft("corrections"), Operation::default());
    if corrections.read().is_empty() {
        corrections.set(saved().corrections);
    }
    // Each change is made to the rating as it then stands, so quick choices do not undo each other.
    let rate = move |change: Box<dyn FnOnce(&mut Rating)>| {
        let run = live.run();
        operation.queue(Box::pin(async move {
            let mut rating = run.state().request.rating.clone().unwrap_or_default();
            change(&mut rating);
            run.rate(rating).await?;
            app().toasts.show("Saved with this run.");
            Ok(())
        }));
    };
    let stars = Signal::derive(move || saved().stars.and_then(|stars| usize::from(stars).checked_sub(1)));
    let choose_stars =
        Callback::new(move |index: usize| rate(Box::new(move |rating| rating.stars = u8::try_from(index + 1).ok())));
    let agents = Signal::derive(move || saved().right_agents.map(|right| usize::from(!right)));
    let choose_agents =
        Callback::new(move |index| rate(Box::new(move |rating| rating.right_agents = Some(index == 0))));
    let save = move || {
        let text = corrections.get();
        rate(Box::new(|rating| rating.corrections = text));
    };
    let keep = move |_| match add_instruction(&corrections.get()) {
        Ok(()) => {
            save();
            app().toasts.show("Later runs will follow this. You can change it in Settings.");
        }
        Err(problem) => operation.fail(&problem),
    };
    view! {
        <div class="stack narrow">
            <Segments legend="Your rating, from 1 (poor) to 5 (excellent)" labels=vec!["1", "2", "3", "4", "5"] chosen=stars choose=choose_stars />
            <Segments legend="Were the right agents used?" labels=vec!["Yes", "No"] chosen=agents choose=choose_agents />
            <TextArea label="Corrections" value=corrections rows=2 placeholder="What should have been done differently?" />
            <Failure of=operation />
            <div class="row">
                <button on:click=move |_| save()>"Save the correction"</button>
                <button on:click=keep>"Make it a standing instruction"</button>
            </div>
        </div>
    }
}

fn add_instruction(correction: &str) -> Result<(), String> {
    limits::required("The correction", correction, limits::FEEDBACK)?;
    let line = one_line(correction);
    let mut lines = setup().settings.with_untracked(|settings| settings.options.instructions.clone());
    if !lines.contains(&line) {
        lines.push(line);
    }
    let instructions = typed::instructions(&lines.join("\n"))?;
    setup().change(|settings| settings.options.instructions = instructions);
    setup().unsaved.get_untracked().map_or(Ok(()), |cause| Err(format!("The instruction could not be saved: {cause}.")))
}
