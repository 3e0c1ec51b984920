//! Sub-questions that wait on one another's answers.

/// Renumbers each `{n}` to its thread, and lists those threads. `None` if one names no earlier thread.
pub fn link(
    ask: &str,
    terms: &str,
    thread_of: &dyn Fn(usize) -> Option<usize>,
) -> Option<(String, String, Vec<usize>)> {
    let mut after = Vec::new();
    let mut renumber = |text: &str| {
        let mut pieces = text.trim().split('{');
        let mut linked = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            linked.push('{');
            match piece.split_once('}').and_then(|(number, rest)| Some((number.parse().ok()?, rest))) {
                Some((number, rest)) => {
                    let thread = thread_of(number)?;
                    after.push(thread);
                    linked += &format!("{}}}{rest}", thread + 1);
                }
                None => linked += piece,
            }
        }
        Some(linked)
    };
    let (ask, mut terms) = (renumber(ask)?, renumber(terms)?);
    if let Some(thread) = after.first().filter(|_| !terms.contains('{')) {
        terms = format!("{{{}}} {terms}", thread + 1);
    }
    after.sort_unstable();
    after.dedup();
    Some((ask, terms, after))
}
