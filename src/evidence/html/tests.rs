use futures::FutureExt;
use proptest::prelude::*;

use crate::evidence::{
    tests::{no_pause, seeded, texts, texts_of},
    *,
};

fn read_as(kind: SourceKind, html: &str) -> Document {
    read_html(html, Origin { kind, ..Origin::default() }, &no_pause).now_or_never().unwrap()
}

fn read(html: &str) -> Document {
    read_as(SourceKind::Wiki, html)
}

#[test]
fn an_article_keeps_its_text_and_loses_its_furniture() {
    let document = read(
        r##"<div class="hatnote">For the ship, see Tern.</div><style>p { color: red }</style>
        <p><a href="/wiki/Skarn_Bay" title="Skarn Bay">Skarn</a> covers 10<sup>6</sup>&nbsp;m<sup>2</sup>.<sup
        class="reference"><a href="#cite_note-a">[1]</a></sup> It floods<span style="display:none">0042</span>.<sup
        class="reference"><a href="#cite_note-b">[2]</a></sup><sup class="mw-ref"><a href="./Skarn#cite_note-c">[3]</a></sup>
        <div class="mw-heading mw-heading2"><h2 id="Past">Past</h2><span class="mw-editsection">[edit]</span></div>
        <figure><a href="/wiki/File:Quay.png" title="File:Quay.png"><img></a><figcaption>The quay</figcaption></figure>
        <h3><span id="old"></span><span class="mw-headline" id="Wars">Wars</span></h3><ul><li>First<ul><li>Siege</ul><li>Second</ul>
        <h2>References</h2><ul><li><cite id="CITEREFVaro"><a href="//books.example/1">Varo, Floods</a></cite></ul>
        <ol class="references"><li id="cite_note-a"><a href="https://survey.example/">Survey</a>, 1990.
        <li id="cite_note-b"><a href="#CITEREFVaro">Varo</a>, p. 3<li id="cite_note-c"><a href="javascript:go()">Bad</a></ol>"##,
    );
    assert_eq!(texts(&document), ["Skarn covers 10⁶ m².", "It floods.", "The quay", "First", "Siege", "Second"]);
    let link = |text: &str, url: &str| [Link { text: text.into(), url: url.into() }];
    assert_eq!(document.sentences[0].references, link("Survey, 1990.", "https://survey.example/"));
    assert_eq!(document.sentences[1].references, link("Varo, Floods", "https://books.example/1"));
    assert_eq!(document.sections[1].anchor.as_deref(), Some("Past"));
    assert_eq!(document.sections[2], Section { heading: "Past › Wars".into(), anchor: Some("Wars".into()) });
    assert_eq!(document.links, ["Skarn Bay"]);
    assert!(!document.disambiguation);
}

#[test]
fn every_row_has_the_cells_and_headers_that_span_into_it() {
    let document = read(
        r#"<table><caption>Ports</caption><tr><th rowspan=2>Coast<th rowspan=2>Port<th colspan=2>Ships<tr><th>1990<th>2000
        <tr><td rowspan=2>North<td>Skarn<td>4<td rowspan=2>9<tr><td>Orle<br>Harbour
        <tr><th colspan=4>Closed ports<tr><td>South<td>Vey<td colspan=2><img alt="None"></table>"#,
    );
    let expected = [
        "Ports",
        "Coast: North; Port: Skarn; Ships 1990: 4; Ships 2000: 9",
        "Coast: North; Port: Orle, Harbour; Ships 2000: 9",
        "Closed ports",
        "Coast: South; Port: Vey; Ships 1990: None; Ships 2000: None",
    ];
    assert_eq!(texts(&document), expected);
    assert_eq!(document.tables[0].rows.len(), 3);
}

#[test]
fn an_infobox_row_has_the_labels_above_it() {
    let document = read(
        r#"<table class="infobox vcard"><tr><th colspan=2>Skarn<tr><th>Founded:<td>1204<tr><th colspan=2>Area
        <tr><th>• Land<td>12 km<sup>2</sup><tr><th>Twins<td><ul><li>Orle<li>Vey</ul></table>"#,
    );
    assert_eq!(texts(&document), ["Skarn", "Founded: 1204", "Area", "Area › Land: 12 km²", "Twins: Orle, Vey"]);
    assert!(document.sentences.iter().all(|sentence| sentence.kind == SentenceKind::Fact));
}

#[test]
fn a_formula_is_read_once_as_tex() {
    let document = read(
        r#"<p>So <span class="mwe-math-element"><span style="display: none;"><math alttext="{\displaystyle a^{2}}"><mi>a</mi>
        </math></span><img class="mwe-math-fallback-image-inline" alt="{\displaystyle a^{2}}"></span> grows.</p>
        <dl><dd><math><mi>b</mi><annotation encoding="application/x-tex">b_1</annotation></math></dd></dl>"#,
    );
    assert_eq!(texts(&document), [r"So \(a^{2}\) grows.", r"\(b_1\)"]);
    assert_eq!(document.sentences[1].kind, SentenceKind::Formula);
}

#[test]
fn disambiguation_is_known_by_its_mark_or_its_form() {
    let meanings = "<p><b>Tern</b> may refer to:</p><ul><li>Tern (bird)<li>Tern (ferry)</ul>";
    assert!(read(meanings).disambiguation);
    assert!(read(r#"<meta property="mw:PageProp/disambiguation"><p>Tern</p>"#).disambiguation);
    assert!(!read("<p>The fleet has these ships:</p><ul><li>Tern<li>Gull</ul>").disambiguation);
    assert!(!read_as(SourceKind::Documents, meanings).disambiguation);
}

#[test]
fn an_ordinary_page_is_read_without_its_navigation() {
    let document = read_as(
        SourceKind::Documents,
        "<HTML><head><title>Minutes</title><script>if (a < b) write('<p>no')</script><body><nav>Home</nav>\
         <h1>Minutes</h1><table><tr><td><p>We met.<td>Tea &amp; cake<br><br>Adjourned</table>\
         <h2>References</h2>Ask the clerk.<footer>Contact</footer>",
    );
    assert_eq!(document.origin.title, "Minutes");
    assert_eq!(texts(&document), ["We met.", "Tea & cake", "Adjourned", "Ask the clerk."]);
}

#[test]
fn a_page_of_several_main_parts_keeps_them_all() {
    assert_eq!(texts(&read("Menu<main>One.</main><main>Two.</main>Legal")), ["One.", "Two."]);
}

#[test]
fn hostile_pages_stay_within_the_limits() {
    let deep = read(&format!("{}<script>no</script>Deep text.", "<div><table><tr><td><b>".repeat(2_000)));
    assert_eq!(texts(&deep), ["Deep text."]);
    let cell = format!("<td colspan=99999999 rowspan=99999999>{}", "wide ".repeat(30));
    let spans = format!("<table><tr><th>A<th>B{}", format!("<tr><td>x{cell}").repeat(500));
    let cells: usize = read(&spans).tables[0].rows.iter().flatten().map(|cell| cell.len() + 1).sum();
    assert!(cells < 10 * spans.len());
    assert_eq!(read(&"a".repeat(super::MAX_HTML_BYTES + 1)).sentences, []);
}

const MARKUP: &str = "<table>|<table class=infobox>|</table>|<tr>|<td>|<th>|<td rowspan=3>|<th colspan=2>|</td>|<p>|</p>|\
    <li>|<h2>|</h2>|<sup>|<br>|<math>|<a href=http://a.example>|<a href=javascript:x>|</a>|<li id=cite_note-1>|<main>|\
    <sup class=reference><a href=#cite_note-1>|</sup>|<caption>|<!--|-->|<|&|Text. | |• é|猫。";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_markup_gives_a_consistent_document(html in texts_of(MARKUP)) {
        let document = read(&html);
        for sentence in &document.sentences {
            prop_assert!(!sentence.text.is_empty() && sentence.text == sentence.text.trim());
            prop_assert!(sentence.section < document.sections.len());
            prop_assert!(sentence.references.iter().all(|link| link.url.starts_with("http")));
            if let SentenceKind::Row { table, row } = sentence.kind {
                prop_assert!(row < document.tables[table].rows.len());
            }
        }
    }
}
