//! The report within its worksheet, whose actions go to the run.

use std::sync::Arc;

use footnote::{
    desk::OpenRun,
    graph::Path,
    report::{Claim, Report},
    research::{Answer, Job},
};
use leptos::prelude::*;

use super::{live::Live, operation::Operation};
use crate::ui::{
    report::ReportView,
    state::app,
    worksheet::{Action, Allowed, Worksheet},
};

const NOT_AT_REST: &str = "The run has other work in hand. Let it finish, or resume it, and then try again.";

/// Whether the worksheet is open. For a pasted text it starts so.
pub fn opened(live: Live) -> RwSignal<bool> {
    live.remembered("worksheet", untrack(|| live.state().request.job == Job::CheckText))
}

pub fn own_text(live: Live, version: Memo<usize>) -> Signal<Option<String>> {
    Signal::derive(move || live.state().own_text(version.get()))
}

#[component]
pub fn WorkedReport(
    live: Live,
    version: Memo<usize>,
    report: Memo<Arc<Report>>,
    busy: Memo<bool>,
    open: RwSignal<bool>,
) -> impl IntoView {
    let allowed = Memo::new(move |_| {
        let state = live.state();
        let latest = state.drafts.report_draft().filter(|_| state.drafts.report_version() == Some(version.get()));
        Allowed { editable: latest.map(|draft| draft.markdown()), has_judge: state.request.options.models.is_some() }
    });
    let operation = Operation::default();
    let act = Callback::new(move |(action, claims): (Action, Vec<Claim>)| {
        let gate = untrack(|| live.gates()).into_iter().find(|(_, gate)| gate.takes_requests());
        let (run, toasts) = (live.run(), app().toasts);
        // The row may be far down a long list, so a failure is told where it is seen from anywhere.
        let work = Box::pin(async move {
            match perform(&run, gate.map(|(path, _)| path), action, claims).await {
                Ok(outcome) => toasts.announce(outcome),
                Err(failure) => toasts.warn(failure),
            }
            Ok(())
        });
        if action.needs_the_checker() { operation.start(work) } else { operation.queue(work) }
    });
    view! { <Worksheet report busy open allowed act><ReportView report busy /></Worksheet> }
}

/// Gives what to tell a screen reader.
async fn perform(
    run: &OpenRun,
    gate: Option<Path>,
    action: Action,
    claims: Vec<Claim>,
) -> Result<&'static str, String> {
    let Some(claim) = claims.first() else { return Ok("") };
    let (answer, outcome) = match action {
        Action::SignOff => {
            run.sign_off(&claim.key, !claim.signed_off).await?;
            return Ok(if claim.signed_off { "Sign-off withdrawn." } else { "Signed off." });
        }
        Action::Reject => {
            run.reject_correction(claim, !claim.correction_rejected).await?;
            return Ok(if claim.correction_rejected { "The correction is open again." } else { "Rejected." });
        }
        Action::Accept => (Answer::Correct(claims.iter().map(|claim| claim.key.clone()).collect()), "Accepted."),
        Action::Undo => (Answer::Undo(claim.key.clone()), "The repair is undone."),
        Action::LookAgain => (Answer::LookAgain(claim.key.clone()), "Looking again."),
    };
    run.answer(&gate.ok_or(NOT_AT_REST)?, answer).await?;
    Ok(outcome)
}
