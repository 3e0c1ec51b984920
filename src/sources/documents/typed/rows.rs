//! Which rows of a table are no data: sums, notes, and headers that come again.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Column, ColumnKind, Row,
    columns::CELLS_BETWEEN_PAUSES,
    guess::{Guesses, Topic},
    sums::{self, FOOTER_ROWS, Line, Sum},
};
use crate::evidence::Pause;

const TOTAL_WORDS: &str = "total totals subtotal sum average mean gesamt summe zwischensumme gesamtsumme \
    gesamtergebnis ergebnis totale totaal totalt totaux summa suma razem celkem toplam итого всего المجموع कुल 합계 소계";
const UNSPACED_TOTAL_WORDS: [&str; 7] = ["合計", "合计", "小計", "小计", "総計", "总计", "平均"];
/// A longer cell is a description, which may well have such a word.
const MAX_NAME_WORDS: usize = 5;
/// Rows of one kind are put to the person one by one up to this many, and otherwise together.
const MAX_SINGLE_GUESSES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Sum,
    PossibleSum,
    NamedSum,
    Average,
    Footer,
    Note,
    RepeatedHeader,
    Overlong,
}

impl Reason {
    /// What is said of one row, and of several.
    fn finding(self) -> [&'static str; 2] {
        match self {
            Self::Sum => ["adds up other rows", "add up other rows"],
            Self::PossibleSum => {
                ["equals the sum of other rows, perhaps by chance", "equal the sums of other rows, perhaps by chance"]
            }
            Self::NamedSum => [
                "is named like a total, but is not the sum of the rows beside it",
                "are named like totals, but are not the sums of the rows beside them",
            ],
            Self::Average => ["equals the average of the rows above it", "equal the average of the rows above them"],
            Self::Footer => ["stands apart, below the rest", "stand apart, below the rest"],
            Self::Note => ["is a note below the table", "are notes below the table"],
            Self::RepeatedHeader => ["repeats the header", "repeat the header"],
            Self::Overlong => [
                "has more cells than the header, so its figures may be in the wrong columns",
                "have more cells than the header, so their figures may be in the wrong columns",
            ],
        }
    }

    fn is_certain(self) -> bool {
        matches!(self, Self::Sum | Self::Note | Self::RepeatedHeader)
    }
}

pub(super) struct Sheet<'a> {
    pub headers: &'a [String],
    pub rows: &'a [Row<'a>],
    pub columns: &'a [Column],
    /// 1 if the first column only numbers the rows.
    pub first_column: usize,
}

impl<'a> Sheet<'a> {
    /// The places of the rows that code does not get.
    pub async fn left_out(&self, guesses: &mut Guesses<'_>, pause: Pause<'_>) -> BTreeSet<usize> {
        let mut by_reason: BTreeMap<Reason, Vec<usize>> = BTreeMap::new();
        for (place, reason) in self.reasons(pause).await {
            by_reason.entry(reason).or_default().push(place);
        }
        let mut left_out = BTreeSet::new();
        for (reason, places) in by_reason {
            for group in places.chunks(if places.len() > MAX_SINGLE_GUESSES { places.len() } else { 1 }) {
                let rows: Vec<&Row> = group.iter().filter_map(|place| self.rows.get(*place)).collect();
                let Some(first) = rows.first() else { continue };
                let (finding, likely) = (self.finding(&rows, reason), reason.is_certain().then_some(0));
                let chosen = guesses.make(Topic::Rows(first.stored), finding, ["Leave out", "Count as data"], likely);
                if chosen == Some(0) || (chosen.is_none() && reason == Reason::NamedSum) {
                    left_out.extend(group);
                }
            }
        }
        left_out
    }

    fn finding(&self, rows: &[&Row], reason: Reason) -> String {
        let [one, several] = reason.finding();
        if let [row] = rows {
            let shown: String = self.filled(row).collect::<Vec<_>>().join(" | ").chars().take(80).collect();
            return format!("Row {} ({shown}) {one}.", row.number);
        }
        let numbers: Vec<String> = rows.iter().take(MAX_SINGLE_GUESSES).map(|row| row.number.to_string()).collect();
        format!("{} rows ({} and more) {several}.", rows.len(), numbers.join(", "))
    }

    fn filled<'r>(&self, row: &'r Row) -> impl Iterator<Item = &'r str> + use<'r> {
        row.cells.iter().skip(self.first_column).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    async fn reasons(&self, pause: Pause<'_>) -> BTreeMap<usize, Reason> {
        let mut reasons = BTreeMap::new();
        let mut lines: Vec<Line> = Vec::new();
        let names = self.headers.get(self.first_column..).filter(|names| !names.is_empty());
        let (mut block, mut next_number) = (0, 0);
        for (place, row) in self.rows.iter().enumerate() {
            if place % (CELLS_BETWEEN_PAUSES / self.columns.len().max(1)).max(1) == 0 {
                pause().await;
            }
            block += usize::from(row.number != next_number);
            next_number = row.number + 1;
            if names.is_some() && row.cells.get(self.first_column..) == names {
                reasons.insert(place, Reason::RepeatedHeader);
                continue;
            }
            if names.is_some() && row.cells.iter().skip(self.headers.len()).any(|cell| !cell.is_empty()) {
                reasons.insert(place, Reason::Overlong);
            }
            match self.line(place, row, block) {
                Some(line) => lines.push(line),
                None => block += 1,
            }
        }
        let lines: Vec<&Line> = lines.iter().collect();
        let mut found = sums_either_way(&lines, pause).await;
        add_namesakes(&lines, &mut found);
        let is_sum = |line: &&Line| found.get(&line.place).is_some_and(|sum| *sum != Sum::Possible);
        let sums_stand_above = lines.first().is_some_and(|line| found.contains_key(&line.place));
        let last_sum = lines.iter().rposition(is_sum).filter(|_| !sums_stand_above);
        reasons.extend(footer(&lines, last_sum));
        reasons.extend(found.iter().map(|(place, sum)| match sum {
            Sum::Certain => (*place, Reason::Sum),
            Sum::Possible => (*place, Reason::PossibleSum),
            Sum::Named => (*place, Reason::NamedSum),
        }));
        let notes = self.notes(lines.last().map(|line| line.place), &reasons);
        reasons.extend(notes.map(|place| (place, Reason::Note)));
        reasons
    }

    /// `None` for a row with no figure.
    fn line(&self, place: usize, row: &'a Row, block: usize) -> Option<Line<'a>> {
        let mut line = Line { place, figures: Vec::new(), filled: 0, label: "", is_named: false, block };
        let cells = row.cells.iter().map(String::as_str).chain(std::iter::repeat(""));
        for (index, (column, cell)) in self.columns.iter().zip(cells).enumerate().skip(self.first_column) {
            let fits = match column.kind {
                ColumnKind::Number => {
                    let figure = column.figure(cell);
                    line.figures.push(figure);
                    figure.is_some()
                }
                ColumnKind::Date => cell.contains(char::is_numeric),
                ColumnKind::Text => !cell.is_empty(),
            };
            line.filled |= u64::from(fits).unbounded_shl(index as u32);
            // Only a row's first label, or one in its first two columns, can name it.
            let may_name = line.label.is_empty() || index < self.first_column + 2;
            if may_name && (column.kind == ColumnKind::Text || !fits) && cell.contains(char::is_alphanumeric) {
                line.is_named |= names_total(cell);
                line.label = if line.label.is_empty() { cell } else { line.label };
            }
        }
        line.figures.iter().any(Option::is_some).then_some(line)
    }

    /// The rows at the end that have no figure, from the first that is set apart or reads as a remark.
    fn notes(&self, last_line: Option<usize>, reasons: &BTreeMap<usize, Reason>) -> std::ops::Range<usize> {
        let is_narrow = |row: &Row| last_line.is_some() || self.filled(row).count() == 1;
        let width = self.columns.len().saturating_sub(self.first_column);
        let mut first = self.rows.len();
        for (place, row) in self.rows.iter().enumerate().skip(last_line.unwrap_or(0) + 1).rev() {
            if !is_narrow(row) || (width < 2 && last_line.is_none()) {
                break;
            }
            let is_apart = self.rows.get(place - 1).is_some_and(|above| above.number + 1 < row.number);
            let reads_as_remark = |cell: &str| {
                cell.starts_with('*') || cell.starts_with("# ") || cell.contains(": ") || cell.ends_with('.')
            };
            let is_remark = self.filled(row).count() == 1 && self.filled(row).all(reads_as_remark);
            let is_sparse = self.filled(row).count() <= 2;
            if is_remark || (is_apart && is_sparse) || reasons.get(&(place - 1)) == Some(&Reason::Sum) {
                first = place;
            }
        }
        first..self.rows.len()
    }
}

/// Totals stand below their rows, or else above them, as in a pivot table.
async fn sums_either_way(lines: &[&Line<'_>], pause: Pause<'_>) -> BTreeMap<usize, Sum> {
    let below: BTreeMap<usize, Sum> = sums::find(lines, pause).await.into_iter().collect();
    if below.values().any(|sum| *sum == Sum::Certain) {
        return below;
    }
    let upward: Vec<&Line> = lines.iter().rev().copied().skip_while(|line| line.is_named).collect();
    let above: BTreeMap<usize, Sum> = sums::find(&upward, pause).await.into_iter().collect();
    let rest: Vec<&Line> = lines.iter().copied().filter(|line| above.get(&line.place) != Some(&Sum::Certain)).collect();
    let below = if rest.len() < lines.len() { sums::find(&rest, pause).await.into_iter().collect() } else { below };
    below.into_iter().chain(above).collect()
}

/// A row with the label of a sure sum is named as one, whatever the language, even if its own arithmetic fails.
fn add_namesakes(lines: &[&Line], found: &mut BTreeMap<usize, Sum>) {
    let mut labels = BTreeSet::new();
    for (above, line) in lines.iter().zip(lines.iter().skip(1)) {
        let is_sum = found.get(&line.place) == Some(&Sum::Certain);
        labels.extend((is_sum && above.label != line.label).then_some(line.label));
    }
    for line in lines.iter().filter(|line| !line.is_named && !line.label.is_empty() && labels.contains(line.label)) {
        found.entry(line.place).or_insert(Sum::Named);
    }
}

/// A few rows of figures after the last sum or after the only blank row are more often statistics than data.
fn footer(lines: &[&Line], last_sum: Option<usize>) -> Vec<(usize, Reason)> {
    let Some((first, last)) = lines.first().zip(lines.last()) else { return Vec::new() };
    let second_block = lines.iter().position(|line| line.block != first.block);
    let is_sparser = first.filled & !last.filled != 0 || last.label.ends_with(':');
    let apart = second_block.filter(|at| is_sparser && lines.get(*at).is_some_and(|line| line.block == last.block));
    let start = last_sum.map(|at| at + 1).or(apart);
    match start.and_then(|start| lines.get(start..)).filter(|rest| rest.len() < FOOTER_ROWS) {
        Some(rest) => rest.iter().map(|line| (line.place, Reason::Footer)).collect(),
        None if sums::ends_in_average(lines) => vec![(last.place, Reason::Average)],
        None => Vec::new(),
    }
}

fn names_total(cell: &str) -> bool {
    if cell.split_whitespace().nth(MAX_NAME_WORDS).is_some() {
        return false;
    }
    let lower = cell.to_lowercase();
    let is_total = |word: &str| TOTAL_WORDS.contains(word) && TOTAL_WORDS.split_whitespace().any(|total| total == word);
    lower.split([' ', '-', ':', '(', ')', '.', '*']).any(is_total)
        || (!lower.is_ascii() && UNSPACED_TOTAL_WORDS.iter().any(|word| lower.contains(word)))
}
