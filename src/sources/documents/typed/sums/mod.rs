//! Finds the rows that add up other rows, by their arithmetic.
//!
//! A row of data can equal the sum above it by chance, as 3 does after 1 and 2. So each match gets a score for how
//! unlikely it is, and a later total settles it by including the row or not. What stays weak is put to the person.

mod scoring;

pub(super) use self::scoring::ends_in_average;
use super::columns::CELLS_BETWEEN_PAUSES;
use crate::evidence::Pause;

/// From this score on, chance is no explanation. A point is about one matching digit.
const CERTAIN: i32 = 4;
/// In a table of fewer rows, a match needs no allowance for the number of tries.
const FEW_ROWS: usize = 30;
/// Totals, averages and the like take at most this many rows at a table's end.
pub(super) const FOOTER_ROWS: usize = 6;

/// A row that has a figure.
pub(super) struct Line<'a> {
    /// Its place among the table's rows.
    pub place: usize,
    /// One for each column of numbers.
    pub figures: Vec<Option<f64>>,
    /// A bit for each of the first columns, set if the cell holds what that column should.
    pub filled: u64,
    /// Its first words.
    pub label: &'a str,
    /// A word such as "Total" is in it. That raises a question, and never settles one alone.
    pub is_named: bool,
    /// Lines of one block have no blank row or heading between them.
    pub block: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sum {
    Certain,
    /// The arithmetic holds, perhaps by chance.
    Possible,
    /// It is named as a total, and no arithmetic bears that out.
    Named,
}

#[derive(Clone, Copy, Default)]
struct Running {
    sum: f64,
    magnitude: f64,
    /// Figures other than zero.
    count: u32,
}

#[derive(Clone, Copy)]
struct Match {
    start: usize,
    /// For the arithmetic, and for looking unlike the rows above.
    score: i32,
    /// How many more of its figures are the sum than are not.
    agreement: i32,
    looks_apart: bool,
    /// It only repeats one row.
    is_repeat: bool,
    /// It holds only if the candidates in its range are sums too.
    skips_candidates: bool,
}

impl Match {
    fn rank(self) -> (i32, bool, bool, i32) {
        (self.agreement, self.start == 0, !self.skips_candidates, self.score)
    }
}

#[derive(Clone, Copy)]
enum Status {
    Data,
    /// `None` for a row that has only its name to go on.
    Candidate(Option<Match>),
    Certain,
}

struct Search<'a> {
    lines: &'a [&'a Line<'a>],
    width: usize,
    status: Vec<Status>,
    /// The totals of each column before each line: with the candidates counted as data, and without them.
    totals: [Vec<Running>; 2],
    /// Where a group may begin: at the top, and after each sum.
    starts: Vec<usize>,
    candidates: Vec<usize>,
    /// Where the latest block began, and the latest stretch of one label.
    marks: [usize; 2],
    /// The label of the latest sum of several rows.
    sum_label: Option<&'a str>,
}

/// The place of each line that sums lines before it. Reversed lines give the totals that stand above their rows.
pub(super) async fn find(lines: &[&Line<'_>], pause: Pause<'_>) -> Vec<(usize, Sum)> {
    let width = lines.first().map_or(0, |line| line.figures.len());
    let mut search = Search {
        lines,
        width,
        status: Vec::new(),
        totals: [(); 2].map(|()| vec![Running::default(); width]),
        starts: vec![0],
        candidates: Vec::new(),
        marks: [0; 2],
        sum_label: None,
    };
    for (at, line) in lines.iter().enumerate() {
        if at % (CELLS_BETWEEN_PAUSES / width.max(1)).max(1) == 0 {
            pause().await;
        }
        search.read(at, line);
    }
    search.finish()
}

impl<'a> Search<'a> {
    fn read(&mut self, at: usize, line: &'a Line) {
        let status = match self.best_match(at, line) {
            Some(found) => self.accept(at, line, found),
            None if line.is_named => Status::Candidate(None),
            None => Status::Data,
        };
        if !matches!(status, Status::Data) {
            self.starts.push(at + 1);
        }
        if matches!(status, Status::Candidate(_)) {
            self.candidates.push(at);
        }
        self.status.push(status);
        self.total_from(at);
        if self.above(at).is_some_and(|above| above.block != line.block) {
            self.marks[0] = at;
        }
        if self.above(at).is_some_and(|above| above.label != line.label) {
            self.marks[1] = at;
        }
    }

    fn above(&self, at: usize) -> Option<&'a Line<'a>> {
        self.lines.get(at.checked_sub(1)?).copied()
    }

    /// A match also settles the candidates in its range: they are data if it counts them, and sums if it does not.
    fn accept(&mut self, at: usize, line: &'a Line, found: Match) -> Status {
        let first_within = self.candidates.partition_point(|candidate| *candidate < found.start);
        let within = self.candidates.split_off(first_within);
        let score_of = |at: &usize| match self.status.get(*at) {
            Some(Status::Candidate(Some(earlier))) => earlier.score,
            _ => 0,
        };
        // A weak match does not overturn a stronger one.
        if !found.skips_candidates && !line.is_named && within.iter().any(|earlier| score_of(earlier) > found.score) {
            self.candidates.extend(within);
            return Status::Data;
        }
        let borrowed = if found.skips_candidates { within.iter().map(score_of).sum() } else { 0 };
        let is_certain =
            line.is_named || (found.score + borrowed >= CERTAIN && (found.looks_apart || found.skips_candidates));
        if found.skips_candidates && !is_certain {
            self.candidates.extend(within);
        } else {
            for earlier in &within {
                if let Some(status) = self.status.get_mut(*earlier) {
                    *status = if found.skips_candidates { Status::Certain } else { Status::Data };
                }
            }
            self.total_from(within.first().copied().unwrap_or(at));
            self.starts.truncate(self.starts.partition_point(|start| *start <= found.start));
        }
        if is_certain || (!found.is_repeat && (found.score >= CERTAIN || self.lines.len() < FEW_ROWS)) {
            self.sum_label = Some(line.label);
        }
        if is_certain { Status::Certain } else { Status::Candidate(Some(found)) }
    }

    /// Brings the running totals up to date from this line on.
    fn total_from(&mut self, first: usize) {
        for (skips_candidates, totals) in [false, true].into_iter().zip(&mut self.totals) {
            totals.truncate((first + 1) * self.width);
            for (line, status) in read_from(self.lines, &self.status, first) {
                let counts =
                    matches!(status, Status::Data) || (!skips_candidates && matches!(status, Status::Candidate(_)));
                for figure in &line.figures {
                    let before = totals.get(totals.len() - self.width).copied().unwrap_or_default();
                    let figure = figure.filter(|_| counts).unwrap_or(0.0);
                    totals.push(Running {
                        sum: before.sum + figure,
                        magnitude: before.magnitude + figure.abs(),
                        count: before.count + u32::from(figure != 0.0),
                    });
                }
            }
        }
    }

    fn finish(self) -> Vec<(usize, Sum)> {
        let closes = |(back, status): (usize, &Status)| match status {
            Status::Data => false,
            Status::Candidate(Some(found)) => {
                found.score >= CERTAIN || (back == 0 && (!found.is_repeat || found.looks_apart))
            }
            Status::Candidate(None) | Status::Certain => true,
        };
        // Sums come with one at the end. Without that, a weak match in the middle is chance.
        let is_closed =
            self.status.iter().rev().take(FOOTER_ROWS).enumerate().any(closes) || self.has_many_fair_matches();
        let is_sum_of_several = |status: &Status| {
            matches!(status, Status::Certain | Status::Candidate(Some(Match { is_repeat: false, .. })))
        };
        let has_sums = self.status.iter().any(is_sum_of_several);
        let are_subtotals = self.score_of_all_groups() > CERTAIN;
        let mut sums = Vec::new();
        for (line, status) in self.lines.iter().zip(&self.status) {
            let sum = match status {
                Status::Data => continue,
                Status::Certain => Sum::Certain,
                Status::Candidate(None) => Sum::Named,
                Status::Candidate(Some(found)) if are_subtotals || (found.score >= CERTAIN && is_closed) => {
                    Sum::Certain
                }
                Status::Candidate(Some(found)) if found.score >= CERTAIN || found.looks_apart => Sum::Possible,
                Status::Candidate(Some(_)) if has_sums && is_closed => Sum::Possible,
                Status::Candidate(Some(_)) if has_sums && self.candidates.len() > 1 && self.ends_in_repeat() => {
                    Sum::Possible
                }
                Status::Candidate(Some(_)) => continue,
            };
            sums.push((line.place, sum));
        }
        sums
    }

    /// The candidates' scores together, if their groups take up the whole table one after another.
    fn score_of_all_groups(&self) -> i32 {
        let (mut next, mut score) = (0, 0);
        for at in &self.candidates {
            match self.status.get(*at) {
                Some(Status::Candidate(Some(found))) if found.start == next => {
                    (next, score) = (at + 1, score + found.score)
                }
                _ => return 0,
            }
        }
        if next == self.lines.len() { score } else { 0 }
    }

    fn has_many_fair_matches(&self) -> bool {
        let is_fair = |status: &&Status| matches!(status, Status::Candidate(Some(found)) if found.score * 2 > CERTAIN);
        self.status.iter().filter(is_fair).count() > 2
    }

    /// The last group may have a single row, which its subtotal repeats.
    fn ends_in_repeat(&self) -> bool {
        matches!(self.status.last(), Some(Status::Candidate(_)))
    }
}

/// The lines from `first` on that have a status yet.
fn read_from<'s, T>(lines: &'s [T], status: &'s [Status], first: usize) -> impl Iterator<Item = (&'s T, &'s Status)> {
    lines.get(first..).unwrap_or_default().iter().zip(status.get(first..).unwrap_or_default())
}
