//! Classes of characters, and their plain forms.

/// Whether `word` is one of the space-separated words of `list`.
pub fn listed(list: &str, word: &str) -> bool {
    // Most words are not listed, and searching the whole list shows that far sooner.
    list.contains(word) && list.split_ascii_whitespace().any(|entry| entry == word)
}

pub fn is_han(letter: char) -> bool {
    matches!(letter, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}' | '々')
}

pub fn is_kana(letter: char) -> bool {
    matches!(letter, '\u{3041}'..='\u{30FA}' | 'ー')
}

pub fn is_hangul(letter: char) -> bool {
    matches!(letter, '\u{AC00}'..='\u{D7A3}')
}

pub fn is_thai(letter: char) -> bool {
    matches!(letter, '\u{E01}'..='\u{E5B}')
}

/// Scripts in which spaces do not mark off words. Korean joins particles to its words, so it counts too.
pub fn is_unspaced(letter: char) -> bool {
    let southeast_asian = matches!(letter, '\u{E01}'..='\u{EFF}' | '\u{1000}'..='\u{109F}' | '\u{1780}'..='\u{17D3}');
    is_han(letter) || is_kana(letter) || is_hangul(letter) || southeast_asian
}

/// A letter or a digit, counting the joining marks of Indic scripts.
pub fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '\u{900}'..='\u{963}' | '\u{981}'..='\u{DF3}') || is_unspaced(letter)
}

/// Characters that take no room: controls, soft hyphens, direction marks and the like.
pub fn is_invisible(letter: char) -> bool {
    (letter.is_control() && !letter.is_whitespace())
        || matches!(letter, '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}')
        || matches!(letter, '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}')
}

/// The ASCII form of any script's digit, or of a full-width character.
pub fn narrow(letter: char) -> char {
    const ZEROS: [u32; 16] = [
        0x660, 0x6F0, 0x966, 0x9E6, 0xA66, 0xAE6, 0xB66, 0xBE6, 0xC66, 0xCE6, 0xD66, 0xE50, 0xED0, 0xF20, 0x1040,
        0x17E0,
    ];
    let code = u32::from(letter);
    let ascii = match code {
        0xFF01..=0xFF5E => Some(code - 0xFEE0),
        0x660..=0x17E9 => ZEROS.iter().find(|zero| (**zero..**zero + 10).contains(&code)).map(|zero| code - zero + 48),
        _ => None,
    };
    ascii.and_then(char::from_u32).unwrap_or(letter)
}

/// `text` in lower case, without accents or vowel points, and with ASCII digits.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    for letter in text.chars() {
        if letter.is_ascii() {
            folded.push(letter.to_ascii_lowercase());
            continue;
        }
        for lower in narrow(letter).to_lowercase() {
            match lower {
                'ß' => folded.push_str("ss"),
                'æ' => folded.push_str("ae"),
                'œ' => folded.push_str("oe"),
                '\u{300}'..='\u{36F}' | '\u{591}'..='\u{5BD}' | '\u{5C1}' | '\u{5C2}' => {}
                '\u{64B}'..='\u{652}' | '\u{640}' | '\u{93C}' | '\u{200C}' | '\u{200D}' => {}
                _ if is_invisible(lower) => {}
                _ => folded.push(unaccented(lower)),
            }
        }
    }
    folded
}

fn unaccented(letter: char) -> char {
    match letter {
        'à'..='å' | 'ā' | 'ă' | 'ą' | 'ạ'..='ặ' => 'a',
        'ç' | 'ć' | 'č' => 'c',
        'ď' | 'đ' => 'd',
        'è'..='ë' | 'ē'..='ě' | 'ẹ'..='ệ' => 'e',
        'ğ' => 'g',
        'ì'..='ï' | 'ĩ'..='ı' => 'i',
        'ł' => 'l',
        'ñ' | 'ń' | 'ň' => 'n',
        'ò'..='ö' | 'ø' | 'ō' | 'ő' | 'ọ'..='ợ' => 'o',
        'ř' => 'r',
        'ś' | 'ş' | 'š' | 'ș' => 's',
        'ţ' | 'ť' | 'ț' => 't',
        'ù'..='ü' | 'ũ'..='ų' | 'ụ'..='ự' => 'u',
        'ý' | 'ÿ' => 'y',
        'ź' | 'ż' | 'ž' => 'z',
        'ё' => 'е',
        'أ' | 'إ' | 'آ' => 'ا',
        'ى' => 'ي',
        'ة' => 'ه',
        'ँ' => 'ं',
        '’' | '‘' => '\'',
        other => other,
    }
}

/// `text` with one space for each run of white space, none at its ends, and no invisible characters.
pub fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    let mut spaced = false;
    for letter in text.chars().filter(|letter| !is_invisible(*letter)) {
        if !letter.is_whitespace() {
            tidied.extend((spaced && !tidied.is_empty()).then_some(' '));
            tidied.push(letter);
        }
        spaced = letter.is_whitespace();
    }
    tidied
}

/// The first `count` characters of `text`.
pub fn head(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(at, _)| text.split_at(at).0)
}

/// Whether folded `text` holds one of `phrases`, which are separated by `|`, as whole words.
pub fn has_phrase(text: &str, phrases: &str) -> bool {
    let joins = |letter: char| is_in_word(letter) && !is_unspaced(letter);
    phrases.split('|').any(|phrase| {
        text.match_indices(phrase).any(|(at, _)| {
            let (before, after) = (text.split_at(at).0, text.split_at(at + phrase.len()).1);
            !(before.ends_with(joins) && phrase.starts_with(joins)
                || after.starts_with(joins) && phrase.ends_with(joins))
        })
    })
}

/// With one space for each run of white space, and none at either end.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The raised form of a digit or a sign.
pub fn superscript(letter: char) -> Option<char> {
    "0123456789-−+".chars().zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺".chars()).find(|(plain, _)| *plain == letter).map(|(_, raised)| raised)
}

/// A text on one line and within `limit` characters.
pub fn clipped(text: &str, limit: usize) -> String {
    head(&one_line(text), limit).to_owned()
}
