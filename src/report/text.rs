//! Walks a report for its sentences and its plain words.

use super::{Block, Claim, Report, Span};

/// Every heading, sentence, table row and chart value, in reading order.
pub fn claims(blocks: &[Block]) -> Vec<&Claim> {
    let mut all: Vec<&Claim> = Vec::new();
    for block in blocks {
        match block {
            Block::Paragraph(claims) | Block::Quotation(claims) => all.extend(claims),
            Block::List { items, .. } => all.extend(items.iter().flatten()),
            Block::Table { rows, .. } => all.extend(rows.iter().map(|row| &row.claim)),
            Block::Heading { claim, .. } => all.push(claim),
            Block::Chart(chart) => all.extend(chart.points.iter().map(|point| &point.claim)),
            Block::Code { .. } | Block::Formula(_) => {}
        }
    }
    all
}

pub fn claims_mut(blocks: &mut [Block]) -> Vec<&mut Claim> {
    blocks.iter_mut().flat_map(Block::claims_mut).collect()
}

pub(super) fn words(spans: &[Span]) -> String {
    spans.iter().map(Span::text).collect()
}

impl Claim {
    pub(super) fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

impl Span {
    pub fn text(&self) -> &str {
        let (Self::Text(text) | Self::Emphasis(text) | Self::Strong(text) | Self::Code(text) | Self::Formula(text)) =
            self;
        text
    }
}

impl Block {
    pub fn claims_mut(&mut self) -> Vec<&mut Claim> {
        match self {
            Self::Paragraph(claims) | Self::Quotation(claims) => claims.iter_mut().collect(),
            Self::List { items, .. } => items.iter_mut().flatten().collect(),
            Self::Table { rows, .. } => rows.iter_mut().map(|row| &mut row.claim).collect(),
            Self::Heading { claim, .. } => vec![claim],
            Self::Chart(chart) => chart.points.iter_mut().map(|point| &mut point.claim).collect(),
            Self::Code { .. } | Self::Formula(_) => Vec::new(),
        }
    }

    /// The block's plain words: a line for each paragraph, item or row, as a list of its sentences.
    pub(super) fn lines(&self) -> Vec<Vec<String>> {
        let sentences = |claims: &Vec<Claim>| claims.iter().map(|claim| words(&claim.spans)).collect();
        match self {
            Self::Heading { claim, .. } => vec![vec![words(&claim.spans)]],
            Self::Paragraph(claims) | Self::Quotation(claims) => vec![sentences(claims)],
            Self::List { items, .. } => items.iter().map(sentences).collect(),
            Self::Table { rows, .. } => rows.iter().map(|row| vec![row.claim.text.clone()]).collect(),
            Self::Code { text, .. } | Self::Formula(text) => vec![vec![text.trim_end().into()]],
            Self::Chart(chart) => vec![vec![chart.title.clone()]],
        }
    }
}

impl Report {
    /// The words alone, with no title, markers or sources.
    pub fn plain_text(&self) -> String {
        let block = |block: &Block| block.lines().iter().map(|line| line.join(" ")).collect::<Vec<_>>().join("\n");
        self.blocks.iter().map(block).collect::<Vec<_>>().join("\n\n")
    }
}
