//! JSON Schemas from Rust types, in the subset that strict providers accept.

use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value};

use super::Schema;

impl Schema {
    /// Every field is required, so an `Option` is a field that may be null. `T` must not contain itself.
    pub fn of<T: JsonSchema>(name: &'static str) -> Self {
        Self::generate(name, T::json_schema)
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
