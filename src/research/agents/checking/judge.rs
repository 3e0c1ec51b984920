//! Gives each sentence a verdict: first the checks that need no model, then the model's, against the source's own words.

use std::collections::BTreeSet;

use futures::FutureExt;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::research::{
    Draft, DraftAuthor, Halt, Job, Key, Node, Note, NoteAuthor, Pause, State, Task, VerdictsUpdate,
    agents::reading::pointers::overlap,
    calls::ask::Ask,
    calls::prompt::{Prompt, clipped, fingerprint},
};
use crate::{
    evidence::one_line,
    graph::{ByContent, Rest},
    model::{Chat, Client, ModelError, ModelFault, ModelInfo, Schema, Unwatched, read_json},
    ports::Pending,
    report::{Check, Claim, Verdict},
    verify::Doubt,
    verify::inspect,
    verify::reports_silence,
    verify::states_fact,
};

const SYSTEM: &str = include_str!("judge.txt");
/// A sentence that shares less of its wording with its evidence is not about it, whatever a model says.
const LEAST_OVERLAP: f32 = 0.2;

/// The evidence that one draft may cite.
pub struct Scope<'a> {
    pub state: &'a State,
    pub notes: &'a [u32],
    pub author: &'a DraftAuthor,
}

impl<'a> Scope<'a> {
    pub fn of(state: &'a State, draft: &'a Draft) -> Self {
        Self { state, notes: &draft.notes, author: &draft.author }
    }

    pub fn note(&self, number: u32) -> Option<&'a Note> {
        self.state.evidence.note(number).filter(|_| self.notes.contains(&number))
    }

    /// A pasted text's markers are its author's, so there a claim cites the note that was found for it.
    pub fn cited(&self, claim: &Claim) -> Vec<u32> {
        if self.state.request.job == Job::CheckText && *self.author == DraftAuthor::Person {
            let text = one_line(&claim.text);
            let found = self
                .notes
                .iter()
                .find(|number| self.state.evidence.note(**number).is_some_and(|note| note.text == text));
            return found.copied().into_iter().collect();
        }
        let known: BTreeSet<u32> = claim.notes.iter().copied().filter(|number| self.note(*number).is_some()).collect();
        known.into_iter().collect()
    }

    /// The source's own words for a note, each run of them after its title.
    pub fn passages(&self, number: u32) -> Vec<String> {
        let Some(note) = self.note(number) else { return Vec::new() };
        if note.author == NoteAuthor::Person {
            return vec![note.text.clone()];
        }
        let mut passages = Vec::new();
        for quotes in note.quotes.chunk_by(|one, next| (&one.source, &one.section) == (&next.source, &next.section)) {
            let place = quotes
                .first()
                .and_then(|quote| Some((&self.state.evidence.origins.get(&quote.source)?.title, &quote.section)));
            passages.extend(place.map(|(title, section)| format!("({})", format!("{title} {section}").trim())));
            passages.extend(quotes.iter().map(|quote| quote.text.clone()));
        }
        passages.extend(note.table.map(|table| format!("(The table has {} rows.)", table.rows)));
        passages
    }

    pub fn evidence_line(&self, number: u32) -> String {
        format!("[{number}] {}", one_line(&self.passages(number).join(" ")))
    }

    fn evidence(&self, claim: &Claim) -> Vec<String> {
        self.cited(claim).into_iter().flat_map(|number| self.passages(number)).collect()
    }

    /// Names exactly what a check looks at, so that a verdict never outlives a change to any of it.
    pub fn key(&self, claim: &Claim) -> String {
        let working = claim.working.as_ref().map(|working| format!("={working}")).unwrap_or_default();
        let evidence = self.evidence(claim);
        fingerprint([&claim.text, &working].into_iter().chain(&evidence).map(String::as_str))
    }

    pub fn batch_key(&self, claims: &[Claim]) -> String {
        let keys: Vec<String> = claims.iter().map(|claim| self.key(claim)).collect();
        fingerprint(keys.iter().map(String::as_str))
    }

    fn is_yours(&self, claim: &Claim) -> bool {
        self.cited(claim)
            .into_iter()
            .any(|number| self.note(number).is_some_and(|note| note.author == NoteAuthor::Person))
    }

    /// The verdict if it can be given with no model. It can only doubt, or recognise a verbatim quote.
    fn screen(&self, claim: &Claim) -> Option<Check> {
        let check = |verdict, reason: &str| Some(Check { verdict, reason: reason.to_owned() });
        let evidence = self.evidence(claim);
        if evidence.is_empty() {
            return match self.state.request.job {
                _ if !states_fact(&claim.text) => check(Verdict::NoClaim, ""),
                Job::Research if reports_silence(&claim.text) => check(Verdict::NoClaim, ""),
                Job::CheckText => check(Verdict::NotFound, "No passage that bears on this was found."),
                Job::Research => check(Verdict::Doubtful, "It cites no source."),
            };
        }
        if *self.author == DraftAuthor::Quotes
            && evidence.iter().any(|text| one_line(text).contains(&one_line(&claim.text)))
        {
            return check(if self.is_yours(claim) { Verdict::Yours } else { Verdict::Verbatim }, "");
        }
        let passages: Vec<&str> = evidence.iter().map(String::as_str).collect();
        let may_copy = *self.author == DraftAuthor::Person || self.is_yours(claim);
        let doubts = inspect(&claim.text, &passages, claim.working.as_deref());
        let doubts: Vec<String> = doubts
            .iter()
            .filter(|doubt| !(may_copy && matches!(doubt, Doubt::Copied { .. })))
            .map(Doubt::to_string)
            .collect();
        if !doubts.is_empty() {
            return check(Verdict::Doubtful, &doubts.join(" "));
        }
        let is_apart = claim.working.is_none()
            && overlap(&claim.text, &evidence.join(" ")).is_some_and(|share| share < LEAST_OVERLAP);
        is_apart
            .then(|| check(Verdict::Doubtful, "It shares almost no words with the passage that it cites."))
            .flatten()
    }

    fn passed(&self, claim: &Claim) -> Check {
        match &claim.working {
            _ if self.is_yours(claim) => Check { verdict: Verdict::Yours, reason: String::new() },
            Some(working) if working.trim().is_empty() => Check { verdict: Verdict::Inferred, reason: String::new() },
            Some(working) => Check { verdict: Verdict::Inferred, reason: format!("Recomputed: {}", working.trim()) },
            None => Check { verdict: Verdict::Supported, reason: String::new() },
        }
    }
}

/// Problems come first, so that the model has looked for them before it passes anything.
#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[serde(default)]
    problems: Vec<Problem>,
    supported: Vec<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct Problem {
    n: usize,
    #[serde(default)]
    why: String,
    verdict: Fault,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Fault {
    Partly,
    Contradicted,
    #[serde(other)]
    NotFound,
}

impl Reply {
    /// `None` for a sentence that the model passed over: it stays unchecked.
    fn verdict(&self, number: usize) -> Option<Check> {
        let Some(problem) = self.problems.iter().find(|problem| problem.n == number) else {
            return self
                .supported
                .contains(&number)
                .then(|| Check { verdict: Verdict::Supported, reason: String::new() });
        };
        let verdict = match problem.verdict {
            Fault::Partly => Verdict::Partly,
            Fault::Contradicted => Verdict::Contradicted,
            Fault::NotFound => Verdict::NotFound,
        };
        Some(Check { verdict, reason: clipped(&problem.why, 300) })
    }
}

/// Checks the claims that have no verdict in the scope's state, logs the verdicts and returns them.
pub async fn check(task: &Task, scope: &Scope<'_>, claims: Vec<Claim>) -> Result<Vec<(String, Check)>, Halt> {
    let mut checks = Vec::new();
    let mut open = Vec::new();
    for claim in claims.into_iter().filter(|claim| !scope.state.verdicts.checks.contains_key(&scope.key(claim))) {
        match scope.screen(&claim) {
            Some(check) => checks.push((scope.key(&claim), check)),
            None => open.push(claim),
        }
    }
    let task = task.child(Key::Check);
    if !open.is_empty() {
        checks.extend(judge(&task, scope, &open).await?);
    }
    if !checks.is_empty() {
        task.emit(
            &ByContent(fingerprint(checks.iter().map(|(key, _)| key.as_str()))),
            VerdictsUpdate::Checked(checks.clone()),
        );
    }
    Ok(checks)
}

/// Evidence is never shortened for the judge; a batch that does not fit is halved instead.
fn judge<'a>(task: &'a Task, scope: &'a Scope, claims: &'a [Claim]) -> Pending<'a, Result<Vec<(String, Check)>, Halt>> {
    async move {
        let cited: BTreeSet<u32> = claims.iter().flat_map(|claim| scope.cited(claim)).collect();
        let evidence: Vec<String> = cited.into_iter().map(|number| scope.evidence_line(number)).collect();
        let sentences: Vec<_> = claims.iter().map(|claim| (claim.text.as_str(), scope.cited(claim))).collect();
        let prompt = |prompt: Prompt| describe(prompt, &evidence, &sentences);
        let ask = Ask::new(Node::Checker, SYSTEM, reply_tokens(claims.len()), &prompt);
        match ask.json::<Reply>(&task.child(&ByContent(scope.batch_key(claims))), "verdicts").await {
            Ok(reply) => {
                let judged =
                    (1..).zip(claims).filter_map(|(number, claim)| Some((claim, reply.as_ref()?.verdict(number)?)));
                let refine =
                    |claim, check: Check| if check.verdict == Verdict::Supported { scope.passed(claim) } else { check };
                Ok(judged.map(|(claim, check)| (scope.key(claim), refine(claim, check))).collect())
            }
            Err(Halt::Rest(Rest::Paused(Pause::Model(ModelError { kind: ModelFault::ContextOverflow, .. })))) => {
                let mut checks = Vec::new();
                for half in claims.chunks(claims.len().div_ceil(2)).filter(|_| claims.len() > 1) {
                    checks.extend(judge(task, scope, half).await?);
                }
                Ok(checks)
            }
            Err(halt) => Err(halt),
        }
    }
    .boxed_local()
}

pub fn reply_tokens(claims: usize) -> u32 {
    (150 + claims * 45) as u32
}

fn describe(prompt: Prompt, evidence: &[String], sentences: &[(&str, Vec<u32>)]) -> Prompt {
    let line = |(number, (text, cited)): (usize, &(&str, Vec<u32>))| {
        format!("({number}) {} {}", one_line(text), cited.iter().map(|note| format!("[{note}]")).collect::<String>())
    };
    let lines: Vec<String> = (1..).zip(sentences).map(line).collect();
    prompt.block("Evidence", &evidence.join("\n")).block("Sentences", &lines.join("\n"))
}

/// The model's verdict on one claim, asked as a run asks it. For scoring a model as the judge.
pub async fn judge_alone(
    client: &Client,
    model: &ModelInfo,
    claim: &str,
    evidence: &str,
) -> Result<Verdict, ModelError> {
    let chat = Chat {
        model: model.clone(),
        system: SYSTEM.trim_end().to_owned(),
        user: describe(Prompt::new(0), &[format!("[1] {}", one_line(evidence))], &[(claim, vec![1])]).finish(),
        max_tokens: reply_tokens(1),
        temperature: Some(0.0),
        schema: Some(Schema::of::<Reply>("verdicts")),
        ..Chat::default()
    };
    let reply = read_json::<Reply>(&client.chat(&chat, &Unwatched).await?.text).ok();
    Ok(reply.and_then(|reply| reply.verdict(1)).unwrap_or_default().verdict)
}
