//! Which wiki an address means, and what a citation needs to know of it.

use serde_json::Value;

use super::variant;
use crate::{
    evidence::Link,
    net::{address::Address, fields::Fields, transport::quotable},
    sources::service::linkable,
};

/// Wikimedia's other sites. All keep their API at `/w/api.php` and share one rate limit.
const SISTER_SITES: [&str; 10] = [
    "wikibooks.org",
    "wikidata.org",
    "wikimedia.org",
    "wikinews.org",
    "wikiquote.org",
    "wikisource.org",
    "wikiversity.org",
    "wikivoyage.org",
    "wiktionary.org",
    "mediawiki.org",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// In the given language, or else in that of each query.
    Wikipedia(Option<String>),
    /// `folders` are where its `api.php` may be, likeliest first.
    Other { name: String, folders: Vec<String>, wikimedia: bool },
}

/// What a wiki says of itself.
#[derive(Clone, Debug)]
pub struct Site {
    /// Where its `api.php` and `index.php` are, with no slash at the end.
    pub folder: String,
    pub name: String,
    pub language: String,
    pub licence: Option<Link>,
    /// On SQLite, a search lists its matches in the order in which they were written.
    pub ranks_hits: bool,
}

impl Place {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Ok(Self::Wikipedia(None));
        }
        let mut address = Address::parse(text).map_err(|cause| {
            format!("The wiki address {cause}. Paste the address of any of its pages, or leave it empty for Wikipedia.")
        })?;
        if address.is_within("wikipedia.org") {
            let language = address.host.split('.').next().filter(|first| !["www", "m", "wikipedia"].contains(first));
            return Ok(Self::Wikipedia(language.map(String::from)));
        }
        let wikimedia = SISTER_SITES.iter().any(|site| address.is_within(site));
        let folders = if wikimedia {
            address.host = address.host.replace(".m.", ".");
            vec![format!("https://{}/w", address.host)]
        } else {
            folders(&address)
        };
        Ok(Self::Other { name: address.authority(), folders, wikimedia })
    }
}

fn folders(address: &Address) -> Vec<String> {
    let up_to = |end| address.path.iter().take(end).fold(address.origin(), |folder, segment| folder + "/" + segment);
    let find = |names: &[&str]| address.path.iter().position(|segment| names.contains(&segment.as_str()));
    if let Some(script) = find(&["api.php", "index.php", "rest.php"]) {
        return vec![up_to(script)];
    }
    let root = find(&["wiki"]).unwrap_or(0);
    let mut folders = vec![up_to(root) + "/w", up_to(root)];
    folders.extend(Some(up_to(root + 1)).filter(|own_folder| !folders.contains(own_folder)));
    folders
}

/// The Wikipedia for a language tag such as "pt-BR". English if the tag is not one.
pub fn edition(tag: &str) -> String {
    let language = tag.trim().split(['-', '_']).next().unwrap_or_default().to_ascii_lowercase();
    match language.as_str() {
        "nb" => "no".into(),
        "fil" => "tl".into(),
        "simple" => language,
        code if (2..=3).contains(&code.len()) && code.chars().all(|c| c.is_ascii_lowercase()) => language,
        _ => "en".into(),
    }
}

impl Site {
    pub fn wikipedia(edition: &str) -> Self {
        let edition = if variant::named_by(edition).is_some() { "zh" } else { edition };
        let licence =
            Link { text: "CC BY-SA 4.0".into(), url: "https://creativecommons.org/licenses/by-sa/4.0/".into() };
        Self {
            folder: format!("https://{edition}.wikipedia.org/w"),
            name: "Wikipedia".into(),
            language: if edition == "simple" { "en" } else { edition }.into(),
            licence: Some(licence),
            ranks_hits: true,
        }
    }

    /// From a reply to `meta=siteinfo`.
    pub fn read(folder: &str, reply: &Value) -> Option<Self> {
        let (general, rights) = (reply.at("query").get("general")?, reply.at("query.rightsinfo"));
        let url = rights.text("url");
        let url = url.strip_prefix("//").map_or_else(|| url.into(), |url| format!("https://{url}"));
        let text = quotable(rights.first_text(&["text", "url"]), None);
        let url = if linkable(&url).is_some() { url } else { format!("{folder}/index.php") };
        Some(Self {
            folder: folder.into(),
            name: quotable(general.text("sitename"), None),
            language: quotable(general.text("lang"), None),
            licence: (!text.is_empty()).then_some(Link { text, url }),
            ranks_hits: general.text("dbtype") != "sqlite",
        })
    }
}
