//! The signs that a sentence is the one that answers a question, weighted by a softmax regression.

use super::{
    super::{SentenceIndex, index::rarity, sentence_index::Entry},
    asked::{Asked, related},
    marking::mentions,
    subject::naming,
};
use crate::evidence::{
    SentenceKind, estimate_words,
    letters::{fold, has_phrase, head},
    terms,
};

const GIVES_REASON: &str = "because|due to|as a result|reason|caused|cause|led to|in order to|so that|owing to|since";
const GIVES_THE_USUAL: &str = "average|typically|usually|median|generally|estimated|typical";
const OPENS_AN_ASIDE: &str = "however|although|but|despite|unlike|while|conversely|also|another|other|some|though";

/// One word of the question that is not in the page's title, and how far each text of the index has it.
struct Aspect {
    term: String,
    /// The aspects' weights add up to 1.
    weight: f32,
    itself: Vec<f32>,
    /// Itself, or a word that is related to it.
    loosely: Vec<f32>,
    related: Vec<String>,
}

/// A question, as it bears on one page.
pub struct Bearing<'a> {
    index: &'a SentenceIndex<'a>,
    asked: &'a Asked,
    subject: Vec<String>,
    aspects: Vec<Aspect>,
    first_prose: Option<usize>,
}

impl<'a> Bearing<'a> {
    pub fn new(index: &'a SentenceIndex<'a>, asked: &'a Asked, title: &str) -> Self {
        let subject = terms(title);
        let aspect = |term: &String| {
            let (itself, related) = (index.index.presence(term), related(term));
            let mut loosely = itself.clone();
            for text in related.iter().flat_map(|word| index.index.texts_with(word)) {
                loosely.get_mut(*text).into_iter().for_each(|present| *present = present.max(0.8));
            }
            let weight = rarity(loosely.iter().sum::<f32>().max(3.0), loosely.len().max(3));
            Aspect { term: term.clone(), weight, itself, loosely, related }
        };
        let mut aspects: Vec<Aspect> =
            asked.question.terms.iter().filter(|term| !subject.contains(term)).map(aspect).collect();
        if aspects.is_empty() {
            aspects.extend(asked.measure.iter().map(aspect));
        }
        let total: f32 = aspects.iter().map(|aspect| aspect.weight).sum();
        aspects.iter_mut().for_each(|aspect| aspect.weight /= total);
        let is_opening = |entry: &Entry| entry.sentence.kind == SentenceKind::Prose && !entry.is_scrap();
        Self { index, asked, subject, aspects, first_prose: index.entries.iter().position(is_opening) }
    }

    /// The share of the aspects that the page has nowhere.
    pub fn absent(&self) -> f32 {
        self.share(|aspect| 1.0 - aspect.loosely.iter().copied().fold(0.0, f32::max))
    }

    /// What the page adds to the score of each of its sentences.
    pub fn of_the_page(&self, question: &str, title: &str, is_likeliest: bool) -> f32 {
        let uses = self.asked.question.terms.iter().map(|term| self.index.index.texts_with(term).len()).max();
        let dwells_on_it = (uses.unwrap_or(0) as f32 / self.index.entries.len().max(1) as f32).min(0.3).sqrt();
        2.5 * naming(question, title) + 1.5 * f32::from(is_likeliest) + 2.1 * dwells_on_it - 0.9 * self.absent()
    }

    fn share(&self, present: impl Fn(&Aspect) -> f32) -> f32 {
        self.aspects.iter().map(|aspect| aspect.weight * present(aspect)).sum()
    }

    /// The share of the aspects that these texts have between them.
    fn loosely_in(&self, texts: &[usize]) -> f32 {
        self.share(|aspect| texts.iter().filter_map(|text| aspect.loosely.get(*text).copied()).fold(0.0, f32::max))
    }

    /// The share of the aspects that a sentence has, with its heading.
    pub fn placed(&self, entry: &Entry) -> f32 {
        self.loosely_in(&[entry.text, entry.heading])
    }

    /// Quick to work out, and enough to choose the sentences whose cues are worth weighing.
    pub fn promise(&self, at: usize, entry: &Entry) -> f32 {
        let is_early = entry.sentence.section == 0 && at < self.first_prose.unwrap_or_default() + 8;
        6.0 * self.placed(entry) + 3.0 * f32::from(is_early)
    }

    /// `by_words` is the ranker's score, less that of the page's best sentence.
    pub fn of_the_sentence(&self, at: usize, entry: &Entry, by_words: f32) -> f32 {
        0.36 * by_words + self.of_its_words(entry) + self.of_its_kind(at, entry) + self.of_its_place(at, entry)
    }

    fn of_its_words(&self, entry: &Entry) -> f32 {
        let (asked, text) = (self.asked, &entry.sentence.text);
        let words = terms(text);
        let exactly = self.share(|aspect| aspect.itself.get(entry.text).copied().unwrap_or_default());
        let pairs = asked.words.windows(2).filter(|pair| words.windows(2).any(|other| other == *pair));
        let pairs = pairs.filter(|pair| self.aspects.iter().any(|aspect| pair.contains(&aspect.term))).count();
        let opens_with_subject = words.iter().take(4).any(|word| self.subject.contains(word));
        let first_aspect = words.iter().position(|word| self.is_aspect(word));
        let is_an_aside = has_phrase(&fold(head(text, 14)), OPENS_AN_ASIDE);
        // The ranker's score has counted the exact words already.
        1.2 * self.loosely_in(&[entry.text]) - 1.3 * exactly
            + 2.2 * self.placed(entry)
            + 0.4 * pairs.min(2) as f32
            + 1.2 * self.label_asked_for(entry)
            + 0.3 * f32::from(opens_with_subject)
            + 2.0 * first_aspect.map_or(0.0, closeness)
            - 1.1 * f32::from(is_an_aside)
    }

    /// For having the kind of thing that is asked for.
    fn of_its_kind(&self, at: usize, entry: &Entry) -> f32 {
        let (asked, folded, own) = (self.asked, fold(&entry.sentence.text), self.loosely_in(&[entry.text]));
        let mention = match mentions(asked, &entry.sentence.text).iter().map(|mention| mention.distance).min() {
            Some(distance) => {
                let before =
                    self.beside(at.checked_sub(1), entry).map_or(own, |it| self.loosely_in(&[it.text, entry.text]));
                1.3 + 1.8 * closeness(distance) + 0.8 * f32::from(distance == 0) + 0.4 * (before - own)
            }
            None => 0.7 * own * f32::from(self.leaves_it_to_the_next(at, entry)),
        };
        mention
            + 1.6 * f32::from(asked.asks_reason && has_phrase(&folded, GIVES_REASON))
            + 1.2 * f32::from(asked.question.asks_amount && has_phrase(&folded, GIVES_THE_USUAL))
    }

    /// Whether the date, amount or name that is asked for is not in this sentence, but is in the one after it.
    pub fn leaves_it_to_the_next(&self, at: usize, entry: &Entry) -> bool {
        let has_mention = |entry: &Entry| !mentions(self.asked, &entry.sentence.text).is_empty();
        !has_mention(entry) && self.beside(Some(at + 1), entry).is_some_and(has_mention)
    }

    /// The entry at `at`, if it is in the same paragraph.
    fn beside(&self, at: Option<usize>, entry: &Entry) -> Option<&Entry<'_>> {
        self.index.entries.get(at?).filter(|other| other.block == entry.block)
    }

    fn of_its_place(&self, at: usize, entry: &Entry) -> f32 {
        let entries = &self.index.entries;
        let before = at.checked_sub(1).and_then(|at| entries.get(at));
        let block = self.index.blocks.get(entry.block).and_then(|block| entries.get(block.clone()));
        let paragraph: Vec<usize> = block.into_iter().flatten().map(|entry| entry.text).collect();
        let is_prose = entry.sentence.kind == SentenceKind::Prose;
        let has_sections = entries.last().is_some_and(|last| last.sentence.section > 0);
        let opens_page = Some(at) == self.first_prose;
        let opens_section = before.is_none_or(|before| before.heading != entry.heading);
        let opens_paragraph = is_prose && before.is_none_or(|before| before.block != entry.block);
        (1.7 + 0.6 * f32::from(opens_section)) * self.loosely_in(&[entry.heading])
            + 2.2 * self.loosely_in(&paragraph)
            + 1.0 * f32::from(is_prose && has_sections && entry.sentence.section == 0)
            + f32::from(opens_page) * (0.4 + 1.9 * f32::from(self.aspects.is_empty()))
            + 0.3 * f32::from(opens_paragraph)
            + 0.4 * f32::from(entry.sentence.kind == SentenceKind::Fact)
            - 0.9 * at as f32 / entries.len() as f32
    }

    /// How much of an infobox row's label is what the question asks about.
    fn label_asked_for(&self, entry: &Entry) -> f32 {
        let label = entry.sentence.text.split_once(':').filter(|_| entry.sentence.kind == SentenceKind::Fact);
        let label = label.and_then(|(label, _)| label.rsplit('›').next()).map(terms).unwrap_or_default();
        label.iter().filter(|word| self.is_aspect(word)).count() as f32 / label.len().max(1) as f32
    }

    fn is_aspect(&self, word: &String) -> bool {
        self.aspects.iter().any(|aspect| aspect.term == *word || aspect.related.contains(word))
    }
}

/// From 1 for no words between, down toward 0.
fn closeness(distance: usize) -> f32 {
    5.0 / (5.0 + distance as f32)
}

impl Entry<'_> {
    /// A caption, a formula, a label with no value, or the end of a sentence that a formula has cut in two.
    pub(super) fn is_scrap(&self) -> bool {
        let text = &self.sentence.text;
        let before = self.number.checked_sub(1).and_then(|number| self.document.sentences.get(number));
        match self.sentence.kind {
            SentenceKind::Caption | SentenceKind::Formula => true,
            SentenceKind::Fact => !text.contains([':', '：']),
            SentenceKind::Row { .. } => false,
            SentenceKind::Prose | SentenceKind::Item => {
                let goes_on = before.is_some_and(|before| before.kind == SentenceKind::Formula);
                (goes_on && text.starts_with(char::is_lowercase))
                    || (estimate_words(text) < 3 && self.document.sentences.len() > 20)
            }
        }
    }
}
