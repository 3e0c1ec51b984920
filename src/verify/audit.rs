//! Holds a judge to account. What it points at must exist, and must bear out each figure, date and quotation.

use std::collections::BTreeSet;

use super::{
    Authority, Case, Doubt, Exhibit, Judge, RulesJudge, Ruling, Statement,
    case::passages,
    rules::{FirstWord, is_quoted, unexplained, unseen_names},
};
use crate::{
    evidence::{best_matches, shared_wording},
    report::{Check, Verdict},
};

/// More pointers than this, table rows aside, would find any figure somewhere.
const MOST_POINTERS: usize = 8;
/// Below this share of common words, the judge must quote the words that carry the sentence.
const LEAST_SHARED: f32 = 0.2;
const FEWEST_QUOTED_LETTERS: usize = 12;
/// The closest sentences that a judge is shown when it is asked again.
const SUGGESTIONS: usize = 6;

/// A verdict for each statement, or `None` where the judge gave none. A ruling that code cannot verify is put to the
/// judge once more, with the questions that it raised, and is doubtful if it still cannot be verified.
pub async fn examine<J: Judge>(judge: &J, case: &Case) -> Result<Vec<Option<Check>>, J::Error> {
    let Some(first) = judge.rule(case).await? else { return Ok(vec![None; case.statements.len()]) };
    let mut checks = Vec::new();
    let mut questioned = Vec::new();
    for ((statement, ruling), names) in case.statements.iter().zip(&first.each).zip(names_in_question(case)) {
        // A name may be the source's under another form, so the judge's second answer settles it.
        let names = if ruling.verdict == Verdict::Supported { names } else { Vec::new() };
        let (check, questions) = audit(case, statement, ruling, &first.judge, names);
        if !questions.is_empty() {
            let statement = Statement { cited: ruling.pointers.clone(), questions, ..statement.clone() };
            questioned.push((checks.len(), statement));
        }
        checks.push(Some(check));
    }
    if questioned.is_empty() {
        return Ok(checks);
    }
    let again = narrowed(case, questioned.iter().map(|(_, statement)| statement.clone()).collect());
    if let Some(second) = judge.rule(&again).await? {
        for (((index, _), statement), ruling) in questioned.iter().zip(&again.statements).zip(&second.each) {
            if let Some(check) = checks.get_mut(*index) {
                *check = Some(audit(&again, statement, ruling, &second.judge, Vec::new()).0);
            }
        }
    }
    Ok(checks)
}

fn names_in_question(case: &Case) -> Vec<Vec<String>> {
    let sentences: Vec<&str> = case.statements.iter().map(|statement| case.sentence(statement)).collect();
    let exhibits =
        case.exhibits.iter().flat_map(|exhibit| [&exhibit.title, &exhibit.quote.section, &exhibit.quote.text]);
    let shown: String = exhibits.chain([&case.subject]).map(String::as_str).collect();
    unseen_names(&sentences, FirstWord::Skipped, &shown, &case.read)
}

/// The case with only the exhibits that bear on these statements.
fn narrowed(case: &Case, mut statements: Vec<Statement>) -> Case {
    let texts: Vec<&str> = case.exhibits.iter().map(|exhibit| exhibit.quote.text.as_str()).collect();
    let mut kept = BTreeSet::new();
    for statement in &statements {
        let closest = best_matches(case.sentence(statement), &texts).into_iter().take(SUGGESTIONS);
        for index in statement.cited.iter().copied().chain(closest.map(|(index, _)| index)) {
            kept.extend(index.saturating_sub(1)..index.saturating_add(2).min(texts.len()));
        }
    }
    // A table stays whole, or what is said of its rows would no longer be true.
    let table_of = |exhibit: &Exhibit| exhibit.table.map(|read| (exhibit.quote.source.clone(), read.table));
    let tables: BTreeSet<_> = kept.iter().filter_map(|index| table_of(case.exhibits.get(*index)?)).collect();
    let is_row =
        |index: &usize| case.exhibits.get(*index).and_then(table_of).is_some_and(|table| tables.contains(&table));
    kept.extend((0..texts.len()).filter(is_row));

    let kept: Vec<usize> = kept.into_iter().collect();
    for statement in &mut statements {
        statement.cited = statement.cited.iter().filter_map(|index| kept.binary_search(index).ok()).collect();
    }
    let exhibits = case.exhibits_at(&kept).cloned().collect();
    Case { exhibits, statements, subject: case.subject.clone(), text: case.text.clone(), read: case.read.clone() }
}

/// The verdict, and what keeps it from being the judge's own.
fn audit(case: &Case, statement: &Statement, ruling: &Ruling, judge: &str, names: Vec<String>) -> (Check, Vec<String>) {
    let pointers: Vec<usize> = ruling.pointers.iter().copied().collect::<BTreeSet<_>>().into_iter().collect();
    let pointed: Vec<&Exhibit> = case.exhibits_at(&pointers).collect();
    let audit =
        Audit { sentence: case.sentence(statement), passages: passages(pointed.iter().copied()), pointed, ruling };
    let mut check = Check {
        verdict: ruling.verdict,
        reason: ruling.reason.clone(),
        judge: judge.to_owned(),
        basis: audit.pointed.iter().map(|exhibit| exhibit.quote.clone()).collect(),
        ..Check::default()
    };
    let mut questions = match ruling.verdict {
        Verdict::Supported => audit.support(statement, &mut check),
        Verdict::Contradicted => audit.contradiction(&mut check),
        Verdict::NoClaim => figures_in_no_claim(case, audit.sentence),
        _ => Vec::new(),
    };
    questions.extend(names.iter().map(|name| format!("The name “{name}” is not in the source sentences.")));
    if check.verdict.needs_a_look() {
        check.correction = audit.correction();
    }
    if !questions.is_empty() {
        (check.verdict, check.reason, check.judge) =
            (Verdict::Doubtful, questions.join(" "), RulesJudge::NAME.to_owned());
    }
    (check, questions)
}

/// A sentence that gives a figure of its own states a fact, whatever the judge calls it.
fn figures_in_no_claim(case: &Case, sentence: &str) -> Vec<String> {
    let passages = passages(case.exhibits.iter());
    let known: Vec<&str> = passages.iter().chain([&case.subject]).map(String::as_str).collect();
    if !sentence.contains(char::is_numeric) {
        return Vec::new();
    }
    let doubts = unexplained(sentence, &known, &[]).doubts;
    doubts.iter().filter(|doubt| matches!(doubt, Doubt::Figure(_) | Doubt::Date(_))).map(Doubt::to_string).collect()
}

struct Audit<'a> {
    sentence: &'a str,
    ruling: &'a Ruling,
    pointed: Vec<&'a Exhibit>,
    passages: Vec<String>,
}

impl Audit<'_> {
    fn passages(&self) -> Vec<&str> {
        self.passages.iter().map(String::as_str).collect()
    }

    fn quotes_the_source(&self) -> bool {
        is_quoted(&self.ruling.words, &self.passages.join(" "))
    }

    fn support(&self, statement: &Statement, check: &mut Check) -> Vec<String> {
        if self.pointed.is_empty() {
            return vec!["No source sentence was pointed at for it.".to_owned()];
        } else if self.pointed.iter().filter(|exhibit| exhibit.table.is_none()).count() > MOST_POINTERS {
            return vec![format!("More than {MOST_POINTERS} source sentences were pointed at for it.")];
        }
        let workings: Vec<&str> = statement.working.iter().chain(&self.ruling.workings).map(String::as_str).collect();
        let mut found = unexplained(&statement.outer_marks.around(self.sentence), &self.passages(), &workings);
        // The rules only guess what a figure belongs to. The judge settles that by quoting the figure in its place.
        let is_placed = |figure: &str| self.quotes_the_source() && self.ruling.words.contains(figure);
        found.doubts.retain(|doubt| !matches!(doubt, Doubt::Misplaced(figure) if is_placed(figure)));
        let mut questions: Vec<String> = found.doubts.iter().map(Doubt::to_string).collect();
        let is_apart =
            shared_wording(self.sentence, &self.passages.join(" ")).is_some_and(|share| share < LEAST_SHARED);
        let is_shown = self.quotes_the_source() && self.ruling.words.chars().count() >= FEWEST_QUOTED_LETTERS;
        if is_apart && !is_shown && found.workings.is_empty() {
            questions.push("It shares almost no words with the passage that is said to carry it.".to_owned());
        }

        let rests_on = |authority| self.pointed.iter().any(|exhibit| exhibit.authority == authority);
        let unread =
            self.pointed.iter().find_map(|exhibit| exhibit.partly_read_table()).filter(|_| self.ruling.spans_table);
        (check.verdict, check.reason) = if rests_on(Authority::Nothing) {
            (Verdict::NotFound, "It rests on the output of code that read no source.".to_owned())
        } else if let Some(table) = unread {
            (Verdict::Partly, format!("Only {} of the table's {} rows were read.", table.rows_read, table.rows))
        } else if rests_on(Authority::Person) {
            (Verdict::Yours, String::new())
        } else if !found.arithmetic().is_empty() {
            (Verdict::Inferred, format!("Recomputed: {}", found.arithmetic().join("; ")))
        } else if statement.working.is_some() {
            (Verdict::Inferred, String::new())
        } else {
            (Verdict::Supported, String::new())
        };
        questions
    }

    fn contradiction(&self, check: &mut Check) -> Vec<String> {
        if self.pointed.is_empty() || !self.quotes_the_source() {
            return vec!["It was called contradicted, but the words given for that are not in the passage.".to_owned()];
        }
        check.reason =
            format!("The source says “{}”. {}", self.ruling.words.trim(), self.ruling.reason).trim().to_owned();
        Vec::new()
    }

    /// A correction may keep the sentence's own figures, and take new ones only from the passages.
    fn correction(&self) -> String {
        let correction = self.ruling.correction.trim();
        let known: Vec<&str> = self.passages().into_iter().chain([self.sentence]).collect();
        let is_sound = !self.pointed.is_empty() && unexplained(correction, &known, &[]).doubts.is_empty();
        if is_sound && correction != self.sentence { correction.to_owned() } else { String::new() }
    }
}
