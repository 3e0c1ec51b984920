//! A run that this tab has open: who may write to it, and when it is driven.

use std::{
    cell::{Cell, Ref, RefCell},
    pin::pin,
    rc::Rc,
};

use futures::{
    channel::mpsc::UnboundedReceiver,
    future::{Either, join, select},
};

use super::{Desk, Status, runs::lock_name};
use crate::{
    graph::{Event, Log, Path, Run, Saving},
    ports::{Lock, Millis, Ports, StoreError},
    report::Claim,
    research::{
        Answer, ConversationUpdate, Gate, Options, Rating, RequestUpdate, Research, SpendingUpdate, State, Team,
        Update, VerdictsUpdate, limits,
    },
};

/// A run left for longer waits for Resume rather than spending by itself.
const FRESH: Millis = 60 * 60 * 1000;
/// Loads in a row that may end in a crash before a run is held.
const STRIKES: usize = 2;
const FOLLOW_EVERY: Millis = 300;
const IN_ANOTHER_TAB: &str = "Another tab is working on this run. Use that tab, or take the run over here.";

#[derive(Clone)]
pub struct OpenRun(pub(super) Rc<Inner>);

pub(super) struct Inner {
    desk: Desk,
    pub run: Rc<Run<Research>>,
    role: RefCell<Role>,
    /// There is more to do once the drive now ending has ended.
    again: Cell<bool>,
    is_following: Cell<bool>,
    turn: async_lock::Mutex<()>,
}

#[derive(Clone, Default, PartialEq)]
enum Role {
    #[default]
    Idle,
    Driving,
    Following,
    Held(String),
}

/// What is to happen after a write.
#[derive(PartialEq)]
enum Then {
    Drive,
    Rest,
}

type Change<'a> = &'a dyn Fn(&Run<Research>) -> Result<Then, String>;

impl OpenRun {
    pub(super) fn new(desk: Desk, run: Rc<Run<Research>>) -> Self {
        let (role, again, is_following, turn) = Default::default();
        Self(Rc::new(Inner { desk, run, role, again, is_following, turn }))
    }

    fn ports(&self) -> &Ports {
        &self.0.desk.0.ports
    }

    pub fn id(&self) -> &str {
        self.0.run.id()
    }

    pub fn state(&self) -> Rc<State> {
        self.0.run.state()
    }

    /// The state as top-level step `step` found it.
    pub fn state_before(&self, step: usize) -> State {
        self.log().state_before(step)
    }

    /// Never hold it across an await.
    pub fn log(&self) -> Ref<'_, Log<Research>> {
        self.0.run.log()
    }

    pub fn events(&self) -> UnboundedReceiver<Event> {
        self.0.run.events()
    }

    pub fn saving(&self) -> Saving {
        self.0.run.saving()
    }

    /// Each with the path that names this one opening of it.
    pub fn gates(&self) -> Vec<(Path, Gate)> {
        self.log().open_gates()
    }

    pub fn status(&self) -> Status {
        match (Status::of(&self.log()), &*self.0.role.borrow()) {
            (Status::Working, Role::Following) => Status::Elsewhere,
            (Status::Working, Role::Held(message)) => Status::Held(message.clone()),
            (status, _) => status,
        }
    }

    pub async fn answer(&self, opening: &Path, answer: Answer) -> Result<(), String> {
        self.write(false, &|run| {
            let gate = run.log().open_gates().into_iter().find(|(path, _)| path == opening);
            let (_, gate) = gate.ok_or("This review has already been answered, perhaps in another tab.")?;
            gate.accepts(&answer, &run.state())?;
            run.answer(opening, answer.clone());
            Ok(Then::Drive)
        })
        .await
    }

    /// Stops the run, in whichever tab is driving it.
    pub async fn stop(&self) -> Result<(), String> {
        self.write(true, &|run| {
            if matches!(Status::of(&run.log()), Status::Working | Status::Waiting) || self.status().is_offline() {
                self.0.again.set(false);
                run.stop();
            }
            Ok(Then::Rest)
        })
        .await
    }

    pub async fn resume(&self) -> Result<(), String> {
        self.resume_with(false, None).await
    }

    /// Gives up the request in hand, and goes back to the report as it was. What it has cost stays spent.
    pub async fn cancel_request(&self) -> Result<(), String> {
        self.write(true, &|run| {
            let is_at_rest = run.log().open_gates().iter().any(|(_, gate)| gate.takes_requests());
            if !run.state().can_cancel() || is_at_rest {
                return Err("There is no request to cancel.".to_owned());
            }
            run.cancel();
            run.abandon_step(vec![ConversationUpdate::Cancelled.into()]);
            run.resume();
            Ok(Then::Drive)
        })
        .await
    }

    /// The person vouches for a sentence, by its key, or takes that back.
    pub async fn sign_off(&self, key: &str, is_signed: bool) -> Result<(), String> {
        self.input(VerdictsUpdate::SignedOff(key.to_owned(), is_signed)).await
    }

    /// The person turns down the correction proposed for a sentence, or takes that back.
    pub async fn reject_correction(&self, claim: &Claim, is_rejected: bool) -> Result<(), String> {
        self.input(VerdictsUpdate::CorrectionRejected(claim.correction_key(), is_rejected)).await
    }

    /// Takes the run from a tab that is frozen or out of reach.
    pub async fn take_over(&self) -> Result<(), String> {
        self.resume_with(true, None).await
    }

    /// At the cap: writes from what there is.
    pub async fn wrap_up(&self) -> Result<(), String> {
        self.resume_with(false, Some(SpendingUpdate::WrapUp.into())).await
    }

    async fn resume_with(&self, force: bool, input: Option<Update>) -> Result<(), String> {
        self.write(force, &|run| {
            input.iter().for_each(|input| run.input(input.clone()));
            run.resume();
            Ok(Then::Drive)
        })
        .await
    }

    /// Changes the model, the caps or the rest for all that is still to do. A paused run stays paused.
    pub async fn configure(&self, options: Options) -> Result<(), String> {
        self.write(false, &|run| {
            run.input(RequestUpdate::Configured(Box::new(options.clone())));
            // The client in use belongs to the old endpoint.
            run.cancel();
            self.0.again.set(self.is_driving());
            Ok(Then::Rest)
        })
        .await
    }

    /// A note that the supervisor reads at its next decision.
    pub async fn guide(&self, text: &str) -> Result<(), String> {
        limits::required("The note", text, limits::FEEDBACK)?;
        self.input(RequestUpdate::Guided(text.trim().to_owned())).await
    }

    pub async fn rate(&self, rating: Rating) -> Result<(), String> {
        limits::within("The correction", &rating.corrections, limits::FEEDBACK)?;
        self.input(RequestUpdate::Rated(Rating { stars: rating.stars.map(|stars| stars.clamp(1, 5)), ..rating })).await
    }

    async fn input(&self, update: impl Into<Update>) -> Result<(), String> {
        let update = update.into();
        self.write(false, &|run| {
            run.input(update.clone());
            Ok(Then::Rest)
        })
        .await
    }

    /// A new run that shares every step before `step`, and does that step afresh with these options.
    pub async fn fork(&self, step: usize, options: Options) -> OpenRun {
        let fork = self.0.run.fork(self.ports(), &self.0.desk.new_id(), step);
        fork.input(RequestUpdate::Configured(Box::new(options)));
        self.0.desk.launch(fork).await
    }

    async fn write(&self, force: bool, change: Change<'_>) -> Result<(), String> {
        let _turn = self.0.turn.lock().await;
        if self.is_driving() {
            if change(&self.0.run)? == Then::Drive {
                self.0.again.set(true);
            }
            return Ok(());
        }
        if !force && self.0.desk.is_deleted(self.id()).await {
            return Err("This run is in the bin. Restore it from History to go on with it.".to_owned());
        }
        let mut lock = self.lock(force).await;
        // A tab that is only looking in, or tidying, lets go within a moment.
        for _ in 0..10 {
            if lock.is_none() {
                self.ports().clock.sleep(30).await;
                lock = self.lock(force).await;
            }
        }
        let lock = lock.ok_or(IN_ANOTHER_TAB)?;
        self.0.run.catch_up().await.map_err(|error| error.to_string())?;
        match change(&self.0.run)? {
            Then::Drive => self.drive(lock),
            Then::Rest => self.settle().await,
        }
        Ok(())
    }

    pub(super) async fn lock(&self, force: bool) -> Option<Box<dyn Lock>> {
        self.ports().locks.acquire(&lock_name(self.id()), force).await
    }

    pub(super) async fn begin(&self) {
        let _turn = self.0.turn.lock().await;
        self.lock(true).await.into_iter().for_each(|lock| self.drive(lock));
    }

    /// Drives a run that was cut short, or follows the tab that already does.
    pub(super) async fn attend(&self) {
        let _turn = self.0.turn.lock().await;
        if self.is_driving() {
            return;
        }
        if !self.is_cut_short() {
            return self.set_role(Role::Idle);
        }
        let Some(lock) = self.lock(false).await else { return self.follow() };
        if let Err(error) = self.0.run.catch_up().await {
            return self.set_role(Role::Held(error.to_string()));
        }
        if !self.is_cut_short() {
            return self.set_role(Role::Idle);
        }
        let local = &self.ports().local;
        let strikes = local.get(&self.strikes_key()).map_or(0, |marks| marks.len());
        let last_written = self.log().entries().last().map_or(0, |entry| entry.0);
        if self.ports().clock.now().saturating_sub(last_written) > FRESH {
            self.set_role(Role::Held(
                "This run was left for over an hour, so it waits rather than spend by itself.".to_owned(),
            ));
        } else if strikes >= STRIKES {
            self.set_role(Role::Held(
                "The page closed unexpectedly while this run was at work, more than once.".to_owned(),
            ));
        } else {
            local.set(&self.strikes_key(), &"x".repeat(strikes + 1)).ok();
            if self.status().is_offline() {
                self.0.run.resume();
            }
            self.drive(lock);
        }
    }

    fn is_cut_short(&self) -> bool {
        let status = Status::of(&self.log());
        status == Status::Working || (status.is_offline() && self.ports().http.online())
    }

    fn follow(&self) {
        self.set_role(Role::Following);
        if self.0.is_following.replace(true) {
            return;
        }
        let this = self.clone();
        self.0.desk.spawn(async move {
            while *this.0.role.borrow() == Role::Following {
                this.ports().clock.sleep(FOLLOW_EVERY).await;
                this.0.run.follow().await;
                Box::pin(this.attend()).await;
            }
            this.0.is_following.set(false);
        });
    }

    fn drive(&self, lock: Box<dyn Lock>) {
        self.set_role(Role::Driving);
        let this = self.clone();
        self.0.desk.spawn(async move {
            let is_lost = matches!(select(lock.lost(), pin!(this.drive_on())).await, Either::Left(_));
            drop(lock);
            this.0.desk.changed(this.id());
            if is_lost || this.0.run.is_displaced() {
                this.0.run.reload().await.ok();
                this.follow();
            } else {
                // The network may have come back while this was pausing for want of it, when nothing would wake it.
                if this.status().is_offline() && this.ports().http.online() {
                    Box::pin(this.attend()).await;
                }
                this.0.desk.tidy(this.saving() == Saving::DurableOnly(StoreError::Full)).await;
            }
        });
    }

    async fn drive_on(&self) {
        let Inner { desk, run, again, turn, .. } = &*self.0;
        loop {
            again.set(false);
            let mut role = Role::Idle;
            if matches!(Status::of(&self.log()), Status::Working | Status::Waiting) {
                match (desk.0.host.connect)(&self.state().request.options) {
                    Ok(services) => {
                        join(run.drive(Rc::new(Team::new(self.ports().clone(), services))), self.settle()).await;
                    }
                    Err(message) => role = Role::Held(message),
                }
            }
            self.settle().await;
            let _turn = turn.lock().await;
            if !again.get() || run.is_displaced() {
                run.flush().await.ok();
                self.forgive();
                return self.set_role(role);
            }
        }
    }

    /// Commits the log, and brings the history up to date with it.
    async fn settle(&self) {
        let desk = &self.0.desk;
        if self.0.run.flush().await.is_ok() {
            desk.index(self).await;
        }
        match self.saving() {
            Saving::Unsaved(_) => desk.0.unsaved.borrow_mut().insert(self.id().to_owned(), self.clone()),
            _ => desk.0.unsaved.borrow_mut().remove(self.id()),
        };
        desk.changed(self.id());
    }

    /// True while this tab is at work on it, which may go on beside a waiting gate.
    pub fn is_driving(&self) -> bool {
        *self.0.role.borrow() == Role::Driving
    }

    fn set_role(&self, role: Role) {
        if self.0.role.replace(role.clone()) != role {
            self.0.run.notify(Event::Changed);
        }
    }

    fn strikes_key(&self) -> String {
        format!("strikes/{}", self.id())
    }

    pub(super) fn forgive(&self) {
        self.ports().local.remove(&self.strikes_key());
    }
}
