//! Tells the sentences that need a citation from those that do not.

use crate::evidence::{
    content_terms,
    letters::{fold, has_phrase},
};

/// Ways in which a writer names its own material. A bare "research" or "article" opens real claims too.
const SOURCES: &str = "the sources|these sources|available sources|provided sources|no source|the notes|these notes|\
    the passages|the documents|the search|the searches|die quellen|den quellen|les sources|las fuentes|le fonti|as fontes|\
    источники|источниках|资料|来源|資料|情報源|出典|المصادر|स्रोतों";
/// As of a river.
const OTHER_SOURCES: &str = "sources of|source of|quellen des|quellen der|sources du|sources de|fuentes del|fuentes de";
const SILENCE: &str = "not say|not state|not mention|not give|not provide|not specify|not cover|not address|not explain|\
    not answer|not include|not contain|not find|not found|not be found|not describe|not indicate|not identify|not settle|\
    not discuss|not available|don't say|don't mention|doesn't say|doesn't mention|didn't find|nothing about|nothing on|\
    silent|no information|no mention|no figure|no details|found no|none of the sources|no source|keine angaben|nicht|\
    ne precisent|ne disent|ne mentionnent|no dicen|no indican|no mencionan|non indicano|nao indicam|не указано|\
    не сообщают|нет|未提|没有|未说明|ありません|いません|لا تذكر|لم تذكر|नहीं";
const SIGNPOSTS: &str = "this report|this section|this answer|this overview|the following|as follows|the next section|\
    the sections below|the table below|the chart below|see below|here is|here are|let us|let's|dieser bericht|\
    im folgenden|ce rapport|este informe|a continuacion|этот отчет|本报告|本节|如下|本レポート|本報告|以下に";
const FEWEST_TERMS: usize = 2;

/// Whether a writer only says that its sources did not tell it something.
pub fn reports_silence(sentence: &str) -> bool {
    let text = fold(sentence);
    has_phrase(&text, SOURCES) && !has_phrase(&text, OTHER_SOURCES) && has_phrase(&text, SILENCE)
}

/// False for a question or a signpost.
pub fn states_fact(sentence: &str) -> bool {
    let folded = fold(sentence);
    let text = folded.trim().trim_end_matches(['*', '_', ')', ' ']);
    let asks = text.ends_with(['?', '؟']) || text.ends_with("か。");

    let has_figure = text.contains(char::is_numeric);
    let points = text.ends_with(':') || has_phrase(text, SIGNPOSTS) || content_terms(text).len() < FEWEST_TERMS;
    !asks && (has_figure || !points)
}
