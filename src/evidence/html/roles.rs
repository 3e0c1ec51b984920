//! What each element means to a reader, in MediaWiki's markup and in plain HTML.

use crate::evidence::{letters::listed, quotes::is_web_address};

/// The most columns, and the most rows, that one cell can span.
pub const MAX_SPAN: usize = 200;

const DROPPED_TAGS: &str = "script style noscript template nav footer button select textarea svg iframe object audio \
    video map rt rp dialog noembed noframes";
const DROPPED_ROLES: &str = "navigation search banner contentinfo menu";
const DROPPED_IDS: &str = "toc coordinates siteSub contentSub jump-to-nav catlinks normdaten bandeau-portail \
    Vorlage_Personendaten pagelib_edit_section_title_description";
const DROPPED_CLASSES: &str = "noprint metadata navbox navbar navbox-styles vertical-navbox sidebar toc hatnote rellink \
    dablink hauptartikel sieheauch ambox mbox-small side-box sistersitebox sisterproject portal portalbox \
    navigation-not-searchable navigation-only NavHead references reflist refbegin mw-references-wrap mw-editsection \
    mw-cite-backlink mw-jump-link mw-indicators printfooter catlinks shortdescription sortkey citation-comment \
    magnify geo-nondefault geo-multi-punct mw-collapsible-toggle authority-control succession-box bandeau-container \
    bandeau homonymie headerlink pagelib_collapse_table_collapsed_container pagelib_collapse_table_collapsed_bottom \
    pcs-collapse-table-collapsed-container pcs-collapse-table-collapsed-bottom";
/// Other sites use a wiki's class names in their own ways, and losing these loses the page or shifts its columns.
const KEPT_WHATEVER_THEIR_CLASS: &str = "html body main article td th";
/// Hidden only until the reader unfolds them.
const FOLDED_CLASSES: &str = "mw-collapsible-content NavContent collapsible-block pcs-collapse-table-content";
const CAPTION_CLASSES: &str = "thumbcaption gallerytext infobox-caption legend";
const FORMULA_CLASSES: &str = "mwe-math-element mwe-math-fallback-image-inline mwe-math-fallback-image-display katex";
const BLOCK_TAGS: &str = "p div section article header aside body blockquote pre figure address details summary hr \
    center form fieldset ul ol dl dd main";

/// A start tag, with the attributes that matter here.
#[derive(Default)]
pub(super) struct Tag {
    pub name: String,
    pub attributes: Vec<(&'static str, String)>,
    pub self_closing: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Role {
    Text(String),
    Dropped,
    /// The page's own title.
    Title,
    /// Holds the article, without the site around it.
    Content,
    Inline,
    Bold,
    Block,
    Break,
    Heading(u8),
    Item,
    Caption,
    Table,
    Infobox,
    Row,
    Cell {
        header: bool,
        columns: usize,
        rows: usize,
    },
    Superscript,
    Image {
        alt: String,
    },
    /// Holds the TeX if an attribute gave it.
    Formula(String),
    Tex,
    WikiLink {
        title: String,
    },
    OutsideLink {
        url: String,
    },
    /// A link to the element of this page that has this id.
    Jump {
        id: String,
    },
    /// A reference mark such as "[3]".
    Mark,
}

impl Tag {
    pub const ATTRIBUTES: [&str; 14] = [
        "class", "id", "href", "title", "style", "role", "alt", "alttext", "colspan", "rowspan", "hidden", "rel",
        "property", "encoding",
    ];

    pub fn get(&self, name: &str) -> &str {
        self.attributes.iter().find(|attribute| attribute.0 == name).map_or("", |attribute| &attribute.1)
    }

    fn has_class(&self, classes: &str) -> bool {
        self.get("class").split_ascii_whitespace().any(|class| listed(classes, class))
    }

    pub fn marks_disambiguation(&self) -> bool {
        matches!(self.get("id"), "disambigbox" | "disambig" | "homonymie" | "Vorlage_Begriffsklaerung")
            || self.get("property") == "mw:PageProp/disambiguation"
            || self.has_class("dmbox-disambig")
    }

    /// `classes` are those that the page's style sheets strike out.
    pub fn is_struck(&self, classes: &str) -> bool {
        matches!(self.name.as_str(), "s" | "strike" | "del")
            || self.get("style").contains("line-through")
            || self.has_class(classes)
    }

    pub fn role(&self) -> Role {
        let span = |name| self.get(name).trim().parse().unwrap_or(1).clamp(1, MAX_SPAN);
        match self.name.as_str() {
            "math" => Role::Formula(self.get("alttext").to_owned()),
            _ if self.has_class(FORMULA_CLASSES) => Role::Formula(self.get("alt").to_owned()),
            "img" if self.has_class("tex") => Role::Formula(self.get("alt").to_owned()),
            "annotation" if self.get("encoding").contains("tex") => Role::Tex,
            "sup" | "span" if self.has_class("reference mw-ref") => Role::Mark,
            _ if self.is_dropped() => Role::Dropped,
            "title" => Role::Title,
            name if name == "main" || self.get("id") == "mw-content-text" => Role::Content,
            "table" | "div" | "aside" if self.is_infobox() => Role::Infobox,
            "table" if self.get("role") == "presentation" => Role::Block,
            "table" => Role::Table,
            "tr" => Role::Row,
            "td" | "th" => Role::Cell { header: self.name == "th", columns: span("colspan"), rows: span("rowspan") },
            "caption" | "figcaption" => Role::Caption,
            "div" if self.has_class(CAPTION_CLASSES) => Role::Caption,
            "li" | "dt" => Role::Item,
            "br" => Role::Break,
            "sup" => Role::Superscript,
            "img" => Role::Image { alt: self.get("alt").to_owned() },
            "a" => self.link(),
            "span" => Role::Inline,
            "b" | "strong" => Role::Bold,
            name if listed(BLOCK_TAGS, name) => Role::Block,
            name => match name.strip_prefix('h').and_then(|level| level.parse().ok()) {
                Some(level @ 1..=6) => Role::Heading(level),
                _ => Role::Inline,
            },
        }
    }

    fn is_infobox(&self) -> bool {
        let named = |name: &str| name.starts_with("infobox") && !name.starts_with("infobox-");
        self.get("class").split(' ').any(named) || self.has_class("taxobox") || self.get("id").contains("Infobox")
    }

    fn is_dropped(&self) -> bool {
        let style = self.get("style");
        let hidden = self.attributes.iter().any(|attribute| attribute.0 == "hidden")
            || style.contains("display:none")
            || style.contains("display: none");
        let folded = || {
            matches!(self.name.as_str(), "table" | "tr" | "section")
                || self.has_class(FOLDED_CLASSES)
                || self.is_infobox()
        };
        (hidden && !folded())
            || listed(DROPPED_TAGS, &self.name)
            || (!self.get("role").is_empty() && listed(DROPPED_ROLES, self.get("role")))
            || (!self.get("id").is_empty() && listed(DROPPED_IDS, self.get("id")))
            || (self.has_class(DROPPED_CLASSES) && !listed(KEPT_WHATEVER_THEIR_CLASS, &self.name))
            || (self.has_class("error") && listed("span strong", &self.name))
    }

    fn link(&self) -> Role {
        let (href, title) = (self.get("href").trim(), self.get("title"));
        let url = if href.starts_with("//") { format!("https:{href}") } else { href.to_owned() };
        // A page that was saved from a wiki has whole addresses for its own links too.
        let saved = href.contains("/wiki/") && !title.is_empty() && !self.has_class("external");
        if is_web_address(&url) && !saved {
            return Role::OutsideLink { url };
        }
        if let Some((_, id)) = href.rsplit_once('#').filter(|(_, id)| is_note(id)) {
            return Role::Jump { id: id.to_owned() };
        }
        let in_wiki = href.starts_with("./") || saved || href.contains("/index.php");
        // "File:Map.png" names a namespace; "Alien: Covenant" does not.
        let is_article = title.split_once(':').is_none_or(|(_, name)| name.starts_with(' '));
        if in_wiki && is_article && !title.is_empty() && !self.has_class("new image mw-file-description extiw") {
            return Role::WikiLink { title: title.to_owned() };
        }
        Role::Inline
    }
}

/// The classes that a style sheet strikes out wherever they are used, as word processors write them.
pub(super) fn struck_classes(css: &str) -> impl Iterator<Item = &str> {
    let rules =
        css.split('}').filter_map(|rule| rule.rsplit_once('{')).filter(|(_, body)| body.contains("line-through"));
    let selectors =
        rules.flat_map(|(selectors, _)| selectors.split(',')).filter_map(|selector| selector.trim().split_once('.'));
    let is_name = |name: &str| name.chars().all(|letter| letter.is_alphanumeric() || "-_".contains(letter));
    selectors.filter(move |(tag, class)| is_name(tag) && is_name(class)).map(|(_, class)| class)
}

/// Whether an element with this id is an entry in a list of references.
pub(super) fn is_note(id: &str) -> bool {
    id.starts_with("cite_note") || id.starts_with("CITEREF")
}

impl Role {
    /// Whether it starts on a line of its own.
    pub fn is_block(&self) -> bool {
        use Role::*;
        matches!(self, Content | Block | Heading(_) | Item | Caption | Table | Infobox | Row | Cell { .. })
    }
}
