//! What is peculiar to a wiki's pages: links to its other articles, appendices and disambiguation.

use std::ops::Range;

use fnv::FnvHashSet;

use super::{roles::Role, tree::Tree};
use crate::evidence::{
    Document, SentenceKind,
    letters::{fold, has_phrase},
    pace::Pace,
};

/// Headings, folded, of the sections that only point elsewhere.
const APPENDICES: &str = "see also|references|external links|further reading|notes and references|footnotes|citations|\
    siehe auch|weblinks|einzelnachweise|literatur|voir aussi|liens externes|notes et references|articles connexes|\
    vease tambien|referencias|enlaces externos|voci correlate|collegamenti esterni|ver tambem|ligacoes externas|\
    см. также|примечания|ссылки|литература|関連項目|外部リンク|参考文献|脚注|参见|參見|外部链接|外部連結|参考资料|參考資料|參考文獻|\
    انظر ايضا|مراجع|المراجع|وصلات خارجيه|ראו גם|קישורים חיצוניים|הערות שוליים|לקריאה נוספת";
const OFFERS_MEANINGS: &str = "refer to|refers to|may mean|can mean|may also mean|stand for|may be|steht fur|\
    bezeichnet|peut designer|faire reference|puede referirse|puo riferirsi|pode referir|может означать|可以指|可能指";

pub(super) fn is_appendix(heading: &str) -> bool {
    let heading = fold(heading);
    APPENDICES.split('|').any(|appendix| appendix == heading)
}

/// The articles that the text links to, first mention first.
pub(super) async fn links(tree: &Tree, mut rest: Range<usize>, pace: &mut Pace<'_>) -> Vec<String> {
    let (mut links, mut seen) = (Vec::new(), FnvHashSet::default());
    while let Some((at, node)) = tree.within(rest.clone()).next() {
        if let Role::WikiLink { title } = &node.role
            && seen.insert(title.as_str())
        {
            links.push(title.clone());
        }
        rest.start = if node.role == Role::Dropped { node.end } else { at + 1 };
        pace.spend(1).await;
    }
    links
}

/// Recognises a disambiguation page that bears no mark: it opens with "may refer to:", and is little but a list.
pub(super) fn lists_meanings(document: &Document) -> bool {
    let of_kind = |kind| document.sentences.iter().filter(move |sentence| sentence.kind == kind);
    let offers = of_kind(SentenceKind::Prose).take(3).any(|sentence| {
        let text = fold(&sentence.text);
        (text.ends_with(':') && has_phrase(&text, OFFERS_MEANINGS)) || text.ends_with("may refer to")
    });
    let (prose, items) = (of_kind(SentenceKind::Prose).count(), of_kind(SentenceKind::Item).count());
    document.origin.title.ends_with("(disambiguation)") || (offers && items >= 2 && prose <= 2 + items / 3)
}
