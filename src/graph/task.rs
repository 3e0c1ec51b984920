//! What a node can do: read state, emit updates, make calls once, open gates and branch.

use std::{cell::Cell, rc::Rc};

use futures::{Stream, StreamExt};

use super::{Flow, Halt, Key, Path, Record, Rest, Run, Stored};

pub struct Task<F: Flow> {
    run: Rc<Run<F>>,
    context: Rc<F::Context>,
    path: Path,
    state: Rc<F::State>,
    /// Which item of a fan-out this task works on.
    branch: usize,
    node: F::Node,
    /// Set once the node has tried to emit an update that is not its own.
    trespassed: Rc<Cell<bool>>,
}

impl<F: Flow> Clone for Task<F> {
    fn clone(&self) -> Self {
        Self {
            run: self.run.clone(),
            context: self.context.clone(),
            path: self.path.clone(),
            state: self.state.clone(),
            branch: self.branch,
            node: self.node,
            trespassed: self.trespassed.clone(),
        }
    }
}

impl<F: Flow> Task<F> {
    pub(super) fn root(run: Rc<Run<F>>, context: Rc<F::Context>) -> Self {
        let (path, state, trespassed) = Default::default();
        Self { run, context, path, state, branch: 0, node: F::START, trespassed }
    }

    pub fn context(&self) -> &F::Context {
        &self.context
    }

    pub fn node(&self) -> F::Node {
        self.node
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The state without this node's own updates, so a replay starts from what the first try saw.
    /// It includes other branches' progress: a branch must read only what it has waited for.
    pub fn state(&self) -> &F::State {
        &self.state
    }

    /// The state now. Nothing that shapes a node's work may depend on it, except through [`Self::call`].
    pub fn latest(&self) -> Rc<F::State> {
        self.run.logged_state()
    }

    /// Times that the person has resumed the run, each perhaps after mending something outside it.
    pub fn resumptions(&self) -> usize {
        self.run.log().entries().iter().filter(|entry| matches!(entry.2, Record::Resumed)).count()
    }

    pub fn child(&self, key: impl Key) -> Self {
        Self { path: self.path.join(key.segment()), ..self.clone() }
    }

    pub fn branch(&self, index: usize) -> Self {
        Self { branch: index, ..self.child(index) }
    }

    pub fn branch_index(&self) -> usize {
        self.branch
    }

    /// Logs an update once, however often the node is replayed.
    pub fn emit(&self, key: impl Key, update: impl Into<F::Update>) {
        if let Some(update) = self.own(update.into()) {
            self.run.record(self.path.join(key.segment()), Record::Update(update));
        }
    }

    /// Emits updates that are folded in this order.
    pub fn emit_all(&self, updates: impl IntoIterator<Item = F::Update>) {
        for (index, update) in updates.into_iter().enumerate() {
            self.emit(index, update);
        }
    }

    fn own(&self, update: F::Update) -> Option<F::Update> {
        let is_own = F::may_emit(self.node, &update);
        self.trespassed.set(self.trespassed.get() || !is_own);
        is_own.then_some(update)
    }

    pub fn emitted(&self, key: impl Key) -> Option<F::Update> {
        match self.run.log().at(&self.path.join(key.segment())) {
            Some(Record::Update(update)) => Some(update.clone()),
            _ => None,
        }
    }

    /// Logs an update each time, in place of this task's preview.
    pub fn append(&self, update: impl Into<F::Update>) {
        self.end_preview();
        if let Some(update) = self.own(update.into()) {
            self.run.append(&self.path, Record::Update(update));
        }
    }

    /// See [`Run::shown`].
    pub fn shown(&self, sources: impl IntoIterator<Item = (String, String)>) {
        self.run.shown(&self.path, sources.into_iter().collect());
    }

    /// Shows an update that is not logged unless the run stops. Each replaces the last.
    pub fn preview(&self, update: impl Into<F::Update>) {
        if let Some(update) = self.own(update.into()) {
            self.run.preview(&self.path, update);
        }
    }

    pub fn end_preview(&self) {
        self.run.drop_previews(&self.path);
    }

    /// Waits until all that is logged is on disk.
    pub async fn commit(&self) -> Result<(), Halt<F>> {
        self.run.flush().await
    }

    /// Does `work` unless its result is in the log. A failure is not logged, so it is tried again.
    pub async fn call<T: Stored, E>(&self, key: impl Key, work: impl Future<Output = Result<T, E>>) -> Result<T, E> {
        let path = self.path.join(key.segment());
        // Two tasks may want the same call at once, as when two paragraphs leave the same sentence to check.
        let _claim = self.run.claim(&path).await;
        if let Some(Record::Call(stored)) = self.run.log().at(&path)
            && let Ok(result) = serde_json::from_str(stored.get())
        {
            return Ok(result);
        }
        let result = work.await?;
        if let Ok(json) = serde_json::value::to_raw_value(&result) {
            self.run.record(path.clone(), Record::Call(json));
        }
        Ok(result)
    }

    /// The answer to this opening of the gate, or [`Halt::Waiting`] until there is one.
    pub fn gate(&self, gate: F::Gate) -> Result<F::Answer, Halt<F>> {
        let path = self.path.join("gate");
        self.run.record(path.clone(), Record::Opened(gate));
        match self.run.log().at(&path.join("answer")) {
            Some(Record::Answered(answer)) => Ok(answer.clone()),
            _ => Err(Halt::Waiting),
        }
    }

    /// Runs a graph from `start` under this task's path: the whole graph, or a subgraph.
    pub async fn walk(&self, start: F::Node) -> Result<(), Halt<F>> {
        let (mut next, mut number, mut steps_run) = (Some(start), 0, 0);
        while let Some(node) = next {
            number += 1;
            let path = self.path.join(number);
            if let Some(Record::Ended(route)) = self.run.log().at(&path.join("end")) {
                next = *route;
                continue;
            }
            steps_run += 1;
            if steps_run > F::STEP_LIMIT {
                return Err(Halt::Rest(Rest::StepLimit));
            }
            self.run.clock.breathe().await;
            self.run.record(path.clone(), Record::Began(node));
            let state = Rc::new(self.run.log().state_without(Some(&path)));
            next = F::run(node, Self { path: path.clone(), state, node, ..self.clone() }).await?;
            if self.trespassed.get() || next.is_some_and(|to| !F::EDGES.contains(&(node, to))) {
                return Err(Halt::Rest(Rest::NoSuchRoute));
            }
            self.run.drop_previews(&path);
            self.run.record(path.join("end"), Record::Ended(next));
        }
        Ok(())
    }
}

/// Runs branches as they arrive, at most `cap` at once. A branch that halts does not stop the
/// others; once all are done, the first branch's reason to rest outranks a waiting gate.
pub async fn fan_out<F: Flow, T>(
    branches: impl Stream<Item = impl Future<Output = Result<T, Halt<F>>>>,
    cap: usize,
) -> Result<Vec<T>, Halt<F>> {
    let numbered = branches.enumerate().map(|(index, branch)| async move { (index, branch.await) });
    let finished: std::collections::BTreeMap<_, _> = numbered.buffer_unordered(cap.max(1)).collect().await;
    let (mut results, mut waiting) = (Vec::new(), false);
    for outcome in finished.into_values() {
        match outcome {
            Ok(result) => results.push(result),
            Err(Halt::Waiting) => waiting = true,
            Err(halt) => return Err(halt),
        }
    }
    if waiting { Err(Halt::Waiting) } else { Ok(results) }
}
