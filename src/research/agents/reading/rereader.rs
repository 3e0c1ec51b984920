//! Has the on-device reader go over an answer that was found by matching words. That answer is on show meanwhile.

use super::quoting;
use crate::{
    device::Encoder,
    evidence::{Ranker, guess_language},
    research::{
        DraftsUpdate, EvidenceUpdate, Key, Node, NoteAuthor, Order, Route, State, Task, Thread, Update,
        calls::sources::{record_surroundings, stored},
    },
};

const PAGES_ARE_GONE: &str = "This browser no longer holds the pages that were read. Ask again to use the reader.";

/// The threads whose notes were chosen by words alone, and that the reader could better.
pub fn waiting(state: &State) -> Vec<usize> {
    let is_waiting = |(index, thread): &(usize, &Thread)| {
        let mut notes = state.evidence.notes_of(*index).filter(|(_, note)| note.author == NoteAuthor::Ranker);
        thread.outcome.is_some()
            && !thread.is_reread
            && Encoder::knows(&thread.question.language)
            && notes.next().is_some_and(|(_, note)| Encoder::knows(guess_language(&note.text)))
    };
    let threads = state.planning.current_threads().filter(|_| state.request.options.models.is_none());
    threads.filter(is_waiting).map(|(index, _)| index).collect()
}

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let (mut updates, mut is_changed): (Vec<Update>, _) = (Vec::new(), false);
    for thread in waiting(state) {
        let reread = reread(&task.child(Key::Branch).child(thread), thread).await;
        is_changed |= reread.is_ok();
        updates.extend(reread.as_ref().err().map(|problem| DraftsUpdate::Noticed(problem.clone()).into()));
        updates.push(EvidenceUpdate::Reread(thread, reread.ok().map(|quoted| (quoted.notes, quoted.outcome))).into());
    }
    if is_changed {
        updates.push(DraftsUpdate::Ordered(Order::Report).into());
    }
    task.child(Key::Notes).emit_all(updates);
    Ok(Some(Node::Supervisor))
}

async fn reread(task: &Task, thread: usize) -> Result<quoting::Quoted, String> {
    let state = task.state();
    let ranker: &dyn Ranker = task.context().services.device.as_deref().ok_or("There is no on-device reader here.")?;
    let mut documents = Vec::new();
    for source in state.planning.threads.get(thread).iter().flat_map(|thread| &thread.read) {
        let origin = state.evidence.origins.get(source).ok_or(PAGES_ARE_GONE)?;
        documents.push(stored(task, origin).await.ok_or(PAGES_ARE_GONE)?);
    }
    // What the person has left out or reworded stays as they had it.
    let settled = state.evidence.numbered_notes().filter(|(_, note)| note.unticked || note.edited);
    let quotes = settled.filter(|(_, note)| note.thread == Some(thread)).flat_map(|(_, note)| &note.quotes);
    let skip = quotes.map(|quote| (quote.source.clone(), quote.number)).collect();
    let answers = quoting::by_words(task, thread, &documents, &skip).await;
    let quoted = quoting::quoted(state, thread, &answers.reranked(&quoting::question(state, thread), ranker).await?);
    record_surroundings(task, &documents, quoted.notes.iter().flat_map(|note| &note.quotes));
    Ok(quoted)
}
