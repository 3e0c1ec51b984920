//! A browser with tabs, wired to the stand-ins, and a person who uses it.

use std::{cell::RefCell, future::poll_fn, pin::pin, rc::Rc, task::Poll};

use footnote::{
    desk::{Brief, Desk, Host, OpenRun, Status},
    device::Device,
    evidence::SourceKind,
    model::{Client, Endpoint, ModelInfo, Prices},
    net::ApiKey,
    ports::{Execution, Pending, Ports, Request},
    report::Report,
    research::{Answer, Gate, Models, Options, Services},
    sources::{
        OPENALEX, PageCache, Papers, Source, TAVILY, Web, Wiki,
        documents::Library,
        samples::{QUESTIONS, Samples},
    },
};
use futures::{StreamExt, stream::FuturesUnordered};
use serde_json::Value;

use crate::{
    stand_ins::{StandIns, exchange, provider},
    support::{HttpReply, World},
};

pub const KEY: &str = "sk-or-v1-planted0123456789abcdef0123456789";
pub const TIDES: &str = QUESTIONS[0];
pub const ONE_FACT: &str = QUESTIONS[1];
pub const THREE_HOPS: &str = QUESTIONS[2];
pub const CITIES: &str = QUESTIONS[3];
pub const GROWTH: &str = "Phoenix grew 15.1 times from 1950 to 2020.";

/// A request as a test sees it.
pub struct Call {
    pub url: String,
    pub body: Value,
}

impl Call {
    pub fn of(request: &Request) -> Self {
        let body = request.body.as_deref().and_then(|body| serde_json::from_str(body).ok()).unwrap_or_default();
        Self { url: request.url.clone(), body }
    }

    /// The name of its schema, "report" for a writer's call, or "" if it is not to the model.
    pub fn kind(&self) -> &str {
        let plain = if self.body["messages"].is_array() { "report" } else { "" };
        self.body["response_format"]["json_schema"]["name"].as_str().unwrap_or(plain)
    }

    pub fn prompt(&self) -> &str {
        self.body["messages"].as_array().and_then(|messages| messages.last()?["content"].as_str()).unwrap_or_default()
    }

    /// The provider's reply with these words in it.
    pub fn say(&self, text: impl ToString) -> Option<HttpReply> {
        Some(paced(provider::say(&self.body, text.to_string())))
    }

    /// What the scripted model would say.
    pub fn script(&self) -> String {
        crate::stand_ins::model::compose(&self.body)
    }
}

pub fn as_received(request: &Request) -> exchange::Request {
    let method = if request.body.is_some() { "POST" } else { "GET" };
    let headers = request.headers.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect();
    exchange::Request::new(method, &request.url, headers, request.body.clone().unwrap_or_default())
}

/// At the benchmark's pace, so that calls overlap as they do in life.
pub fn paced(reply: exchange::Reply) -> HttpReply {
    let is_stream = reply.chunks.len() > 1;
    let chunks = reply
        .chunks
        .into_iter()
        .map(|chunk| (chunk.written.chars().count() as u64 * 1000 / 320, chunk.bytes.into_bytes()));
    HttpReply {
        status: Some(reply.status),
        delay: if is_stream { 500 } else { 150 },
        chunks: chunks.collect(),
        ..HttpReply::default()
    }
}

#[derive(Clone)]
pub struct Lab {
    pub world: World,
    pub stand_ins: Rc<RefCell<StandIns>>,
}

impl Lab {
    pub fn new(seed: u64) -> Self {
        let lab = Self { world: World::new(seed), stand_ins: Rc::default() };
        lab.world.sandbox.script(|_, _| Ok(Execution::Printed(GROWTH.to_owned())));
        lab.interfere(|_| None);
        lab
    }

    /// Answers with the stand-ins, except where `change` gives a reply of its own.
    pub fn interfere(&self, mut change: impl FnMut(&Call) -> Option<HttpReply> + 'static) {
        self.serve(move |request, usual| change(&Call::of(request)).unwrap_or_else(usual));
    }

    pub fn serve(&self, mut reply: impl FnMut(&Request, &dyn Fn() -> HttpReply) -> HttpReply + 'static) {
        let stand_ins = self.stand_ins.clone();
        self.world.network.serve(move |request| {
            let usual = || paced(stand_ins.borrow_mut().answer(&as_received(request)));
            reply(request, &usual)
        });
    }

    pub fn calls(&self, kind: &str) -> Vec<Call> {
        let calls = self.world.network.sent().into_iter().map(|sent| Call::of(&sent.request));
        calls.filter(|call| call.kind() == kind || (kind == "any" && !call.kind().is_empty())).collect()
    }

    pub fn tab(&self) -> Tab {
        self.tab_with(services(&self.world.ports()))
    }

    pub fn tab_searching_with_the_provider(&self) -> Tab {
        let ports = self.world.ports();
        let mut services = services(&ports);
        let web =
            Web::openrouter(ports.clone(), PageCache::new(ports), services.client.clone().unwrap(), model("stand-in"));
        services.sources.insert(SourceKind::Web, Rc::new(web));
        self.tab_with(services)
    }

    pub fn tab_reading(&self, wiki: &str) -> Tab {
        let ports = self.world.ports();
        let mut services = services(&ports);
        services
            .sources
            .insert(SourceKind::Wiki, Rc::new(Wiki::new(ports.clone(), PageCache::new(ports), wiki).unwrap()));
        self.tab_with(services)
    }

    pub fn tab_on(&self, device: Rc<Device>) -> Tab {
        self.tab_with(Services { device: Some(device), ..services(&self.world.ports()) })
    }

    pub fn tab_with(&self, services: Services) -> Tab {
        let ports = self.world.ports();
        let spawned = Rc::new(RefCell::new(Vec::new()));
        let queue = Rc::downgrade(&spawned);
        let host = Host {
            connect: Box::new(move |options| {
                Ok(Services {
                    client: services.client.clone().filter(|_| options.models.is_some()),
                    ..services.clone()
                })
            }),
            spawn: Box::new(move |task| {
                queue.upgrade().into_iter().zip([task]).for_each(|(queue, task)| queue.borrow_mut().push(task))
            }),
            announce: Box::new(|_| {}),
        };
        Tab { desk: Desk::new(ports, host), world: self.world.clone(), spawned, tasks: RefCell::default() }
    }
}

fn services(ports: &Ports) -> Services {
    let cache = PageCache::new(ports.clone());
    let sources: [(SourceKind, Rc<dyn Source>); 5] = [
        (SourceKind::Wiki, Rc::new(Wiki::new(ports.clone(), cache.clone(), "").unwrap())),
        (SourceKind::Samples, Rc::new(Samples::new(ports.clone()))),
        (SourceKind::Documents, Rc::new(Library::new(ports.clone()))),
        (
            SourceKind::Web,
            Rc::new(Web::tavily(ports.clone(), cache.clone(), ApiKey::parse("tvly-0123456789abcdef").unwrap(), TAVILY)),
        ),
        (SourceKind::Papers, Rc::new(Papers::new(ports.clone(), cache, OPENALEX))),
    ];
    let client = Client::new(ports.clone(), Endpoint::parse(Endpoint::OPENROUTER).unwrap(), ApiKey::parse(KEY).ok(), 6);
    Services { client: Some(client), sources: sources.into(), device: None }
}

pub fn model(id: &str) -> ModelInfo {
    let prices = Some(if id.ends_with(":free") {
        Prices::default()
    } else {
        Prices { input: 0.000_000_15, output: 0.000_000_6 }
    });
    ModelInfo {
        id: id.to_owned(),
        context_tokens: Some(128_000),
        prices,
        takes_schema: Some(true),
        ..ModelInfo::default()
    }
}

pub fn options() -> Options {
    let models = Some(Models { main: model("stand-in"), ..Models::default() });
    Options { endpoint: Endpoint::OPENROUTER.to_owned(), models, ..Options::default() }
}

pub fn brief(question: &str, options: Options) -> Brief {
    Brief { question: question.to_owned(), options, ..Brief::default() }
}

/// Dropping it is closing the tab: its work in flight ends there.
pub struct Tab {
    pub desk: Desk,
    world: World,
    spawned: Rc<RefCell<Vec<Pending<'static, ()>>>>,
    tasks: RefCell<FuturesUnordered<Pending<'static, ()>>>,
}

impl Tab {
    /// Does `work` while the tab's own tasks run.
    pub async fn with<T>(&self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        poll_fn(|context| {
            loop {
                let mut tasks = self.tasks.borrow_mut();
                tasks.extend(self.spawned.take());
                while let Poll::Ready(Some(())) = tasks.poll_next_unpin(context) {}
                let polled = work.as_mut().poll(context);
                if polled.is_ready() || self.spawned.borrow().is_empty() {
                    return polled;
                }
            }
        })
        .await
    }

    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.world.run(self.with(work))
    }

    pub fn wait(&self, duration: u64) {
        self.run(self.world.sleep(duration));
    }

    pub async fn rested(&self, run: &OpenRun) -> Status {
        let mut events = run.events();
        while run.is_driving() || run.status() == Status::Elsewhere {
            events.next().await;
        }
        self.world.sleep(1).await;
        run.status()
    }

    /// Starts a run, and waits until it needs the person.
    pub fn start(&self, brief: Brief) -> OpenRun {
        let run = self.run(self.desk.start(brief)).unwrap();
        self.run(self.rested(&run));
        run
    }

    pub fn ask(&self, question: &str) -> OpenRun {
        self.start(brief(question, options()))
    }

    pub fn open(&self, id: &str) -> OpenRun {
        let run = self.run(self.desk.open(id)).unwrap();
        self.run(self.rested(&run));
        run
    }

    pub fn answer(&self, run: &OpenRun, answer: Answer) -> Status {
        self.try_answer(run, answer).unwrap()
    }

    pub fn try_answer(&self, run: &OpenRun, answer: Answer) -> Result<Status, String> {
        let (opening, _) =
            run.gates().into_iter().next().unwrap_or_else(|| panic!("no gate is open: {:?}", run.status()));
        self.run(run.answer(&opening, answer))?;
        Ok(self.run(self.rested(run)))
    }

    pub fn resume(&self, run: &OpenRun) -> Status {
        self.run(run.resume()).unwrap();
        self.run(self.rested(run))
    }

    /// Approves every gate up to the finished report.
    pub fn finish(&self, run: &OpenRun) -> Report {
        while run.status() == Status::Waiting {
            self.answer(run, Answer::Approve);
        }
        assert_eq!(run.status(), Status::Finished);
        report(run)
    }
}

pub fn report(run: &OpenRun) -> Report {
    let state = run.state();
    state.report(state.drafts.report_version().unwrap()).unwrap()
}

pub fn gate(run: &OpenRun) -> Gate {
    run.gates().into_iter().next().unwrap_or_else(|| panic!("no gate is open: {:?}", run.status())).1
}

pub fn titles(report: &Report) -> Vec<&str> {
    report.footnotes.iter().map(|footnote| footnote.origin.title.as_str()).collect()
}

#[track_caller]
pub fn assert_all_supported(report: &Report) {
    let claims = footnote::report::claims(&report.blocks);
    let doubted: Vec<_> = claims
        .iter()
        .filter(|claim| claim.check.verdict.needs_a_look())
        .map(|claim| (&claim.text, &claim.check))
        .collect();
    let tally = report.tally();
    assert!(doubted.is_empty() && tally.unchecked == 0 && tally.supported > 0, "{tally}: {doubted:#?}");
}
