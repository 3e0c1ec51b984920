//! A run's log as spans: every step and call, with its time, tokens and cost.

mod otlp;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, rc::Rc};

use crate::{
    graph::{Entry, Log, Path, Record},
    model::ModelError,
    ports::Millis,
    research::{CallTrace, Gate, Node, RequestUpdate, Research, Signed, SpendingUpdate, Update},
};

pub struct Trace {
    /// Each span is followed by its children, in the order in which they began.
    pub spans: Vec<Span>,
    /// The run's working time: what it spent at a gate or at rest is left out.
    pub length: Millis,
}

/// A node's turn, or one call that it made.
pub struct Span {
    pub path: Path,
    pub parent: Option<Path>,
    pub depth: usize,
    pub agent: Node,
    pub began: Millis,
    pub ended: Millis,
    /// Its start and its length in working time.
    pub offset: Millis,
    pub length: Millis,
    pub is_open: bool,
    entry: Rc<Entry<Research>>,
    endpoint: Rc<str>,
    /// The model ran out of room.
    is_cut_off: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub calls: u64,
    pub retries: u64,
    pub input: u64,
    pub output: u64,
    /// Calls that overlap are each counted in full.
    pub time: Millis,
    /// US dollars; `None` if no request had a price.
    pub cost: Option<f64>,
}

impl Span {
    pub fn call(&self) -> Option<&CallTrace> {
        match &self.entry.2 {
            Record::Update(Update::Spending(SpendingUpdate::Traced(call))) => Some(call),
            _ => None,
        }
    }

    /// Why a call's last request failed.
    pub fn failure(&self) -> Option<&ModelError> {
        self.call()?.attempts.last()?.error.as_ref()
    }
}

impl Totals {
    fn of<'a>(spans: impl IntoIterator<Item = &'a Span>) -> Self {
        spans.into_iter().fold(Self::default(), Self::plus)
    }

    fn plus(mut self, span: &Span) -> Self {
        let Some(call) = span.call() else { return self };
        self.calls += 1;
        self.retries += call.attempts.len().saturating_sub(1) as u64;
        self.time = self.time.saturating_add(span.ended.saturating_sub(span.began));
        for usage in call.attempts.iter().filter_map(|attempt| attempt.usage) {
            self.input = self.input.saturating_add(usage.input);
            self.output = self.output.saturating_add(usage.output);
        }
        // A refused request is free at any price, so its zero says nothing of the others.
        let billed = call
            .attempts
            .iter()
            .filter(|attempt| attempt.error.is_none() || attempt.usage.is_some_and(|usage| usage.input > 0));
        for cost in billed.filter_map(|attempt| attempt.usage?.cost) {
            self.cost = Some(self.cost.unwrap_or(0.0) + cost);
        }
        self
    }
}

impl Trace {
    pub fn of(log: &Log<Research>) -> Self {
        let mut spans: BTreeMap<Path, Span> = BTreeMap::new();
        let mut clock = WorkingClock::default();
        let mut endpoint: Rc<str> = Rc::from("");
        for entry in log.entries() {
            let Entry(at, path, record) = &**entry;
            let now = clock.tick(*at, record);
            let mut parent = None;
            for ancestor in ancestors(path) {
                // What the person does meanwhile is filed under the step, and may come after its end.
                if let Some(span) = spans.get_mut(&ancestor) {
                    parent.get_or_insert((ancestor.clone(), span.depth + 1));
                    if span.is_open {
                        (span.ended, span.length) = (span.began.max(*at), now.saturating_sub(span.offset));
                        span.is_open = !(matches!(record, Record::Ended(_)) && path.parent() == ancestor);
                    }
                }
            }
            let (agent, began) = match record {
                Record::Began(node) => (*node, *at),
                Record::Update(Update::Spending(SpendingUpdate::Traced(call))) => {
                    (call.agent, call.attempts.first().map_or(*at, |first| first.sent.min(*at)))
                }
                Record::Update(Update::Request(RequestUpdate::Configured(options))) => {
                    endpoint = options.endpoint.as_str().into();
                    continue;
                }
                _ => continue,
            };
            let length = (at - began).min(now);
            let span = Span {
                path: path.clone(),
                depth: parent.as_ref().map_or(0, |(_, depth)| *depth),
                parent: parent.map(|(parent, _)| parent),
                agent,
                began,
                ended: *at,
                offset: now - length,
                length,
                is_open: matches!(record, Record::Began(_)),
                entry: entry.clone(),
                endpoint: endpoint.clone(),
                is_cut_off: is_cut_off(log, path),
            };
            spans.insert(path.clone(), span);
        }
        Self { spans: in_order(spans), length: clock.worked }
    }

    pub fn totals(&self) -> Totals {
        Totals::of(&self.spans)
    }

    /// The agents that made a call, in the graph's order.
    pub fn by_agent(&self) -> BTreeMap<Node, Totals> {
        let mut agents: BTreeMap<Node, Totals> = BTreeMap::new();
        for span in self.spans.iter().filter(|span| span.call().is_some()) {
            let totals = agents.entry(span.agent).or_default();
            *totals = totals.plus(span);
        }
        agents
    }
}

/// Nearest first.
fn ancestors(path: &Path) -> impl Iterator<Item = Path> {
    std::iter::successors(Some(path.parent()), |path| Some(path.parent())).take_while(|path| path.depth() > 0)
}

/// A call's trace lies at `trace/~/n` under the call, and its reply at `reply`.
fn is_cut_off(log: &Log<Research>, trace: &Path) -> bool {
    match log.at(&trace.parent().parent().parent().join("reply")) {
        Some(Record::Call(reply)) => serde_json::from_str::<Signed>(reply.get()).is_ok_and(|(reply, _)| reply.cut_off),
        _ => false,
    }
}

fn in_order(spans: BTreeMap<Path, Span>) -> Vec<Span> {
    let mut children: BTreeMap<Option<Path>, Vec<Span>> = BTreeMap::new();
    for span in spans.into_values() {
        let siblings = children.entry(span.parent.clone()).or_default();
        siblings.insert(siblings.partition_point(|sibling| sibling.offset <= span.offset), span);
    }
    let mut below = |parent| children.remove(&parent).unwrap_or_default().into_iter().rev();
    let (mut ordered, mut stack) = (Vec::new(), Vec::from_iter(below(None)));
    while let Some(span) = stack.pop() {
        stack.extend(below(Some(span.path.clone())));
        ordered.push(span);
    }
    ordered
}

#[derive(Default)]
struct WorkingClock {
    last: Option<Millis>,
    worked: Millis,
    is_waiting: bool,
}

impl WorkingClock {
    /// The working time up to this entry.
    fn tick(&mut self, at: Millis, record: &Record<Research>) -> Millis {
        let is_wakened = matches!(record, Record::Answered(_) | Record::Resumed);
        let passed = at.saturating_sub(self.last.replace(at).unwrap_or(at));
        if !self.is_waiting && !is_wakened {
            self.worked = self.worked.saturating_add(passed);
        }
        self.is_waiting = match record {
            // Other branches go on while a search waits.
            Record::Opened(Gate::Search(..)) => self.is_waiting,
            Record::Opened(_) | Record::Rested(_) => true,
            _ => self.is_waiting && !is_wakened,
        };
        self.worked
    }
}
