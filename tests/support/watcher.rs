//! A watcher that keeps all it hears.

use std::cell::{Cell, RefCell};

use footnote::{
    model::{Attempt, Usage, Watcher},
    ports::Pending,
};

#[derive(Default)]
pub struct Recorder {
    pub declines: Cell<bool>,
    pub worst_cases: RefCell<Vec<Usage>>,
    pub texts: RefCell<Vec<String>>,
    pub attempts: RefCell<Vec<Attempt>>,
}

impl Watcher for Recorder {
    fn sending(&self, worst_case: Usage) -> Pending<'_, bool> {
        self.worst_cases.borrow_mut().push(worst_case);
        Box::pin(std::future::ready(!self.declines.get()))
    }

    fn text(&self, so_far: &str) {
        self.texts.borrow_mut().push(so_far.into());
    }

    fn ended(&self, attempt: Attempt) {
        self.attempts.borrow_mut().push(attempt);
    }
}
