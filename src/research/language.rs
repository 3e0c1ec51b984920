//! Language codes, and the names that models and people know them by.

pub const LANGUAGES: &[(&str, &str)] = &[
    ("ar", "Arabic"),
    ("bn", "Bengali"),
    ("zh", "Chinese"),
    ("cs", "Czech"),
    ("da", "Danish"),
    ("nl", "Dutch"),
    ("en", "English"),
    ("fi", "Finnish"),
    ("fr", "French"),
    ("de", "German"),
    ("el", "Greek"),
    ("he", "Hebrew"),
    ("hi", "Hindi"),
    ("hu", "Hungarian"),
    ("id", "Indonesian"),
    ("it", "Italian"),
    ("ja", "Japanese"),
    ("ko", "Korean"),
    ("no", "Norwegian"),
    ("fa", "Persian"),
    ("pl", "Polish"),
    ("pt", "Portuguese"),
    ("ro", "Romanian"),
    ("ru", "Russian"),
    ("es", "Spanish"),
    ("sw", "Swahili"),
    ("sv", "Swedish"),
    ("ta", "Tamil"),
    ("th", "Thai"),
    ("tr", "Turkish"),
    ("uk", "Ukrainian"),
    ("ur", "Urdu"),
    ("vi", "Vietnamese"),
];

pub fn language_name(code: &str) -> String {
    let known = LANGUAGES.iter().find(|(known, _)| *known == code);
    known.map_or_else(|| format!("the language whose code is {code}"), |(_, name)| (*name).to_owned())
}

/// The code in what a model wrote: "ja", "pt-BR" or "German". It becomes part of a host name.
pub fn language_code(text: &str) -> Option<String> {
    let text = text.trim().to_ascii_lowercase();
    let named = LANGUAGES.iter().find(|(_, name)| name.eq_ignore_ascii_case(&text)).map(|(code, _)| *code);
    let code = named.or_else(|| text.split(['-', '_']).next())?;
    (code.len() == 2 && code.bytes().all(|letter| letter.is_ascii_lowercase())).then(|| code.to_owned())
}
