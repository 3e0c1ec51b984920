//! A source's Markdown, as far as it is text that may be quoted.

use std::mem::take;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// Without pictures and their descriptions, and with the stars of 2*3*4 kept as arithmetic.
pub fn markdown_events(markdown: &str, options: Options) -> impl Iterator<Item = Event<'_>> {
    let (mut pictures, mut in_product) = (0_usize, false);
    let follows_digit =
        |at: usize| markdown.get(..at).is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit()));
    Parser::new_ext(markdown, options).into_offset_iter().filter_map(move |(event, range)| {
        match event {
            Event::Start(Tag::Image { .. }) => pictures += 1,
            Event::End(TagEnd::Image) => pictures = pictures.saturating_sub(1),
            _ if pictures > 0 => {}
            Event::Start(Tag::Emphasis) if follows_digit(range.start) => {
                in_product = true;
                return Some(Event::Text("*".into()));
            }
            Event::End(TagEnd::Emphasis) if take(&mut in_product) => return Some(Event::Text("*".into())),
            event => return Some(event),
        }
        None
    })
}
