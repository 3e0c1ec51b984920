//! Takes a pasted text as the first draft, and finds the pages that it is about.

use futures::{StreamExt, stream};

use crate::{
    graph::fan_out,
    research::{
        Draft, DraftAuthor, DraftsUpdate, EvidenceUpdate, Halt, Key, Node, Pause, Route, Stage, Task,
        agents::checking::pages, calls::sources::Found,
    },
};

/// Each stretch of this many sentences gets its own searches.
const STRETCH: usize = 30;

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let draft = Draft {
        label: "Your text".to_owned(),
        title: "Your text, checked".to_owned(),
        author: DraftAuthor::Person,
        parts: vec![state.request.question.clone()],
        language: state.language(),
        stage: Stage::Written,
        ..Draft::new(task.context().ports.clock.now())
    };
    let sentences: Vec<String> = state.sentences(&draft).into_iter().map(|claim| claim.text).collect();
    task.emit(Key::Draft, DraftsUpdate::Drafted(draft));

    let options = &state.request.options;
    let search = |(index, stretch): (usize, &[String])| {
        // The text's first sentence may be the only one that names its subject.
        let lines: Vec<String> = sentences.first().filter(|_| index > 0).into_iter().chain(stretch).cloned().collect();
        let task = task.child(Key::Search).child(index);
        async move { pages::search_for(&task, &lines, &options.sources, &[]).await }
    };
    let mut found = Found::default();
    for more in fan_out(stream::iter(sentences.chunks(STRETCH)).enumerate().map(search), options.concurrency).await? {
        found.extend(more);
    }
    if let Some(failure) = found.failures.first().filter(|_| found.documents.is_empty()) {
        return Err(Halt::pause(Pause::Source(failure.clone())));
    }
    let origins = found.documents.iter().map(|document| document.origin.clone()).collect();
    task.emit(Key::Found, EvidenceUpdate::Read(origins, Vec::new()));
    let mut failures: Vec<String> = found.failures.into_iter().map(|failure| failure.message).collect();
    failures.dedup();
    task.emit(Key::Text, DraftsUpdate::Written(state.request.question.clone(), failures));
    Ok(Some(Node::Checker))
}
