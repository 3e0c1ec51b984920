//! Lenient reading of a service's JSON, where a missing or mistyped field reads as empty.

use serde_json::Value;

pub trait Fields {
    /// The value at a path such as `choices.0.delta`, or null.
    fn at(&self, path: &str) -> &Value;

    fn text(&self, path: &str) -> &str {
        self.at(path).as_str().unwrap_or_default()
    }

    fn list(&self, path: &str) -> &[Value] {
        self.at(path).as_array().map_or(&[], Vec::as_slice)
    }

    fn has(&self, path: &str) -> bool {
        !self.at(path).is_null()
    }

    /// A number that is not negative, even if written as a string.
    fn amount(&self, path: &str) -> Option<f64> {
        let number = self.at(path).as_f64().or_else(|| serde_json::from_str(self.text(path)).ok());
        number.filter(|number| *number >= 0.0)
    }

    /// The first of `paths` that holds text.
    fn first_text(&self, paths: &[&str]) -> &str {
        paths.iter().map(|path| self.text(path)).find(|text| !text.is_empty()).unwrap_or_default()
    }
}

impl Fields for Value {
    fn at(&self, path: &str) -> &Value {
        let found = path.split('.').try_fold(self, |value, step| match value {
            Value::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => value.get(step),
        });
        found.unwrap_or(&Value::Null)
    }
}
