//! What the person made of the run, and a correction kept for later runs.

use footnote::{
    agents::{Rating, limits},
    desk::settings::typed,
    evidence::one_line,
};
use leptos::prelude::*;

use super::{
    live::Live,
    parts::{Errand, button, group, text_area},
};
use crate::ui::{app, setup::setup, widgets::Segments};

pub fn form(live: Live) -> Vec<AnyView> {
    let saved = move || live.state().rating.clone().unwrap_or_default();
    let (corrections, errand) = (live.draft("corrections"), Errand::default());
    if corrections.read().is_empty() {
        corrections.set(saved().corrections);
    }
    // Each change is made to the rating as it then stands, so quick choices do not undo each other.
    let rate = move |change: Box<dyn FnOnce(&mut Rating)>| {
        let run = live.run();
        errand.queue(Box::pin(async move {
            let mut rating = run.state().rating.clone().unwrap_or_default();
            change(&mut rating);
            run.rate(rating).await?;
            app().toasts.show("Saved with this run.");
            Ok(())
        }));
    };
    let segments = |legend, labels, chosen, choose| view! { <Segments legend labels chosen choose /> }.into_any();
    let stars = segments(
        "Your rating, from 1 (poor) to 5 (excellent)",
        vec!["1", "2", "3", "4", "5"],
        Signal::derive(move || saved().stars.and_then(|stars| usize::from(stars).checked_sub(1))),
        Callback::new(move |index: usize| rate(Box::new(move |rating| rating.stars = u8::try_from(index + 1).ok()))),
    );
    let agents = segments(
        "Were the right agents used?",
        vec!["Yes", "No"],
        Signal::derive(move || saved().right_agents.map(|right| usize::from(!right))),
        Callback::new(move |index| rate(Box::new(move |rating| rating.right_agents = Some(index == 0)))),
    );
    let save = move || {
        let text = corrections.get();
        rate(Box::new(|rating| rating.corrections = text));
    };
    let keep = move || match add_instruction(&corrections.get()) {
        Ok(()) => {
            save();
            app().toasts.show("Later runs will follow this. You can change it in Settings.");
        }
        Err(problem) => errand.fail(&problem),
    };
    vec![
        stars,
        agents,
        text_area("Corrections", corrections, 2, "What should have been done differently?"),
        errand.view(),
        group("row", vec![button("Save the correction", "", save), button("Make it a standing instruction", "", keep)]),
    ]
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
