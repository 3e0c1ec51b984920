//! The plan gate: edit, add, remove and reorder sub-questions, or answer the planner's question.

use footnote::agents::{Answer, MOST_SUB_QUESTIONS, PlanLine};
use leptos::prelude::*;

use super::{Form, Opening};
use crate::ui::run::parts::{button, each, focus_soon, group, hint, named_button, still, text_area, when, words};

/// One place in the plan. Lines move between places, so each field keeps its label.
#[derive(Clone, Copy)]
struct Place {
    thread: RwSignal<String>,
    ask: RwSignal<String>,
    terms: RwSignal<String>,
}

#[derive(Clone, Copy)]
struct Editor {
    opening: Opening,
    places: StoredValue<Vec<Place>>,
    /// How many places are in use; empty until the plan is first shown.
    count: RwSignal<String>,
}

pub fn form(opening: Opening) -> Form {
    let state = opening.live.state();
    let line = |thread: usize| {
        let question = &state.threads.get(thread)?.question;
        Some(PlanLine { thread: Some(thread), ask: question.ask.clone(), terms: question.lead.terms.clone() })
    };
    let planned: Vec<PlanLine> = state.queued_threads().into_iter().filter_map(line).collect();
    let editor = Editor::new(opening, &planned);
    let clarify = state.plan.as_ref().map(|plan| plan.clarify.clone()).filter(|question| !question.is_empty());
    let is_chained = state.current_threads().any(|(_, thread)| !thread.question.after.is_empty());

    let mut lines = vec![
        each(move || (0..editor.count()).map(|place| place.to_string()).collect(), move |key| editor.place(key)),
        when(move || editor.count() < MOST_SUB_QUESTIONS, move || group("row", vec![editor.adder()])),
    ];
    lines.extend(is_chained.then(|| hint("{1} stands for the answer to the line that was planned first, and so on.")));
    let approve = opening.button("Approve", if clarify.is_some() { "" } else { "primary" }, move || {
        Some(editor.lines()).filter(|lines| *lines != planned).map_or(Answer::Approve, Answer::Plan)
    });
    let feedback = opening.feedback;
    let send_back = move || Answer::Feedback(feedback.get());
    if let Some(question) = clarify {
        let answer = text_area("Your answer", feedback, 2, "");
        lines.insert(0, answer);
        lines.insert(1, group("row", vec![opening.button("Answer", "primary", send_back)]));
        lines.insert(2, still(vec![words("h3", "", "Or go on with this plan")]));
        let lede = "Your question could mean different things, so the planner asks before it searches.".to_owned();
        return Form { title: question, lede, body: lines, actions: vec![approve], changes: None };
    }
    let mut actions = vec![approve];
    if state.options.models.is_some() {
        lines.push(text_area("Feedback", feedback, 2, "Or tell the planner what to change"));
        actions.push(opening.button("Plan again", "", send_back));
    }
    let lede = "Each sub-question gets a researcher. Nothing is searched until you approve.".to_owned();
    Form { title: "Review the plan".to_owned(), lede, body: lines, actions, changes: None }
}

impl Editor {
    fn new(opening: Opening, planned: &[PlanLine]) -> Self {
        let place = |index| {
            let draft = |name| opening.draft(&format!("{index}/{name}"));
            Place { thread: draft("thread"), ask: draft("ask"), terms: draft("terms") }
        };
        let places = StoredValue::new((0..planned.len().max(MOST_SUB_QUESTIONS)).map(place).collect());
        let editor = Self { opening, places, count: opening.draft("count") };
        if editor.count.read().is_empty() {
            editor.show(planned);
        }
        editor
    }

    fn count(self) -> usize {
        self.count.read().parse().unwrap_or(0)
    }

    fn lines(self) -> Vec<PlanLine> {
        let line = |place: Place| PlanLine {
            thread: place.thread.read().parse().ok(),
            ask: place.ask.get(),
            terms: place.terms.get(),
        };
        self.places.get_value().into_iter().take(self.count()).map(line).collect()
    }

    fn show(self, lines: &[PlanLine]) {
        for (place, line) in self.places.get_value().iter().zip(lines) {
            place.thread.set(line.thread.map(|thread| thread.to_string()).unwrap_or_default());
            place.ask.set(line.ask.clone());
            place.terms.set(line.terms.clone());
        }
        self.count.set(lines.len().to_string());
    }

    /// Changes the lines, then moves the focus to the place that `change` names.
    fn change(self, change: &dyn Fn(&mut Vec<PlanLine>) -> usize) {
        let mut lines = self.lines();
        let place = change(&mut lines).min(lines.len().saturating_sub(1));
        self.show(&lines);
        focus_soon(format!(":nth-child({} of .plan-line) textarea", place + 1));
    }

    fn adder(self) -> AnyView {
        button("Add a sub-question", "quiet small add", move || {
            self.change(&|lines| {
                lines.push(PlanLine::default());
                lines.len()
            });
        })
    }

    fn place(self, key: &str) -> AnyView {
        let index: usize = key.parse().unwrap_or(0);
        let Some(place) = self.places.with_value(|places| places.get(index).copied()) else { return ().into_any() };
        let number = index + 1;
        let tool = move |label: &'static str, to: Option<usize>| {
            let press = move || {
                self.change(&|lines| {
                    let line = (index < lines.len()).then(|| lines.remove(index));
                    if let Some((line, to)) = line.zip(to) {
                        lines.insert(to.min(lines.len()), line);
                    }
                    to.unwrap_or(index)
                });
            };
            named_button(label, Some(format!("{label}: line {number}")), "quiet small", Box::new(press))
        };
        let tools = vec![
            when(move || index > 0, move || tool("Move up", index.checked_sub(1))),
            when(move || number < self.count(), move || tool("Move down", Some(number))),
            when(move || self.count() > 1, move || tool("Remove", None)),
        ];
        let why = move || {
            let thread = place.thread.read().parse().ok();
            let why = thread
                .and_then(|thread: usize| Some(self.opening.live.state().threads.get(thread)?.question.why.clone()));
            why.into_iter().filter(|why| !why.is_empty()).collect()
        };
        let fields = vec![
            text_area(&format!("Sub-question {number}"), place.ask, 1, ""),
            text_area(&format!("Search {number}"), place.terms, 1, "Optional"),
            group("why", vec![each(why, hint)]),
            group("row tools", tools),
        ];
        group("plan-line", fields)
    }
}
