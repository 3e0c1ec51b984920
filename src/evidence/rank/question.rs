//! What a question asks for.

use crate::evidence::{
    content_terms,
    letters::{fold, has_phrase, head},
};

/// Terms of a question beyond this many are ignored.
pub const MAX_QUESTION_TERMS: usize = 160;
const MAX_QUESTION_CHARS: usize = 4_000;

const ASKS_TIME: &str = "when|what year|which year|what date|what century|what decade|wann|welchem jahr|quand|\
    quelle annee|cuando|que ano|quando|когда|каком году|متي|اي عام|कब|किस वर्ष|何时|哪一年|哪年|什么时候|いつ|何年|เมื่อใด|เมื่อไหร่|ปีใด";
const ASKS_AMOUNT: &str = "how many|how much|how long|how old|how far|how tall|how high|how large|how big|percent|\
    percentage|population|wie viele|wie viel|combien|cuantos|cuantas|cuanto|quanti|quantos|сколько|كم|कितने|कितनी|कितना|\
    多少|いくつ|กี่|เท่าไร|เท่าใด";
const ASKS_NAME: &str = "who|whom|whose|where|wer|wen|wem|wo|qui|quien|donde|chi|quem|кто|кем|где";
const ASKS_OF_ALL: &str = "how many|number of|total|sum|count|average|mean|median|altogether|combined|all|every|each|\
    most|least|fewest|best|worst|top|first|last|maximum|minimum|rank|wie viele|insgesamt|meisten|grosste|hochste|\
    kleinste|langste|combien|le plus|la plus|le moins|moyenne|cuantos|cuantas|mayor|menor|mas|promedio|quanti|piu|\
    quantos|maior|сколько|всего|самый|самая|самое|больше всего|كم|اكبر|اكثر|مجموع|कितने|कुल|सबसे|最|多少|总|總|合計|いくつ|平均|\
    一番|가장|กี่|ที่สุด|ทั้งหมด";
const NOT_SUPERLATIVES: &str = "interest|forest|protest|request|contest|harvest|suggest|arrest|conquest|invest|\
    honest|modest|digest|manifest|earnest|ernest|everest|budapest|bucharest|priest|northwest|southwest|midwest";

pub(super) struct Question {
    pub terms: Vec<String>,
    pub asks_time: bool,
    pub asks_amount: bool,
    pub asks_name: bool,
    /// A total, a count or a superlative: no few rows of a table can answer it.
    pub asks_of_all: bool,
}

impl Question {
    pub fn new(question: &str, search_terms: &str) -> Self {
        let mut terms = distinct_terms(question);
        for term in distinct_terms(search_terms) {
            if !terms.contains(&term) {
                terms.push(term);
            }
        }
        let folded = fold(head(question, MAX_QUESTION_CHARS));
        Self {
            terms,
            asks_time: has_phrase(&folded, ASKS_TIME),
            asks_amount: has_phrase(&folded, ASKS_AMOUNT),
            asks_name: has_phrase(&folded, ASKS_NAME),
            asks_of_all: Self::is_about_all(&folded),
        }
    }

    /// Whether folded `text` has a word for a total, a count or a superlative.
    pub fn is_about_all(text: &str) -> bool {
        let superlative = |word: &str| word.len() > 5 && word.ends_with("est") && !has_phrase(word, NOT_SUPERLATIVES);
        has_phrase(text, ASKS_OF_ALL) || text.split(|c: char| !c.is_alphabetic()).any(superlative)
    }
}

pub(super) fn distinct_terms(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for term in content_terms(head(text, MAX_QUESTION_CHARS)) {
        if terms.len() < MAX_QUESTION_TERMS && !terms.contains(&term) {
            terms.push(term);
        }
    }
    terms
}
