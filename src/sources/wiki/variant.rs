//! Chinese Wikipedia stores each article in a mix of two scripts, and converts it to the one that is asked for.

const SIMPLIFIED: &str = "zh-hans";
const TRADITIONAL: &str = "zh-hant";
/// Common characters that the simplified script writes otherwise.
const TRADITIONAL_ONLY: &str = "為麼這個們來說國時會對學發經過還進現樣開動從實當與長點種關機問間業體兩應電頭將無見產話內數總\
    題統別處軍氣戰員結變論義務區設場報質條強決則計資門東車馬書華萬億歷歐亞灣臺陽陸島風雲語詞讀寫請誰嗎幾裡\
    較異響係紹簡釋麗愛樂藝術醫藥療腦網絡濟貿價錢銀農礦環態溫熱轉運遠邊際號稱權黨選舉傳聯眾龍魚鳥樹葉構標準\
    測驗導師顯類線級組織細張圖團園廣廠獨爭劃輸壓難雙聲蘇羅蘭爾漢韓紀續衛觀視識證議記許評調試該認讓";

/// The variant that a language tag such as "zh-TW" names.
pub fn named_by(tag: &str) -> Option<&'static str> {
    let tag = tag.trim().to_ascii_lowercase();
    match tag.strip_prefix("zh")?.split(['-', '_']).nth(1)? {
        "hant" | "tw" | "hk" | "mo" => Some(TRADITIONAL),
        "hans" | "cn" | "sg" | "my" => Some(SIMPLIFIED),
        _ => None,
    }
}

pub fn of_text(text: &str) -> &'static str {
    if text.chars().any(|character| TRADITIONAL_ONLY.contains(character)) { TRADITIONAL } else { SIMPLIFIED }
}

/// The tag for a search in `language`, so that a person who asks in Chinese reads their own script.
pub fn in_script_of<'a>(question: &str, language: &'a str) -> &'a str {
    if language == "zh" { of_text(question) } else { language }
}
