//! Turns the question into sub-questions, and starts each as soon as its line has streamed in.

use std::cell::{Cell, RefCell};

use futures::{
    channel::mpsc::{UnboundedSender, unbounded},
    future::join,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    chain::link,
    plain::{plain_asks, plain_sub_question},
    survey::Survey,
};
use crate::{
    evidence::{SourceKind, clipped, keywords},
    model::{Schema, read_items, read_json},
    research::{
        Gates, Halt, Key, Lookup, MOST_SUB_QUESTIONS, Node, Plan, PlanningUpdate, Route, State, SubQuestion, Task,
        Update,
        agents::reading::{branches, terms::search_or},
        calls::{ask::Ask, prompt::Prompt},
        language::language_code,
        limits,
    },
};

/// Pages that the planner may ask to be shown, once, if the first search missed the subject.
const MOST_SECOND_LOOKS: usize = 3;

/// The fields stream in this order, so what a branch needs comes first and the rest costs no wait.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Reply {
    clarify: String,
    language: String,
    /// The earliest year that sources may be from, or 0.
    since_year: i32,
    words: usize,
    look: Vec<String>,
    steps: Vec<Step>,
    reasons: Vec<String>,
    constraints: Vec<String>,
    code: bool,
    chart: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
struct Step {
    ask: String,
    #[serde(default)]
    read: Vec<String>,
    #[serde(default)]
    search: String,
    #[serde(default)]
    sources: Vec<String>,
}

pub async fn run(task: Task) -> Route {
    let (sender, started) = unbounded();
    let planning = Planning { task: &task, threads: RefCell::default(), survey: RefCell::default(), sender };
    let (planned, researched) = join(planning.plan(), branches::run_threads(&task, started)).await;
    planned.and(researched).map(|()| Some(Node::Supervisor))
}

struct Planning<'a> {
    task: &'a Task,
    /// For each line of the reply so far, its thread and how many hops deep it is; `None` if it was left out.
    threads: RefCell<Vec<Option<(usize, usize)>>>,
    survey: RefCell<Survey>,
    sender: UnboundedSender<usize>,
}

impl Planning<'_> {
    async fn plan(self) -> Result<(), Halt> {
        let state = self.task.state();
        if let Some(Update::Planning(PlanningUpdate::Planned(plan, _))) = self.task.emitted(Key::Plan) {
            self.restart_branches(&plan);
            return Ok(());
        }
        let mut reply = self.look_and_ask().await?;
        self.admit(&reply);
        let needs_no_search =
            reply.code || (state.evidence.kept_notes().next().is_some() && !reply.language.is_empty());
        if self.admitted() == 0 && !needs_no_search {
            self.threads.take();
            let step = |ask| Step { ask, ..Step::default() };
            reply.steps = plain_asks(state).into_iter().map(step).collect();
            reply.reasons.clear();
            self.admit(&reply);
        }
        let lines = self.threads.take();
        let reasons =
            lines.iter().zip(&reply.reasons).filter_map(|(line, why)| Some((line.as_ref()?.0, clipped(why, 200))));
        let asked = self.task.latest();
        let refused =
            lines.iter().zip(&reply.steps).filter(|(line, _)| line.is_none()).map(|(_, step)| clipped(&step.ask, 300));
        let is_new =
            |ask: &String| !ask.is_empty() && asked.planning.threads.iter().all(|thread| thread.question.ask != *ask);
        let plan = Plan {
            left_out: refused.filter(is_new).take(MOST_SUB_QUESTIONS).collect(),
            language: language_code(&reply.language).unwrap_or_default(),
            clarify: clarification(state, &reply),
            words: reply.words,
            constraints: reply
                .constraints
                .iter()
                .take(8)
                .map(|text| clipped(text, 200))
                .filter(|text| !text.is_empty())
                .collect(),
            needs_code: reply.code,
            needs_analysis: reply.chart,
        };
        self.task.emit(Key::Plan, PlanningUpdate::Planned(plan, reasons.collect()));
        Ok(())
    }

    /// The plan is in the log already, so only its branches can have work left.
    fn restart_branches(&self, plan: &Plan) {
        let state = self.task.state();
        if !state.request.options.gates.plan && plan.clarify.is_empty() {
            let asks = self.task.child(Key::Ask);
            for thread in (state.planning.threads.len()..).take_while(|thread| asks.emitted(*thread).is_some()) {
                self.sender.unbounded_send(thread).ok();
            }
        }
    }

    async fn look_and_ask(&self) -> Result<Reply, Halt> {
        let state = self.task.state();
        if self.task.latest().request.options.models.is_none() {
            return Ok(Reply::default());
        }
        let wishes = state.planning.feedback.last().map_or("", String::as_str);
        let mut searches = vec![keywords(&format!("{} {wishes}", state.request.question))];
        for round in 0..2 {
            let task = self.task.child(Key::Look).child(round);
            let mut survey = self.survey.take();
            // The first search is in the person's own words. The second is in the planner's, which may be private.
            let may_go_outside = round == 0 || !(survey.shows_private_text() || state.evidence.holds_private_text());
            survey.look(&task, &searches, may_go_outside).await?;
            self.survey.replace(survey);
            let reply = self.ask(&task.child(Key::Call), round == 0).await?;
            if round > 0 || reply.look.is_empty() || !reply.steps.is_empty() || self.admitted() > 0 {
                return Ok(reply);
            }
            searches = reply.look.iter().take(MOST_SECOND_LOOKS).map(|title| clipped(title, 200)).collect();
        }
        Ok(Reply::default())
    }

    async fn ask(&self, task: &Task, may_look_again: bool) -> Result<Reply, Halt> {
        let state = self.task.state();
        let last_look = if may_look_again { "" } else { "This was the last look, so give steps now." };
        let prompt = |prompt: Prompt| self.survey.borrow().describe(describe(prompt, state).field("Note", last_look));
        let braces = Cell::new(0);
        let on_text = |text: &str| {
            // Only a closing brace can end a step.
            let closed = text.matches('}').count();
            if braces.replace(closed) != closed {
                self.admit(&Reply { steps: read_items(text, "steps"), ..head(text) });
            }
        };
        let ask = Ask { on_text: &on_text, ..Ask::new(Node::Planner, include_str!("planner.txt"), 1_100, &prompt) };
        Ok(ask.json_as(task, schema(state), &read).await?.unwrap_or_default())
    }

    fn has_seen_private_text(&self) -> bool {
        self.task.state().evidence.holds_private_text() || self.survey.borrow().shows_private_text()
    }

    fn admitted(&self) -> usize {
        self.threads.borrow().iter().flatten().count()
    }

    /// Logs the lines that are new. A line logged before a reload stands, whatever the model now says.
    fn admit(&self, reply: &Reply) {
        let state = self.task.state();
        let known = self.threads.borrow().len();
        for step in reply.steps.iter().skip(known) {
            let thread = state.planning.threads.len() + self.admitted();
            let asks = self.task.child(Key::Ask);
            let question = match asks.emitted(thread) {
                Some(Update::Planning(PlanningUpdate::Asked(_, question))) => Some(question),
                _ => self.sub_question(step, reply),
            };
            let line = question.map(|question| {
                let hops = self.hops(&question);
                asks.emit(thread, PlanningUpdate::Asked(thread, question));
                if !state.request.options.gates.plan && clarification(state, reply).is_empty() {
                    self.sender.unbounded_send(thread).ok();
                }
                (thread, hops)
            });
            self.threads.borrow_mut().push(line);
        }
    }

    fn hops(&self, question: &SubQuestion) -> usize {
        let lines = self.threads.borrow();
        let waited = lines.iter().flatten().filter(|(thread, _)| question.after.contains(thread));
        1 + waited.map(|(_, hops)| *hops).max().unwrap_or(0)
    }

    fn sub_question(&self, step: &Step, reply: &Reply) -> Option<SubQuestion> {
        let state = self.task.state();
        let lines = self.threads.borrow();
        let thread_of = |number: usize| Some(lines.get(number.checked_sub(1)?)?.as_ref()?.0);
        let ask = clipped(&step.ask, 300);
        let reading = self.survey.borrow().resolve(&step.read);
        // If the sections named do not answer it, the search goes on from their page's title.
        let title =
            reading.first().filter(|_| step.search.trim().is_empty()).map(|reading| reading.page.title.as_str());
        let terms = search_or(title.unwrap_or(&step.search), &ask);
        let (ask, terms, after) = link(&ask, &terms, &thread_of)?;
        let is_named = |kind: &SourceKind| {
            kind.described().is_some_and(|(name, _)| step.sources.iter().any(|given| given.eq_ignore_ascii_case(name)))
        };
        let plain = plain_sub_question(state, "");
        let reading = if after.is_empty() || step.search.trim().is_empty() { reading } else { Vec::new() };
        let question = SubQuestion {
            ask,
            lookup: Lookup { terms, page: None, private: self.has_seen_private_text() },
            after,
            reading,
            words: reply.words,
            sources: state.request.options.sources.iter().copied().filter(is_named).collect(),
            language: language_code(&reply.language).unwrap_or(plain.language.clone()),
            since_year: (1000..3000).contains(&reply.since_year).then_some(reply.since_year),
            ..plain
        };
        // A chain may run past the depth's ceiling: cut short, it would answer nothing.
        let most =
            state.request.options.most_sub_questions() + if question.after.is_empty() { 0 } else { limits::HOPS - 1 };
        let is_repeat =
            self.task.latest().planning.current_threads().any(|(_, thread)| thread.question.ask == question.ask);
        let fits = self.admitted() < most && self.hops(&question) <= limits::HOPS;
        (fits
            && !is_repeat
            && !question.ask.is_empty()
            && state.planning.threads.len() + self.admitted() < limits::THREADS)
            .then_some(question)
    }
}

fn describe(prompt: Prompt, state: &State) -> Prompt {
    let most = format!("{}, or {} in a chain", state.request.options.most_sub_questions(), limits::HOPS);
    let offered =
        state.request.options.sources.iter().filter(|_| has_choice(state)).filter_map(|kind| kind.described());
    let label = "Give each step its \"sources\" from these, within what the request demands, and \"since_year\" if it names one";
    prompt
        .request(state)
        .field("Most steps", most)
        .list(label, offered.map(|(name, holds)| format!("- {name}: {holds}")))
        .labels(state, &state.evidence.kept_numbers())
}

fn has_choice(state: &State) -> bool {
    let sources = &state.request.options.sources;
    sources.len() > 1 || sources.iter().any(|kind| !kind.is_surveyed())
}

/// Each field that the model need not write starts the branches sooner.
fn schema(state: &State) -> Schema {
    let mut schema = Schema::of::<Reply>("plan");
    if !has_choice(state) {
        schema.remove_field("", "since_year");
        schema.remove_field("/properties/steps/items", "sources");
    }
    schema
}

/// The fields before `steps`, from a reply that is still streaming.
fn head(text: &str) -> Reply {
    let before = text.split_once("\"steps\"").map_or("", |(before, _)| before);
    read_json(&format!("{before}\"steps\":[]}}")).unwrap_or_default()
}

/// A reply that breaks off after its steps is still a plan.
fn read(text: &str) -> Result<Reply, String> {
    let whole = read_json::<Reply>(text);
    match (whole, read_items(text, "steps")) {
        (Ok(reply), _) if !reply.steps.is_empty() || !reply.look.is_empty() || !reply.language.is_empty() => Ok(reply),
        (_, steps) if !steps.is_empty() => Ok(Reply { steps, ..head(text) }),
        (whole, _) => whole.and(Err("it has no steps".to_owned())),
    }
}

/// The person is asked once, and not at all in a hands-off run.
fn clarification(state: &State, reply: &Reply) -> String {
    let may_ask = state.planning.feedback.is_empty() && state.request.options.gates != Gates::HANDS_OFF;
    let text = clipped(&reply.clarify, 300);
    let asks = text.ends_with(['?', '？', '؟']) && !state.request.question.contains(text.as_str());
    if may_ask && asks { text } else { String::new() }
}
