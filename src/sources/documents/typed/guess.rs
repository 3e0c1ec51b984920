//! What had to be guessed about a table, and what the person chose instead.

use serde::{Deserialize, Serialize};

/// What a guess is about. Columns and rows are counted as they are stored, so a topic outlives other choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Topic {
    /// Whether the first row names the columns.
    Header,
    /// A column's decimal mark, or the order of its days and months.
    Notation(usize),
    /// Whether a column's numbers count days, as a spreadsheet's dates do.
    Serials(usize),
    /// What becomes of a column in which some cells are no numbers.
    Strays(usize),
    /// Whether this row, and any that are named with it, are data.
    Rows(usize),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    pub topic: Topic,
    /// What was found, as a sentence.
    pub finding: String,
    pub options: [String; 2],
    /// `None` while both options are likely. No code runs on the table until the person has chosen.
    pub chosen: Option<usize>,
}

/// The options that the person chose for one table.
pub type Choices = Vec<(Topic, usize)>;

pub(super) struct Guesses<'a> {
    pub choices: &'a [(Topic, usize)],
    pub made: Vec<Guess>,
}

impl Guesses<'_> {
    /// Records a guess, and gives the option that holds: the person's, or else `likely`.
    pub fn make(&mut self, topic: Topic, finding: String, options: [&str; 2], likely: Option<usize>) -> Option<usize> {
        let choice = self.choices.iter().rfind(|(chosen, option)| *chosen == topic && *option < options.len());
        let chosen = choice.map(|(_, option)| *option).or(likely);
        self.made.push(Guess { topic, finding, options: options.map(str::to_owned), chosen });
        chosen
    }
}
