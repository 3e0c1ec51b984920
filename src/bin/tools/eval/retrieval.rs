//! Measures the ranker on questions with known answers, beside plain BM25 over paragraphs.

use std::{
    collections::{BTreeSet, HashMap},
    path::Path,
    rc::Rc,
};

use footnote::evidence::{DocumentBuilder, Origin, Passage, SentenceIndex, Want, one_line, terms};
use futures::FutureExt;
use serde::Deserialize;

use super::input::{read_text, share};

const BUDGET: usize = 1_500;

#[derive(Deserialize)]
struct Squad {
    data: Vec<Article>,
}

#[derive(Deserialize)]
struct Article {
    #[serde(default)]
    title: String,
    paragraphs: Vec<Paragraph>,
}

#[derive(Deserialize)]
struct Paragraph {
    context: String,
    qas: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    question: String,
    answers: Vec<Answer>,
}

#[derive(Deserialize)]
struct Answer {
    text: String,
}

#[derive(Default)]
struct Hits {
    questions: usize,
    opening: usize,
    baseline: usize,
    ranker: usize,
    /// Hits in the very paragraph that the question was written about.
    in_place: usize,
}

pub fn run(file: &Path, pool: bool) -> Result<(), String> {
    let squad: Squad = serde_json::from_str(&read_text(file)?)
        .map_err(|error| format!("{} is not in SQuAD's format: {error}", file.display()))?;
    let mut articles = squad.data;
    if pool {
        let paragraphs = articles.into_iter().flat_map(|article| article.paragraphs).collect();
        articles = vec![Article { title: String::new(), paragraphs }];
    }
    let mut hits = Hits::default();
    for article in &articles {
        measure(article, &mut hits).now_or_never().ok_or("the ranker waited for something")?;
    }
    if hits.questions == 0 {
        return Err(format!("{} has no question with an answer", file.display()));
    }
    println!("{} questions, {BUDGET} characters chosen for each", hits.questions);
    for (name, hit) in [
        ("the opening", hits.opening),
        ("BM25 on paragraphs", hits.baseline),
        ("Footnote, in the question's own paragraph", hits.in_place),
        ("Footnote", hits.ranker),
    ] {
        println!("{name}: {:.2}%, {} misses", 100.0 * share(hit, hits.questions), hits.questions - hit);
    }
    println!("hit_rate={:.3}", share(hits.ranker, hits.questions));
    Ok(())
}

async fn measure(article: &Article, hits: &mut Hits) {
    let mut builder = DocumentBuilder::new(Origin { title: article.title.replace('_', " "), ..Origin::default() });
    for paragraph in &article.paragraphs {
        builder.paragraph(&paragraph.context);
    }
    let documents = [Rc::new(builder.finish())];
    let pause = || async {}.boxed_local();
    let shelf = SentenceIndex::new(&documents, &pause).await;
    let baseline = Baseline::new(&article.paragraphs);
    let opening = one_line(&within_budget(article.paragraphs.iter()));
    for paragraph in &article.paragraphs {
        let context = one_line(&paragraph.context);
        for Question { question, answers } in paragraph.qas.iter().filter(|question| !question.answers.is_empty()) {
            let answered = |text: &str| answers.iter().any(|answer| text.contains(&one_line(&answer.text)));
            let want = Want { question, terms: "", budget: BUDGET, table_budget: 0, skip: &BTreeSet::new() };
            let runs = runs(&shelf.choose(&want, &pause).await);
            let in_place = |run: &Vec<String>| -> String {
                run.iter().filter(|s| context.contains(s.trim_end())).cloned().collect()
            };
            hits.questions += 1;
            hits.opening += usize::from(answered(&opening));
            hits.baseline += usize::from(answered(&one_line(&baseline.choose(question))));
            hits.ranker += usize::from(runs.iter().any(|run| answered(&run.concat())));
            hits.in_place += usize::from(runs.iter().any(|run| answered(&in_place(run))));
        }
    }
}

/// The stretches of consecutive sentences. An answer may run across sentences, but not across a gap.
fn runs(passages: &[Passage]) -> Vec<Vec<String>> {
    let runs = passages.iter().flat_map(|passage| passage.sentences.chunk_by(|a, b| a.0 + 1 == b.0));
    runs.map(|run| run.iter().map(|(_, text)| one_line(text) + " ").collect()).collect()
}

fn within_budget<'a>(paragraphs: impl Iterator<Item = &'a Paragraph>) -> String {
    paragraphs.flat_map(|paragraph| paragraph.context.chars().chain([' '])).take(BUDGET).collect()
}

/// BM25 (k1 = 1.2, b = 0.75) over whole paragraphs, with the ranker's own tokens.
struct Baseline<'a> {
    paragraphs: &'a [Paragraph],
    /// For each term, its score in each paragraph that has it, before rarity is counted.
    postings: HashMap<String, Vec<(usize, f64)>>,
}

impl<'a> Baseline<'a> {
    fn new(paragraphs: &'a [Paragraph]) -> Self {
        let texts: Vec<Vec<String>> = paragraphs.iter().map(|paragraph| terms(&paragraph.context)).collect();
        let average = share(texts.iter().map(Vec::len).sum(), texts.len());
        let mut postings: HashMap<String, Vec<_>> = HashMap::new();
        for (number, mut text) in texts.into_iter().enumerate() {
            let damping = 1.2 * (0.25 + 0.75 * text.len() as f64 / average);
            text.sort();
            for uses in text.chunk_by(|a, b| a == b) {
                let (term, count) = (uses.first().cloned().unwrap_or_default(), uses.len() as f64);
                postings.entry(term).or_default().push((number, count * 2.2 / (count + damping)));
            }
        }
        Self { paragraphs, postings }
    }

    /// The best paragraphs, the last of them cut off at the budget.
    fn choose(&self, question: &str) -> String {
        let mut scored: Vec<(f64, &Paragraph)> = self.paragraphs.iter().map(|paragraph| (0.0, paragraph)).collect();
        for found in terms(question).iter().filter_map(|term| self.postings.get(term)) {
            let rarity = (1.0 + ((self.paragraphs.len() - found.len()) as f64 + 0.5) / (found.len() as f64 + 0.5)).ln();
            for (number, score) in found {
                if let Some(entry) = scored.get_mut(*number) {
                    entry.0 += rarity * score;
                }
            }
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        within_budget(scored.into_iter().map(|entry| entry.1))
    }
}
