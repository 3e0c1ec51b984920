//! What a simulated run did, seen from outside, and the promises that it must have kept.

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use footnote::{
    desk::{OpenRun, Status},
    evidence::{Origin, SourceKind, one_line},
    graph::{self, Run, Saving},
    model::{ModelFault, read_json},
    ports::{LocalStore, Request, Write},
    report::{Block, Claim, Report, Verdict, claims},
    research::{
        Answer, Draft, DraftAuthor, DraftsUpdate, EvidenceUpdate, Gate, Job, Note, Pause, Research, SpendingUpdate,
        State, Update,
    },
    sources::{Freshness, PageCache, Source, Wiki},
};
use serde_json::Value;

use crate::{
    lab::{Call, KEY, Lab},
    resuming::repeated_calls,
    support::header,
};

pub struct Record {
    lab: Lab,
    seen: RefCell<Seen>,
}

#[derive(Default)]
struct Seen {
    injected: Vec<ModelFault>,
    pauses: Vec<(Status, Vec<ModelFault>)>,
    /// Sentences that the model was asked about and called supported.
    passed: BTreeSet<String>,
    /// And those that it said state no fact.
    no_claim: BTreeSet<String>,
    /// Each text that the person pasted or saved as an edit.
    typed: Vec<String>,
    answers: usize,
    approved_code: BTreeSet<String>,
    /// The most lines that were on show while the page said that they were saved, and how many storage held.
    shown: Vec<(usize, usize)>,
    /// IndexedDB's part of the log, each time the page was left.
    stored: BTreeMap<String, String>,
    requests: Vec<Request>,
    state: State,
    lines: Vec<String>,
    export: String,
}

impl Record {
    pub fn new(lab: &Lab) -> Self {
        Self { lab: lab.clone(), seen: RefCell::default() }
    }

    pub fn injected(&self, causes: &[ModelFault]) {
        self.seen.borrow_mut().injected.extend(causes);
    }

    pub fn model_said(&self, call: &Call, text: &str) {
        let Some(reply) = read_json::<Value>(text).ok().filter(|_| call.kind() == "verdicts") else { return };
        let sentence = |number: &Value| {
            call.prompt().lines().find_map(|line| line.strip_prefix(&format!("S{number}: "))).map(str::to_owned)
        };
        let numbers = |list: &str| reply[list].as_array().cloned().unwrap_or_default();
        let seen = &mut *self.seen.borrow_mut();
        seen.passed.extend(numbers("supported").iter().filter_map(|pass| sentence(&pass["n"])));
        seen.no_claim.extend(numbers("no_claim").iter().filter_map(sentence));
    }

    pub fn saw(&self, run: &OpenRun, status: &Status) {
        let seen = &mut *self.seen.borrow_mut();
        seen.pauses.push((status.clone(), seen.injected.clone()));
        let storage = &self.lab.world.storage;
        if !matches!(run.saving(), Saving::Unsaved(_)) && !storage.frozen() {
            let prefix = format!("run/{}/", run.id());
            let keys: BTreeSet<String> =
                [storage.local.keys(&prefix), storage.durable.keys(&prefix)].concat().into_iter().collect();
            seen.shown.push((run.log().entries().len() + 1, keys.len()));
        }
    }

    pub fn answers(&self, gate: &Gate, answer: &Answer, run: &OpenRun) {
        let mut seen = self.seen.borrow_mut();
        seen.answers += 1;
        if let (Gate::Draft | Gate::Ready, Answer::Edit(text)) = (gate, answer) {
            seen.typed.push(text.clone());
        }
        if (gate, answer) == (&Gate::Code, &Answer::Approve) {
            seen.approved_code.insert(run.state().calculations.programs.last().unwrap().code.clone());
        }
    }

    pub fn last_seen(&self) -> String {
        format!("{:?}", self.seen.borrow().pauses.last().map(|(status, _)| status))
    }

    pub fn left(&self) {
        for (key, line) in self.lab.world.storage.durable.entries("run/") {
            self.seen.borrow_mut().stored.entry(key).or_insert(line.to_string());
        }
    }

    pub fn finish(&self, run: &OpenRun, export: String) {
        self.left();
        let mut seen = self.seen.borrow_mut();
        seen.requests = self.lab.world.network.sent().into_iter().map(|sent| sent.request).collect();
        seen.state = (*run.state()).clone();
        let entries = run.log().entries().iter().map(|entry| serde_json::to_string(&**entry).unwrap()).collect();
        seen.lines = [vec![format!("{{\"format\":{}}}", graph::FORMAT)], entries].concat();
        seen.export = export;
    }

    pub fn report(&self) -> Option<Report> {
        let state = &self.seen.borrow().state;
        state.report(state.drafts.report_version()?)
    }

    pub fn has_wiki_note(&self) -> bool {
        let state = &self.seen.borrow().state;
        state.evidence.notes[0]
            .quotes
            .first()
            .is_some_and(|quote| state.evidence.origins[&quote.source].kind == SourceKind::Wiki)
    }
}

type Check = fn(&Record, &Seen) -> Option<String>;

const INVARIANTS: [(&str, Check); 15] = [
    ("quotes are verbatim", quotes_are_verbatim),
    ("supported means checked", supported_means_checked),
    ("no sentence is green by omission", none_is_green_by_omission),
    ("the person's words stay", the_person_s_words_stay),
    ("every repair can be seen", every_repair_can_be_seen),
    ("what was left unread is told", what_was_left_unread_is_told),
    ("no evidence, no report", |_, seen| {
        let is_baseless =
            seen.state.request.job == Job::Research && seen.state.drafts.versions.first()?.notes.is_empty();
        is_baseless.then(|| "a draft has no notes".to_owned())
    }),
    ("only the person approves", |record, seen| {
        let answered = seen.lines.iter().filter(|line| line.contains("\",{\"answered\":")).count();
        let unapproved =
            record.lab.world.sandbox.runs.borrow().iter().any(|(code, _)| !seen.approved_code.contains(code));
        (answered > seen.answers || unapproved)
            .then(|| format!("{answered} answers, {} given; unapproved code: {unapproved}", seen.answers))
    }),
    ("the key stays in its header", key_stays_in_its_header),
    ("shown means stored", |_, seen| {
        seen.shown.iter().find(|(shown, stored)| shown > stored).map(|counts| format!("{counts:?}"))
    }),
    ("no call is paid for twice", |_, seen| repeated_calls(&Run::<Research>::parse(&seen.lines).unwrap()).pop()),
    ("nothing stored is lost", |record, seen| {
        let is_changed = |(key, line): &(&String, &String)| {
            record.lab.world.storage.durable.value(key).as_deref() != Some(line.as_str())
        };
        seen.stored.iter().find(is_changed).map(|(key, _)| key.clone())
    }),
    ("only chosen services are called", only_chosen_services),
    ("spending stays inside the cap", |_, seen| {
        let (spent, caps) = (seen.state.spending.ledger.spent(), seen.state.request.options.caps);
        (spent.tokens() > caps.tokens || spent.dollars() > caps.cost).then(|| format!("{spent:?} of {caps:?}"))
    }),
    ("a pause tells the truth", |_, seen| {
        let is_untrue = |(status, injected): &&(Status, Vec<ModelFault>)| match status {
            Status::Paused(Pause::Model(error)) => !injected.contains(&error.kind) || error.message.is_empty(),
            Status::Held(message) => !message.contains("closed unexpectedly") && !message.contains("over an hour"),
            Status::Paused(Pause::Source(_)) => seen.state.request.job != Job::CheckText,
            Status::Paused(pause) => *pause != Pause::Cap,
            status => !matches!(status, Status::Waiting | Status::Finished),
        };
        seen.pauses.iter().find(is_untrue).map(|(status, _)| format!("{status:?}"))
    }),
];

pub fn violations(record: &Record) -> Vec<(&'static str, String)> {
    INVARIANTS.iter().filter_map(|(name, check)| Some((*name, check(record, &record.seen.borrow())?))).collect()
}

thread_local!(static PAGES: RefCell<BTreeMap<String, Vec<String>>> = RefCell::default());

/// A page's sentences, read afresh in a world with no faults.
fn true_sentence(origin: &Origin, number: usize) -> Option<String> {
    PAGES.with_borrow_mut(|pages| {
        let read = || {
            let world = Lab::new(0).world;
            let wiki = Wiki::new(world.ports(), PageCache::new(world.ports()), "").unwrap();
            let page = world.run(wiki.read(&origin.locator, Freshness::Newest));
            page.map(|page| page.sentences.iter().map(|sentence| sentence.text.clone()).collect()).unwrap_or_default()
        };
        pages.entry(origin.locator.clone()).or_insert_with(read).get(number).cloned()
    })
}

fn quotes_are_verbatim(_: &Record, seen: &Seen) -> Option<String> {
    let is_true = |quote: &&footnote::evidence::Quote| match seen.state.evidence.origins.get(&quote.source) {
        Some(origin) if origin.kind == SourceKind::Wiki => {
            origin.url.is_some()
                && origin.revision.is_some()
                && true_sentence(origin, quote.number).as_ref() == Some(&quote.text)
        }
        Some(origin) if origin.kind == SourceKind::Calculation => quote.text == crate::lab::GROWTH,
        Some(_) => seen.state.evidence.read.contains_key(&quote.source),
        None => false,
    };
    let pointed =
        seen.state.verdicts.checks.values().flat_map(|check| &check.basis).filter(|quote| !quote.source.is_empty());
    let mut quotes = seen.state.evidence.notes.iter().flat_map(|note| &note.quotes).chain(pointed);
    quotes.find(|quote| !is_true(quote)).map(|quote| quote.text.clone())
}

fn supported_means_checked(_: &Record, seen: &Seen) -> Option<String> {
    let reports = (0..seen.state.drafts.versions.len()).filter_map(|version| seen.state.report(version));
    reports.into_iter().find_map(|report| {
        let passed = claims(&report.blocks)
            .into_iter()
            .filter(|claim| matches!(claim.check.verdict, Verdict::Supported | Verdict::Inferred));
        let was_checked = |text: &str| seen.passed.contains(&text.split_whitespace().collect::<Vec<_>>().join(" "));
        passed
            .into_iter()
            .find(|claim| claim.footnotes.is_empty() || !was_checked(&claim.text))
            .map(|claim| claim.text.clone())
    })
}

fn none_is_green_by_omission(_: &Record, seen: &Seen) -> Option<String> {
    let state = &seen.state;
    for (version, draft) in
        state.drafts.versions.iter().enumerate().filter(|(_, draft)| draft.author != DraftAuthor::Quotes)
    {
        let report = state.report(version)?;
        let (tally, sentences) = (report.tally(), state.sentences(draft));
        let headings = report
            .blocks
            .iter()
            .filter(|block| block.counted_claims().is_empty() && matches!(block, Block::Heading { .. }));
        if tally.total() + tally.no_claim + headings.count() != sentences.len() {
            return Some(format!("{tally}, of {} sentences", sentences.len()));
        }
        let is_unjudged =
            |claim: &Claim| claim.check.verdict == Verdict::NoClaim && !seen.no_claim.contains(&one_line(&claim.text));
        if let Some(claim) = sentences.into_iter().find(is_unjudged) {
            return Some(claim.text);
        }
    }
    None
}

fn the_person_s_words_stay(_: &Record, seen: &Seen) -> Option<String> {
    let state = &seen.state;
    let letters = |text: &str| text.chars().filter(|letter| letter.is_alphabetic()).collect::<String>();
    let is_own = |draft: &&Draft| ["Your text", "Your edit"].contains(&draft.label.as_str());
    let is_changed = |draft: &&Draft| {
        let shown = Report { blocks: state.blocks(&Draft { chart: None, ..(*draft).clone() }), ..Report::default() }
            .plain_text();
        let was_typed = seen.typed.iter().chain([&state.request.question]).any(|text| text.trim() == draft.markdown());
        !was_typed || letters(&shown) != letters(&draft.markdown())
    };
    state.drafts.versions.iter().filter(is_own).find(is_changed).map(Draft::markdown)
}

/// A model's draft is what was logged as written, but for the repairs that it lists.
fn every_repair_can_be_seen(_: &Record, seen: &Seen) -> Option<String> {
    let log = Run::<Research>::parse(&seen.lines).unwrap();
    let is_written = |text: &str| {
        log.entries().iter().any(|entry| match &entry.2 {
            graph::Record::Update(Update::Drafts(DraftsUpdate::Written(written, _))) => written.contains(text),
            graph::Record::Update(Update::Drafts(DraftsUpdate::Drafted(draft))) => draft.markdown().contains(text),
            _ => false,
        })
    };
    seen.state.drafts.versions.iter().find_map(|draft| {
        let markdown = draft.markdown();
        let is_silent = |claim: &Claim| claim.repair.is_none() && !is_written(markdown[claim.range.clone()].trim());
        let repaired =
            draft.repairs.iter().fold(markdown.clone(), |text, repair| text.replace(&repair.after, &repair.before));
        seen.state
            .sentences(draft)
            .into_iter()
            .find(is_silent)
            .filter(|_| !is_written(&repaired))
            .map(|claim| claim.text)
    })
}

/// The share of a page that a report says was read is never more than the requests and the ranker had.
fn what_was_left_unread_is_told(_: &Record, seen: &Seen) -> Option<String> {
    let log = Run::<Research>::parse(&seen.lines).unwrap();
    let sent: String = seen.requests.iter().map(|request| Call::of(request).prompt().to_owned()).collect();
    let gathered = log.entries().iter().flat_map(|entry| match &entry.2 {
        graph::Record::Update(Update::Evidence(EvidenceUpdate::Gathered(_, found))) => found.extents.clone(),
        _ => Vec::new(),
    });
    let gathered: BTreeSet<_> = gathered
        .flat_map(|extent| {
            extent
                .runs
                .into_iter()
                .flat_map(|(first, last)| first..=last)
                .map(move |number| (extent.source.clone(), number))
        })
        .collect();
    let evidence = &seen.state.evidence;
    for origin in evidence.origins.values().filter(|origin| origin.kind == SourceKind::Wiki) {
        let is_noted = evidence.notes.iter().flat_map(|note| &note.quotes).any(|quote| quote.source == origin.id);
        let Some(read) = evidence.read.get(&origin.id) else {
            if is_noted {
                return Some(format!("nothing is said of {}", origin.title));
            }
            continue;
        };
        let was_read = |number: &usize| {
            let was_sent = || true_sentence(origin, *number).is_some_and(|text| sent.contains(&one_line(&text)));
            gathered.contains(&(origin.id.clone(), *number))
                || seen.state.request.options.models.is_none()
                || was_sent()
        };
        if true_sentence(origin, read.total).is_some() || !read.sentences.iter().all(was_read) {
            return Some(format!("{} of {} sentences of {}", read.sentences.len(), read.total, origin.title));
        }
    }
    None
}

fn key_stays_in_its_header(record: &Record, seen: &Seen) -> Option<String> {
    let storage = &record.lab.world.storage;
    let stored = [storage.local.entries(""), storage.durable.entries("")]
        .concat()
        .into_iter()
        .find(|(_, value)| value.contains(KEY));
    let leaks = |request: &&Request| {
        let is_sent = header(request, "authorization").is_some_and(|value| value.contains(KEY));
        request.url.contains(KEY)
            || request.body.as_ref().is_some_and(|body| body.contains(KEY))
            || (is_sent && !request.url.starts_with("https://openrouter.ai/"))
    };
    let exported = seen.export.contains(KEY).then(|| "the export".to_owned());
    stored
        .map(|(key, _)| key)
        .or(exported)
        .or_else(|| seen.requests.iter().find(leaks).map(|request| request.url.clone()))
}

fn only_chosen_services(_: &Record, seen: &Seen) -> Option<String> {
    let options = &seen.state.request.options;
    let is_chosen = |request: &&Request| match request.url.split('/').nth(2).unwrap() {
        "openrouter.ai" => options.models.is_some(),
        "api.tavily.com" => options.sources.contains(&SourceKind::Web),
        "api.openalex.org" => options.sources.contains(&SourceKind::Papers),
        host => host.ends_with(".wikipedia.org"),
    };
    seen.requests.iter().find(|request| !is_chosen(request)).map(|request| request.url.clone())
}

fn first_note(record: &Record, change: impl FnOnce(&mut Note)) {
    change(&mut Rc::make_mut(&mut record.seen.borrow_mut().state.evidence).notes[0]);
}

type Sabotage = fn(&Record);

/// For each invariant, what a run that broke it would have left behind.
pub const SABOTAGE: &[(&str, Sabotage)] = &[
    ("quotes are verbatim", |record| first_note(record, |note| note.quotes[0].text.push('!'))),
    ("quotes are verbatim", |record| first_note(record, |note| note.quotes[0].source = "invented".to_owned())),
    ("no sentence is green by omission", |record| {
        let seen = &mut *record.seen.borrow_mut();
        Rc::make_mut(&mut seen.state.verdicts).checks.values_mut().for_each(|check| check.verdict = Verdict::NoClaim);
    }),
    ("the person's words stay", |record| {
        Rc::make_mut(&mut record.seen.borrow_mut().state.drafts).versions[0].label = "Your edit".to_owned()
    }),
    ("every repair can be seen", |record| {
        Rc::make_mut(&mut record.seen.borrow_mut().state.drafts).versions[0].parts =
            vec!["Quietly mended [1].".to_owned()]
    }),
    ("what was left unread is told", |record| {
        Rc::make_mut(&mut record.seen.borrow_mut().state.evidence).read.values_mut().for_each(|read| read.total = 1)
    }),
    ("supported means checked", |record| record.seen.borrow_mut().passed.clear()),
    ("no evidence, no report", |record| {
        Rc::make_mut(&mut record.seen.borrow_mut().state.drafts).versions[0].notes.clear()
    }),
    ("only the person approves", |record| {
        record.lab.world.sandbox.runs.borrow_mut().push(("steal()".to_owned(), String::new()))
    }),
    ("the key stays in its header", |record| {
        record.lab.world.storage.durable.apply(vec![Write::Put("error".to_owned(), format!("Bad key {KEY}"))]).unwrap();
    }),
    ("shown means stored", |record| record.seen.borrow_mut().shown[0].1 -= 1),
    ("no call is paid for twice", |record| {
        let lines = &mut record.seen.borrow_mut().lines;
        let reply = lines.iter().find(|line| line.contains("/reply\",{\"call\"")).unwrap();
        let path =
            serde_json::from_str::<Value>(reply).unwrap()[1].as_str().unwrap().replace("/reply", "/spend/~/99999");
        lines.push(
            serde_json::json!([0, path, { "update": Update::Spending(SpendingUpdate::Reserved(Default::default())) }])
                .to_string(),
        );
    }),
    ("nothing stored is lost", |record| {
        record.lab.world.storage.durable.apply(vec![Write::DeletePrefix("run/".to_owned())]).unwrap()
    }),
    ("only chosen services are called", |record| {
        record.seen.borrow_mut().requests[0].url = "https://intruder.example/".to_owned()
    }),
    ("spending stays inside the cap", |record| {
        Rc::make_mut(&mut record.seen.borrow_mut().state.request).options.caps.tokens = 1
    }),
    ("a pause tells the truth", |record| record.seen.borrow_mut().pauses[0].0 = Status::Working),
];
