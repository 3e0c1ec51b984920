//! Has the on-device reader go over an answer that was found by matching words. That answer is on show meanwhile.

use super::quoting;
use crate::{
    device::Encoder,
    evidence::{Ranker, guess_language},
    research::{
        DraftsUpdate, EvidenceUpdate, Key, Node, NoteAuthor, Order, Reread, Route, Stage, State, Task, Thread, Update,
        calls::sources::{record_surroundings, stored},
    },
};

const PAGES_ARE_GONE: &str = "This browser no longer holds the pages that were read. Ask again to use the reader.";

/// The threads whose notes were chosen by words alone, and that the reader could better.
pub fn waiting(state: &State) -> Vec<usize> {
    let is_waiting = |(index, thread): &(usize, &Thread)| {
        let mut notes = state.evidence.notes_of(*index).filter(|(_, note)| note.author == NoteAuthor::Ranker);
        thread.outcome.is_some()
            && thread.reread != Reread::Done
            // The person has reviewed the notes of one that was sent back.
            && thread.feedback.is_none()
            && Encoder::knows(&thread.question.language)
            && notes.next().is_some_and(|(_, note)| Encoder::knows(guess_language(&note.text)))
    };
    let threads = state.planning.current_threads().filter(|_| state.request.options.models.is_none());
    threads.filter(is_waiting).map(|(index, _)| index).collect()
}

/// It runs when it is asked for, or by itself once, before the person has done anything with the answer.
pub fn is_due(state: &State) -> bool {
    let (options, drafts) = (&state.request.options, &state.drafts);
    // With no review to wait for, the answer by words is shown first.
    let is_shown = drafts.order.is_none() && drafts.versions.last().is_some_and(|draft| draft.stage == Stage::Checked);
    let is_its_turn = if options.reviews_notes() { !drafts.has_draft() } else { is_shown };
    let is_untried =
        |thread: &usize| state.planning.threads.get(*thread).is_some_and(|it| it.reread == Reread::NotTried);
    drafts.wants_reader
        || (options.device_reader
            && is_its_turn
            && state.conversation.checkpoint.is_none()
            && waiting(state).iter().any(is_untried))
}

pub async fn run(task: Task) -> Route {
    let state = task.state();
    let (mut updates, mut is_changed): (Vec<Update>, _) = (vec![DraftsUpdate::ReaderWanted(false).into()], false);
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
    let answers = answers.reranked(&quoting::question(state, thread), ranker).await?;
    let quoted = quoting::quoted(state, thread, &answers, &skip);
    record_surroundings(task, &documents, quoted.notes.iter().flat_map(|note| &note.quotes));
    Ok(quoted)
}
