//! The search gate: words that may come from the person's documents leave only with their consent.

use footnote::research::Answer;
use leptos::prelude::*;

use super::review::{AnswerButton, Decision, Review, ReviewForm};
use crate::ui::widgets::TextArea;

#[component]
pub fn SearchForm(review: Review, thread: usize, wanted: String) -> impl IntoView {
    let terms = review.prefilled("terms", &wanted);
    let purpose = review.live.state().planning.ask(thread);
    let lede = format!("They may come from your documents. The researcher wants them for “{purpose}”");
    view! {
        <ReviewForm review title="Send these words to an outside search?" lede>
            <TextArea label="Words to search for" value=terms rows=1 />
            <Decision review>
                <AnswerButton review label="Send this search" class="primary" answer=move || Answer::Edit(terms.get()) />
                <AnswerButton review label="Skip this search" answer=|| Answer::Skip />
            </Decision>
        </ReviewForm>
    }
}
