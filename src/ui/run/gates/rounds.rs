//! The progress gate: another round of research, or write from what there is.

use footnote::research::Answer;
use leptos::prelude::*;

use super::review::{AnswerButton, Decision, Review, ReviewForm};
use crate::ui::{
    format::counted,
    run::{findings, markup::drawn},
    widgets::Fold,
};

#[component]
pub fn RoundsForm(review: Review) -> impl IntoView {
    let state = review.live.state();
    let gaps = state
        .planning
        .queued_threads()
        .into_iter()
        .map(|thread| view! { <li dir="auto">{state.planning.ask(thread)}</li> });
    let gaps = gaps.collect_view();
    let lede = format!("The team has done {}. Next it would ask:", counted(state.planning.rounds_allowed(), "round"));
    view! {
        <ReviewForm review title="Go on researching?" lede>
            <ul class="gaps">{gaps}</ul>
            <Fold summary="The research so far" open=review.remembered("so far", false)>
                {drawn(move || vec![findings::list(&review.live.state(), &[])])}
            </Fold>
            <Decision review>
                <AnswerButton review label="Go on" class="primary" answer=|| Answer::Approve />
                <AnswerButton review label="Write from what there is" answer=|| Answer::Skip />
            </Decision>
        </ReviewForm>
    }
}
