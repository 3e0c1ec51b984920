//! A chat model as the judge: what it is sent, and how its reply is read.

use std::{collections::BTreeSet, fmt::Write};

use futures::FutureExt;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Authority, Case, Exhibit, Judge, Ruling, Rulings, Statement, examine};
use crate::{
    evidence::{clipped, one_line},
    model::{Chat, Client, ModelError, ModelInfo, Schema, Unwatched, read_json},
    ports::Pending,
    report::Verdict,
};

pub const SYSTEM: &str = include_str!("judge.txt");
/// How many sentences before each statement are shown, beside those that open the text.
pub const CONTEXT: usize = 12;
const OPENING: usize = 2;

const ASKED_AGAIN: &str = "Code could not verify your first answer on these. Point at the source sentences that do \
    give each thing in question, or show it in \"sums\", and copy into \"words\" the source words that carry the \
    sentence. If the source does not bear it out, it is a problem.";
const PART_OF_A_TABLE: &str = "Some tables are shown only in part. Set \"all_rows\" for a sentence that is about all \
    of a table's rows, as a total, a count or a superlative is.";

/// Problems come first, so that the model has looked for them before it passes anything.
#[derive(Deserialize, JsonSchema)]
struct Reply {
    #[serde(default)]
    problems: Vec<Problem>,
    #[serde(default)]
    supported: Vec<Pass>,
    #[serde(default)]
    no_claim: Vec<usize>,
}

#[derive(Deserialize, JsonSchema)]
struct Problem {
    n: usize,
    #[serde(default)]
    by: Vec<usize>,
    #[serde(default)]
    words: String,
    #[serde(default)]
    why: String,
    verdict: Fault,
    #[serde(default)]
    fix: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Fault {
    Partly,
    Contradicted,
    #[serde(other)]
    NotFound,
}

#[derive(Deserialize, JsonSchema)]
struct Pass {
    n: usize,
    #[serde(default)]
    by: Vec<usize>,
    #[serde(default)]
    sums: Vec<String>,
    #[serde(default)]
    words: String,
    #[serde(default)]
    all_rows: bool,
}

impl Case {
    fn is_asked_again(&self) -> bool {
        self.statements.iter().any(|statement| !statement.questions.is_empty())
    }

    fn has_part_of_a_table(&self) -> bool {
        self.exhibits.iter().any(|exhibit| exhibit.partly_read_table().is_some())
    }
}

/// A field that a case has no use for is left out, since the model would have to write it for every sentence.
pub fn schema(case: &Case) -> Schema {
    let mut schema = Schema::of::<Reply>("verdicts");
    for (field, is_needed) in [("words", case.is_asked_again()), ("all_rows", case.has_part_of_a_table())] {
        if !is_needed {
            schema.remove_field("/properties/supported/items", field);
        }
    }
    schema
}

pub fn reply_tokens(statements: usize) -> u32 {
    (200 + statements * 130) as u32
}

/// The sources come first, so that a provider can cache them from one call to the next.
pub fn prompt(case: &Case) -> String {
    let mut prompt = String::from("Source:\n");
    let mut last_heading = String::new();
    for (number, exhibit) in (1..).zip(&case.exhibits) {
        let heading = heading(exhibit);
        if heading != last_heading {
            writeln!(prompt, "# {}", one_line(&heading)).ok();
            last_heading = heading;
        }
        writeln!(prompt, "({number}) {}", one_line(&exhibit.quote.text)).ok();
    }
    if !case.subject.is_empty() {
        writeln!(prompt, "The text answers: {}", clipped(&case.subject, 300)).ok();
    }
    prompt.push_str("Text (a line that begins with \"…\" is only context):\n");
    let context =
        case.statements.iter().flat_map(|statement| statement.place.saturating_sub(CONTEXT)..=statement.place);
    for place in context.chain(0..OPENING).collect::<BTreeSet<_>>() {
        let statement = (1..).zip(&case.statements).find(|(_, statement)| statement.place == place);
        match (case.text.get(place), statement) {
            (Some(text), Some((number, statement))) => {
                writeln!(prompt, "S{number}: {}{}", one_line(text), asides(statement))
            }
            (Some(text), None) if case.statements.last().is_some_and(|last| place < last.place) => {
                writeln!(prompt, "… {}", clipped(text, 400))
            }
            _ => Ok(()),
        }
        .ok();
    }
    for (advice, applies) in [(PART_OF_A_TABLE, case.has_part_of_a_table()), (ASKED_AGAIN, case.is_asked_again())] {
        prompt.extend(applies.then(|| format!("{advice}\n")));
    }
    prompt
}

fn heading(exhibit: &Exhibit) -> String {
    match (exhibit.table, exhibit.authority) {
        (Some(table), _) => format!("{} (a table: {} of its {} rows)", exhibit.place(), table.rows_read, table.rows),
        (None, Authority::Person) => format!("{} (it overrules the other sources)", exhibit.place()),
        (None, _) => exhibit.place(),
    }
}

fn asides(statement: &Statement) -> String {
    let runs = statement
        .cited
        .chunk_by(|one, next| one + 1 == *next)
        .filter_map(|run| Some((run.first()? + 1, run.last()? + 1)));
    let runs: Vec<String> =
        runs.map(|(first, last)| if first == last { first.to_string() } else { format!("{first}-{last}") }).collect();
    let mut asides = String::new();
    if !runs.is_empty() {
        write!(asides, "\n  cites: {}", runs.join(", ")).ok();
    }
    for question in &statement.questions {
        write!(asides, "\n  in question: {}", one_line(question)).ok();
    }
    asides
}

/// The error is fit to show the model. A reply that skips, repeats or invents a number may have shifted every
/// verdict, so none of it is used.
pub fn read(case: &Case, text: &str) -> Result<Vec<Ruling>, String> {
    let Reply { problems, supported, no_claim } = read_json(text)?;
    let pointers = |by: Vec<usize>| {
        by.into_iter().filter_map(|number| number.checked_sub(1)).filter(|index| *index < case.exhibits.len()).collect()
    };
    let mut numbered = Vec::new();
    for Problem { n, by, words, why, verdict, fix } in problems {
        let verdict = match verdict {
            Fault::Partly => Verdict::Partly,
            Fault::Contradicted => Verdict::Contradicted,
            Fault::NotFound => Verdict::NotFound,
        };
        let (words, reason, correction) = (clipped(&words, 300), clipped(&why, 300), clipped(&fix, 2_000));
        numbered.push((n, Ruling { verdict, pointers: pointers(by), words, reason, correction, ..Ruling::default() }));
    }
    for Pass { n, by, sums, words, all_rows } in supported {
        let ruling = Ruling { verdict: Verdict::Supported, pointers: pointers(by), ..Ruling::default() };
        numbered.push((n, Ruling { workings: sums, words, spans_table: all_rows, ..ruling }));
    }
    numbered.extend(no_claim.into_iter().map(|n| (n, Ruling { verdict: Verdict::NoClaim, ..Ruling::default() })));
    numbered.sort_by_key(|(n, _)| *n);
    if !numbered.iter().map(|(n, _)| *n).eq(1..=case.statements.len()) {
        return Err(format!("each \"n\" from 1 to {} must be in exactly one list", case.statements.len()));
    }
    Ok(numbered.into_iter().map(|(_, ruling)| ruling).collect())
}

/// A model that is called outside any run, with no log and no cap.
struct Unlogged<'a> {
    client: &'a Client,
    model: &'a ModelInfo,
}

impl Judge for Unlogged<'_> {
    type Error = ModelError;

    fn rule<'a>(&'a self, case: &'a Case) -> Pending<'a, Result<Option<Rulings>, ModelError>> {
        async move {
            let chat = Chat {
                model: self.model.clone(),
                system: SYSTEM.trim_end().to_owned(),
                user: prompt(case),
                max_tokens: reply_tokens(case.statements.len()),
                temperature: Some(0.0),
                schema: Some(schema(case)),
                ..Chat::default()
            };
            let reply = self.client.chat(&chat, &Unwatched).await?;
            Ok(read(case, &reply.text).ok().map(|each| Rulings { judge: self.model.id.clone(), each }))
        }
        .boxed_local()
    }
}

/// A model's verdict on one claim, asked for and verified as in a run. For scoring a model as the judge.
pub async fn judge_alone(
    client: &Client,
    model: &ModelInfo,
    claim: &str,
    evidence: &str,
) -> Result<Verdict, ModelError> {
    let sentences = crate::evidence::split_sentences(evidence);
    let passages: Vec<&str> = sentences.into_iter().filter_map(|range| evidence.get(range)).collect();
    let checks = examine(&Unlogged { client, model }, &Case::single(claim, &passages)).await?;
    Ok(checks.into_iter().flatten().next().unwrap_or_default().verdict)
}
