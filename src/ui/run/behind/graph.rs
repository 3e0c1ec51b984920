//! The graph, laid out from the runtime's own edges, with the nodes that are at work.

use std::rc::Rc;

use footnote::{
    desk::Status,
    graph::{Entry, Flow, Record},
    report::markup::{Element, element},
    research::{Node, Research, State},
};
use leptos::prelude::*;

use crate::ui::run::{
    findings::{progress, thread_at},
    live::Live,
    markup::{drawn, words},
    status::{spending, status_line},
};

const HUB_WIDTH: usize = 28;
const WIDTH: usize = 98;
const HEIGHT: usize = 24;
const GAP: usize = 20;
const PITCH: usize = 36;
const KEY: &str =
    "A dashed step has not run. Searches start from the planner as it writes, or from Research after a review.";

/// A node's box. Column 0 is the hub, which is as tall as the drawing.
#[derive(Clone, Copy)]
struct Spot {
    node: Node,
    /// The sub-question whose branch it belongs to.
    thread: Option<usize>,
    column: usize,
    row: usize,
}

impl Spot {
    fn left(self) -> usize {
        self.column.checked_sub(1).map_or(1, |column| 1 + HUB_WIDTH + GAP + column * (WIDTH + GAP))
    }

    fn right(self) -> usize {
        self.left() + if self.column == 0 { HUB_WIDTH } else { WIDTH }
    }

    fn top(self) -> usize {
        1 + self.row * PITCH
    }

    fn name(self) -> String {
        self.thread.map_or(self.node.label().to_owned(), |thread| format!("{} {}", self.node.label(), thread + 1))
    }
}

fn edges() -> impl Iterator<Item = &'static (Node, Node)> {
    Research::EDGES.iter().chain(Research::BRANCHES)
}

#[component]
pub fn Graph(live: Live) -> impl IntoView {
    let both = move || {
        let (state, active) = (live.state(), live.active());
        let spots = lay_out(&state);
        let is_active =
            |spot: &Spot| active.iter().any(|(path, node)| *node == spot.node && thread_at(path) == spot.thread);
        let waiting = live.gates();
        let began = |entry: &Rc<Entry<Research>>| if let Record::Began(node) = entry.2 { Some(node) } else { None };
        let visited: Vec<Node> = live.run().log().entries().iter().filter_map(began).collect();
        let class = |spot: &Spot| match live.status() {
            _ if !is_active(spot) => {
                if visited.contains(&spot.node) {
                    ""
                } else {
                    "unvisited"
                }
            }
            Status::Finished => "done",
            Status::Working | Status::Elsewhere => "active",
            Status::Waiting if waiting.iter().all(|(path, _)| thread_at(path) != spot.thread) => "active",
            _ => "waiting",
        };
        let describe = |spot: &Spot| {
            let doing = match class(spot) {
                "done" => return element("li").text("The report is open to changes and follow-ups."),
                "waiting" => "waiting",
                _ => "at work",
            };
            let subject = spot.thread.map(|thread| format!(": {}", state.planning.ask(thread))).unwrap_or_default();
            element("li").text(&format!("{} is {doing}{subject}", spot.name()))
        };
        let legend = element("div")
            .class("stack close")
            .child(words("h3", "", &status_line(live)))
            .child(element("ul").class("now").children(spots.iter().filter(|spot| is_active(spot)).map(describe)))
            .child(progress(&state))
            .child(words("p", "hint", &spending(live)))
            .child(words("p", "hint", KEY))
            .child(
                element("details")
                    .class("hint")
                    .child(element("summary").text("The routes, in words"))
                    .child(routes(&spots)),
            );
        vec![picture(&spots, &class), legend]
    };
    view! { <div class="graph">{drawn(both)}</div> }
}

/// Breadth first from the start, so that no box moves as the run goes on. A subgraph is drawn once for each branch.
fn lay_out(state: &State) -> Vec<Spot> {
    let latest = state
        .planning
        .current_threads()
        .filter(|(_, thread)| thread.outcome.is_none() || thread.question.round == state.planning.rounds());
    let mut branches: Vec<Option<usize>> = latest.map(|(index, _)| Some(index)).collect();
    if branches.is_empty() {
        branches.push(None);
    }
    let mut spots = vec![Spot { node: Research::START, thread: None, column: 0, row: 0 }];
    let mut next = 0;
    while let Some(from) = spots.get(next).copied() {
        next += 1;
        for edge @ (_, to) in edges().filter(|(node, _)| *node == from.node) {
            let threads = if Research::BRANCHES.contains(edge) { branches.clone() } else { vec![from.thread] };
            for thread in threads {
                if !spots.iter().any(|spot| spot.node == *to && spot.thread == thread) {
                    let column = from.column + 1;
                    let free = spots.iter().filter(|spot| spot.column == column).map(|spot| spot.row + 1).max();
                    spots.push(Spot { node: *to, thread, column, row: from.row.max(free.unwrap_or(0)) });
                }
            }
        }
    }
    spots
}

fn picture(spots: &[Spot], class: &dyn Fn(&Spot) -> &'static str) -> Element {
    let width = spots.iter().map(|spot| spot.right()).max().unwrap_or(0) + 1;
    let height = spots.iter().map(|spot| spot.top() + PITCH).max().unwrap_or(PITCH);
    let mut lines = Vec::new();
    for from in spots {
        let is_joined = |to: &&Spot| {
            edges().any(|edge| *edge == (from.node, to.node)) && (from.thread.is_none() || from.thread == to.thread)
        };
        lines.extend(
            spots.iter().filter(is_joined).map(|to| element("path").class("edge").set("d", &route(*from, *to))),
        );
    }
    let boxed = |spot: &Spot| {
        let (across, down) = if spot.column == 0 { (HUB_WIDTH, height - 4) } else { (WIDTH, HEIGHT) };
        let turn = if spot.column == 0 { -90 } else { 0 };
        let middle = format!("translate({} {}) rotate({turn})", across / 2, down / 2);
        element("g")
            .class(class(spot))
            .set("transform", &format!("translate({} {})", spot.left(), spot.top()))
            .child(element("rect").set("width", &across.to_string()).set("height", &down.to_string()).set("rx", "5"))
            .child(element("text").set("transform", &middle).text(&spot.name()))
    };
    element("svg")
        .set("viewBox", &format!("0 0 {width} {height}"))
        .set("role", "img")
        .set("aria-label", "The graph of agents. The text beside it says which are at work.")
        .children(lines)
        .children(spots.iter().map(boxed))
}

/// A line from one box to another, with its arrowhead.
fn route(from: Spot, to: Spot) -> String {
    // The hub meets each line at the height of the box at its other end.
    let level = |spot: Spot, other: Spot| if spot.column == 0 { other.top() } else { spot.top() } + HEIGHT / 2;
    let (start, end) = (level(from, to), level(to, from));
    let (right, left) = ("m-4 -3 l4 3 l-4 3", "m4 -3 l-4 3 l4 3");
    if from.column < to.column {
        let bend = from.right() + GAP / 2;
        format!("M{} {} H{bend} V{} H{} {right}", from.right(), start - 4, end - 4, to.left())
    } else if from.column == to.column {
        format!("M{} {} V{} m-3 -4 l3 4 l3 -4", from.right() - 12, from.top() + HEIGHT, to.top())
    } else if from.column == to.column + 1 {
        format!("M{} {} H{} {left}", from.left(), start + 4, to.right())
    } else {
        let gutter = from.top() + HEIGHT + (PITCH - HEIGHT) / 2;
        format!("M{} {} V{gutter} H{} {left}", from.left() + 12, from.top() + HEIGHT, to.right())
    }
}

fn routes(spots: &[Spot]) -> Element {
    let mut nodes: Vec<Node> = spots.iter().map(|spot| spot.node).collect();
    nodes.dedup();
    let line = |node: Node| {
        let onward: Vec<&str> = edges().filter(|(from, _)| *from == node).map(|(_, to)| to.label()).collect();
        element("li").text(&format!("{} leads to: {}", node.label(), onward.join(", ")))
    };
    element("ul").children(nodes.into_iter().map(line))
}
