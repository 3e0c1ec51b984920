//! Runs the sub-questions side by side, each as soon as the answers that it waits for are in.

use std::{cell::RefCell, collections::BTreeMap};

use event_listener::Event;
use futures::{Stream, StreamExt, stream};

use crate::research::{Coverage, EvidenceUpdate, Halt, Key, Node, Outcome, Pause, Route, Task};
use crate::{
    graph::{Rest, fan_out},
    model::{ModelError, ModelFault},
};

/// Model calls and wiki requests have their own, tighter queues.
const MOST_BRANCHES: usize = 12;

pub async fn run(task: Task) -> Route {
    run_threads(&task, stream::iter(task.state().planning.queued_threads())).await?;
    Ok(Some(Node::Supervisor))
}

pub async fn run_threads(task: &Task, threads: impl Stream<Item = usize>) -> Result<(), Halt> {
    // Each thread that has started, and whether it has ended.
    let started = &RefCell::new(BTreeMap::new());
    let one_ended = &Event::new();
    let branch = |thread: usize| {
        started.borrow_mut().insert(thread, false);
        async move {
            let after = task
                .latest()
                .planning
                .threads
                .get(thread)
                .map(|found| found.question.after.clone())
                .unwrap_or_default();
            while after.iter().any(|waited| *waited < thread && started.borrow().get(waited) == Some(&false)) {
                one_ended.listen().await;
            }
            let outcome = follow(&task.child(Key::Branch).branch(thread), &after).await;
            started.borrow_mut().insert(thread, true);
            one_ended.notify(usize::MAX);
            outcome
        }
    };
    let failures: Vec<_> = fan_out(threads.map(branch), MOST_BRANCHES).await?.into_iter().flatten().collect();
    // When every branch fails it is the provider that has failed, and Resume is the way on.
    let state = task.latest();
    if let Some((_, error)) = failures.first()
        && !started.borrow().keys().any(|thread| state.evidence.notes_of(*thread).next().is_some())
    {
        return Err(Halt::pause(Pause::Model(error.clone())));
    }
    for (thread, error) in failures {
        give_up(&task.child(Key::Branch).branch(thread), error.message);
    }
    Ok(())
}

/// Returns the thread and its error if the model failed in a way that may be this branch's alone.
async fn follow(task: &Task, after: &[usize]) -> Result<Option<(usize, ModelError)>, Halt> {
    use ModelFault::*;
    let state = task.latest();
    if task.emitted(Key::Failed).is_some() {
        return Ok(None);
    }
    for waited in after.iter().filter(|waited| **waited < task.branch_index()) {
        match state.coverage(*waited) {
            // That branch has halted; this one stays queued behind it.
            None => return Ok(None),
            Some(Coverage::Unanswered) => {
                give_up(
                    task,
                    format!("It needs the answer to “{}”, which was not found.", state.planning.ask(*waited)),
                );
                return Ok(None);
            }
            Some(_) => {}
        }
    }
    match task.walk(Node::Gatherer).await {
        Err(Halt::Rest(Rest::Paused(Pause::Model(
            error @ ModelError { kind: Refused | Empty | Provider | TimedOut | ContextOverflow, .. },
        )))) => Ok(Some((task.branch_index(), error))),
        outcome => outcome.map(|()| None),
    }
}

fn give_up(task: &Task, failure: String) {
    task.emit(
        Key::Failed,
        EvidenceUpdate::Noted(task.branch_index(), Vec::new(), Ok(Outcome { failure, ..Outcome::default() })),
    );
}
