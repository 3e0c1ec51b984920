//! Feeds mutated real inputs to each parser that we wrote. None may panic or hang.
//! `FOOTNOTE_FUZZ_SECONDS=600` runs each for that long from a fresh seed, in place of a short seeded run.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::{Instant, SystemTime, UNIX_EPOCH},
};

use fastrand::Rng;
use footnote::{
    evidence::{Origin, read_html},
    model::{Chat, Client, Endpoint, Unwatched, read_items, read_json},
    report::{self, Report},
    research::{Options, timeline},
    verify::inspect,
};
use futures::FutureExt;
use serde_json::Value;

use crate::{
    lab::*,
    stand_ins::exchange::Request,
    support::{HttpReply, World},
};

const SPLINTERS: [&str; 40] = [
    "{",
    "}",
    "[",
    "]",
    "\"",
    "\\",
    "\\u",
    "\\ud800",
    ":",
    ",",
    "null",
    "-1",
    "1e999",
    "18446744073709551615",
    "0",
    "\n\n",
    "\r",
    "data: ",
    "<think>",
    "</think>",
    "```",
    "[1]",
    "[= 1/0]",
    "[2-99999]",
    "$$",
    "\\(",
    "|",
    "> ",
    "- ",
    "<table>",
    "</td>",
    "<tr>",
    " rowspan=\"999\"",
    "<sup class=\"reference\">",
    "<math>",
    "&#x",
    "é",
    "潮。",
    "\u{feff}",
    "🌊",
];

fn mutate(random: &mut Rng, corpus: &[String]) -> Vec<u8> {
    let mut bytes = corpus[random.usize(..corpus.len())].clone().into_bytes();
    for _ in 0..1 << random.u8(..5) {
        let start = random.usize(..=bytes.len());
        let longest = 1 << random.u8(..8);
        let end = (start + random.usize(..longest)).min(bytes.len());
        let other = corpus[random.usize(..corpus.len())].as_bytes();
        let (range, new) = match random.u8(..7) {
            0 => (start..end, Vec::new()),
            1 => (start..start, bytes[start..end].repeat(random.usize(1..40))),
            2 => (start..end, other.iter().skip(random.usize(..other.len())).take(longest).copied().collect()),
            3 => (start..(start + 1).min(bytes.len()), vec![random.u8(..)]),
            4 => {
                // A changed digit leaves JSON valid, and so reaches the code behind the parser.
                let digit = (start..bytes.len()).find(|index| bytes[*index].is_ascii_digit());
                digit.map_or((0..0, Vec::new()), |at| {
                    (at..at + 1, ["0", "7", "99", "4294967295"][random.usize(..4)].into())
                })
            }
            _ => (start..start, SPLINTERS[random.usize(..SPLINTERS.len())].into()),
        };
        bytes.splice(range, new);
    }
    bytes
}

fn fuzz(name: &str, corpus: &[String], quick_inputs: u64, parse: impl Fn(&[u8])) {
    let seconds: Option<u64> = std::env::var("FOOTNOTE_FUZZ_SECONDS").ok().map(|seconds| seconds.parse().unwrap());
    let first = seconds.map_or(0, |_| SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_micros() as u64);
    let started = Instant::now();
    let seeds = (first..)
        .take_while(|seed| seconds.map_or(*seed < quick_inputs, |seconds| started.elapsed().as_secs() < seconds));
    let tried = seeds.map(|seed| {
        let input = mutate(&mut Rng::with_seed(seed), corpus);
        let is_sound = catch_unwind(AssertUnwindSafe(|| parse(&input))).is_ok();
        assert!(is_sound, "{name}, seed {seed}: {:?}", String::from_utf8_lossy(&input));
    });
    println!("{name}: {} inputs", tried.count());
}

/// The calls of a run that uses every agent.
fn recorded_calls() -> Vec<Call> {
    let lab = Lab::new(1);
    let tab = lab.tab();
    tab.finish(&tab.start(brief(CITIES, Options { critic: true, ..options() })));
    [lab.calls("any"), lab.calls("")].into_iter().flatten().collect()
}

#[test]
fn streams() {
    let stream = |call: &Call| {
        Some(
            call.say(format!("<think>hm</think>{}", &call.script()[..20]))?
                .chunks
                .into_iter()
                .flat_map(|chunk| chunk.1)
                .collect(),
        )
    };
    let calls = recorded_calls();
    let corpus: Vec<String> = calls
        .iter()
        .filter(|call| !call.kind().is_empty())
        .filter_map(stream)
        .map(|bytes| String::from_utf8(bytes).unwrap())
        .collect();
    fuzz("streams", &corpus, 200, |input| {
        let world = World::new(1);
        world.network.serve_in_turn([HttpReply::new(200, input).split(1, 300), HttpReply::new(401, "")]);
        let client = Client::new(world.ports(), Endpoint::parse(Endpoint::OPENROUTER).unwrap(), None, 1);
        world.run(client.chat(&Chat { model: model("stand-in"), max_tokens: 99, ..Chat::default() }, &Unwatched)).ok();
    });
}

#[test]
fn model_json() {
    let corpus: Vec<String> =
        recorded_calls().iter().map(|call| format!("Here:\n```json\n{}\n```", call.script())).collect();
    fuzz("model JSON", &corpus, 500, |input| {
        let text = String::from_utf8_lossy(input);
        read_json::<Value>(&text).ok();
        for field in ["steps", "notes"] {
            read_items::<Value>(&text, field);
        }
    });
}

#[test]
fn citations() {
    let mut corpus: Vec<String> =
        recorded_calls().iter().filter(|call| call.kind() == "report").map(Call::script).collect();
    corpus.push("It took 8 years [1, 2][= 1969 - 1961]. On 3 May 2001, $x_1$ cost $1.2 million 【3】.\n\n| A | B |\n|-|-|\n| 1 | 2 [4] |\n\n1. One\n   - \\[y\\]".to_owned());
    fuzz("citations", &corpus, 300, |input| {
        let text = String::from_utf8_lossy(input);
        let blocks = report::parse(&text);
        for claim in report::claims(&blocks) {
            inspect(&claim.text, &[&text[claim.range.clone()], "In 1961 and 1969."], claim.working.as_deref());
        }
        Report::assemble(Default::default(), blocks, &|_| vec![Default::default()]).plain_text();
    });
}

#[test]
fn article_html() {
    let page = |call: &Call| {
        let reply =
            Lab::new(1).stand_ins.borrow_mut().answer(&Request::new("GET", &call.url, Vec::new(), String::new()));
        Some(serde_json::from_str::<Value>(&reply.chunks.first()?.bytes).ok()?["parse"]["text"].as_str()?.to_owned())
    };
    let corpus: Vec<String> = recorded_calls().iter().filter_map(page).collect();
    fuzz("article HTML", &corpus, 60, |input| {
        let document = read_html(&String::from_utf8_lossy(input), Origin::default(), &|| async {}.boxed_local())
            .now_or_never()
            .unwrap();
        assert!(document.sentences.iter().all(|sentence| sentence.section < document.sections.len()));
    });
}

#[test]
fn imports() {
    let tab = Lab::new(1).tab();
    let run = tab.ask(CITIES);
    let waiting = tab.run(tab.desk.export(run.id())).unwrap().json;
    tab.finish(&run);
    fuzz("imports", &[waiting, tab.run(tab.desk.export(run.id())).unwrap().json], 40, |input| {
        let lab = Lab::new(1);
        let tab = lab.tab();
        for id in tab.run(tab.desk.import(&String::from_utf8_lossy(input))).unwrap_or_default().runs {
            let Ok(run) = tab.run(tab.desk.open(&id)) else { continue };
            tab.run(tab.rested(&run));
            assert_eq!(lab.world.network.count(), 0);
            let state = run.state();
            timeline(&run.log(), &state);
            (0..state.drafts.versions.len()).for_each(|version| drop(state.report(version)));
            if let Some((opening, _)) = run.gates().first() {
                tab.run(run.answer(opening, footnote::research::Answer::Approve)).ok();
                tab.run(tab.rested(&run));
            }
        }
    });
}
