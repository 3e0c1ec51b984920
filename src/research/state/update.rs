//! Everything that can happen to a run, and how an update of one part bears on the others.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::*;
use crate::research::{Node, node::Part};

/// This is the stored format. The name of the part is not stored, so no two parts may share the name of an update.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
#[allow(clippy::large_enum_variant, reason = "an update is made once, and then lives behind an Rc")]
pub enum Update {
    Spending(SpendingUpdate),
    Request(RequestUpdate),
    Planning(PlanningUpdate),
    Evidence(EvidenceUpdate),
    Calculations(CalculationsUpdate),
    Drafts(DraftsUpdate),
    Verdicts(VerdictsUpdate),
    Conversation(ConversationUpdate),
}

macro_rules! parts {
    ($($part:ident: $update:ty),*) => {
        impl Update {
            pub fn part(&self) -> Part {
                match self {
                    $(Self::$part(_) => Part::$part,)*
                }
            }
        }
        $(impl From<$update> for Update {
            fn from(update: $update) -> Self {
                Self::$part(update)
            }
        })*
    };
}

parts!(
    Spending: SpendingUpdate,
    Request: RequestUpdate,
    Planning: PlanningUpdate,
    Evidence: EvidenceUpdate,
    Calculations: CalculationsUpdate,
    Drafts: DraftsUpdate,
    Verdicts: VerdictsUpdate,
    Conversation: ConversationUpdate
);

impl State {
    pub(in crate::research) fn apply(&mut self, update: &Update) {
        self.phase = self.phase.after(update);
        match update {
            Update::Spending(update) => self.spending.apply(update),
            Update::Request(update) => {
                self.follow_request(update);
                Rc::make_mut(&mut self.request).apply(update);
            }
            Update::Planning(update) => {
                self.follow_planning(update);
                Rc::make_mut(&mut self.planning).apply(update);
            }
            Update::Evidence(update) => {
                let next_thread = self.planning.threads.len();
                self.follow_evidence(update);
                Rc::make_mut(&mut self.evidence).apply(update, next_thread);
            }
            Update::Calculations(update) => {
                if let CalculationsUpdate::Executed(_, Some((note, origin))) = update {
                    Rc::make_mut(&mut self.evidence).add(std::slice::from_ref(note), std::slice::from_ref(origin));
                }
                // The coder has seen these, so the run holds their words even if no note quotes them.
                if let CalculationsUpdate::Coded(program) = update {
                    let origins: Vec<_> = program.tables.iter().map(|table| table.origin.clone()).collect();
                    Rc::make_mut(&mut self.evidence).add(&[], &origins);
                }
                Rc::make_mut(&mut self.calculations).apply(update);
            }
            Update::Drafts(update) => {
                self.spending.wrapping_up &= *update != DraftsUpdate::Requested;
                self.follow_drafts(update);
                Rc::make_mut(&mut self.drafts).apply(update);
            }
            Update::Verdicts(update) => Rc::make_mut(&mut self.verdicts).apply(update),
            Update::Conversation(update) => {
                if let (ConversationUpdate::Cancelled, Some(checkpoint)) = (update, self.conversation.checkpoint) {
                    self.go_back_to(checkpoint);
                }
                Rc::make_mut(&mut self.conversation).apply(update);
            }
        }
    }

    fn follow_drafts(&mut self, update: &DraftsUpdate) {
        if *update == DraftsUpdate::Requested {
            let (versions, notes, threads) =
                (self.drafts.versions.len(), self.evidence.notes.len(), self.planning.threads.len());
            Rc::make_mut(&mut self.conversation).begin_request(Checkpoint { versions, notes, threads });
        } else if let DraftsUpdate::Noticed(notice) = update {
            Rc::make_mut(&mut self.conversation).noticed(notice);
        }
    }

    /// Undoes a request. The notes that it took are kept unticked, since their numbers are taken.
    fn go_back_to(&mut self, Checkpoint { versions, notes, threads }: Checkpoint) {
        Rc::make_mut(&mut self.drafts).go_back_to(versions);
        Rc::make_mut(&mut self.evidence).untick_from(notes);
        Rc::make_mut(&mut self.planning).retire_from(threads);
        Rc::make_mut(&mut self.calculations).want_nothing();
        Rc::make_mut(&mut self.verdicts).second_look = None;
        Rc::make_mut(&mut self.request).guidance_read = self.request.guidance.len();
    }

    fn follow_request(&mut self, update: &RequestUpdate) {
        match update {
            RequestUpdate::Started(..) => Rc::make_mut(&mut self.drafts).begin_question(),
            RequestUpdate::Configured(options) => {
                self.spending.wrapping_up &= options.caps == self.request.options.caps;
            }
            RequestUpdate::Reworded(_) => {
                self.spending.wrapping_up = false;
                Rc::make_mut(&mut self.planning).begin_question();
                Rc::make_mut(&mut self.drafts).begin_question();
                self.calculations = Rc::default();
                Rc::make_mut(&mut self.conversation).checkpoint = None;
            }
            RequestUpdate::Guided(_) | RequestUpdate::Rated(_) | RequestUpdate::Rejected => {}
        }
    }

    fn follow_planning(&mut self, update: &PlanningUpdate) {
        // Asking for more research takes back the choice to write from what there is.
        self.spending.wrapping_up &= !matches!(
            update,
            PlanningUpdate::SentBack(..) | PlanningUpdate::PlanReturned(_) | PlanningUpdate::Extended
        );
        match update {
            PlanningUpdate::Decided(Decision { next, consulted: Some(read), .. }) => {
                Rc::make_mut(&mut self.request).guidance_read = *read;
                Rc::make_mut(&mut self.calculations).want(*next);
            }
            PlanningUpdate::Planned(plan, _) => Rc::make_mut(&mut self.calculations).follow_plan(plan),
            PlanningUpdate::SentBack(threads, _, sources) => {
                Rc::make_mut(&mut self.request).add_sources(sources);
                for &thread in threads {
                    // An answer that it waited for may change, and with it what this thread is about.
                    if self.planning.waits_for_any(thread, threads) {
                        Rc::make_mut(&mut self.evidence).untick_thread(thread);
                        Rc::make_mut(&mut self.planning).forget_reading(thread, Default::default());
                    } else {
                        let quoted = self.evidence.quoted_by(thread);
                        Rc::make_mut(&mut self.planning).forget_reading(thread, quoted);
                    }
                }
            }
            PlanningUpdate::Outdated(threads) => {
                for &thread in threads {
                    Rc::make_mut(&mut self.evidence).untick_thread(thread);
                }
            }
            _ => {}
        }
    }

    fn follow_evidence(&mut self, update: &EvidenceUpdate) {
        match update {
            EvidenceUpdate::Inherited(Inheritance { run, question, .. }) => {
                Rc::make_mut(&mut self.planning).inherit(question);
                Rc::make_mut(&mut self.request).earlier = Some((run.clone(), question.clone()));
            }
            EvidenceUpdate::Gathered(thread, found) => Rc::make_mut(&mut self.planning).gathered(*thread, found),
            EvidenceUpdate::Noted(thread, _, next) => Rc::make_mut(&mut self.planning).noted(*thread, next),
            EvidenceUpdate::Reread(thread, chosen) => {
                Rc::make_mut(&mut self.planning).reread(*thread, chosen.as_ref().map(|(_, outcome)| outcome));
                // The notes that it replaces are not brought back, so from here on there is nothing to cancel.
                Rc::make_mut(&mut self.conversation).checkpoint.take_if(|_| chosen.is_some());
            }
            EvidenceUpdate::Refreshed(refresh, stale, ..) => {
                Rc::make_mut(&mut self.drafts).refresh = Some(refresh.clone());
                Rc::make_mut(&mut self.calculations).analysis.take_if(|analysis| analysis.cites_any(stale));
            }
            EvidenceUpdate::Read(..)
            | EvidenceUpdate::Added(..)
            | EvidenceUpdate::Surrounded(_)
            | EvidenceUpdate::NotesChanged(_)
            | EvidenceUpdate::NotesApproved => {}
        }
    }
}

impl Phase {
    fn after(self, update: &Update) -> Self {
        use {EvidenceUpdate as E, PlanningUpdate as P};
        match update {
            _ if self == Self::Ended => self,
            Update::Request(RequestUpdate::Rejected) => Self::Ended,
            Update::Request(RequestUpdate::Reworded(_)) | Update::Planning(P::PlanReturned(_)) => Self::Planning,
            Update::Planning(P::Decided(Decision { next: Node::Planner | Node::PlanGate, .. })) => self,
            Update::Planning(P::Decided(Decision { next: Node::Research, consulted: Some(_), .. })) => {
                Self::Researching
            }
            Update::Planning(P::Decided(Decision { consulted: Some(_), .. }) | P::ResearchClosed(_)) => {
                self.max(Self::Reviewing)
            }
            Update::Planning(P::Decided(_) | P::PlanApproved(_)) => self.max(Self::Researching),
            Update::Planning(P::SentBack(..) | P::Outdated(_)) => self.min(Self::Reviewing),
            Update::Evidence(E::Noted(_, notes, _)) if !notes.is_empty() => self.min(Self::Reviewing),
            Update::Evidence(E::Reread(_, Some(_))) => self.min(Self::Reviewing),
            Update::Evidence(E::NotesApproved) | Update::Conversation(ConversationUpdate::Cancelled) => Self::Writing,
            // Whatever notes there are, the person has the report that came of them.
            Update::Drafts(DraftsUpdate::Requested) => Self::Writing,
            _ => self,
        }
    }
}
