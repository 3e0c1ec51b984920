//! Numbers that are written as words, and the words that scale or soften a number. All are in folded form.

use std::sync::LazyLock;

use fnv::FnvHashSet;

use super::tokens::Tokens;
use crate::evidence::letters::listed;

/// From one to twenty, then the tens. A `/` parts the forms of one number.
const COUNTING: [(&str, &str); 7] = [
    (
        "en",
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen \
         eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety",
    ),
    (
        "de",
        "ein/eine/eins zwei/zweier/zweien/beide/beiden/beider drei/dreier/dreien vier funf sechs sieben acht \
         neun zehn elf zwolf dreizehn vierzehn funfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreissig vierzig \
         funfzig sechzig siebzig achtzig neunzig",
    ),
    (
        "fr",
        "un/une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize - - - vingt \
         trente quarante cinquante soixante",
    ),
    (
        "es",
        "un/uno/una dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciseis \
         diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta setenta ochenta noventa",
    ),
    ("it", "un/uno/una due tre quattro cinque sei sette otto nove dieci undici dodici"),
    ("pt", "um/uma dois/duas tres quatro cinco seis sete oito nove dez onze doze"),
    (
        "ru",
        "один/одна два/две/двух/двум/двумя три/трех/трем/тремя четыре/четырех/четырем/четырьмя пять/пяти/пятью \
         шесть/шести/шестью семь/семи восемь/восьми/восемью девять/девяти/девятью десять/десяти/десятью \
         одиннадцать/одиннадцати двенадцать/двенадцати",
    ),
];
const ORDINALS: &str = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth \
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth sixtieth \
    seventieth eightieth ninetieth";
/// Words that imply a number without stating one.
const IMPLYING: [(&str, f64); 7] = [
    ("zero none nil", 0.0),
    ("once single", 1.0),
    ("twice both double doubled pair couple", 2.0),
    ("thrice triple tripled trio", 3.0),
    ("decade", 10.0),
    ("half", 50.0),
    ("century", 100.0),
];
const SCALES: [(&str, f64); 11] = [
    ("十", 1e1),
    ("dozen", 12.0),
    ("hundred hundert 百 ร้อย सौ", 1e2),
    ("thousand tausend mille mil mila тыс тысяч тысячи тысяча الف الاف हजार 千 천 พัน", 1e3),
    ("万 萬 만 หมื่น", 1e4),
    ("lakh lakhs लाख แสน", 1e5),
    (
        "million millions mn mio millionen millon millones milione milioni milhao milhoes miljoen miljoner mln млн \
         миллион миллиона миллионов مليون ملايين मिलियन ล้าน מיליון juta milyon",
        1e6,
    ),
    ("crore crores करोड", 1e7),
    ("億 亿 억", 1e8),
    (
        "billion billions bn mrd milliarde milliarden milliard milliards miliardo miliardi bilhao bilhoes miljard mld \
         млрд миллиард миллиарда миллиардов مليار अरब बिलियन พันล้าน מיליארד",
        1e9,
    ),
    ("trillion tn billionen billon billones трлн 兆 조", 1e12),
];
pub(super) const HALF: &str = "half halbe halben demi medio mezzo meio";
const CHINESE_DIGITS: &str = "零 一 二/两/兩 三 四 五 六 七 八 九";

/// Whether any list above has the word: one look-up that spares most words a search of them all.
pub(super) fn is_number_word(word: &str) -> bool {
    static ALL: LazyLock<FnvHashSet<&str>> = LazyLock::new(|| {
        let valued = IMPLYING.iter().chain(&SCALES).map(|entry| entry.0);
        let lists =
            COUNTING.iter().map(|entry| entry.1).chain(valued).chain([ORDINALS, HALF, "quarter", CHINESE_DIGITS]);
        lists.flat_map(|list| list.split([' ', '/'])).collect()
    });
    ALL.contains(word)
}

pub(super) fn scale(word: &str) -> Option<f64> {
    // Thai puts no space after "million".
    let word = ["พันล้าน", "ล้าน"].into_iter().find(|scale| word.starts_with(scale)).unwrap_or(word);
    SCALES.iter().find(|scale| listed(scale.0, word)).map(|scale| scale.1)
}

fn place_in(list: &str, word: &str) -> Option<f64> {
    let place =
        list.split_ascii_whitespace().position(|forms| forms != "-" && forms.split('/').any(|form| form == word))?;
    Some(if place < 20 { place + 1 } else { (place - 17) * 10 } as f64)
}

pub(super) fn cardinal(word: &str, language: &str) -> Option<f64> {
    let chinese = CHINESE_DIGITS.split(' ').position(|forms| forms.split('/').any(|form| form == word));
    let spelled = || place_in(COUNTING.iter().find(|entry| entry.0 == language)?.1, word);
    chinese.map(|digit| digit as f64).or_else(spelled)
}

pub(super) fn ordinal(word: &str) -> Option<f64> {
    place_in(ORDINALS, word)
}

pub(super) fn implied(word: &str) -> Option<f64> {
    IMPLYING.iter().find(|entry| listed(entry.0, word)).map(|entry| entry.1)
}

/// How a text softens a figure.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hedge {
    None,
    About,
    Over,
    Under,
}

/// The hedge on the figure that runs from token `start` to just before `end`.
pub(super) fn hedge(tokens: &Tokens, start: usize, end: usize) -> Hedge {
    const OVER: &str = "over above more greater least exceeding exceeds exceeded upwards uber mehr plus mas oltre mais \
        более свыше اكثر 超 过 過 逾 >";
    const UNDER: &str = "under below less fewer nearly almost up knapp fast weniger moins presque casi menos quasi quase \
        почти менее 近 <";
    const ABOUT: &str = "about around approximately approx roughly some estimated circa ca c close near average etwa rund \
        ungefahr environ pres unos unas alrededor aproximadamente cerca около примерно حوالي نحو लगभग करीब ประมาณ 约 約 \
        약 ~ ≈";
    let before =
        (1..=4).map(|steps| tokens.before(start, steps)).take_while(|word| !word.starts_with(char::is_numeric));
    let mut near = before.filter(|word| !listed("$ € £ ¥ us than as a", word)).take(2);
    let kind = |word: &str| {
        [(OVER, Hedge::Over), (UNDER, Hedge::Under), (ABOUT, Hedge::About)].into_iter().find(|k| listed(k.0, word))
    };
    let trailing = listed("+ 多 余 餘 以", tokens.text(end)).then_some(Hedge::Over);
    near.find_map(kind).map(|kind| kind.1).or(trailing).unwrap_or(Hedge::None)
}
