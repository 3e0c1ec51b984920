//! One writer's call. Its text is shown as it streams, and each paragraph goes to the judge as it ends.

use std::{cell::RefCell, collections::BTreeSet};

use futures::{
    StreamExt,
    channel::mpsc::{UnboundedSender, unbounded},
    future::join,
};

use super::unmet::Unmet;
use crate::{
    graph::fan_out,
    report::{self, Block},
    research::{
        Draft, DraftAuthor, DraftsUpdate, Halt, Key, Node, Task,
        agents::checking::{cited, hearing::Text},
        calls::{ask::Ask, prompt::Prompt},
        fingerprint,
    },
};

/// Room for a reply, in tokens for each word asked for. The client continues one that needs more.
const TOKENS_PER_WORD: usize = 3;
pub const CUT_SHORT: &str = "The model ran out of room, so the text ends early.";

pub struct Part<'a> {
    /// Its place in the draft.
    pub index: usize,
    pub words: usize,
    pub prompt: &'a dyn Fn(Prompt) -> Prompt,
    /// Makes the part's text from what the model has written so far, once that is tidy.
    pub shape: &'a dyn Fn(&str) -> String,
    /// The fewest sentences that are worth a call to the judge.
    pub least_batch: usize,
}

#[derive(Default)]
pub struct Written {
    pub text: String,
    /// What the model wrote, before it was shaped.
    pub reply: String,
    pub unmet: Unmet,
}

/// Writes the parts of one draft.
pub struct Writers<'a> {
    pub task: &'a Task,
    draft: &'a Draft,
    /// `None` where calls are to be few, and the checker takes the whole text at its end.
    to_check: Option<UnboundedSender<(Text<'a>, Vec<usize>)>>,
    sent: RefCell<BTreeSet<String>>,
    unwritten: Text<'a>,
}

/// Runs `write`, and checks what it writes meanwhile unless calls are to be few.
pub async fn while_checking<'a, T>(
    task: &'a Task,
    draft: &'a Draft,
    is_frugal: bool,
    write: impl AsyncFnOnce(Writers<'a>) -> Result<T, Halt>,
) -> Result<T, Halt> {
    let (sender, batches) = unbounded();
    let (to_check, unwritten) = ((!is_frugal).then_some(sender), Text::new(task.state(), Vec::new()));
    let writers = Writers { task, draft, to_check, sent: RefCell::default(), unwritten };
    let checks = &task.child(Key::Check);
    let check = |(text, places): (Text<'a>, Vec<usize>)| async move { cited::check(checks, &text, &places, &[]).await };
    let (written, checked) =
        join(write(writers), fan_out(batches.map(check), task.state().request.options.concurrency)).await;
    let written = written?;
    checked.map(|_| written)
}

impl Writers<'_> {
    /// `None` if the run is at its cap and cannot pay for it.
    pub async fn write(&self, part: Part<'_>) -> Result<Option<Written>, Halt> {
        // A stored opening must never be taken for the whole report, if a resumed run divides the work otherwise.
        let task = self.task.child(Key::Part).child(part.index).child(part.words);
        let shown = task.child(Key::Shown);
        let tidy = |reply: &str| report::tidy(&Unmet::split_from(reply).0, &self.draft.notes);
        // How much of the reply is in whole paragraphs, and the text that is logged for them.
        let done = RefCell::new((0, String::new()));
        let show = |reply: &str| {
            let (length, logged) = &mut *done.borrow_mut();
            let (paragraphs, rest) = reply.rsplit_once("\n\n").unwrap_or(("", reply));
            if paragraphs.len() != *length {
                let text = (part.shape)(&tidy(paragraphs));
                let kept = if text.starts_with(logged.as_str()) { logged.len() } else { 0 };
                shown.append(DraftsUpdate::Streamed(part.index, kept, text.get(kept..).unwrap_or_default().to_owned()));
                self.check(&text, false, part.least_batch);
                (*length, *logged) = (paragraphs.len(), text);
            }
            // A marker that is still arriving is not shown.
            let rest = rest.rsplit_once('[').filter(|(_, open)| !open.contains(']')).map_or(rest, |(before, _)| before);
            let text = if logged.is_empty() { (part.shape)(&tidy(rest)) } else { format!("\n\n{}", tidy(rest)) };
            shown.preview(DraftsUpdate::Streamed(part.index, logged.len(), text));
        };
        let is_usable = |reply: &str| {
            let is_text = |block: &Block| !matches!(block, Block::Heading { .. } | Block::Code { .. });
            !Unmet::split_from(reply).1.lines.is_empty() || report::parse(&tidy(reply)).iter().any(is_text)
        };
        let max_tokens = (part.words * TOKENS_PER_WORD + 300) as u32;
        let ask = Ask {
            on_text: &show,
            is_usable: &is_usable,
            ..Ask::new(Node::Writer, include_str!("writer.txt"), max_tokens, part.prompt)
        };
        let Some((reply, model)) = ask.text(&task).await? else { return Ok(None) };
        // A fallback, or a model chosen after a pause, takes the credit.
        if self.draft.author != DraftAuthor::Model(model.clone())
            || self.task.latest().drafts.versions.last().is_some_and(|draft| draft.author != self.draft.author)
        {
            task.emit(Key::Author, DraftsUpdate::Reauthored(DraftAuthor::Model(model)));
        }
        let (mut own, mut unmet) = (tidy(&reply.text), Unmet::split_from(&reply.text).1);
        if reply.cut_off {
            if let [_, .., last] = report::claims(&report::parse(&own)).as_slice() {
                own.truncate(own.floor_char_boundary(last.range.start));
            }
            unmet.add(CUT_SHORT.to_owned());
        }
        let text = (part.shape)(own.trim());
        shown.preview(DraftsUpdate::Streamed(part.index, 0, text.clone()));
        self.check(&text, true, part.least_batch);
        Ok(Some(Written { text, reply: own, unmet }))
    }

    /// Sends whole blocks, `least` sentences or more at a time. They depend on the text alone, so a resumed run asks
    /// for the same checks.
    fn check(&self, markdown: &str, is_whole: bool, least: usize) {
        let Some(sender) = &self.to_check else { return };
        let state = self.task.state();
        let mut blocks = state.blocks(&Draft { parts: vec![markdown.to_owned()], chart: None, ..self.draft.clone() });
        // A list may have more items to come.
        blocks.pop_if(|last| !is_whole && matches!(last, Block::List { .. }));
        let (mut claims, mut open) = (Vec::new(), Vec::new());
        for (index, block) in blocks.iter().enumerate() {
            for claim in report::claims(std::slice::from_ref(block)) {
                open.extend(claim.check.looked.is_none().then_some(claims.len()));
                claims.push(claim.clone());
            }
            let is_due = if is_whole && index + 1 == blocks.len() { !open.is_empty() } else { open.len() >= least };
            if is_due && !matches!(block, Block::Heading { .. }) {
                let (text, places) = (self.unwritten.with_claims(claims.clone()), std::mem::take(&mut open));
                if self.sent.borrow_mut().insert(fingerprint(text.at(&places).map(|claim| claim.key.as_str()))) {
                    sender.unbounded_send((text, places)).ok();
                }
            }
        }
    }
}
