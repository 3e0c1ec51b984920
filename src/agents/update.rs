//! Everything that can happen to a run, and what each does to its state. This is the stored format.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Amount, CallTrace, Node, NoteChanges, Options, limits, state::*};
use crate::{
    evidence::{Origin, Passage, SourceKind, Surroundings},
    ports::Execution,
    report::{Card, Check},
    sources::SourceError,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Update {
    // What the person does outside a gate.
    Started(Job, String),
    Configured(Box<Options>),
    Inherited(Inheritance),
    Guided(String),
    WrapUp,
    Rated(Rating),

    // Planning and research.
    Decided(Decision),
    Asked(usize, SubQuestion),
    /// With a reason for each sub-question, by thread.
    Planned(Plan, Vec<(usize, String)>),
    Searching(usize, String),
    Gathered(usize, Gathering),
    /// The thread's new notes, and either its next lead or its outcome.
    Noted(usize, Vec<Note>, Result<Outcome, Lead>),
    Surrounded(Vec<(String, usize, Surroundings)>),

    // What the person does at a gate.
    /// With the sub-questions that replace the planned ones, if the person changed them.
    PlanApproved(Option<Vec<SubQuestion>>),
    PlanReturned(String),
    NotesChanged(NoteChanges),
    NotesApproved,
    /// The threads, the feedback, and sources to add.
    SentBack(Vec<usize>, String, Vec<SourceKind>),
    Extended,
    /// Ends the research, and says why the queued sub-questions stay open.
    ResearchClosed(String),
    Reworded(String),
    Rejected,
    CodeApproved(String),
    CodeReturned(String),
    CodeDropped,
    DraftApproved,
    Ordered(Order),
    CritiqueRequested,
    /// The person asked something of a finished report.
    Requested,

    // Calculating, writing and checking.
    Coded(Program),
    Executed(Execution, Option<(Note, Origin)>),
    Analysed(Option<Analysis>),
    Drafted(Draft),
    /// A part of the draft goes on from this byte.
    Streamed(usize, usize, String),
    /// The draft is not by the model that was to write it.
    Reauthored(DraftAuthor),
    /// The draft's whole text, and more that it leaves unmet.
    Written(String, Vec<String>),
    Checked(Vec<(String, Check)>),
    CheckEnded,
    /// The critic's comments, and whether the draft goes back.
    Criticised(String, bool),
    Quizzed(Vec<Card>),
    /// With the numbers of the notes that no longer hold, the notes in their place, and new origins.
    Refreshed(Refresh, Vec<u32>, Vec<Note>, Vec<Origin>),
    Noticed(String),

    // Accounting.
    Reserved(Amount),
    /// What was reserved, and what was used.
    Settled(Amount, Amount),
    /// A prompt was too long for its model, and is not to be sent again.
    Overflowed,
    Traced(Box<CallTrace>),
    /// Shown while a failed request waits for its next try, and never logged.
    Retrying(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision {
    pub next: Node,
    pub reason: String,
    /// Set when the model was asked: how much of the person's guidance it had read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub consulted: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Gathering {
    pub origins: Vec<Origin>,
    pub passages: Vec<Passage>,
    pub offered: Vec<Page>,
    pub failures: Vec<SourceError>,
}

impl State {
    pub(super) fn apply(&mut self, update: Update) {
        match update {
            Update::Started(job, question) => {
                (self.job, self.question, self.order) = (job, question, Some(Order::Report));
            }
            Update::Configured(options) => {
                self.wrapping_up &= options.caps == self.options.caps;
                self.options = *options;
            }
            Update::Inherited(inheritance) => self.inherit(inheritance),
            Update::Guided(text) => self.guidance.push(text),
            Update::WrapUp => self.wrapping_up = true,
            Update::Rated(rating) => self.rating = Some(rating),

            Update::Decided(Decision { next, consulted: Some(read), .. }) => {
                self.guidance_read = read;
                self.enough = next != Node::Research;
                self.wants_code |= next == Node::Coder;
                self.wants_analysis |= next == Node::Analyst;
            }
            Update::Asked(index, question) => self.with_thread(index, |thread| thread.question = question),
            Update::Planned(plan, reasons) => {
                (self.wants_code, self.wants_analysis) = (plan.needs_code, plan.needs_analysis);
                self.plan = Some(plan);
                reasons
                    .into_iter()
                    .for_each(|(index, why)| self.with_thread(index, |thread| thread.question.why = why));
            }
            Update::Searching(index, terms) => self.with_thread(index, |thread| thread.searched.push(terms)),
            Update::Gathered(index, gathering) => self.gather(index, gathering),
            Update::Noted(index, notes, next) => {
                self.reviewed &= notes.is_empty();
                self.notes.extend(notes);
                self.with_thread(index, |thread| {
                    thread.passages.clear();
                    match next {
                        Ok(outcome) => thread.outcome = Some(outcome),
                        Err(lead) => thread.question.lead = lead,
                    }
                });
            }
            Update::Surrounded(found) => {
                self.surroundings.extend(found.into_iter().map(|(source, number, text)| ((source, number), text)));
            }

            Update::PlanApproved(changed) => {
                self.plan_approved = true;
                if let Some(questions) = changed {
                    self.plan.iter_mut().for_each(|plan| plan.left_out.clear());
                    self.drop_unstarted_threads();
                    self.threads.extend(questions.into_iter().map(|question| Thread { question, ..Thread::default() }));
                }
            }
            Update::PlanReturned(feedback) => {
                self.drop_unstarted_threads();
                self.plan = None;
                self.plan_feedback.push(feedback);
            }
            Update::NotesChanged(changes) => self.change_notes(changes),
            Update::NotesApproved => (self.reviewed, self.enough) = (true, true),
            Update::SentBack(threads, feedback, sources) => self.send_back(&threads, &feedback, &sources),
            Update::Extended => self.extensions += 1,
            Update::ResearchClosed(failure) => {
                self.enough = true;
                for thread in &mut self.threads {
                    thread.outcome.get_or_insert_with(|| Outcome { failure: failure.clone(), ..Outcome::default() });
                }
            }
            Update::Reworded(question) => self.reword(question),
            Update::Rejected => self.rejected = true,
            Update::CodeApproved(code) => self.with_program(|program| {
                program.edited = program.code != code;
                program.code = code;
            }),
            Update::CodeReturned(feedback) => self.with_program(|program| program.feedback = Some(feedback)),
            Update::CodeDropped => self.wants_code = false,
            Update::DraftApproved => self.draft_approved = true,
            Update::Ordered(order) => self.order = Some(order),
            Update::CritiqueRequested => self.critic = CriticState { requested: true, ..CriticState::default() },
            Update::Requested => (self.wrapping_up, self.notice, self.refresh) = (false, None, None),

            Update::Coded(program) => self.programs.push(program),
            Update::Executed(execution, result) => {
                self.with_program(|program| program.execution = Some(execution));
                if let Some((note, origin)) = result {
                    self.wants_code = false;
                    self.notes.push(note);
                    self.add_origins(vec![origin]);
                }
            }
            Update::Analysed(analysis) => (self.analysis, self.wants_analysis) = (analysis, false),
            Update::Drafted(draft) => {
                (self.order, self.drafted) = (None, true);
                self.drafts.push(draft);
            }
            Update::Streamed(part, from, text) => self.with_draft(|draft| {
                if let Some(part) = draft.parts.get_mut(part).filter(|_| draft.stage == Stage::Writing) {
                    part.truncate(part.floor_char_boundary(from));
                    part.push_str(&text);
                }
            }),
            Update::Reauthored(author) => self.with_draft(|draft| draft.author = author),
            Update::Written(text, unmet) => self.with_draft(|draft| {
                (draft.parts, draft.stage) = (vec![text], Stage::Written);
                draft.unmet.extend(unmet);
            }),
            Update::Checked(checks) => self.checks.extend(checks),
            Update::CheckEnded => self.with_draft(|draft| draft.stage = Stage::Checked),
            Update::Criticised(comments, returned) => {
                self.critic.returns += usize::from(returned);
                self.critic.done = !returned || self.critic.returns >= limits::RETURNS;
                (self.critic.comments, self.critic.version) = (comments, self.report_version());
            }
            Update::Quizzed(cards) => self.cards = cards,
            Update::Refreshed(refresh, stale, notes, origins) => {
                self.refresh = Some(refresh);
                self.analysis.take_if(|analysis| analysis.cites_any(&stale));
                (1..).zip(&mut self.notes).for_each(|(number, note)| note.unticked |= stale.contains(&number));
                self.notes.extend(notes);
                self.add_origins(origins);
            }
            Update::Noticed(notice) => self.notice = Some(notice),

            Update::Retrying(cause) => self.setback = Some(cause),
            Update::Reserved(amount) => self.ledger.reserve(amount),
            Update::Settled(reserved, used) => self.ledger.settle(reserved, used),
            Update::Decided(_) | Update::Overflowed | Update::Traced(_) => {}
        }
    }

    fn with_thread(&mut self, index: usize, change: impl FnOnce(&mut Thread)) {
        if (self.threads.len()..limits::THREADS).contains(&index) {
            self.threads.resize_with(index + 1, Thread::default);
        }
        self.threads.get_mut(index).map(change);
    }

    fn with_draft(&mut self, change: impl FnOnce(&mut Draft)) {
        self.drafts.last_mut().map(change);
    }

    fn with_program(&mut self, change: impl FnOnce(&mut Program)) {
        self.programs.last_mut().map(change);
    }

    fn add_origins(&mut self, origins: Vec<Origin>) {
        for origin in origins {
            self.origins.entry(origin.id.clone()).or_insert(origin);
        }
    }

    fn inherit(&mut self, Inheritance { run, question, notes, origins }: Inheritance) {
        let thread = Some(self.threads.len());
        self.threads.push(Thread {
            question: SubQuestion { ask: question.clone(), ..SubQuestion::default() },
            earlier: true,
            outcome: Some(Outcome { coverage: Coverage::Answered, ..Outcome::default() }),
            ..Thread::default()
        });
        self.notes.extend(notes.into_iter().map(|note| Note { thread, ..note }));
        self.add_origins(origins);
        self.earlier = Some((run, question));
    }

    fn gather(&mut self, index: usize, Gathering { origins, passages, offered, failures }: Gathering) {
        self.with_thread(index, |thread| {
            thread.readings += 1;
            for origin in &origins {
                if !thread.read.contains(&origin.id) {
                    thread.read.push(origin.id.clone());
                }
            }
            for passage in &passages {
                thread.seen.extend(passage.sentences.iter().map(|(number, _)| (passage.source.clone(), *number)));
            }
            thread.failures.retain(|known| !failures.contains(known));
            thread.failures.extend(failures);
            (thread.passages, thread.offered) = (passages, offered);
        });
        self.add_origins(origins);
    }

    fn change_notes(&mut self, NoteChanges { unticked, edited, added }: NoteChanges) {
        for (number, note) in (1..).zip(&mut self.notes) {
            note.unticked = unticked.contains(&number);
            if let Some((_, text)) = edited.iter().find(|(edit, text)| *edit == number && text.trim() != note.text) {
                (note.text, note.edited) = (text.trim().to_owned(), true);
            }
        }
        for (thread, text) in added {
            let text = text.trim().to_owned();
            self.notes.push(Note { text, thread, author: NoteAuthor::Person, ..Note::default() });
        }
    }

    fn send_back(&mut self, threads: &[usize], feedback: &str, sources: &[SourceKind]) {
        self.reviewed = false;
        for source in sources {
            if !self.options.sources.contains(source) {
                self.options.sources.push(*source);
            }
        }
        for index in threads {
            let waited = self.threads.get(*index).map(|thread| thread.question.after.as_slice()).unwrap_or_default();
            let is_stale = waited.iter().any(|waited| threads.contains(waited));
            let mut quoted = BTreeSet::new();
            for note in
                self.notes.iter_mut().filter(|note| note.thread == Some(*index) && note.author != NoteAuthor::Person)
            {
                if is_stale {
                    note.unticked = true;
                } else {
                    quoted.extend(note.quotes.iter().map(|quote| (quote.source.clone(), quote.number)));
                }
            }
            self.with_thread(*index, |thread| {
                (thread.outcome, thread.earlier, thread.readings, thread.seen) = (None, false, 0, quoted);
                thread.feedback = Some(feedback.trim().to_owned());
                thread.failures.clear();
                thread.question.lead.page = None;
                if !sources.is_empty() {
                    thread.question.sources = sources.to_vec();
                }
            });
        }
    }

    fn drop_unstarted_threads(&mut self) {
        let started = self.threads.iter().rposition(|thread| thread.outcome.is_some());
        self.threads.truncate(started.map_or(0, |last| last + 1));
    }

    fn reword(&mut self, question: String) {
        self.drop_unstarted_threads();
        self.threads.iter_mut().for_each(|thread| thread.earlier = true);
        self.plan_feedback.clear();
        (self.question, self.plan, self.analysis, self.order) = (question, None, None, Some(Order::Report));
        (self.plan_approved, self.reviewed, self.enough, self.draft_approved) = (false, false, false, false);
        (self.critic, self.drafted) = (CriticState::default(), false);
        self.programs.clear();
    }
}
