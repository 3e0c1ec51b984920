//! What every source becomes: an origin, sections and numbered sentences.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SourceKind {
    #[default]
    Wiki,
    Samples,
    Documents,
    Web,
    Papers,
    /// The output of code that the person approved.
    Calculation,
    /// A note that the person wrote.
    Person,
}

impl SourceKind {
    /// The name that a planner knows it by, and what it holds. `None` for a kind that cannot be searched.
    pub fn described(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::Wiki => Some(("wiki", "an encyclopedia")),
            Self::Samples => Some(("samples", "a few short articles")),
            Self::Documents => Some(("documents", "the person's own files")),
            Self::Web => Some(("web", "recent and niche pages")),
            Self::Papers => Some(("papers", "abstracts of scholarly work")),
            Self::Calculation | Self::Person => None,
        }
    }

    /// Whether a search of it leaves this machine.
    pub fn is_outside(self) -> bool {
        match self {
            Self::Wiki | Self::Web | Self::Papers => true,
            Self::Samples | Self::Documents | Self::Calculation | Self::Person => false,
        }
    }

    /// Whether it is a text that someone else could read.
    pub fn is_published(self) -> bool {
        !matches!(self, Self::Person | Self::Calculation)
    }

    /// Whether it is looked at before planning. The others may charge for a search, or give only excerpts.
    pub fn is_surveyed(self) -> bool {
        match self {
            Self::Wiki | Self::Samples | Self::Documents => true,
            Self::Web | Self::Papers | Self::Calculation | Self::Person => false,
        }
    }

    /// How many of a search's hits are read: few where each is a long article, more where each is an excerpt.
    pub fn hits_to_read(self) -> usize {
        match self {
            Self::Wiki | Self::Samples => 2,
            Self::Documents | Self::Web | Self::Papers => 5,
            Self::Calculation | Self::Person => 0,
        }
    }
}

/// Where a text came from, with all that a citation needs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Origin {
    /// Short, and unique to this revision of this text.
    pub id: String,
    pub kind: SourceKind,
    /// What its source needs to read the newest revision again.
    pub locator: String,
    pub title: String,
    /// The site, journal or file that holds it.
    pub publisher: String,
    pub language: String,
    /// A permalink, always http or https.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub licence: Option<Link>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub authors: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doi: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub retracted: bool,
    /// What could not be read reliably, or was left out. Shown with every quote.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub remarks: Vec<String>,
    /// Milliseconds since 1970.
    pub retrieved: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub text: String,
    pub url: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub origin: Origin,
    pub sections: Vec<Section>,
    /// In reading order. A sentence's index is its number.
    pub sentences: Vec<Sentence>,
    pub tables: Vec<Table>,
    /// Titles of the same wiki's articles that the text links to, first mention first.
    pub links: Vec<String>,
    /// A page that only lists other pages of the same name, and so is never evidence.
    pub disambiguation: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Section {
    /// Where a reader would look: "History › Early years", "Page 3". Empty for the opening.
    pub heading: String,
    pub anchor: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sentence {
    pub text: String,
    pub section: usize,
    /// Sentences of one paragraph, list item or row share a block.
    pub block: usize,
    #[serde(default)]
    pub kind: SentenceKind,
    /// The outside works that the source itself cites for this sentence.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub references: Vec<Link>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SentenceKind {
    #[default]
    Prose,
    Item,
    Caption,
    Formula,
    /// An infobox row, as "Label: value".
    Fact,
    /// A row of `Document::tables[table]`, each cell after its header.
    Row {
        table: usize,
        row: usize,
    },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub caption: String,
    pub section: usize,
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

/// Sentences of one section, chosen together for a researcher to read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// An [`Origin::id`].
    pub source: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub section: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<String>,
    /// Each sentence's number in its document, and its text.
    pub sentences: Vec<(usize, String)>,
    /// Set when its sentences are the rows of a table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub table: Option<TableRead>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableRead {
    pub table: usize,
    pub rows: usize,
    pub rows_read: usize,
}

/// One verbatim sentence of a source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    /// An [`Origin::id`].
    pub source: String,
    pub number: usize,
    pub text: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub section: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub anchor: Option<String>,
}

/// What stands around a quote in its source.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    pub before: String,
    pub after: String,
    pub references: Vec<Link>,
}
