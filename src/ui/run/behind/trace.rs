//! The waterfall of every step and call, and the totals for each agent.

use footnote::{
    desk::{
        Export,
        trace::{Span, Totals, Trace},
    },
    model::Attempt,
    report::markup::{Element, element},
    research::{CallTrace, Node},
};
use leptos::prelude::*;

use crate::ui::{
    format::{counted, dollars, duration, grouped},
    run::{
        findings::thread_at,
        live::Live,
        markup::{drawn, words},
    },
    transfer::offer,
};

/// The width of a bar's track, in its own units.
const TRACK: u64 = 1_000;

#[component]
pub fn TracePanel(live: Live) -> impl IntoView {
    let contents = drawn(move || {
        live.state();
        let trace = Trace::of(&live.run().log());
        let rows = trace.spans.iter().map(|span| row(span, trace.length));
        let mut key = format!("{} of work. Time spent waiting for you is left out.", duration(trace.length));
        if live.has_cut_off_requests() {
            key += " So is a request that Stop or a reload cut off: it reported no usage, so its worst case counts toward the cap.";
        }
        vec![totals(&trace), words("p", "hint", &key), element("ol").class("plain-list waterfall").children(rows)]
    });
    let export = move |_| {
        let (run, state) = (live.run(), live.state());
        let json = Trace::of(&run.log()).open_telemetry(run.id());
        offer(
            Export { json, private: state.evidence.holds_private_text() },
            &format!("Trace of {}", state.request.question),
        );
    };
    view! {
        <div class="stack">
            {contents}
            <div class="row"><button on:click=export>"Download as OpenTelemetry JSON"</button></div>
        </div>
    }
}

fn totals(trace: &Trace) -> Element {
    let line = |name: &str, totals: Totals| {
        let unpriced = if totals.input > 0 { "unknown" } else { "–" };
        let counts = [totals.calls, totals.retries, totals.input, totals.output].map(grouped);
        let cells = counts.into_iter().chain([duration(totals.time), totals.cost.map_or(unpriced.to_owned(), dollars)]);
        element("tr")
            .child(element("th").set("scope", "row").text(name))
            .children(cells.map(|cell| element("td").text(&cell)))
    };
    let headers = ["Agent", "Calls", "Retries", "Tokens in", "Tokens out", "Time", "Cost"];
    let head = element("tr").children(headers.map(|header| element("th").set("scope", "col").text(header)));
    let agents = trace.by_agent().into_iter().map(|(agent, totals)| line(Node::label(agent), totals));
    let table = element("table")
        .child(element("thead").child(head))
        .child(element("tbody").children(agents))
        .child(element("tfoot").child(line("All", trace.totals())));
    element("div")
        .class("totals")
        .set("tabindex", "0")
        .set("role", "group")
        .set("aria-label", "Totals by agent")
        .child(table)
}

fn row(span: &Span, whole: u64) -> Element {
    let scaled = |time: u64| time.saturating_mul(TRACK) / whole.max(1);
    let bar = element("rect")
        .set("x", &scaled(span.offset).min(TRACK - 4).to_string())
        .set("width", &scaled(span.length).max(4).to_string())
        .set("height", "1");
    let track = element("svg")
        .set("viewBox", &format!("0 0 {TRACK} 1"))
        .set("preserveAspectRatio", "none")
        .set("aria-hidden", "true");
    let name = match (span.call(), thread_at(&span.path)) {
        (Some(call), _) => format!("{}: {}", call.agent.label(), call.model),
        (None, Some(thread)) => format!("{} {}", span.agent.label(), thread.saturating_add(1)),
        (None, None) => format!("{}. {}", span.path.step(), span.agent.label()),
    };
    let line = |tag| {
        element(tag)
            .class("span")
            .child(element("span").class(&format!("level-{}", span.depth.min(2))).text(&name))
            .child(track.child(bar))
            .child(element("span").text(&if span.is_open { "open".to_owned() } else { duration(span.length) }))
    };
    match span.call() {
        None => element("li").child(line("div")),
        Some(call) => {
            let class = if span.failure().is_some() { "call failed" } else { "call" };
            element("li").class(class).child(element("details").child(line("summary")).child(detail(call)))
        }
    }
}

fn detail(call: &CallTrace) -> Element {
    let request = |attempt: &Attempt| {
        let mut facts = vec![duration(attempt.ended.saturating_sub(attempt.sent))];
        facts.extend(
            attempt.first_token.map(|at| format!("first token after {}", duration(at.saturating_sub(attempt.sent)))),
        );
        match attempt.usage {
            Some(usage) if usage.input > 0 => {
                facts.push(format!("{} tokens in, {} out", grouped(usage.input), grouped(usage.output)))
            }
            Some(_) => {}
            None => facts.push("usage not reported".to_owned()),
        }
        facts.extend(attempt.usage.and_then(|usage| usage.cost).map(dollars));
        facts.extend(attempt.error.as_ref().map(|error| format!("failed: {error}")));
        element("li").text(&facts.join(" · "))
    };
    let texts = [("Instructions", &call.system), ("Prompt", &call.prompt), ("Reply", &call.reply)];
    let text = |(label, text): (&str, &String)| [element("p").class("eyebrow").text(label), words("pre", "", text)];
    element("div")
        .class("stack close")
        .child(element("p").class("eyebrow").text(&counted(call.attempts.len(), "request")))
        .child(element("ol").children(call.attempts.iter().map(request)))
        .children(texts.into_iter().filter(|(_, text)| !text.is_empty()).flat_map(text))
}
