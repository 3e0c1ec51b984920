//! Times reading and ranking a page, and the same page made ten times as long.

use std::{
    cell::Cell,
    collections::BTreeSet,
    path::Path,
    rc::Rc,
    time::{Duration, Instant},
};

use footnote::evidence::{Origin, Want, choose_passages, read_html};
use futures::FutureExt;

use super::input::read_text;

const RUNS: usize = 7;
const QUESTION: &str = "Which city had the largest population in the census, and when was it founded?";

pub fn run(file: &Path) -> Result<(), String> {
    let html = read_text(file)?;
    let mut totals = Vec::new();
    for html in [html.clone(), html.repeat(10)] {
        let runs: Vec<_> = (0..RUNS).filter_map(|_| time(&html).now_or_never()).collect();
        let total = runs.iter().map(|run| run.total).min().unwrap_or_default();
        let stretch = runs.iter().map(|run| run.longest_stretch).min().unwrap_or_default();
        let sentences = runs.first().map_or(0, |run| run.sentences);
        if sentences == 0 {
            return Err(format!("no text was read from {} at {} bytes; try another page", file.display(), html.len()));
        }
        println!("{} bytes, {sentences} sentences: {total:.1?}, at most {stretch:.1?} between pauses", html.len());
        totals.push(total);
    }
    if let [once, ten_times] = totals.as_slice() {
        println!("ratio={:.1}", ten_times.div_duration_f64(*once));
    }
    Ok(())
}

struct Timing {
    total: Duration,
    longest_stretch: Duration,
    sentences: usize,
}

async fn time(html: &str) -> Timing {
    let start = Instant::now();
    let (paused, longest) = (Cell::new(start), Cell::new(Duration::ZERO));
    let pause = || {
        longest.set(longest.get().max(paused.replace(Instant::now()).elapsed()));
        async {}.boxed_local()
    };
    let document = Rc::new(read_html(html, Origin::default(), &pause).await);
    let want = Want { question: QUESTION, terms: "", budget: 6_000, table_budget: 12_000, skip: &BTreeSet::new() };
    std::hint::black_box(choose_passages(std::slice::from_ref(&document), &want, &pause).await);
    pause().await;
    Timing { total: start.elapsed(), longest_stretch: longest.get(), sentences: document.sentences.len() }
}
