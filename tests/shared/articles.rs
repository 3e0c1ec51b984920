//! Reads every recorded Wikipedia page.

use std::{collections::BTreeSet, fs, io::read_to_string, path::Path, rc::Rc};

use flate2::read::GzDecoder;
use footnote::evidence::{
    Document, MAX_SENTENCE_CHARS, Origin, Passage, SentenceKind, Want, choose_passages, read_html,
};
use futures::FutureExt;
use serde_json::Value;

const PAGES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data/wikipedia");

fn read(file: &str, title: &str) -> Document {
    let path = Path::new(PAGES).join(file);
    let opened = fs::File::open(&path).unwrap();
    let text = if file.ends_with(".gz") { read_to_string(GzDecoder::new(opened)) } else { read_to_string(opened) };
    let html = if file.ends_with(".json") { html_of_reply(&text.unwrap()) } else { text.unwrap() };
    let origin = Origin { title: title.into(), ..Origin::default() };
    read_html(&html, origin, &|| async {}.boxed_local()).now_or_never().unwrap()
}

fn html_of_reply(reply: &str) -> String {
    let reply: Value = serde_json::from_str(reply).unwrap();
    let section = |section: &Value| {
        let text = |key: &str| section[key].as_str().unwrap_or_default();
        format!("<h2>{}</h2>{}", text("line"), text("text"))
    };
    match reply["mobileview"]["sections"].as_array() {
        Some(sections) => sections.iter().map(section).collect(),
        None => reply["parse"]["text"].as_str().unwrap().to_owned(),
    }
}

fn ask(file: &str, title: &str, question: &str) -> Vec<Passage> {
    let want = Want { question, terms: "", budget: 1_500, table_budget: 40_000, skip: &BTreeSet::new() };
    choose_passages(&[Rc::new(read(file, title))], &want, &|| async {}.boxed_local()).now_or_never().unwrap()
}

#[test]
fn every_page_is_read_with_what_its_index_entry_lists_and_no_markup() {
    let index = fs::read_to_string(Path::new(PAGES).join("index.tsv")).unwrap();
    let mut faults = Vec::new();
    let pages: Vec<Vec<&str>> = index.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert!(pages.len() >= 42);
    for page in pages {
        let (file, title, form, has) = (page[0], page[2], page[3], page[4]);
        let document = read(file, title);
        let has_kind = |kind| document.sentences.iter().any(|sentence| sentence.kind == kind);
        let has_text = |text| document.sentences.iter().any(|sentence| sentence.text.contains(text));
        let mut require = |what: &str, holds: bool| faults.extend((!holds).then(|| format!("{file}: {what}")));
        require("prose", has_kind(SentenceKind::Prose));
        require("links", !document.links.is_empty());
        require("disambiguation", document.disambiguation == (form == "disambiguation"));
        require("infobox", !has.contains("infobox") || has_kind(SentenceKind::Fact));
        require("table", !has.contains("table") || !document.tables.is_empty() || has_kind(SentenceKind::Fact));
        require("maths", !has.contains("maths") || has_text("\\("));
        for debris in
            ["</", "&amp;", "&nbsp;", "mw-parser-output", "[edit]", ".[1]", "[citation needed]", "{\\displaystyle"]
        {
            require(debris, !has_text(debris));
        }
        require(
            "length",
            document.sentences.iter().all(|sentence| sentence.text.chars().count() <= MAX_SENTENCE_CHARS),
        );
        let mut references = document.sentences.iter().flat_map(|sentence| &sentence.references);
        require("addresses", references.all(|link| link.url.starts_with("http")));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_same_article_in_two_forms_has_the_same_prose() {
    for name in ["de.Schweden", "en.Game_of_Thrones_season_7", "en.Nocturnality", "en.Quadratic_equation", "he.Israel"]
    {
        let prose = |file: String| -> BTreeSet<String> {
            let sentences = read(&file, "").sentences.into_iter();
            sentences.filter(|sentence| sentence.kind == SentenceKind::Prose).map(|sentence| sentence.text).collect()
        };
        let (new, old) =
            (prose(format!("html/mobile-html/{name}.html")), prose(format!("html/mobileview/{name}.json")));
        let shared = new.intersection(&old).count();
        assert!(shared * 10 >= new.len().max(old.len()) * 9, "{name}: {shared} of {} and {}", new.len(), old.len());
    }
}

#[test]
fn sentences_keep_the_outside_works_that_they_cite() {
    for file in ["html/parsoid/en.Dog.html", "html/action-parse/en.Cat.html", "html/site/en.Mozilla.html"] {
        let sentences = read(file, "").sentences;
        let citing = sentences.iter().filter(|sentence| !sentence.references.is_empty()).count();
        assert!(citing * 4 > sentences.len(), "{file}: {citing} of {}", sentences.len());
    }
}

#[test]
fn answers_are_found_in_prose_infoboxes_and_tables() {
    for (file, title, question, answer) in [
        ("parsoid/en.United_States.html.gz", "United States", "What is the calling code of the United States?", "+1"),
        ("parsoid/en.United_States.html.gz", "United States", "When was Alaska purchased from Russia?", "1867"),
        ("mobile-html/en.Barack_Obama.html", "Barack Obama", "Who was Obama's vice president?", "Biden"),
        ("mobile-html/en.Barack_Obama.html", "Barack Obama", "Where was Barack Obama born?", "Honolulu"),
        ("mobile-html/en.Game_of_Thrones_season_7.html", "Game of Thrones", "Who directed Dragonstone?", "Podeswa"),
        ("action-parse/de.Lewisit.json", "Lewisit", "Welchen Siedepunkt hat Lewisit?", "196,6"),
        ("mobile-html/ja.United_States.html", "アメリカ合衆国", "アメリカ合衆国の首都はどこですか", "ワシントン"),
    ] {
        let passages = ask(&format!("html/{file}"), title, question);
        assert!(passages.iter().flat_map(Passage::quotes).any(|quote| quote.text.contains(answer)), "{question}");
    }
}

#[test]
fn a_count_reads_the_whole_list() {
    let (file, title) = ("html/site/en.List_of_films_featuring_time_loops.html", "List of films featuring time loops");
    let table = ask(file, title, "How many films feature time loops?")[0].table.unwrap();
    let rows = read(file, title).tables[0].rows.len();
    assert!(rows > 60);
    assert_eq!((table.rows, table.rows_read), (rows, rows));
}
