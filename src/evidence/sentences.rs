//! Where sentences end.

use std::ops::Range;

use super::letters::{is_thai, listed};

/// Abbreviations that always have more of their sentence after them.
const LEADING: &str = "Mr Mrs Ms Messrs Dr Drs Prof Rev Fr Hon Gen Col Maj Capt Lt Sgt Cpl Adm Cmdr Brig Gov Sen Rep \
    Pres Mt Ft Mme Mlle Sra Srta Dra Hr e.g i.e E.g I.e cf Cf vs v viz approx lit esp incl tr transl pron syn subsp \
    var z.B bzw vgl sog ggf geb gest engl lat franz griech ca им ул св проф акад англ лат греч нем фр др.-греч см т.е";
/// Abbreviations that stand before a number, though most are also words that can end a sentence.
const BEFORE_NUMBER: &str = "no nos nr vol vols pp fig figs eq ch sec art op est fl pop ed ver jan feb mar apr jun \
    jul aug sep sept oct nov dec rs abs bd núm pág ок стр";
/// Abbreviations that may or may not end a sentence.
const EITHER: &str = "St Ste Jr Sr Inc Ltd Co Corp Bros Dept Univ Ave Blvd Rd etc al ed eds sp spp Ph.D Mio Mrd Chr \
    Jh usw EE UU av apr гг вв млн млрд тыс руб др डॉ प्रो पं";
/// Words that open a sentence far more often than they continue a name.
const OPENERS: &str = "The A An It Its He His She Her They Their We I You This That These Those There In On At As \
    By For From With After Before During Since When While Although However But If Many Most Some Both Each Other \
    Today Later Then Thus What Who Why How According Despite Der Die Das Er Sie Es Im Ein Eine Am Nach Le Les Il \
    Elle El Los Las En Он Она Они Это После";
/// German writes an ordinal as "3.", mostly after one of these words or before one of the next.
const BEFORE_ORDINAL: &str = "am im vom zum zur beim der die das dem den des sein seine seinem seinen ihr ihrem ihren";
const AFTER_ORDINAL: &str = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember \
    Jahrhundert Jahrhunderts";
/// Thai puts a space between clauses as well as sentences. These words continue a sentence.
const THAI_LINKS: &str = "และ หรือ ซึ่ง ที่ แต่ โดย เพื่อ ของ กับ ว่า คือ เป็น ได้ จึง เช่น รวม ๆ";
const SHORTEST_THAI_SENTENCE: usize = 50;
const LONGEST_WORD: usize = 24;
const LONGEST_MARKER: usize = 120;

/// The byte range of each sentence, without the space around it. A blank line always ends a sentence, and citation
/// markers such as `[2]` stay with the sentence before them.
///
/// A stored report is split again when it is opened, and its verdicts are filed by sentence. So moving a boundary
/// needs a migration, while a new draft can carry a joiner where a stop ends nothing.
pub fn split_sentences(text: &str) -> Vec<Range<usize>> {
    let mut sentences = Vec::new();
    let mut start = 0;
    while let Some(rest) = text.get(start..).map(str::trim_start).filter(|rest| !rest.is_empty()) {
        start = text.len() - rest.len();
        let length = first_sentence(rest);
        sentences.push(start..start + rest.split_at(length).0.trim_end().len());
        start += length;
    }
    sentences
}

/// The length in bytes of the sentence that opens `text`.
fn first_sentence(text: &str) -> usize {
    let mut resume = 0;
    let mut line_is_blank = false;
    let mut open_quotes = Vec::new();
    for (count, (at, letter)) in text.char_indices().enumerate() {
        if at < resume {
            continue;
        }
        if letter == '\n' && line_is_blank {
            return at;
        }
        line_is_blank = letter == '\n' || (line_is_blank && letter.is_whitespace());
        let (before, rest) = text.split_at(at);
        if is_stop(letter) {
            let after = skip_markers(skip_closers(rest.trim_start_matches(is_stop)));
            resume = text.len() - after.len();
            let stop = rest.split_at(resume - at).0;
            open_quotes.retain(|closer| !stop.contains(*closer));
            let quoted = open_quotes.iter().any(|closer| after.chars().take(LONGEST_MARKER).any(|c| c == *closer));
            if !quoted && ends_sentence(before, stop, after) {
                return resume;
            }
        } else if letter == ' ' && count >= SHORTEST_THAI_SENTENCE && is_thai_break(before, rest) {
            return at;
        } else {
            let closer =
                [('「', '」'), ('『', '』'), ('（', '）'), ('《', '》')].into_iter().find(|pair| pair.0 == letter);
            open_quotes.retain(|open| *open != letter && closer.is_none_or(|pair| pair.1 != *open));
            open_quotes.extend(closer.map(|pair| pair.1));
        }
    }
    text.len()
}

fn is_stop(letter: char) -> bool {
    matches!(letter, '.' | '!' | '?' | '。' | '｡' | '！' | '？' | '।' | '॥' | '؟' | '۔' | '։' | '።' | '။' | '។')
}

fn skip_closers(text: &str) -> &str {
    let text = text.trim_start_matches(['"', '\'', '”', '’', '»', ')', ']', '」', '』', '）', '》', '*', '_']);
    // German closes a quotation with a mark that opens one elsewhere.
    text.strip_prefix(['“', '«']).filter(|rest| rest.starts_with(' ')).unwrap_or(text)
}

fn skip_markers(mut text: &str) -> &str {
    while let Some(inside) = text.strip_prefix(' ').unwrap_or(text).strip_prefix('[')
        && inside.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '=' | '^'))
        && let Some(end) = inside.bytes().take(LONGEST_MARKER).position(|byte| byte == b']')
    {
        text = inside.split_at(end + 1).1;
    }
    text
}

fn ends_sentence(before: &str, stop: &str, after: &str) -> bool {
    if !stop.starts_with(['.', '!', '?']) {
        let names_or_reports = stop.contains(['」', '』', '》', '）', ')'])
            && after.starts_with(|next| matches!(next, 'ぁ'..='ん' | '的' | '是' | '、' | '，' | '。'));
        return !names_or_reports;
    }
    if !after.starts_with(char::is_whitespace) {
        return !stop.starts_with('.') && after.starts_with(|next| matches!(next, '一'..='鿿'));
    }
    let next = after.trim_start();
    let opening = next.trim_start_matches(['"', '\'', '“', '‘', '„', '«', '(', '[', '¿', '¡', '*', '_']);
    let next_word = first_word(opening);
    let continues = next_word.starts_with(char::is_lowercase) && !next_word.contains(char::is_uppercase);
    if continues || next.starts_with([',', ';', ':', '.', ')', '»', '–', '—', '&']) {
        return false;
    }
    if stop != "." {
        return !(next.starts_with('(') && next_word.starts_with(char::is_numeric));
    }
    let word = last_word(before);
    let opens = listed(OPENERS, next_word) && !opening.split_at(next_word.len()).1.starts_with('.');
    if listed(LEADING, word) || word.ends_with(is_thai) {
        return false;
    }
    if next_word.starts_with(char::is_numeric) && listed(BEFORE_NUMBER, &word.to_lowercase()) {
        return false;
    }
    let earlier = before.split_at(before.len() - word.len()).0.trim_end();
    if (1..=3).contains(&word.len()) && word.bytes().all(|byte| byte.is_ascii_digit()) {
        let ordinal = listed(BEFORE_ORDINAL, &last_word(earlier).to_lowercase()) || listed(AFTER_ORDINAL, next_word);
        return !earlier.is_empty() && (opens || !ordinal);
    }
    let is_label = listed("War vitamin Vitamin", last_word(earlier))
        || earlier.ends_with('°')
        || (earlier.ends_with(char::is_numeric) && listed("m g s l t K", word));
    // German also writes "Karl XII." for "the twelfth".
    let is_regnal = listed("II III IV VI VII VIII IX XI XII XIII XIV XV XVI", word)
        && earlier
            .rsplit(' ')
            .take(12)
            .any(|word| listed("der die das dem den des und von unter Unter König Kaiser Papst", word));
    opens || is_label || !(is_regnal || listed(EITHER, word) || is_initials(word))
}

/// "J", "U.S" or "a.m".
fn is_initials(word: &str) -> bool {
    let longest = if word.contains('.') { 2 } else { 1 };
    let short = |part: &str| (1..=longest).contains(&part.chars().count()) && part.chars().all(char::is_alphabetic);
    word.split('.').all(short)
}

fn first_word(text: &str) -> &str {
    let length = text.chars().take(LONGEST_WORD).take_while(|c| c.is_alphanumeric()).map(char::len_utf8).sum();
    text.split_at(length).0
}

fn last_word(text: &str) -> &str {
    let inside = |c: &char| c.is_alphanumeric() || matches!(c, '.' | '\'' | '’' | '/' | '्');
    let length: usize = text.chars().rev().take(LONGEST_WORD).take_while(inside).map(char::len_utf8).sum();
    text.split_at(text.len() - length).1.trim_start_matches('\'')
}

fn is_thai_break(before: &str, rest: &str) -> bool {
    let is_letter = |c: char| is_thai(c) && !c.is_numeric();
    before.ends_with(is_letter) && {
        let next = rest.trim_start();
        next.chars().take(12).filter(|c| is_letter(*c)).count() == 12
            && !THAI_LINKS.split(' ').any(|link| next.starts_with(link) || before.ends_with(link))
    }
}
