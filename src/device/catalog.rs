//! The two models, each at one revision.

/// A file is kept in parts of this many bytes, so that a download can go on and no copy of it is ever whole in the page.
pub(super) const PART_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoder {
    /// Scores how well a sentence answers a question.
    Reader,
    /// Scores whether a passage entails a sentence, is neutral on it or contradicts it, in that order.
    Judge,
}

#[derive(Clone, Copy, Debug)]
pub struct File {
    pub name: &'static str,
    /// What the engine calls it.
    pub role: &'static str,
    pub bytes: usize,
    pub sha256: &'static str,
}

impl Encoder {
    pub const EACH: [Self; 2] = [Self::Reader, Self::Judge];

    pub fn name(self) -> &'static str {
        match self {
            Self::Reader => "reader",
            Self::Judge => "judge",
        }
    }

    pub fn repository(self) -> &'static str {
        match self {
            Self::Reader => "cross-encoder/ms-marco-MiniLM-L6-v2",
            Self::Judge => "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
        }
    }

    pub(super) fn revision(self) -> &'static str {
        match self {
            Self::Reader => "233902d25c440f23af6f7d6e94d2946bac0bee0a",
            Self::Judge => "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        }
    }

    /// The folder at Hugging Face that holds its files.
    pub fn home(self) -> String {
        format!("https://huggingface.co/{}/resolve/{}", self.repository(), self.revision())
    }

    pub fn files(self) -> [File; 2] {
        let tokenizer = |bytes, sha256| File { name: "tokenizer.json", role: "tokenizer", bytes, sha256 };
        let weights = |bytes, sha256| File { name: "model.safetensors", role: "weights", bytes, sha256 };
        match self {
            Self::Reader => [
                tokenizer(711_396, "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"),
                weights(90_870_598, "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
            ],
            Self::Judge => [
                tokenizer(8_656_646, "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202"),
                weights(368_877_646, "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707"),
            ],
        }
    }

    pub fn bytes(self) -> usize {
        self.files().iter().map(|file| file.bytes).sum()
    }

    /// Both were trained on English alone.
    pub fn knows(language: &str) -> bool {
        language == "en"
    }

    /// Why a device with this many gigabytes of memory is not asked to run it.
    pub fn refusal(self, gigabytes: f64) -> Option<String> {
        let least = if self == Self::Reader { 1.0 } else { 4.0 };
        (gigabytes < least).then(|| {
            format!(
                "The {} needs a device with {least} GB of memory, and this one has about {gigabytes}. Everything else works without it.",
                self.name()
            )
        })
    }
}

impl File {
    pub(super) fn folder(&self, model: Encoder) -> String {
        format!("{}/{}/", model.name(), self.sha256)
    }

    /// The key of each part on the shelf.
    pub(super) fn parts(&self, model: Encoder) -> Vec<String> {
        (0..self.bytes.div_ceil(PART_BYTES)).map(|part| format!("{}{part}", self.folder(model))).collect()
    }
}
