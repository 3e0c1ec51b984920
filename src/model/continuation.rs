//! Going on with a text that ran out of room.

use super::{Attempt, Chat, Client, ModelError, ModelFault, Reply, Usage, Watcher, request::Draft};
use crate::{evidence::estimate_tokens, ports::Pending};

/// Each has twice the room of the request before it, so the text may be seven times as long as was reckoned.
const MOST_CONTINUATIONS: usize = 2;
/// A text whose last bytes, this many, are also earlier in it is going round in circles.
const LOOP_BYTES: usize = 200;
pub const INSTRUCTION: &str = "Your reply was cut short there. Go on from its next line to its end, in the same \
    language and form. Repeat nothing, and do not mention the break.";

impl Client {
    /// `reply` with its rest. It stays cut off if the context, the cap or the credit has no room for more.
    pub(super) async fn finish_text(
        &self,
        chat: &Chat,
        mut reply: Reply,
        watcher: &dyn Watcher,
    ) -> Result<Reply, ModelError> {
        let mut chat = chat.clone();
        for _ in 0..MOST_CONTINUATIONS {
            if !reply.cut_off || is_looping(&reply.text) {
                break;
            }
            // The broken line is written again, since a model cannot be trusted to pick up within a word.
            let kept = reply.text.rfind('\n').and_then(|end| reply.text.get(..=end)).unwrap_or_default();
            let prompt: usize = [&chat.system, &chat.user, kept, INSTRUCTION].map(estimate_tokens).iter().sum();
            let room = (self.context_tokens(&chat.model) as usize).saturating_sub(prompt) as u32;
            if room <= chat.max_tokens / 2 {
                break;
            }
            chat.max_tokens = room.min(chat.max_tokens.saturating_mul(2));
            match self.call(Draft { begun: kept, ..self.draft(&chat) }, &Sequel { kept, watcher }).await {
                Ok(more) => reply = Reply { text: join(kept, &more.answer.text, true), cut_off: more.cut_off },
                Err(error) if is_lack_of_room(error.kind) => break,
                Err(error) => return Err(error),
            }
        }
        watcher.text(&reply.text);
        Ok(reply)
    }
}

fn is_lack_of_room(fault: ModelFault) -> bool {
    matches!(fault, ModelFault::ContextOverflow | ModelFault::Declined | ModelFault::NoCredit | ModelFault::Empty)
}

fn is_looping(text: &str) -> bool {
    let (earlier, end) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(LOOP_BYTES)));
    earlier.contains(end)
}

/// `kept` and then `more`, less the lines at its start that only say `kept` again.
fn join(kept: &str, more: &str, is_whole: bool) -> String {
    let is_repeat = |line: &&str| {
        let may_grow = !is_whole && !line.ends_with('\n');
        kept.lines().any(|known| known.trim() == line.trim() || may_grow && known.starts_with(line))
    };
    let joined: String = [kept].into_iter().chain(more.split_inclusive('\n').skip_while(is_repeat)).collect();
    if is_whole { joined.trim_end().to_owned() } else { joined }
}

/// Shows the watcher the whole text, and not only what the present request adds.
struct Sequel<'a> {
    kept: &'a str,
    watcher: &'a dyn Watcher,
}

impl Watcher for Sequel<'_> {
    fn sending(&self, worst_case: Usage) -> Pending<'_, bool> {
        self.watcher.sending(worst_case)
    }

    fn text(&self, so_far: &str) {
        self.watcher.text(&join(self.kept, so_far, false));
    }

    fn ended(&self, attempt: Attempt) {
        self.watcher.ended(attempt);
    }
}
