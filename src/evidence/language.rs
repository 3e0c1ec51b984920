//! What language a text is in, and its commonest words.

use std::sync::LazyLock;

use fnv::FnvHashMap;

use super::letters::{fold, head, is_han, is_hangul, is_in_word, is_kana, is_thai};

/// Function words and question words, in folded form. The languages in Latin script come first.
const COMMON_WORDS: [(&str, &str); 16] = [
    (
        "en",
        "a an the of in on at to for from by with about as into and or but if than that this these those is are was \
         were be been being am do does did has have had it its he she his her him they them their there i me my we \
         our you your what which who whom whose when where why how many much can could would should will shall might \
         so such also any some s t not please tell explain describe",
    ),
    (
        "de",
        "der die das den dem des ein eine einer eines einem einen und oder aber in im an am auf aus bei mit nach von \
         vom zu zum zur fur uber als ist sind war waren wird werden wurde wurden hat haben hatte es er sie sich nicht \
         auch dass was wer wen wem wie wo wann warum welche welcher welches welchem welchen viele gibt",
    ),
    (
        "fr",
        "le la les l un une des du de d et ou en dans sur au aux a avec pour par est sont etait ete ont il elle ils \
         ce cette ces se son sa ses ne pas que qu qui quoi quel quelle quels quelles quand comment pourquoi combien",
    ),
    (
        "es",
        "el la los las un una de del y o en a al con para por es son era fue fueron esta estan ha han hay se su sus \
         lo no que quien quienes cual cuales cuando donde como cuanto cuantos cuantas tiene sobre",
    ),
    (
        "it",
        "il lo la i gli le l un una di del della dei delle e ed o in nel nella a al alla da con per sono era stato ha \
         hanno si non che chi cosa quale quali qual quando dove come perche quanti quanto",
    ),
    (
        "pt",
        "o a os as um uma de do da dos das e ou em no na nos nas ao com para por pelo pela sao era foi foram tem se \
         seu sua nao que quem qual quais quando onde como quantos quanto",
    ),
    (
        "nl",
        "de het een van en of in op aan met voor door naar is zijn was waren wordt werd heeft hebben niet ook dat \
         die er wat wie welke waar wanneer waarom hoe hoeveel",
    ),
    ("sv", "och att det som en ett ar av for med till den har inte pa i var vad vem vilken vilka nar hur varfor"),
    (
        "pl",
        "i w z na do nie sie jest sa byl byla oraz przez dla od ze co kto jak jaki jaka ktory kiedy gdzie dlaczego ile",
    ),
    ("tr", "ve bir bu ile icin da de olarak olan mi ne nedir neden nasil kim kimdir hangi nerede kac"),
    ("id", "yang dan di ke dari untuk dengan pada adalah ini itu tidak dalam apa siapa kapan mengapa bagaimana berapa"),
    ("vi", "cua va la cac nhung trong duoc mot khong voi cho gi nao tai sao nhieu"),
    (
        "ru",
        "и в во на с со к по из от до за для о об у а но или не ли же что как это был была было были он она они его ее \
         их кто где когда почему сколько какой какая какое какие каком какого каких каким какую каков чем чего кем",
    ),
    ("ar", "في من الي علي عن مع و او ان ما ماذا متي اين كيف كم لماذا هل هو هي اي التي الذي كان كانت هذا هذه تم"),
    (
        "hi",
        "का की के को में से पर ने और या है हैं था थी थे एक यह वह लिए गया गई किया क्या कौन कब कहां क्यों कैसे किस किसने कितने \
         कितनी कितना सा सी",
    ),
    ("he", "של את על עם או מה מי מתי איפה למה איך כמה הוא היא זה היה"),
];
const LATIN_LANGUAGES: usize = 12;
/// The opening of a long text settles its language.
const SAMPLE_CHARS: usize = 2_000;

/// For each common word, a bit for each entry of `COMMON_WORDS` that has it.
static LANGUAGES_OF: LazyLock<FnvHashMap<&str, u16>> = LazyLock::new(|| {
    let mut languages = FnvHashMap::default();
    for (bit, (_, words)) in COMMON_WORDS.iter().enumerate() {
        words.split_ascii_whitespace().for_each(|word| *languages.entry(word).or_default() |= 1 << bit);
    }
    languages
});

/// An ISO 639-1 code, from the script and the commonest words. "en" when unsure.
pub fn guess_language(text: &str) -> &'static str {
    known_language(text).unwrap_or("en")
}

pub fn known_language(text: &str) -> Option<&'static str> {
    let text = head(text, SAMPLE_CHARS);
    let count = |test: &dyn Fn(char) -> bool| text.chars().filter(|letter| test(*letter)).count();
    let between = |first: char, last: char| count(&|letter| (first..=last).contains(&letter));
    let (kana, han) = (count(&is_kana), count(&is_han));
    // One character of these scripts says about as much as three letters.
    let scripts = [
        (if kana * 10 > han { "ja" } else { "zh" }, (kana + han) * 3),
        ("ko", count(&is_hangul) * 3),
        ("th", count(&is_thai)),
        (if text.contains(['і', 'ї', 'є', 'ґ']) { "uk" } else { "ru" }, between('Ѐ', 'ӿ')),
        (if text.contains(['پ', 'چ', 'گ', 'ی']) { "fa" } else { "ar" }, between('\u{620}', '\u{6D3}')),
        ("hi", between('\u{900}', '\u{97F}')),
        ("bn", between('\u{980}', '\u{9FF}')),
        ("ta", between('\u{B80}', '\u{BFF}')),
        ("he", between('א', 'ת')),
        ("el", between('Ά', 'ώ')),
    ];
    let (latin, common_words) = latin_language(text);
    let letters = count(&|letter| letter.is_ascii_alphabetic());
    // Latin letters with no common word among them are likely to be a name.
    let needed = if common_words == 0 { letters / 3 } else { letters };
    let script = scripts.into_iter().max_by_key(|script| script.1).filter(|script| script.1 > needed);
    script.map(|script| script.0).or((common_words > 0).then_some(latin))
}

/// The language in Latin script that has the most common words in `text`, and how many.
fn latin_language(text: &str) -> (&'static str, usize) {
    let folded = fold(text);
    let words: Vec<u16> =
        folded.split(|letter| !is_in_word(letter)).filter_map(|word| LANGUAGES_OF.get(word)).copied().collect();
    let mut best = ("en", 0);
    for (bit, (language, _)) in COMMON_WORDS.iter().enumerate().take(LATIN_LANGUAGES) {
        let marked = *language == "es" && text.contains(['¿', '¡']);
        let found = words.iter().filter(|languages| *languages >> bit & 1 == 1).count() + 2 * usize::from(marked);
        // One foreign word may be part of a name, as in "Tour de France".
        if found > best.1 && (found > 1 || *language == "en") {
            best = (language, found);
        }
    }
    best
}

/// The function words and question words of `language`, folded and separated by spaces.
pub(super) fn common_words(language: &str) -> &'static str {
    COMMON_WORDS.iter().find(|entry| entry.0 == language).map_or("", |entry| entry.1)
}

/// Roughly how many tokens a model makes of `text`, erring high outside English.
pub fn estimate_tokens(text: &str) -> usize {
    let quarters = |letter: char| match letter.len_utf8() {
        1 => 1,
        2 => 2,
        3 if !is_han(letter) => 4,
        _ => 5,
    };
    text.chars().map(quarters).fold(0, usize::saturating_add).div_ceil(4)
}

/// Its words. In a script that is written with no spaces, two characters count as one.
pub fn estimate_words(text: &str) -> usize {
    let unspaced = text.chars().filter(|letter| super::letters::is_unspaced(*letter)).count();
    text.split_whitespace().count() + unspaced / 2
}
