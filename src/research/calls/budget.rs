//! Keeps a run inside its caps: the worst case of each request is logged before it is sent.

use std::cell::{Cell, RefCell};

use futures::FutureExt;

use crate::research::{Amount, Key, Node, SpendingUpdate, State, Task, state::NANO};
use crate::{
    model::{Attempt, Usage, Watcher},
    ports::Pending,
};

/// Enough to write and check a report.
fn for_final_work(state: &State) -> Amount {
    let words = state.request.options.depth.words() as u64;
    // The writers and the judge each read the sentences that the notes point at.
    let (input, output) = (12_000 + words * 30, words * 6);
    let models =
        state.request.options.models.iter().flat_map(|models| [models.of(Node::Writer), models.of(Node::Checker)]);
    let cost = models.filter_map(|model| Some(model.prices?.of(input, output))).reduce(f64::max);
    Amount::from(Usage { input, output, cost })
}

/// What each cap must be for `request` to be sent with `spare` left over. Zero for a cap that allows it as it is.
fn caps_wanted(state: &State, request: Amount, spare: Amount) -> Amount {
    let (caps, after) = (state.request.options.caps, state.spending.ledger.spent().plus(request));
    // Never more than half of a cap is held back.
    let held_back = Amount(spare.0.min(caps.tokens / 2), spare.1.min((caps.cost * NANO / 2.0) as u64));
    let (least, wanted) = (after.plus(held_back), after.plus(spare));
    Amount(
        if least.tokens() > caps.tokens { wanted.0 } else { 0 },
        if least.dollars() > caps.cost { wanted.1 } else { 0 },
    )
}

/// Watches one call. Dropping it settles its last request, so a reply is logged before its bill.
pub struct Meter<'a> {
    task: Task,
    agent: Node,
    on_text: &'a dyn Fn(&str),
    reserved: Cell<Option<Amount>>,
    used: Cell<Option<Usage>>,
    pub attempts: RefCell<Vec<Attempt>>,
}

impl<'a> Meter<'a> {
    pub fn new(task: &Task, agent: Node, on_text: &'a dyn Fn(&str)) -> Self {
        let (reserved, used, attempts) = Default::default();
        Self { task: task.child(Key::Spend), agent, on_text, reserved, used, attempts }
    }

    fn settle(&self) {
        let Some(reserved) = self.reserved.take() else { return };
        if let Some(used) = self.used.take() {
            self.task.append(SpendingUpdate::Settled(reserved, used.into()));
        }
        let team = self.task.context();
        team.in_flight.set(team.in_flight.get().saturating_sub(1));
        team.settled.notify(usize::MAX);
    }

    async fn reserve(&self, worst_case: Amount) -> bool {
        let team = self.task.context();
        loop {
            let state = self.task.latest();
            let is_final_work = self.agent.is_final_work() || state.drafts.has_draft();
            let spare = if is_final_work { Amount::default() } else { for_final_work(&state) };
            let wanted = caps_wanted(&state, worst_case, spare);
            if wanted == Amount::default() {
                break;
            }
            // Requests in flight rarely use all that they reserved.
            if team.in_flight.get() == 0 {
                self.task.append(SpendingUpdate::Refused(wanted));
                return false;
            }
            team.settled.listen().await;
        }
        self.task.append(SpendingUpdate::Reserved(worst_case));
        self.reserved.set(Some(worst_case));
        team.in_flight.set(team.in_flight.get() + 1);
        self.task.commit().await.is_ok()
    }
}

impl Watcher for Meter<'_> {
    fn sending(&self, worst_case: Usage) -> Pending<'_, bool> {
        self.settle();
        self.reserve(worst_case.into()).boxed_local()
    }

    fn text(&self, so_far: &str) {
        (self.on_text)(so_far);
    }

    fn ended(&self, attempt: Attempt) {
        self.used.set(attempt.usage);
        // A failed request may wait long for its retry, and others may need its share meanwhile.
        if let Some(error) = &attempt.error {
            self.settle();
            self.task.preview(SpendingUpdate::Retrying(error.message.clone()));
        }
        self.attempts.borrow_mut().push(attempt);
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.settle();
        self.task.end_preview();
    }
}
