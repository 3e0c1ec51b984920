//! The faults: a provider, a wiki and a disk that fail, and a model that lies.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use fastrand::Rng;
use footnote::{
    model::ModelFault,
    ports::{Execution, StoreError},
};
use serde_json::{Value, json};

use super::Record;
use crate::{
    lab::{Call, GROWTH, KEY, Lab},
    support::{Ending, HttpReply},
};

pub struct Mischief {
    is_calm: Cell<bool>,
    random: RefCell<Rng>,
    fault_rate: f32,
    lie_rate: f32,
    write_fault_rate: f32,
}

impl Mischief {
    pub fn install(lab: &Lab, record: Rc<Record>, mut random: Rng) -> Rc<Self> {
        let mut rate = |rates: [f32; 4]| rates[random.usize(..4)];
        let (fault_rate, lie_rate, write_fault_rate) =
            (rate([0.0, 0.1, 0.3, 0.7]), rate([0.0, 0.1, 0.4, 1.0]), rate([0.0, 0.0, 0.02, 0.4]));
        let mischief = Rc::new(Self {
            is_calm: Cell::new(false),
            random: RefCell::new(random),
            fault_rate,
            lie_rate,
            write_fault_rate,
        });

        let (this, record) = (mischief.clone(), Rc::downgrade(&record));
        lab.serve(move |request, usual| {
            let (call, record) = (Call::of(request), record.upgrade().unwrap());
            let reply =
                if call.kind().is_empty() { this.source_reply(usual) } else { this.model_reply(&call, &record) };
            reply.after(this.random.borrow_mut().u64(0..1_500))
        });
        let this = mischief.clone();
        lab.world
            .storage
            .before_write(move |_, _| if this.strikes(this.write_fault_rate) { Err(StoreError::Full) } else { Ok(()) });
        let this = mischief.clone();
        lab.world.sandbox.script(move |_, _| {
            Ok(if this.strikes(0.3) {
                Execution::Failed("Oops".to_owned())
            } else {
                Execution::Printed(GROWTH.to_owned())
            })
        });
        mischief
    }

    pub fn set_calm(&self, is_calm: bool) {
        self.is_calm.set(is_calm);
    }

    pub fn fails_writes(&self) -> bool {
        self.write_fault_rate > 0.0
    }

    fn strikes(&self, rate: f32) -> bool {
        !self.is_calm.get() && self.random.borrow_mut().f32() < rate
    }

    fn below(&self, end: usize) -> usize {
        self.random.borrow_mut().usize(..end.max(1))
    }

    fn source_reply(&self, usual: &dyn Fn() -> HttpReply) -> HttpReply {
        match self.strikes(self.fault_rate / 2.0).then(|| self.below(6)) {
            None => usual(),
            Some(0) => HttpReply::new(429, "").retry_after("2"),
            Some(1) => HttpReply::new(503, "<html>Down</html>"),
            Some(2) => HttpReply::json(200, &json!({ "error": { "code": "internal_api_error", "info": "Oops" } })),
            Some(3) => HttpReply::new(200, "{\"query\":{\"pa"),
            Some(4) => HttpReply::silent(),
            Some(_) => HttpReply::unreachable(),
        }
    }

    fn model_reply(&self, call: &Call, record: &Record) -> HttpReply {
        use ModelFault::*;
        let mut text = call.script();
        if self.strikes(self.lie_rate) {
            record.injected(&[Empty]);
            text = self.lie(text);
        }
        record.model_said(call, &text);
        let whole = coarse(call.say(&text).unwrap());
        let error = |code: u16, message: &str| json!({ "error": { "code": code, "message": message } });
        let refusal = |code, message| HttpReply::json(code, &error(code, message));
        let cut = self.below(whole.chunks.len());
        let (causes, reply): (&[ModelFault], _) = match self.strikes(self.fault_rate).then(|| self.below(12)) {
            None => (&[], whole),
            Some(0) => (&[RateLimited], refusal(429, "Slow down")),
            Some(1) => (&[DailyLimit], refusal(429, "Rate limit exceeded: free-models-per-day")),
            Some(2) => (&[NoCredit], refusal(402, "Insufficient credits")),
            Some(3) => (&[BadKey], refusal(401, &format!("Incorrect API key provided: {KEY}"))),
            Some(4) => (&[Provider], refusal(502, "Bad gateway")),
            Some(5) => (&[Provider], HttpReply::events(10, [error(500, "Upstream failed")])),
            Some(6) => (&[Provider, Unreachable], whole.cut(cut, Ending::Drop)),
            Some(7) => (&[TimedOut], whole.cut(cut, Ending::Stall)),
            Some(8) => (&[Empty], call.say("").unwrap()),
            Some(9) => (&[ContextOverflow], refusal(400, "This model's maximum context length is 8000 tokens")),
            Some(10) => (&[Provider, Unreachable, Empty], HttpReply::new(200, "data: {\"choices\":[{\"del\n\n")),
            Some(_) => (&[Unreachable], HttpReply::unreachable()),
        };
        record.injected(causes);
        reply
    }

    fn lie(&self, text: String) -> String {
        match (serde_json::from_str::<Value>(&text), self.below(5)) {
            (_, 0) => text.chars().take(self.below(text.len())).collect(),
            (Ok(mut json), _) => {
                self.distort(&mut json);
                json.to_string()
            }
            (Err(_), _) => text
                .split(' ')
                .map(|word| if self.below(25) == 0 { self.nonsense() } else { word })
                .collect::<Vec<_>>()
                .join(" "),
        }
    }

    fn distort(&self, json: &mut Value) {
        let strikes = self.below(5) == 0;
        match json {
            Value::Object(fields) => fields.values_mut().for_each(|value| self.distort(value)),
            Value::Array(items) if strikes => *items = items.iter().cycle().take(self.below(20)).cloned().collect(),
            Value::Array(items) => items.iter_mut().for_each(|value| self.distort(value)),
            Value::Number(_) if strikes => {
                *json = [json!(0), json!(self.below(60)), json!(-1), json!(u64::MAX)][self.below(4)].clone()
            }
            Value::String(text) if strikes => {
                *text = format!("{}{}", if self.below(2) == 0 { text.as_str() } else { "" }, self.nonsense())
            }
            Value::Bool(flag) if strikes => *flag = !*flag,
            Value::Null if strikes => *json = json!({ "missing": "More.", "search": self.nonsense(), "open": "Moon" }),
            _ => {}
        }
    }

    fn nonsense(&self) -> &'static str {
        const NONSENSE: [&str; 14] = [
            "",
            "research",
            "coder",
            "{1}",
            "{9}?",
            "[99]",
            "1066 [1].",
            "\n\n| a |\n|-|\n| 3 [2] |\n\n",
            "[= 1/0]",
            "https://intruder.example/x",
            "intruder.example:",
            "<img src=x>",
            "潮。",
            "Zorblat is 9 km long.",
        ];
        NONSENSE[self.below(NONSENSE.len())]
    }
}

/// Fewer, larger chunks make a seed several times quicker.
fn coarse(mut reply: HttpReply) -> HttpReply {
    let join = |chunks: &[(u64, Vec<u8>)]| {
        (chunks.iter().map(|chunk| chunk.0).sum(), chunks.iter().flat_map(|chunk| chunk.1.clone()).collect())
    };
    reply.chunks = reply.chunks.chunks(6).map(join).collect();
    reply
}
