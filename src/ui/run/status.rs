//! Where a run stands and what it has cost, in words.

use footnote::{
    desk::Status,
    research::{Depth, Gate, Job, Pause, State},
};

use super::live::Live;
use crate::ui::{
    format::{dollars, grouped, moment},
    widgets::focus,
};

pub fn status_line(live: Live) -> String {
    match live.status() {
        Status::Working => {
            live.active().last().and_then(|(_, node)| node.activity()).unwrap_or("Choosing the next step")
        }
        Status::Elsewhere => "At work in another tab",
        Status::Waiting => {
            let gate = live.gates().first().and_then(|(_, gate)| gate_name(gate));
            return format!("Waiting for you: {}", gate.unwrap_or_default().to_lowercase());
        }
        Status::Finished => "Finished",
        Status::Rejected => "You ended this run. Its work is kept below.",
        Status::Stopped => "Stopped",
        Status::Paused(Pause::Cap) => "Paused at its cap",
        Status::Paused(_) | Status::Held(_) => "Paused",
    }
    .to_owned()
}

/// What kind of run it is, and when it began.
pub fn particulars(live: Live) -> String {
    let request = &live.state().request;
    let kind = match (request.job, request.options.depth) {
        (Job::CheckText, _) => "Fact check",
        (_, Depth::Quick) => "Quick research",
        (_, Depth::Standard) => "Standard research",
        (_, Depth::Deep) => "Deep research",
    };
    let started = live.run().log().entries().first().map_or(0, |entry| entry.0);
    format!("{kind} · {}", moment(started))
}

pub fn is_priced(state: &State) -> bool {
    let has_prices = state.request.options.models.as_ref().is_some_and(|models| models.main.prices.is_some());
    has_prices || state.spending.ledger.spent().dollars() > 0.0
}

/// Once there is a report its cost is shown with the rest of the work, unless the run has come to a halt.
pub fn is_spending_on_top(live: Live) -> bool {
    live.status() != Status::Finished && !(live.has_request_in_hand() && live.is_working())
}

pub fn spending(live: Live) -> String {
    let state = live.state();
    let (ledger, caps) = (state.spending.ledger, state.request.options.caps);
    if state.request.options.models.is_none() && ledger.requests == 0 {
        return "Quotes only, with no model".to_owned();
    }
    let mut line = format!("{} of {} tokens", grouped(ledger.used.tokens()), grouped(caps.tokens));
    if is_priced(&state) {
        line += &format!(" · {} of {}", dollars(ledger.used.dollars()), dollars(caps.cost));
    }
    if live.has_cut_off_requests() {
        line += &format!(" · interrupted requests may have used up to {} more", grouped(ledger.held.tokens()));
        if ledger.held.dollars() > 0.0 {
            line += &format!(" ({})", dollars(ledger.held.dollars()));
        }
    }
    line
}

/// `None` for a finished report, which waits for nothing.
pub fn gate_name(gate: &Gate) -> Option<&'static str> {
    Some(match gate {
        Gate::Plan => "Review plan",
        Gate::Search(..) => "Review search",
        Gate::Rounds => "Review progress",
        Gate::Research => "Review research",
        Gate::Code => "Review code",
        Gate::Draft => "Review draft",
        Gate::Ready => return None,
    })
}

/// Where the focus goes when the control that had it is gone.
pub fn focus_status() {
    focus("#standing");
}
