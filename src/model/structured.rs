//! Finds the JSON in what a model wrote, whole or still arriving.

use serde::de::DeserializeOwned;
use serde_json::{Deserializer, Value};

/// The longest object in `text`, whatever prose or fence surrounds it. The error is fit to show the model.
pub fn read_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_value(longest_object(text)?).map_err(|error| error.to_string())
}

/// The complete elements so far of the top-level array `field`. Those that do not fit `T` are skipped.
pub fn read_items<T: DeserializeOwned>(partial_text: &str, field: &str) -> Vec<T> {
    items(partial_text, field).into_iter().filter_map(|item| serde_json::from_value(item).ok()).collect()
}

/// If the longest is broken, neither a part of it nor an example beside it may pass for the reply.
fn longest_object(text: &str) -> Result<Value, String> {
    let longest = objects(text).max_by_key(|object| object.len()).ok_or("the reply holds no JSON object")?;
    Ok(next_value(longest)?.0)
}

/// Each outermost span that starts like a JSON object, valid or not.
fn objects(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let start = next_object(text)?;
        text = after_braces(start);
        start.strip_suffix(text)
    })
}

fn items(text: &str, field: &str) -> Vec<Value> {
    let mut items = Vec::new();
    for object in objects(text) {
        let mut array = array_named(object, field);
        while let Some((item, after)) = array.and_then(|array| next_value(array).ok()) {
            // A number at the very end may still be growing.
            if !(item.is_number() && after.is_empty()) {
                items.push(item);
            }
            array = after.trim_start().strip_prefix(',');
        }
        if !items.is_empty() {
            break;
        }
    }
    items
}

/// The text after the `[` of `field`, in the object that starts `object`.
fn array_named<'a>(object: &'a str, field: &str) -> Option<&'a str> {
    let mut rest = object.strip_prefix('{')?;
    loop {
        let (name, after) = next_value(rest).ok()?;
        let value = after.trim_start().strip_prefix(':')?;
        if name == field {
            return value.trim_start().strip_prefix('[');
        }
        rest = next_value(value).ok()?.1.trim_start().strip_prefix(',')?;
    }
}

/// The text from the first `{` that could open a JSON object.
fn next_object(text: &str) -> Option<&str> {
    let mut starts = text.match_indices('{').filter_map(|(start, _)| text.get(start..));
    starts.find(|start| start.get(1..).is_some_and(|inside| inside.trim_start().starts_with(['"', '}'])))
}

/// The value that starts `text`, and what follows it.
fn next_value(text: &str) -> Result<(Value, &str), String> {
    let mut values = Deserializer::from_str(text).into_iter::<Value>();
    let value = values.next().ok_or("the JSON ends early")?.map_err(|error| error.to_string())?;
    Ok((value, text.get(values.byte_offset()..).unwrap_or_default()))
}

/// The text after the brace that closes the one that starts `object`, valid JSON or not.
fn after_braces(object: &str) -> &str {
    let (mut depth, mut quoted, mut escaped) = (0_usize, false, false);
    let mut rest = object.chars();
    for c in rest.by_ref() {
        match c {
            _ if escaped => escaped = false,
            '\\' => escaped = quoted,
            '"' => quoted = !quoted,
            '{' if !quoted => depth += 1,
            '}' if !quoted && depth <= 1 => break,
            '}' if !quoted => depth -= 1,
            _ => {}
        }
    }
    rest.as_str()
}
