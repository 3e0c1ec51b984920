//! Turns the question into sub-questions, and starts each as soon as its line has streamed in.

use std::cell::{Cell, RefCell};

use futures::{
    channel::mpsc::{UnboundedSender, unbounded},
    future::join,
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::research::{
    Gates, Halt, Job, Key, Lookup, MOST_SUB_QUESTIONS, Node, Plan, PlanningUpdate, Route, State, SubQuestion, Task,
    Update,
    agents::pasted_text::planner as text_planner,
    agents::reading::branches,
    agents::reading::search_terms::search_or,
    calls::ask::Ask,
    calls::prompt::{Prompt, clipped},
    language::language_code,
    limits,
};
use crate::{
    evidence::{SourceKind, guess_language, keywords, split_sentences},
    model::{Schema, read_items, read_json},
};

/// The fields stream in this order, so what a branch needs comes first and the rest costs no wait.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Reply {
    clarify: String,
    language: String,
    /// The earliest year that sources may be from, or 0.
    since_year: i32,
    steps: Vec<Step>,
    reasons: Vec<String>,
    words: usize,
    constraints: Vec<String>,
    code: bool,
    chart: bool,
}

#[derive(Deserialize, JsonSchema)]
struct Step {
    ask: String,
    #[serde(default)]
    search: String,
    #[serde(default)]
    sources: Vec<String>,
}

pub async fn run(task: Task) -> Route {
    if task.state().request.job == Job::CheckText {
        text_planner::run(&task).await?;
        return Ok(Some(Node::Supervisor));
    }
    let (sender, started) = unbounded();
    let planning = Planning { task: &task, threads: RefCell::default(), sender };
    let (planned, researched) = join(planning.plan(), branches::run_threads(&task, started)).await;
    planned.and(researched).map(|()| Some(Node::Supervisor))
}

struct Planning<'a> {
    task: &'a Task,
    /// For each line of the reply so far, its thread and how many hops deep it is; `None` if it was left out.
    threads: RefCell<Vec<Option<(usize, usize)>>>,
    sender: UnboundedSender<usize>,
}

impl Planning<'_> {
    async fn plan(self) -> Result<(), Halt> {
        let state = self.task.state();
        let prompt = |prompt: Prompt| describe(prompt, state);
        let braces = Cell::new(0);
        let on_text = |text: &str| {
            // Only a closing brace can end a step.
            let closed = text.matches('}').count();
            if braces.replace(closed) != closed {
                self.admit(&Reply { steps: read_items(text, "steps"), ..head(text) });
            }
        };
        let ask = Ask { on_text: &on_text, ..Ask::new(Node::Planner, include_str!("planner.txt"), 900, &prompt) };
        let mut reply = ask.json_as(&self.task.child(Key::Call), schema(state), &read).await?.unwrap_or_default();
        self.admit(&reply);
        let needs_no_search =
            reply.code || (state.evidence.kept_notes().next().is_some() && !reply.language.is_empty());
        if self.admitted() == 0 && !needs_no_search {
            self.threads.take();
            let step = |ask| Step { ask, search: String::new(), sources: Vec::new() };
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
        let terms = search_or(&step.search, &ask);
        let (ask, terms, after) = link(&ask, &terms, &thread_of)?;
        let is_named = |kind: &SourceKind| {
            kind.described().is_some_and(|(name, _)| step.sources.iter().any(|given| given.eq_ignore_ascii_case(name)))
        };
        let plain = plain_sub_question(state, "");
        let question = SubQuestion {
            ask,
            lookup: Lookup { terms, page: None, private: state.evidence.holds_private_text() },
            after,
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
        .notes(state.evidence.kept_notes())
}

fn has_choice(state: &State) -> bool {
    let sources = &state.request.options.sources;
    sources.len() > 1 || sources.iter().any(|kind| matches!(kind, SourceKind::Web | SourceKind::Papers))
}

/// Each field that the model need not write starts the branches sooner.
fn schema(state: &State) -> Schema {
    let mut schema = Schema::of::<Reply>("plan");
    for (object, field) in [("", "since_year"), ("/properties/steps/items", "sources")] {
        if let Some(object) = schema.json.pointer_mut(object).filter(|_| !has_choice(state)) {
            object.get_mut("properties").and_then(Value::as_object_mut).map(|fields| fields.shift_remove(field));
            if let Some(required) = object.get_mut("required").and_then(Value::as_array_mut) {
                required.retain(|name| name != field);
            }
        }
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
        (Ok(reply), _) if !reply.steps.is_empty() || !reply.language.is_empty() => Ok(reply),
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

/// Renumbers each `{n}` to its thread, and lists those threads. `None` if one names no earlier thread.
pub fn link(
    ask: &str,
    terms: &str,
    thread_of: &dyn Fn(usize) -> Option<usize>,
) -> Option<(String, String, Vec<usize>)> {
    let mut after = Vec::new();
    let mut renumber = |text: &str| {
        let mut pieces = text.trim().split('{');
        let mut linked = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            linked.push('{');
            match piece.split_once('}').and_then(|(number, rest)| Some((number.parse().ok()?, rest))) {
                Some((number, rest)) => {
                    let thread = thread_of(number)?;
                    after.push(thread);
                    linked += &format!("{}}}{rest}", thread + 1);
                }
                None => linked += piece,
            }
        }
        Some(linked)
    };
    let (ask, mut terms) = (renumber(ask)?, renumber(terms)?);
    if let Some(thread) = after.first().filter(|_| !terms.contains('{')) {
        terms = format!("{{{}}} {terms}", thread + 1);
    }
    after.sort_unstable();
    after.dedup();
    Some((ask, terms, after))
}

/// The plan with no model: each sentence or clause of the question is a sub-question.
pub fn plain_asks(state: &State) -> Vec<String> {
    let question = state.request.question.replace(['{', '}'], " ");
    let sentences = split_sentences(&question).into_iter().filter_map(|range| question.get(range));
    let clauses = sentences.flat_map(|sentence| sentence.split(", and ")).flat_map(|clause| clause.split(';'));
    let mut asks: Vec<String> = Vec::new();
    for clause in clauses {
        for (index, piece) in clause.trim().split(", ").enumerate() {
            let asks_anew = piece.split_once(' ').is_some_and(|(first, _)| ["how", "what", "why"].contains(&first));
            match asks.last_mut().filter(|_| index > 0 && !asks_anew) {
                Some(ask) => *ask += &format!(", {piece}"),
                None => asks.push(piece.to_owned()),
            }
        }
    }
    if asks.len() > state.request.options.most_sub_questions()
        || asks.iter().any(|ask| keywords(ask).split(' ').count() < 2)
    {
        asks = vec![question.clone()];
    }
    // Each becomes a heading, so it must read as a sentence.
    let whole = |ask: String| {
        let mut letters = ask.chars();
        let opening = letters.next().map(|first| first.to_ascii_uppercase());
        let mark = (question.trim_end().ends_with('?') && ask.ends_with(char::is_alphanumeric)).then_some('?');
        opening.into_iter().chain(letters).chain(mark).collect()
    };
    asks.into_iter().map(whole).collect()
}

pub fn plain_sub_question(state: &State, ask: &str) -> SubQuestion {
    SubQuestion {
        ask: ask.to_owned(),
        lookup: Lookup { terms: keywords(ask), ..Lookup::default() },
        language: guess_language(&state.request.question).to_owned(),
        round: 1,
        ..SubQuestion::default()
    }
}

/// The sources that the plan keeps to, for a sub-question that is added later. Empty for all of the run's.
pub fn planned_sources(state: &State) -> Vec<SourceKind> {
    let planned = || state.planning.current_threads().map(|(_, thread)| &thread.question.sources);
    let is_used = |source: &SourceKind| planned().any(|sources| sources.contains(source));
    match planned().any(Vec::is_empty) {
        true => Vec::new(),
        false => state.request.options.sources.iter().copied().filter(is_used).collect(),
    }
}
