//! The draft gate. Changes are asked for in the box, as they are of a finished report.

use footnote::research::Answer;
use leptos::prelude::*;

use super::review::{AnswerButton, Decision, Review, ReviewForm};

const LEDE: &str = "The checked draft is below. Approve it, say in the box what to change, or edit it under More.";

#[component]
pub fn DraftForm(review: Review) -> impl IntoView {
    view! {
        <ReviewForm review title="Review the draft" lede=LEDE>
            <Decision review><AnswerButton review label="Approve" class="primary" answer=|| Answer::Approve /></Decision>
        </ReviewForm>
    }
}
