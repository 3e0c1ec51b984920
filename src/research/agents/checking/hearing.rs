//! Puts some sentences and some evidence before the judge, and logs the verdicts with what they rest on.

use std::{collections::BTreeMap, rc::Rc};

use super::model_judge::ModelJudge;
use crate::{
    evidence::{Document, Passage, Quote, SourceKind},
    graph::ByContent,
    report::{Check, Claim, Look, Verdict},
    research::{
        EvidenceUpdate, Extent, Halt, Job, Key, State, Task, VerdictsUpdate, calls::sources::record_surroundings,
        fingerprint,
    },
    verify::{Authority, Case, DeviceJudge, Exhibit, RulesJudge, Statement, chat, examine},
};

/// Verdicts by the place of their sentence in the text.
pub type Checks = Vec<(usize, Check)>;

/// A text under check: all of its sentences, each with its verdict so far.
pub struct Text<'a> {
    pub state: &'a State,
    pub claims: Vec<Claim>,
    words: Rc<Vec<String>>,
    noted: Rc<String>,
}

/// What a judge is shown.
#[derive(Default)]
pub struct Evidence {
    /// Passages of `documents`.
    pub passages: Vec<Passage>,
    pub documents: Vec<Rc<Document>>,
    /// Sentences that are known without their document. Those that a passage holds are not shown twice.
    pub quotes: Vec<Quote>,
}

impl<'a> Text<'a> {
    pub fn new(state: &'a State, claims: Vec<Claim>) -> Self {
        let noted = Rc::new(state.evidence.kept_notes().flat_map(|(_, note)| note.words()).collect());
        Self { state, words: Rc::default(), noted, claims: Vec::new() }.with_claims(claims)
    }

    /// Another text that is written from the same notes.
    pub fn with_claims(&self, claims: Vec<Claim>) -> Self {
        let words = Rc::new(claims.iter().map(|claim| claim.text.clone()).collect());
        Self { state: self.state, words, noted: self.noted.clone(), claims }
    }

    pub fn at<'b>(&'b self, places: &'b [usize]) -> impl Iterator<Item = &'b Claim> {
        places.iter().filter_map(|place| self.claims.get(*place))
    }

    pub fn places(&self, is_wanted: impl Fn(&Claim) -> bool) -> Vec<usize> {
        self.claims.iter().enumerate().filter(|(_, claim)| is_wanted(claim)).map(|(place, _)| place).collect()
    }

    pub fn record(&mut self, checks: Checks) {
        for (place, check) in checks {
            if let Some(claim) = self.claims.get_mut(place) {
                claim.check = check;
            }
        }
    }

    /// The quotes of the notes that a sentence cites. A person's own words stand as a quote of no source.
    pub fn cited_quotes(&self, claim: &Claim) -> Vec<Quote> {
        claim.notes.iter().flat_map(|number| self.state.evidence.pointable(*number)).collect()
    }

    /// The judge's verdicts on the sentences at `places`. They are not logged yet.
    pub async fn hear(&self, task: &Task, places: &[usize], evidence: &Evidence, looked: Look) -> Result<Checks, Halt> {
        let exhibits = self.exhibits(evidence);
        let index: BTreeMap<_, _> = exhibits
            .iter()
            .enumerate()
            .map(|(index, exhibit)| ((exhibit.quote.source.clone(), exhibit.quote.number), index))
            .collect();
        let statement = |(place, claim): (&usize, &Claim)| {
            let cited = self
                .cited_quotes(claim)
                .into_iter()
                .filter_map(|quote| index.get(&(quote.source, quote.number)).copied());
            let mut cited: Vec<usize> = cited.collect();
            cited.sort_unstable();
            cited.dedup();
            let (outer_marks, working) = (claim.outer_marks, claim.working.clone());
            Statement { place: *place, outer_marks, cited, working, questions: Vec::new() }
        };
        let case = Case {
            statements: places.iter().zip(self.at(places)).map(statement).collect(),
            subject: if self.state.request.job == Job::Research { self.state.subject() } else { String::new() },
            text: self.words.clone(),
            read: self.noted.clone(),
            exhibits,
        };
        let device = task.context().services.device.as_deref().filter(|_| task.latest().request.options.device_judge);
        let checks = if task.latest().request.options.is_judged_by_model() {
            examine(&ModelJudge(task), &case).await?
        } else if let Some(device) = device {
            let judging =
                async { examine(&DeviceJudge(device), &case).await.map_err(|never| -> Halt { match never {} }) };
            // It is slow enough to be worth keeping across a reload.
            task.child(&ByContent(fingerprint([chat::prompt(&case).as_str()]))).call(Key::Reply, judging).await?
        } else {
            let Ok(checks) = examine(&RulesJudge, &case).await;
            checks
        };
        let looked = Some(looked);
        Ok(places.iter().zip(checks).filter_map(|(place, check)| Some((*place, Check { looked, ..check? }))).collect())
    }

    /// Logs verdicts, with the sources that they rest on and the context of each quote.
    pub fn log(&self, task: &Task, checks: &Checks, evidence: &Evidence) {
        let key_at = |place: &usize| self.claims.get(*place).map(|claim| claim.key.clone());
        let keyed: Vec<(String, Check)> =
            checks.iter().filter_map(|(place, check)| Some((key_at(place)?, check.clone()))).collect();
        if keyed.is_empty() {
            return;
        }
        // A replay may hear other evidence, and must then log what that gave.
        let task = task.child(&ByContent(fingerprint([serde_json::to_string(&keyed).unwrap_or_default().as_str()])));
        let basis = || checks.iter().flat_map(|(_, check)| &check.basis);
        let is_pasted = self.state.request.job == Job::CheckText;
        let mut documents = evidence.documents.clone();
        documents.retain(|document| is_pasted || basis().any(|quote| quote.source == document.origin.id));
        let is_known = |document: &Rc<Document>| self.state.evidence.origins.contains_key(&document.origin.id);
        let has_read_more = checks.iter().any(|(_, check)| check.looked > Some(Look::Cited));
        if has_read_more || !documents.iter().all(is_known) {
            let origins =
                documents.iter().filter(|document| !is_known(document)).map(|document| document.origin.clone());
            task.emit(Key::Found, EvidenceUpdate::Read(origins.collect(), Extent::of(&documents, &evidence.passages)));
        }
        let is_new =
            |quote: &&Quote| !self.state.evidence.surroundings.contains_key(&(quote.source.clone(), quote.number));
        record_surroundings(&task, &documents, basis().filter(is_new));
        task.emit(Key::Verdict, VerdictsUpdate::Checked(keyed));
    }

    fn exhibits(&self, evidence: &Evidence) -> Vec<Exhibit> {
        let mut exhibits: Vec<Exhibit> = Vec::new();
        for passage in &evidence.passages {
            let document = evidence.documents.iter().find(|document| document.origin.id == passage.source);
            let title = document.map(|document| document.origin.title.clone()).unwrap_or_default();
            let exhibit =
                |quote| Exhibit { quote, title: title.clone(), authority: Authority::Source, table: passage.table };
            exhibits.extend(passage.quotes().map(exhibit));
        }
        for quote in &evidence.quotes {
            if !exhibits.iter().any(|known| (&known.quote.source, known.quote.number) == (&quote.source, quote.number))
            {
                exhibits.push(self.loose_exhibit(quote));
            }
        }
        exhibits
    }

    fn loose_exhibit(&self, quote: &Quote) -> Exhibit {
        let known = &self.state.evidence;
        let Some(origin) = known.origins.get(&quote.source) else {
            let title = "The person's own note".to_owned();
            return Exhibit { quote: quote.clone(), title, authority: Authority::Person, table: None };
        };
        // A result is only as supported as its inputs.
        let authority = match known.workings(origin).map(|workings| workings.inputs.as_slice()) {
            Some([]) => Authority::Nothing,
            Some(inputs) if inputs.iter().any(|(_, from)| from.kind == SourceKind::Person) => Authority::Person,
            _ => Authority::Source,
        };
        let table = known.notes.iter().filter(|note| note.quotes.contains(quote)).find_map(|note| note.table);
        let table = table.map(|table| crate::evidence::TableRead {
            rows_read: table.rows_read.min(table.rows.saturating_sub(1)),
            ..table
        });
        Exhibit { quote: quote.clone(), title: origin.title.clone(), authority, table }
    }
}

/// A later look overrules an earlier one, unless it merely found nothing where the earlier found something.
pub fn merged(earlier: &Check, later: Check) -> Check {
    let found_less =
        later.verdict == Verdict::NotFound && earlier.verdict.needs_a_look() && earlier.verdict != Verdict::NotFound;
    if found_less { Check { looked: later.looked, ..earlier.clone() } } else { later }
}
