//! JSON Schemas from Rust types, in the subset that strict providers accept.

use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value};

use super::Schema;

impl Schema {
    /// Every field is required, so an `Option` is a field that may be null. `T` must not contain itself.
    pub fn of<T: JsonSchema>(name: &'static str) -> Self {
        Self::generate(name, T::json_schema)
    }

    /// Leaves a field out of the object at this JSON pointer.
    pub fn remove_field(&mut self, object: &str, field: &str) {
        let Some(object) = self.json.pointer_mut(object) else { return };
        if let Some(fields) = object.get_mut("properties").and_then(Value::as_object_mut) {
            fields.shift_remove(field);
        }
        if let Some(required) = object.get_mut("required").and_then(Value::as_array_mut) {
            required.retain(|name| name != field);
        }
    }

    fn generate(name: &'static str, describe: fn(&mut SchemaGenerator) -> schemars::Schema) -> Self {
        let mut settings = SchemaSettings::draft2020_12();
        settings.inline_subschemas = true;
        Self { name, json: strict(describe(&mut settings.into_generator()).as_value()) }
    }
}

/// Keeps only the keywords that every provider knows.
fn strict(schema: &Value) -> Value {
    let mut kept = Map::new();
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        let (keyword, value) = match (keyword.as_str(), value) {
            ("type" | "enum", _) => (keyword.as_str(), value.clone()),
            ("const", _) => ("enum", vec![value.clone()].into()),
            ("items", _) => ("items", strict(value)),
            ("oneOf" | "anyOf", Value::Array(choices)) => {
                let choices: Vec<_> = choices.iter().map(strict).collect();
                // An enum whose variants have doc comments arrives as a choice among single strings.
                match choices.iter().map(|choice| choice.get("enum")?.as_array()).collect::<Option<Vec<_>>>() {
                    Some(names) => {
                        kept.insert("type".into(), "string".into());
                        ("enum", names.into_iter().flatten().cloned().collect())
                    }
                    None => ("anyOf", choices.into()),
                }
            }
            ("properties", Value::Object(fields)) => {
                kept.insert(
                    "properties".into(),
                    fields.iter().map(|(name, field)| (name.clone(), strict(field))).collect(),
                );
                kept.insert("required".into(), fields.keys().cloned().collect());
                ("additionalProperties", false.into())
            }
            _ => continue,
        };
        kept.insert(keyword.into(), value);
    }
    kept.into()
}

/// `schema` as OpenAPI spells it, where null is no type but a flag on another.
pub(super) fn with_nullable(schema: &Value) -> Value {
    let mut kept = Map::new();
    for (keyword, value) in schema.as_object().into_iter().flatten() {
        match (keyword.as_str(), value) {
            ("type" | "enum" | "anyOf", Value::Array(choices)) => {
                let is_null = |choice: &&Value| match keyword.as_str() {
                    "type" => *choice == "null",
                    _ => choice.is_null() || choice.get("type").is_some_and(|kind| kind == "null"),
                };
                let (nulls, others): (Vec<&Value>, Vec<&Value>) = choices.iter().partition(is_null);
                if !nulls.is_empty() {
                    kept.insert("nullable".into(), true.into());
                }
                let others = match keyword.as_str() {
                    "type" => others.first().copied().cloned().unwrap_or_default(),
                    "enum" => others.into_iter().cloned().collect(),
                    _ => others.into_iter().map(with_nullable).collect(),
                };
                kept.insert(keyword.clone(), others)
            }
            ("items", _) => kept.insert(keyword.clone(), with_nullable(value)),
            ("properties", Value::Object(fields)) => {
                let fields = fields.iter().map(|(name, field)| (name.clone(), with_nullable(field)));
                kept.insert(keyword.clone(), fields.collect())
            }
            _ => kept.insert(keyword.clone(), value.clone()),
        };
    }
    kept.into()
}
