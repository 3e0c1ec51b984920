//! How an agent calls its model: once only, inside the cap, and within the model's context.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::research::{
    CallTrace, Halt, Key, Node, Pause, Phase, SpendingUpdate, Task,
    calls::budget::Meter,
    calls::prompt::{Prompt, fingerprint},
    node::Role,
};
use crate::{
    evidence::estimate_tokens,
    graph::{ByContent, Rest},
    model::{Chat, Client, Effort, ModelError, ModelFault, ModelInfo, Reply, Schema, read_json},
    report::day,
};

/// Times that a prompt is shortened before the model's context counts as too small.
const SHORTENINGS: usize = 6;

/// A reply, and the id of the model that gave it.
pub type Signed = (Reply, String);

pub struct Ask<'a> {
    pub agent: Node,
    pub system: &'static str,
    /// Given an empty prompt that knows its room.
    pub prompt: &'a dyn Fn(Prompt) -> Prompt,
    pub max_tokens: u32,
    pub schema: Option<Schema>,
    pub on_text: &'a dyn Fn(&str),
    /// Told the id of the model whose reply is used.
    pub on_model: &'a dyn Fn(&str),
    /// A reply that fails this counts as no reply, and is not logged.
    pub is_usable: &'a dyn Fn(&str) -> bool,
}

impl<'a> Ask<'a> {
    pub fn new(agent: Node, system: &'static str, max_tokens: u32, prompt: &'a dyn Fn(Prompt) -> Prompt) -> Self {
        Self {
            agent,
            system,
            prompt,
            max_tokens,
            schema: None,
            on_text: &|_| {},
            on_model: &|_| {},
            is_usable: &|_| true,
        }
    }

    /// `None` if there is no model to ask, or the run is wrapping up and cannot pay for it.
    pub async fn text(&self, task: &Task) -> Result<Option<Signed>, Halt> {
        self.logged(task, "").await
    }

    /// Also `None` if the model twice replies with something other than a `T`.
    pub async fn json<T: DeserializeOwned + JsonSchema>(
        self,
        task: &Task,
        name: &'static str,
    ) -> Result<Option<T>, Halt> {
        self.json_as(task, Schema::of::<T>(name), &|text| read_json(text)).await
    }

    pub async fn json_as<T>(
        mut self,
        task: &Task,
        schema: Schema,
        read: &dyn Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Halt> {
        self.schema = Some(schema);
        let Some((first, _)) = self.logged(task, "").await? else { return Ok(None) };
        let problem = match read(&first.text) {
            Ok(value) => return Ok(Some(value)),
            Err(_) if first.cut_off => "it was cut off, so be briefer".to_owned(),
            Err(problem) => problem,
        };
        let correction = format!("Your last reply could not be read ({problem}). Reply with the JSON alone.\n");
        Ok(self.logged(&task.child(Key::Again), &correction).await?.and_then(|(second, _)| read(&second.text).ok()))
    }

    async fn logged(&self, task: &Task, correction: &str) -> Result<Option<Signed>, Halt> {
        let meter = Meter::new(task, self.agent, self.on_text);
        let mut trace = None;
        // Boxed, so that each agent's own future stays small.
        let work = Box::pin(self.with_fallback(task, correction, &meter, &mut trace));
        let outcome = task.call(Key::Reply, work).await;
        if let Some(trace) = trace {
            let reply = outcome.as_ref().map(|(reply, _)| reply.text.clone()).unwrap_or_default();
            let trace = CallTrace { reply, attempts: meter.attempts.take(), ..trace };
            task.child(Key::Trace).append(SpendingUpdate::Traced(Box::new(trace)));
        }
        match outcome {
            Ok(reply) => {
                (self.on_model)(&reply.1);
                Ok(Some(reply))
            }
            Err(None) => Ok(None),
            Err(Some(error)) if error.kind == ModelFault::Declined => declined(task).map(|()| None),
            Err(Some(error)) => Err(Halt::pause(Pause::Model(error))),
        }
    }

    async fn with_fallback(
        &self,
        task: &Task,
        correction: &str,
        meter: &Meter<'_>,
        trace: &mut Option<CallTrace>,
    ) -> Result<Signed, Option<ModelError>> {
        use ModelFault::*;
        let state = task.latest();
        let (Some(client), Some(models)) = (&task.context().services.client, &state.request.options.models) else {
            return Err(None);
        };
        if state.phase == Phase::Ended || (state.spending.wrapping_up && !self.agent.is_final_work()) {
            return Err(None);
        }
        let temperature = if self.agent == Node::Writer { state.request.options.temperature } else { 0.0 };
        let call = Call { ask: self, task, client, meter, correction, temperature };
        match (call.fitted(models.of(self.agent), trace).await, &models.fallback) {
            (
                Err(ModelError { kind: UnknownModel | Provider | TimedOut | RateLimited | DailyLimit | Empty, .. }),
                Some(other),
            ) => call.fitted(other, trace).await,
            (outcome, _) => outcome,
        }
        .map_err(Some)
    }
}

/// A request that the cap refused pauses the run, unless the person has chosen to do without.
pub fn declined(task: &Task) -> Result<(), Halt> {
    if task.latest().spending.wrapping_up { Ok(()) } else { Err(Halt::pause(Pause::Cap)) }
}

/// The least source text that is worth a call, in tokens. Work that overflows is divided no further.
pub const SMALLEST_WINDOW: usize = 300;

/// Whether a call was too long for its model, which its caller may mend by dividing the work.
pub fn is_overflow(halt: &Halt) -> bool {
    matches!(halt, Halt::Rest(Rest::Paused(Pause::Model(error))) if error.kind == ModelFault::ContextOverflow)
}

/// Tokens of material that an agent's model can be sent beside its instructions and its reply.
pub fn room(task: &Task, agent: Node, reply_tokens: u32) -> usize {
    const INSTRUCTIONS: u32 = 500;
    match (&task.context().services.client, &task.latest().request.options.models) {
        (Some(client), Some(models)) => {
            let context = client.context_tokens(models.of(agent));
            // A fifth is kept spare, since tokens are only estimated.
            (context - context / 5).saturating_sub(reply_tokens.min(context / 3) + INSTRUCTIONS).max(300) as usize
        }
        _ => usize::MAX / 8,
    }
}

/// True where parallel calls would gain nothing or use up a quota. Decided once for each node.
pub async fn is_frugal(task: &Task, agent: Node) -> Result<bool, Halt> {
    let state = task.latest();
    let frugal = match (&task.context().services.client, &state.request.options.models) {
        (Some(client), Some(models)) => {
            client.prefers_few_calls(models.of(agent)) || state.request.options.concurrency < 2
        }
        _ => true,
    };
    task.call(Key::Frugal, async { Ok(frugal || state.spending.wrapping_up) }).await
}

struct Call<'a> {
    ask: &'a Ask<'a>,
    task: &'a Task,
    client: &'a Client,
    meter: &'a Meter<'a>,
    correction: &'a str,
    temperature: f32,
}

impl Call<'_> {
    async fn fitted(&self, model: &ModelInfo, trace: &mut Option<CallTrace>) -> Result<Signed, ModelError> {
        let Self { ask, task, client, .. } = self;
        let mut room = room(task, ask.agent, ask.max_tokens);
        let max_tokens = ask.max_tokens.min(client.context_tokens(model) / 3);
        for _ in 0..SHORTENINGS {
            let today = day(task.context().ports.clock.now()).map(|day| day.to_string()).unwrap_or_default();
            let user = (ask.prompt)(Prompt::new(room)).field("Today", today).finish() + self.correction;
            room = room.min(estimate_tokens(&user)) / 2;
            // After Resume it is worth a new try: the person may have enlarged a local model's context.
            let name = ByContent(fingerprint([model.id.as_str(), &user, &task.resumptions().to_string()]));
            if task.emitted(&name).is_some() {
                continue;
            }
            let chat = Chat {
                model: model.clone(),
                system: ask.system.trim_end().to_owned(),
                user,
                max_tokens,
                temperature: Some(self.temperature),
                effort: if ask.agent.role() == Role::Reader { Effort::Least } else { Effort::Low },
                schema: ask.schema.clone(),
            };
            let outcome = client.chat(&chat, self.meter).await;
            let (reply, attempts) = Default::default();
            let Chat { model, system, user: prompt, .. } = chat;
            *trace = Some(CallTrace { agent: ask.agent, model: model.id.clone(), system, prompt, reply, attempts });
            match outcome {
                Err(error) if error.kind == ModelFault::ContextOverflow => task.emit(&name, SpendingUpdate::Overflowed),
                Ok(reply) if !(ask.is_usable)(&reply.text) => {
                    let message =
                        "The model returned nothing that can be used. Resume to try again, or choose another model.";
                    return Err(ModelError { kind: ModelFault::Empty, message: message.to_owned() });
                }
                outcome => return outcome.map(|reply| (reply, model.id)),
            }
        }
        let message = format!(
            "{} has too small a context for this step, even shortened. Choose a model with a larger one.",
            model.id
        );
        Err(ModelError { kind: ModelFault::ContextOverflow, message })
    }
}
