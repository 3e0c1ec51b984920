//! Deleting a document from past runs leaves nothing of it, and all of every other source.

use std::collections::BTreeSet;

use fastrand::Rng;
use footnote::{
    desk::{Brief, OpenRun, Status},
    evidence::SourceKind,
    ports::{Execution, Write},
    report::{self, Verdict},
    research::{Again, Answer, Depth, Forgetting, Gate, Gates, Job, Loss, NoteChanges, Options, PlanLine, State},
    sources::documents::{Library, pack, read::read},
};
use serde_json::Value;

use crate::{gates::add_private_document, lab::*, stored::format_1};

/// In the name, a heading, a short sentence, a long one, a column's name and a cell.
const RARE: [&str; 6] = ["zorvexa", "quillfeather", "brindlewick", "okonmarsh", "vantelow", "yarrowgate"];
const PRIVATE: (&str, &str) = (
    "zorvexa.md",
    "# Quillfeather\n\nAsk Brindlewick.\n\nThe Moon causes the tides that will generate electricity at Okonmarsh by \
     spring.\n\n| Vantelow | Output |\n|---|---|\n| Yarrowgate tides | 12 |\n| Inner basin | 30 |\n",
);
const OTHER: (&str, &str) = (
    "harbour.md",
    "# Harbour\n\nThe Moon causes the tides that will generate electricity at the harbour by autumn. The harbour wall \
     is 412 metres long.\n\n| Site | Output |\n|---|---|\n| Harbour tides | 7 |\n| Outer basin | 9 |\n",
);
const QUESTION: &str = "What causes the tides, and what will generate electricity?";
const PASTED: &str = "The Moon causes the tides. The tides will generate electricity by winter.";

fn add(lab: &Lab, (name, text): (&str, &str)) -> String {
    let mut records = Vec::new();
    let entry = pack(read(name, text.as_bytes()).unwrap().document, Vec::new(), &mut |record| records.push(record));
    let id = entry.origin.id.clone();
    lab.world.run(Library::new(lab.world.ports()).add(entry, records, &|_, _| {})).unwrap();
    id
}

fn wholly(source: &str) -> Forgetting<'_> {
    Forgetting { source, spares_reports: false }
}

/// As the page does it.
fn delete(lab: &Lab, tab: &Tab, forgetting: Forgetting) -> Loss {
    let loss = tab.run(tab.desk.forget_source(forgetting)).unwrap();
    tab.run(Library::new(lab.world.ports()).delete(forgetting.source)).unwrap();
    loss
}

fn own_files(options: Options) -> Options {
    Options { sources: vec![SourceKind::Documents], ..options }
}

fn rare_words_in(text: &str) -> Vec<&'static str> {
    let text = text.to_lowercase();
    RARE.into_iter().filter(|word| text.contains(word)).collect()
}

/// Every record of both stores and of a new backup that holds one of these words.
fn traces(lab: &Lab, tab: &Tab, words: &[&str]) -> Vec<String> {
    let stored = [&lab.world.storage.local, &lab.world.storage.durable].map(|store| store.entries(""));
    let records = stored.iter().flatten().map(|(key, value)| format!("{key} {value}"));
    let backup = tab.run(tab.desk.export_everything()).unwrap().json;
    let holds_one = |record: &String| words.iter().any(|word| record.to_lowercase().contains(word));
    records.chain([backup]).filter(holds_one).map(|record| record.chars().take(1_500).collect()).collect()
}

/// A model and an interpreter that put every rare word that they are shown into all that they write.
fn blab(lab: &Lab, wants_code: bool) {
    fn spread(value: &mut Value, name: &str, words: &str) {
        match value {
            Value::String(text) if text.contains(' ') || ["answer", "search", "title"].contains(&name) => {
                *text = format!("{words} {text}")
            }
            Value::Array(items) if name == "constraints" => items.push(words.into()),
            Value::Array(items) => items.iter_mut().for_each(|item| spread(item, name, words)),
            Value::Object(fields) => fields.iter_mut().for_each(|(name, field)| spread(field, name, words)),
            _ => {}
        }
    }
    lab.world
        .sandbox
        .script(|_, inputs| Ok(Execution::Printed(format!("{} make 42.", rare_words_in(inputs).join(" ")))));
    lab.interfere(move |call| {
        let words = rare_words_in(call.prompt()).join(" ");
        if words.is_empty() || call.kind().is_empty() {
            return None;
        }
        let script = call.script().replace("\"code\":false", &format!("\"code\":{wants_code}"));
        match serde_json::from_str(&script) {
            Ok(mut reply) => {
                spread(&mut reply, "", &words);
                call.say(reply)
            }
            Err(_) => call.say(format!("{script}\n\n## On {words}\n\nThen came {words} [1].\n\nUnmet: {words}")),
        }
    });
}

/// What a person might answer. They type no rare word, but edit texts that hold some.
fn any_answer(run: &OpenRun, random: &mut Rng) -> Answer {
    let state = run.state();
    let draft = state.drafts.report_draft().cloned().unwrap_or_default();
    let claims = state.sentences(&draft);
    let claim = random.choice(&claims).cloned().unwrap_or_default();
    let edited = state.evidence.numbered_notes().map(|(number, note)| (number, format!("{} Indeed.", note.text)));
    let changes = NoteChanges {
        edited: edited.filter(|_| random.bool()).collect(),
        added: vec![(None, "The tide tables are kept in the office.".to_owned())],
        unticked: vec![random.u32(1..4)],
    };
    let line = |(thread, found): (usize, &footnote::research::Thread)| PlanLine {
        thread: Some(thread),
        ask: format!("{} Really?", found.question.ask),
        terms: found.question.lookup.terms.clone(),
    };
    let answers = match gate(run) {
        Gate::Plan => vec![Answer::Plan(state.planning.current_threads().map(line).collect())],
        Gate::Search(_, terms) => vec![Answer::Edit(format!("{terms} sea")), Answer::Skip],
        Gate::Rounds => vec![Answer::Skip],
        Gate::Research => vec![
            Answer::Notes(changes.clone(), None),
            Answer::Notes(changes, Some(Again { feedback: "Try the basin".to_owned(), ..Again::default() })),
        ],
        Gate::Code => vec![Answer::Edit(format!("{}\n// mine", state.calculations.programs.last().unwrap().code))],
        Gate::Draft | Gate::Ready => vec![
            Answer::Edit(format!("{}\n\nThat is all.", draft.markdown())),
            Answer::Feedback("Add the basin".to_owned()),
            Answer::Feedback("When will that be?".to_owned()),
            Answer::About("Make it shorter.".to_owned(), claim.text),
            Answer::Adopt(state.drafts.versions.len() - 1),
            Answer::Correct(vec![claim.key.clone()]),
            Answer::LookAgain(claim.key),
            Answer::Restore(0),
            Answer::Critique,
            Answer::Study,
            Answer::Refresh,
        ],
    };
    let is_approved = gate(run) != Gate::Ready && random.bool();
    random.choice(answers).filter(|_| !is_approved).unwrap_or(Answer::Approve)
}

fn any_brief(random: &mut Rng) -> Brief {
    let mut options = if random.u8(..4) == 0 { Options::default() } else { options() };
    let others = [&[][..], &[SourceKind::Samples], &[SourceKind::Wiki]];
    options.sources = [&[SourceKind::Documents], random.choice(others).unwrap()].concat();
    options.depth = random.choice([Depth::Quick, Depth::Standard, Depth::Standard, Depth::Deep]).unwrap();
    options.gates = Gates { plan: random.bool(), research: random.bool(), draft: random.bool() };
    if random.u8(..5) == 0 { Brief { job: Job::CheckText, ..brief(PASTED, options) } } else { brief(QUESTION, options) }
}

/// Runs, follow-ups, forks and imported copies: finished, at a gate, in the bin, and still at work.
fn any_history(tab: &Tab, random: &mut Rng) -> Vec<OpenRun> {
    let mut runs = vec![tab.start(any_brief(random))];
    for _ in 0..random.usize(3..12) {
        let run = runs.last().unwrap().clone();
        match random.u8(..12) {
            0 => {
                let options = Options { sources: vec![SourceKind::Samples], ..options() };
                runs.push(tab.start(Brief { from: Some(run.id().to_owned()), ..brief(ONE_FACT, options) }));
            }
            1 => runs.push(tab.run(run.fork(random.usize(1..=run.log().step()), options()))),
            _ if run.gates().is_empty() => {}
            _ => drop(tab.try_answer(&run, any_answer(&run, random))),
        }
        tab.run(tab.rested(runs.last().unwrap()));
    }
    if random.bool() {
        tab.run(tab.desk.delete(runs[0].id())).unwrap();
    }
    let options = Options { gates: Gates::HANDS_OFF, ..own_files(options()) };
    let cut_short = tab.run(tab.desk.start(brief(QUESTION, options))).unwrap();
    tab.wait(random.u64(0..9_000));
    tab.run(cut_short.stop()).unwrap();
    tab.run(tab.rested(&cut_short));
    runs.push(cut_short);
    runs
}

/// Each quote that is not from the document or a calculation, with its note's number and what stands around it.
fn other_quotes(state: &State, source: &str) -> Vec<String> {
    let mut quotes = Vec::new();
    for (number, note) in state.evidence.numbered_notes() {
        for quote in note.quotes.iter().filter(|quote| quote.source != source) {
            let origin = state.evidence.origins.get(&quote.source).unwrap();
            let around = state.evidence.surroundings.get(&(quote.source.clone(), quote.number));
            quotes.extend(
                (origin.kind != SourceKind::Calculation).then(|| format!("{number} {quote:?} {origin:?} {around:?}")),
            );
        }
    }
    quotes
}

fn passed_sentences(state: &State) -> BTreeSet<(String, String)> {
    let claims = state.drafts.versions.iter().flat_map(|draft| state.sentences(draft));
    let passed = claims.filter(|claim| claim.check.verdict.has_passed() && !claim.check.judge.is_empty());
    passed.map(|claim| (claim.key, claim.text)).collect()
}

#[test]
fn whatever_was_done_with_a_document_nothing_of_it_is_left_and_all_of_the_others() {
    let seeds = std::env::var("FOOTNOTE_DELETIONS").map_or(16, |seeds| seeds.parse().unwrap());
    let mut total = Loss::default();
    for seed in 0..seeds {
        let (lab, mut random) = (Lab::new(seed), Rng::with_seed(seed));
        let (source, _) = (add(&lab, PRIVATE), add(&lab, OTHER));
        blab(&lab, random.bool());
        let mut tab = lab.tab();
        let mut runs = any_history(&tab, &mut random);
        let (mut lab, backup) = (lab, tab.run(tab.desk.export_everything()).unwrap().json);
        if random.u8(..4) == 0 {
            lab = Lab::new(seed + 1);
            tab = lab.tab();
            runs = tab.run(tab.desk.import(&backup)).unwrap().runs.iter().map(|id| tab.open(id)).collect();
        }
        if random.bool() {
            tab.run(Library::new(lab.world.ports()).delete(&source)).unwrap();
        }
        let before: Vec<_> = runs.iter().map(OpenRun::state).collect();
        let foreseen = tab.run(tab.desk.loss_of_forgetting(wholly(&source))).unwrap();
        assert_eq!(delete(&lab, &tab, wholly(&source)), foreseen, "seed {seed}");
        total.add(foreseen);
        assert_eq!(traces(&lab, &tab, &RARE), [""; 0], "seed {seed}");
        assert_eq!(traces(&lab, &tab, &[&source]), [""; 0], "seed {seed}");

        let ids: Vec<String> = runs.iter().map(|run| run.id().to_owned()).collect();
        drop((runs, tab));
        let tab = lab.tab();
        for (id, before) in ids.iter().zip(before) {
            tab.run(tab.desk.restore(id)).ok();
            let run = tab.open(id);
            let after = run.state();
            assert_eq!(other_quotes(&after, &source), other_quotes(&before, &source), "seed {seed}");
            assert_eq!(
                (&after.request, after.spending.ledger),
                (&before.request, before.spending.ledger),
                "seed {seed}"
            );
            assert!(passed_sentences(&after).is_subset(&passed_sentences(&before)), "seed {seed}");
            go_on(&tab, &run);
        }
        assert_eq!(traces(&lab, &tab, &RARE), [""; 0], "seed {seed}");
    }
    assert!(total.notes * total.versions * total.calculations * total.calls > 0, "{total:?}");
}

/// To a finished report, or to the review of a run that has no notes left.
fn go_on(tab: &Tab, run: &OpenRun) {
    if run.status().message().is_some() {
        tab.resume(run);
    }
    while run.status() == Status::Waiting {
        if tab.try_answer(run, Answer::Approve).is_err() {
            return assert_eq!(run.state().evidence.kept_notes().count(), 0);
        }
    }
    assert_eq!(run.status(), Status::Finished);
}

#[test]
fn a_report_gives_way_to_the_checked_quotes_of_the_other_sources_and_can_be_written_again() {
    for options in [Options::default(), options()] {
        let (lab, has_model) = (Lab::new(1), options.models.is_some());
        let (source, _) = (add(&lab, PRIVATE), add(&lab, OTHER));
        lab.interfere(|call| {
            // The scripted researcher would keep to one of the two files.
            if call.kind() == "notes" {
                let numbers = call.prompt().lines().filter_map(|line| line.strip_prefix('(')?.split_once(") "));
                let about_tides = numbers.filter(|(_, sentence)| sentence.contains("generate electricity"));
                let notes: Vec<String> =
                    about_tides.map(|(number, _)| format!("Tides make power [{number}]")).collect();
                return call.say(serde_json::json!({ "notes": notes }));
            }
            let mut plan: Value = serde_json::from_str(&call.script()).ok().filter(|_| call.kind() == "plan")?;
            plan["steps"][0]["read"] = serde_json::json!(["A", "B"]);
            call.say(plan)
        });
        let tab = lab.tab();
        let run = tab.start(brief("Where will the tides generate electricity?", own_files(options)));
        let written = tab.finish(&run).plain_text();
        assert!(written.contains("Okonmarsh"), "{written}");
        let loss = delete(&lab, &tab, wholly(&source));
        assert_eq!(
            (loss.runs, loss.versions, loss.words > 0, loss.calls > 0),
            (1, usize::from(has_model), has_model, has_model)
        );

        let left = report(&run);
        assert!(left.plain_text().contains("at the harbour by autumn"), "{}", left.plain_text());
        assert_eq!(left.head.writer, None);
        assert_eq!(BTreeSet::from_iter(titles(&left)), [OTHER.0].into());
        let cited = report::claims(&left.blocks).into_iter().filter(|claim| !claim.notes.is_empty());
        assert_eq!(cited.map(|claim| claim.check.verdict == Verdict::Verbatim).collect::<BTreeSet<_>>(), [true].into());
        if has_model {
            tab.answer(&run, Answer::Feedback("Make it simpler.".to_owned()));
            assert!(report(&run).head.writer.is_some());
        }
        assert_eq!(traces(&lab, &tab, &RARE), [""; 0]);
    }
}

#[test]
fn a_quiz_and_study_notes_go_with_the_document() {
    let lab = Lab::new(1);
    let source = add(&lab, PRIVATE);
    let tab = lab.tab();
    let run = tab.start(brief(QUESTION, own_files(options())));
    tab.finish(&run);
    tab.answer(&run, Answer::Study);
    let cards = run.state().drafts.cards.len();
    let loss = delete(&lab, &tab, wholly(&source));
    assert!(cards > 0 && (loss.cards, loss.versions) == (cards, 2), "{loss:?}");
    assert_eq!(traces(&lab, &tab, &RARE), [""; 0]);
}

#[test]
fn a_run_that_was_never_shown_the_document_is_not_touched() {
    let lab = Lab::new(1);
    add(&lab, OTHER);
    let tab = lab.tab();
    tab.finish(&tab.start(brief(QUESTION, own_files(options()))));
    let source = add(&lab, PRIVATE);
    tab.finish(&tab.ask(ONE_FACT));
    let stored = lab.world.storage.snapshot();
    assert_eq!(tab.run(tab.desk.forget_source(wholly(&source))), Ok(Loss::default()));
    assert_eq!(lab.world.storage.snapshot(), stored);
}

#[test]
fn a_report_can_be_spared_only_if_nothing_in_its_run_rests_on_the_document() {
    let lab = Lab::new(1);
    let (uncited, cited) = (add(&lab, ("zorvexa.txt", "Brindlewick owes Okonmarsh money.")), add(&lab, OTHER));
    let tab = lab.tab();
    let run = tab.start(brief("How long is the harbour wall?", own_files(options())));
    tab.answer(&run, Answer::Approve);
    let written = report(&run);
    assert_eq!(tab.run(tab.desk.loss_of_forgetting(wholly(&uncited))).unwrap().uncited_reports, 1);
    assert_eq!(delete(&lab, &tab, Forgetting { source: &uncited, spares_reports: true }).versions, 0);
    assert_eq!((report(&run), traces(&lab, &tab, &RARE)), (written, Vec::new()));

    let loss = delete(&lab, &tab, Forgetting { source: &cited, spares_reports: true });
    assert_eq!((loss.versions, loss.uncited_reports), (1, 0));
    assert_eq!(traces(&lab, &tab, &["412 metres"]), [""; 0]);
}

#[test]
fn a_pasted_text_and_the_persons_edit_of_it_stay_and_lose_the_verdicts_that_rested_on_the_document() {
    let lab = Lab::new(1);
    let source = add(&lab, PRIVATE);
    let tab = lab.tab();
    let run = tab.start(Brief { job: Job::CheckText, ..brief(PASTED, own_files(options())) });
    let edited = PASTED.replace("winter", "spring");
    tab.answer(&run, Answer::Edit(edited.clone()));
    assert!(report(&run).tally().supported > 0);
    delete(&lab, &tab, wholly(&source));
    let texts: Vec<String> = run.state().drafts.versions.iter().map(|draft| draft.markdown()).collect();
    assert_eq!((texts, report(&run).tally().supported), (vec![PASTED.to_owned(), edited], 0));
    assert_eq!(traces(&lab, &tab, &RARE), [""; 0]);
}

#[test]
fn a_table_that_only_a_coder_saw_is_found_though_no_code_came_of_it() {
    let lab = Lab::new(1);
    let tab = lab.tab();
    lab.interfere(|call| match call.kind() {
        "plan" => call.say(call.script().replace("\"code\":false", "\"code\":true")),
        "program" => call.say("No."),
        _ => None,
    });
    add(&lab, OTHER);
    let run = tab.start(brief(QUESTION, own_files(options())));
    let source = add(&lab, PRIVATE);
    tab.finish(&run);
    assert!(!run.state().evidence.origins.contains_key(&source));
    assert_eq!(delete(&lab, &tab, wholly(&source)).runs, 1);
    assert_eq!(traces(&lab, &tab, &RARE), [""; 0]);
}

#[test]
fn a_document_that_is_gone_is_listed_until_the_runs_have_lost_it() {
    let lab = Lab::new(1);
    let (source, _) = (add(&lab, PRIVATE), add(&lab, OTHER));
    let tab = lab.tab();
    tab.start(brief(QUESTION, own_files(Options::default())));
    let listed = || Vec::from_iter(tab.run(tab.desk.deleted_documents()).unwrap());
    assert_eq!(listed(), []);
    tab.run(Library::new(lab.world.ports()).delete(&source)).unwrap();
    assert_eq!(listed(), [(source.clone(), PRIVATE.0.to_owned())]);
    delete(&lab, &tab, wholly(&source));
    assert_eq!(listed(), []);
}

#[test]
fn another_tab_that_holds_the_run_does_not_put_the_words_back() {
    let lab = Lab::new(1);
    let source = add(&lab, PRIVATE);
    let (tab, other) = (lab.tab(), lab.tab());
    let run = other.start(brief(QUESTION, own_files(options())));
    other.finish(&run);
    delete(&lab, &tab, wholly(&source));
    other.run(other.desk.wake());
    assert_eq!(traces(&lab, &other, &RARE), [""; 0]);
}

#[test]
fn a_run_that_cannot_be_read_is_reported_and_kept() {
    let lab = Lab::new(1);
    let source = add(&lab, PRIVATE);
    let id = lab.tab().start(brief(QUESTION, own_files(Options::default()))).id().to_owned();
    lab.world.storage.durable.apply(vec![Write::Put(format!("run/{id}/4"), "{broken".to_owned())]).unwrap();
    assert_eq!(delete(&lab, &lab.tab(), wholly(&source)), Loss { unreadable_runs: 1, ..Loss::default() });
}

#[test]
fn runs_from_format_1_lose_the_document_and_go_on() {
    let (lab, _) = format_1();
    let tab = lab.tab();
    let source = tab.run(Library::new(lab.world.ports()).list()).unwrap().documents.remove(0).origin.id;
    assert!(traces(&lab, &tab, &["heron"]).iter().any(|record| record.starts_with("run/")));
    let loss = delete(&lab, &tab, wholly(&source));
    assert!(loss.runs > 0 && loss.old_runs == loss.runs, "{loss:?}");
    assert_eq!(traces(&lab, &tab, &["heron"]), [""; 0]);
    for summary in tab.run(tab.desk.history()) {
        go_on(&tab, &tab.open(&summary.id));
    }
}

#[test]
fn a_follow_up_carries_nothing_of_a_document_whose_notes_were_unticked() {
    let lab = Lab::new(1);
    let source = add_private_document(&lab);
    let tab = lab.tab();
    let options = |sources| Options { sources, ..Options::default() };
    let both = options(vec![SourceKind::Samples, SourceKind::Documents]);
    let run = tab.start(brief("What will generate electricity from the tides?", both));
    let state = run.state();
    let private =
        state.evidence.numbered_notes().filter(|(_, note)| note.quotes.iter().any(|quote| quote.source == source));
    let unticked: Vec<u32> = private.map(|(number, _)| number).collect();
    assert!(!unticked.is_empty());
    tab.answer(&run, Answer::Notes(NoteChanges { unticked, ..NoteChanges::default() }, None));
    let next =
        tab.start(Brief { from: Some(run.id().to_owned()), ..brief(ONE_FACT, options(vec![SourceKind::Samples])) });
    let own = format!("run/{}", next.id());
    assert!(!traces(&lab, &tab, &["quillfeather", &source]).iter().any(|record| record.starts_with(&own)));
}
