//! The run's own model as the judge: each of its calls is logged, and counts toward the cap.

use std::cell::RefCell;

use futures::FutureExt;

use crate::{
    graph::ByContent,
    ports::Pending,
    research::{
        Halt, Node, Task,
        calls::{ask::Ask, prompt::Prompt},
        fingerprint,
    },
    verify::{Case, Judge, Rulings, chat},
};

pub struct ModelJudge<'a>(pub &'a Task);

impl Judge for ModelJudge<'_> {
    type Error = Halt;

    fn rule<'a>(&'a self, case: &'a Case) -> Pending<'a, Result<Option<Rulings>, Halt>> {
        async move {
            let text = chat::prompt(case);
            // A stored reply points by number, so it may be read only against the very prompt that it answered.
            let task = self.0.child(&ByContent(fingerprint([text.as_str()])));
            let prompt = |prompt: Prompt| prompt.push(&text);
            let judge = RefCell::default();
            let ask = Ask::new(Node::Checker, chat::SYSTEM, chat::reply_tokens(case.statements.len()), &prompt);
            let ask = Ask { on_model: &|model| drop(judge.replace(model.to_owned())), ..ask };
            let each = ask.json_as(&task, chat::schema(case), &|reply| chat::read(case, reply)).await?;
            Ok(each.map(|each| Rulings { judge: judge.take(), each }))
        }
        .boxed_local()
    }
}
