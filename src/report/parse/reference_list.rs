//! Drops a writer's own list of references: the report has one source list, built from the notes.

use super::marker;
use crate::report::{Block, Claim, claims, text::words};

const TITLES: &str = "references|reference list|bibliography|works cited|citations|footnotes|références|bibliographie|\
    referencias|referências|bibliografía|bibliografia|literaturverzeichnis|quellenverzeichnis|参考文献|参考资料|出典|脚注|\
    참고 문헌|المراجع|список литературы|संदर्भ";
/// Titles that may also head a real section, such as one on a river's sources.
const AMBIGUOUS_TITLES: &str = "sources|source|notes|quellen|fuentes|fontes|fonti|bronnen|来源|المصادر|источники";

pub fn without(mut blocks: Vec<Block>, markdown: &str) -> Vec<Block> {
    let source = |claim: &Claim| markdown.get(claim.range.clone()).unwrap_or_default();
    let is_entry = |claim: &Claim| marker::read(source(claim)).is_some();
    let is_cited_prose = |claim: &Claim| !claim.notes.is_empty() && !is_entry(claim);
    let all_entries = |block: &Block, test: &dyn Fn(&Claim) -> bool| match block {
        Block::Paragraph(claims) => claims.first().is_some_and(test),
        Block::List { items, .. } => items.iter().all(|item| item.first().is_some_and(test)),
        _ => false,
    };

    let titled = blocks.iter().enumerate().rev().find_map(|(at, block)| Some((at, title(block, markdown)?)));
    if let Some((at, ambiguous)) = titled.filter(|(at, _)| *at > 0) {
        let section = blocks.iter().skip(at + 1).take_while(|block| !matches!(block, Block::Heading { .. }));
        let belongs = |block: &Block| {
            all_entries(block, &|claim| {
                let sentence = claim.text.ends_with(['.', '。'])
                    || (ambiguous && (is_cited_prose(claim) || claim.text.ends_with(':')));
                is_entry(claim) || source(claim).contains("://") || !sentence || (!ambiguous && claim.notes.is_empty())
            })
        };
        let (length, entries) = (section.clone().count(), section.take_while(|block| belongs(block)).count());
        if entries > 0 || length == 0 || !matches!(blocks.get(at), Some(Block::Heading { .. })) {
            blocks.drain(at..=at + entries);
        }
    }

    let untitled = blocks.iter().rev().take_while(|block| all_entries(block, &is_entry)).count();
    let body = blocks.len() - untitled;
    if claims(blocks.get(..body).unwrap_or_default()).into_iter().any(is_cited_prose) {
        blocks.truncate(body);
    }
    blocks
}

/// Whether the title is ambiguous, if this block opens a list of references.
fn title(block: &Block, markdown: &str) -> Option<bool> {
    let name = match block {
        Block::Heading { spans, .. } => words(spans),
        Block::Paragraph(claims) => {
            let line = markdown.get(claims.first()?.range.clone())?.lines().next()?;
            let (name, rest) = line.split_once([':', '：']).unwrap_or((line, ""));
            let rest = rest.trim_start_matches(['*', '_', ' ']);
            (rest.is_empty() || rest.starts_with(['[', '【']) || rest.starts_with("http")).then(|| name.to_owned())?
        }
        _ => return None,
    };
    let name = name.trim_matches(['*', '_', ':', '：', ' ']).to_lowercase();
    let listed = |titles: &str| titles.split('|').any(|title| title == name);
    (listed(TITLES) || listed(AMBIGUOUS_TITLES)).then(|| listed(AMBIGUOUS_TITLES))
}
