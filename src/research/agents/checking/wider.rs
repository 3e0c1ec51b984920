//! The further looks for a sentence that has not passed: the closest sections, the whole pages, then other pages.

use std::{collections::BTreeSet, rc::Rc};

use futures::{StreamExt, stream};

use super::{
    hearing::{Checks, Evidence, Text, merged},
    pages,
};
use crate::{
    evidence::{Document, SentenceIndex, SentenceSet, SourceKind, estimate_tokens},
    graph::fan_out,
    report::{Check, Claim, Look, Verdict},
    research::{
        Halt, Job, Key, Pause, Task,
        calls::ask::{SMALLEST_WINDOW, is_overflow},
    },
    sources::SourceError,
    verify::chat,
};

const MOST_SENTENCES: usize = 20;
/// The on-device judge takes a second or two for each, and a batch is shown only when it is done.
const MOST_ON_DEVICE: usize = 3;
/// The most source text in one call, in tokens.
const LARGEST_WINDOW: usize = 32_000;
/// The first look at a report's pages need only find a passage that its writer has read.
const SECTIONS_FOR_A_REPORT: usize = 4_000;
/// The first look for a pasted text is shared among its batches, though none gets less than the least.
const SECTIONS_FOR_A_TEXT: usize = 96_000;
const LEAST_FOR_A_BATCH: usize = 8_000;
const OTHER_PAGES: usize = 12_000;
/// Calls in which one batch reads its pages.
const MOST_WINDOWS: usize = 8;

pub struct Search<'a, 'b> {
    pub task: &'a Task,
    pub text: &'a mut Text<'b>,
    /// The tokens that the judge's context has for sources and sentences.
    pub room: usize,
}

impl Search<'_, '_> {
    /// Takes the sentences at `places` as far as each needs.
    pub async fn widen(&mut self, places: &[usize], repairs_follow: bool) -> Result<(), Halt> {
        if self.open(places, Look::Elsewhere).is_empty() {
            return Ok(());
        }
        let state = self.text.state;
        let is_pasted = state.request.job == Job::CheckText;
        let found = pages::of_the_run(self.task, state).await?;
        let (documents, mut failures) = (found.documents, found.failures);
        self.stop_if_nothing_was_read(&documents, &failures)?;

        let open = self.open(places, Look::Sections);
        let shared = (SECTIONS_FOR_A_TEXT / self.batches(&open).len().max(1)).max(LEAST_FOR_A_BATCH);
        self.look(Look::Sections, &open, &documents, if is_pasted { shared } else { SECTIONS_FOR_A_REPORT }).await?;
        if !self.task.latest().request.options.is_judged_by_model() {
            return Ok(());
        }
        // A sentence that the judge gave no verdict on is not helped by more to read.
        let has_verdict = |place: &usize| {
            documents.is_empty() || self.text.claims.get(*place).is_some_and(|claim| claim.check.looked.is_some())
        };
        let waits_for_repair = |place: &usize| {
            repairs_follow && self.text.claims.get(*place).is_some_and(|claim| !lacks_a_source(claim, is_pasted))
        };
        let places: Vec<usize> = places.iter().copied().filter(|it| has_verdict(it) && !waits_for_repair(it)).collect();
        self.look(Look::Pages, &self.open(&places, Look::Pages), &documents, LARGEST_WINDOW).await?;

        let mut lacking = self.open(&places, Look::Elsewhere);
        lacking.retain(|place| self.text.claims.get(*place).is_some_and(|claim| lacks_a_source(claim, is_pasted)));
        failures.extend(self.look_elsewhere(&lacking, &documents).await?);
        self.close(&lacking, &failures);
        Ok(())
    }

    /// Looks for a second source on one sentence that already has a verdict.
    pub async fn second_witness(&mut self, place: usize) -> Result<(), Halt> {
        let Some(first) = self.text.claims.get(place).map(|claim| claim.check.clone()) else { return Ok(()) };
        let task = &self.task.child(Key::Again);
        let mut documents = pages::of_the_run(task, self.text.state).await?.documents;
        let found = pages::search_for(task, &self.with_context(&[place]), &self.searchable(), &documents).await?;
        documents.extend(found.documents);
        let is_first = |document: &Rc<Document>| {
            let mut origins =
                first.basis.iter().filter_map(|quote| self.text.state.evidence.origins.get(&quote.source));
            first.basis.iter().any(|quote| quote.source == document.origin.id)
                || origins.any(|origin| origin.locator == document.origin.locator)
        };
        documents.retain(|document| !is_first(document));
        let pause = || task.context().ports.clock.breathe();
        let question = self.question(place);
        let index = SentenceIndex::about(&documents, &question, &pause).await;
        let chosen =
            index.best_sections(&[&question], self.budget(&[place], OTHER_PAGES), &SentenceSet::new(), &pause).await;
        let passages = documents.iter().flat_map(|document| document.passages_in(&chosen)).collect();
        let evidence = Evidence { passages, documents: documents.clone(), quotes: Vec::new() };
        let heard = if chosen.is_empty() {
            Vec::new()
        } else {
            self.text.hear(task, &[place], &evidence, Look::Elsewhere).await?
        };
        let check = with_witness(first, heard.into_iter().next().map(|(_, check)| check), found.failures.first());
        self.text.log(task, &vec![(place, check)], &evidence);
        Ok(())
    }

    fn open(&self, places: &[usize], look: Look) -> Vec<usize> {
        let is_open = |claim: &Claim| claim.is_open() && claim.check.looked < Some(look);
        places.iter().copied().filter(|place| self.text.claims.get(*place).is_some_and(is_open)).collect()
    }

    /// A pasted text has nothing else to go by, so it waits for its sources rather than call its sentences unfounded.
    fn stop_if_nothing_was_read(&self, documents: &[Rc<Document>], failures: &[SourceError]) -> Result<(), Halt> {
        match failures.first() {
            Some(failure) if documents.is_empty() && self.text.state.request.job == Job::CheckText => {
                Err(Halt::pause(Pause::Source(failure.clone())))
            }
            _ => Ok(()),
        }
    }

    /// Batches of equal size, whose sentences take at most a third of the room.
    fn batches<'p>(&self, places: &'p [usize]) -> Vec<&'p [usize]> {
        let most = if self.text.state.request.options.device_judge { MOST_ON_DEVICE } else { MOST_SENTENCES };
        let most = (self.room / 3 / 80).clamp(1, most);
        places.chunks(places.len().div_ceil(places.len().div_ceil(most).max(1)).max(1)).collect()
    }

    fn budget(&self, places: &[usize], wanted: usize) -> usize {
        let sentences: usize = self.text.at(places).map(|claim| 2 * estimate_tokens(&claim.text)).sum();
        wanted.min(LARGEST_WINDOW).min(self.room.saturating_sub(sentences + chat::CONTEXT * 30)).max(SMALLEST_WINDOW)
    }

    /// What the ranker is asked. The sentence before may name the subject.
    fn question(&self, place: usize) -> String {
        let at =
            |place: Option<usize>| place.and_then(|place| self.text.claims.get(place)).map_or("", |claim| &claim.text);
        let names = at(place.checked_sub(1)).split(' ').filter(|word| word.starts_with(char::is_uppercase));
        format!("{} {}", at(Some(place)), names.collect::<Vec<_>>().join(" "))
    }

    fn questions(&self, places: &[usize]) -> String {
        places.iter().map(|place| self.question(*place)).collect::<Vec<_>>().join(" ")
    }

    fn with_context(&self, places: &[usize]) -> Vec<String> {
        let lines: BTreeSet<usize> =
            places.iter().flat_map(|place| place.saturating_sub(2)..=*place).chain([0]).collect();
        let line = |place: usize| {
            Some(format!(
                "{}{}",
                if places.contains(&place) { "" } else { "(context) " },
                self.text.claims.get(place)?.text
            ))
        };
        lines.into_iter().filter_map(line).collect()
    }

    /// A model's sentences may hold words from the person's documents, which no outside search may have.
    fn searchable(&self) -> Vec<SourceKind> {
        let state = self.text.state;
        let is_own_text = state.request.job == Job::CheckText
            && state.drafts.versions.iter().all(|draft| draft.author == crate::research::DraftAuthor::Person);
        let may_leave = is_own_text || !state.evidence.holds_private_text();
        // In a report, a file comes in only through the person's review of its notes.
        let is_allowed = |kind: &SourceKind| {
            if kind.is_outside() { may_leave } else { is_own_text || *kind != SourceKind::Documents }
        };
        state.request.options.sources.iter().copied().filter(is_allowed).collect()
    }

    async fn look(
        &mut self,
        look: Look,
        places: &[usize],
        documents: &[Rc<Document>],
        budget: usize,
    ) -> Result<(), Halt> {
        if places.is_empty() || documents.is_empty() {
            return Ok(());
        }
        let pause = || self.task.context().ports.clock.breathe();
        let index = SentenceIndex::about(documents, &self.questions(places), &pause).await;
        let task = self.task.child(look as usize);
        let read = |batch| self.read(&task, look, batch, (&index, documents), budget);
        let concurrency = self.text.state.request.options.concurrency;
        let checks = fan_out(stream::iter(self.batches(places)).map(read), concurrency).await?;
        self.text.record(checks.concat());
        Ok(())
    }

    async fn look_elsewhere(&mut self, places: &[usize], read: &[Rc<Document>]) -> Result<Vec<SourceError>, Halt> {
        let task = &self.task.child(Look::Elsewhere as usize);
        let (this, kinds) = (&*self, &self.searchable());
        let search = |(number, batch): (usize, &'_ [usize])| {
            let batch = batch.to_vec();
            async move {
                let task = task.child(number);
                let found =
                    pages::search_for(&task.child(Key::Search), &this.with_context(&batch), kinds, read).await?;
                this.stop_if_nothing_was_read(&[read, &found.documents].concat(), &found.failures)?;
                let pause = || task.context().ports.clock.breathe();
                let index = SentenceIndex::about(&found.documents, &this.questions(&batch), &pause).await;
                let checks = this
                    .read(&task.child(Key::Check), Look::Elsewhere, &batch, (&index, &found.documents), OTHER_PAGES)
                    .await?;
                Ok((checks, found.failures))
            }
        };
        let concurrency = self.text.state.request.options.concurrency;
        let outcomes = fan_out(stream::iter(self.batches(places)).enumerate().map(search), concurrency).await?;
        let (checks, failures): (Vec<Checks>, Vec<Vec<SourceError>>) = outcomes.into_iter().unzip();
        self.text.record(checks.concat());
        Ok(failures.concat())
    }

    /// Shows the judge the best sections that it has not seen: once, or for whole pages until none is left.
    async fn read(
        &self,
        task: &Task,
        look: Look,
        batch: &[usize],
        (index, documents): (&SentenceIndex<'_>, &[Rc<Document>]),
        budget: usize,
    ) -> Result<Checks, Halt> {
        let pause = || task.context().ports.clock.breathe();
        let mut checks: Checks =
            batch.iter().zip(self.text.at(batch)).map(|(place, claim)| (*place, claim.check.clone())).collect();
        let mut skip =
            if look == Look::Pages { self.beside_the_point(batch, index, documents).await } else { SentenceSet::new() };
        let (mut budget, mut shown, mut heard) = (self.budget(batch, budget), Evidence::default(), BTreeSet::new());
        let mut windows = if look == Look::Pages { MOST_WINDOWS } else { 1 };
        let total: usize = documents.iter().map(|document| document.sentences.len()).sum();
        while windows > 0 && skip.len() < total {
            let is_open = |check: &Check| check.verdict.needs_a_look() || check.verdict == Verdict::Unchecked;
            let open: Vec<usize> = checks.iter().filter(|(_, check)| is_open(check)).map(|(place, _)| *place).collect();
            let questions: Vec<String> = open.iter().map(|place| self.question(*place)).collect();
            let chosen = index
                .best_sections(&questions.iter().map(String::as_str).collect::<Vec<_>>(), budget, &skip, &pause)
                .await;
            if open.is_empty() || chosen.is_empty() {
                break;
            }
            // What bore on a sentence before is shown again, since it may join facts from two places.
            let earlier =
                checks.iter().filter(|(place, _)| open.contains(place)).flat_map(|(_, check)| check.basis.clone());
            let own = self
                .text
                .at(&open)
                .flat_map(|claim| self.text.cited_quotes(claim))
                .filter(|quote| !self.text.state.evidence.is_published(quote));
            let evidence = Evidence {
                passages: documents.iter().flat_map(|document| document.passages_in(&chosen)).collect(),
                documents: documents.to_vec(),
                quotes: earlier.chain(own).collect(),
            };
            match self.text.hear(task, &open, &evidence, look).await {
                Err(halt) if is_overflow(&halt) && budget > SMALLEST_WINDOW => budget /= 2,
                Err(halt) if is_overflow(&halt) => break,
                outcome => {
                    let later = outcome?;
                    windows = if later.is_empty() { 0 } else { windows - 1 };
                    for (place, later) in later {
                        if let Some((_, check)) = checks.iter_mut().find(|(known, _)| *known == place) {
                            *check = merged(check, later);
                            heard.insert(place);
                        }
                    }
                    skip.extend(chosen);
                    shown.passages.extend(evidence.passages);
                }
            }
        }
        checks.retain(|(place, _)| heard.contains(place));
        for (_, check) in checks.iter_mut().filter(|(_, check)| check.verdict.needs_a_look()) {
            // The on-device judge reads only the closest sentences of what it is shown.
            if skip.len() >= total && !check.verdict.is_tentative() {
                check.looked = check.looked.max(Some(Look::Pages));
            } else if look == Look::Pages && windows == 0 {
                check.reason += " The pages were too long for the judge to read to their end.";
            }
        }
        shown.documents = documents.to_vec();
        self.text.log(task, &checks, &shown);
        Ok(checks)
    }

    /// The sentences of the pages that none of the batch cites or comes closest to.
    async fn beside_the_point(
        &self,
        batch: &[usize],
        index: &SentenceIndex<'_>,
        documents: &[Rc<Document>],
    ) -> SentenceSet {
        let pause = || self.task.context().ports.clock.breathe();
        let mut wanted = BTreeSet::new();
        for (place, claim) in batch.iter().zip(self.text.at(batch)) {
            wanted.extend(index.best_document(&self.question(*place), &pause).await.map(str::to_owned));
            wanted.extend(
                self.text.cited_quotes(claim).into_iter().chain(claim.check.basis.clone()).map(|quote| quote.source),
            );
        }
        let others = documents.iter().filter(|document| !wanted.contains(&document.origin.id));
        others
            .flat_map(|document| (0..document.sentences.len()).map(|number| (document.origin.id.clone(), number)))
            .collect()
    }

    /// Gives the last word on sentences that no page was found for.
    fn close(&mut self, places: &[usize], failures: &[SourceError]) {
        let mut checks = Vec::new();
        for (place, claim) in places.iter().zip(self.text.at(places)) {
            let looked = Some(Look::Elsewhere);
            let check = match (claim.check.verdict, failures.first()) {
                (Verdict::NotFound | Verdict::Unchecked, Some(failure)) => {
                    Check { reason: format!("A source could not be searched. {failure}"), looked, ..Check::default() }
                }
                (Verdict::Unchecked, None) if claim.check.looked.is_none() => {
                    Check { reason: "No page that bears on it was found.".to_owned(), looked, ..Check::default() }
                }
                _ if claim.is_open() && claim.check.looked < looked => Check { looked, ..claim.check.clone() },
                _ => continue,
            };
            checks.push((*place, check));
        }
        self.text.log(&self.task.child(Key::Verdict), &checks, &Evidence::default());
        self.text.record(checks);
    }
}

/// Whether another page could settle it. A model's sentence that is partly right is repaired instead.
fn lacks_a_source(claim: &Claim, is_pasted: bool) -> bool {
    let verdict = claim.check.verdict;
    verdict == Verdict::NotFound || verdict == Verdict::Unchecked || (is_pasted && verdict == Verdict::Partly)
}

fn with_witness(mut first: Check, second: Option<Check>, failure: Option<&SourceError>) -> Check {
    let decides = |check: &Check| check.verdict.has_passed() || check.verdict == Verdict::Contradicted;
    let remark = match (second.filter(decides), failure) {
        (None, Some(failure)) => format!("No second source could be searched. {failure}"),
        (None, None) => "No second source was found.".to_owned(),
        (Some(second), _) if second.verdict.has_passed() == first.verdict.has_passed() => {
            first.basis.extend(second.basis);
            "A second source agrees.".to_owned()
        }
        (Some(second), _) => {
            first.basis.extend(second.basis);
            first.verdict = Verdict::Partly;
            format!("The sources disagree. {}", second.reason)
        }
    };
    Check { reason: format!("{} {remark}", first.reason).trim().to_owned(), looked: Some(Look::Elsewhere), ..first }
}
