//! The tables that code may calculate on.

use std::collections::BTreeSet;

use crate::research::{Halt, Pause, Task, limits};
use crate::{
    evidence::{Origin, SentenceKind},
    sources::{Freshness, SourceFault, documents::typed_rows},
};

/// A whole table that a note quotes a row of.
pub struct Input {
    pub name: String,
    pub origin: Origin,
    /// Each as a JSON object.
    pub rows: Vec<String>,
    /// Columns whose reading is uncertain, and rows left out.
    pub doubts: String,
}

impl Input {
    pub fn summary(&self) -> String {
        format!("{} ({} rows)", self.name, self.rows.len())
    }
}

pub async fn tables(task: &Task) -> Result<Vec<Input>, Halt> {
    let state = task.state();
    let mut inputs = Vec::new();
    for origin in state.evidence.origins.values() {
        let quotes =
            state.evidence.kept_notes().flat_map(|(_, note)| &note.quotes).filter(|quote| quote.source == origin.id);
        let quoted: BTreeSet<&str> = quotes.map(|quote| quote.text.as_str()).collect();
        let Some(source) = task.context().services.source_of(origin).filter(|_| !quoted.is_empty()) else {
            continue;
        };
        let document = match source.read(&origin.locator, Freshness::Recent).await {
            Ok(document) => document,
            Err(error) if error.kind == SourceFault::Offline => return Err(Halt::pause(Pause::Source(error))),
            Err(_) => continue,
        };
        let rows = document.sentences.iter().filter(|sentence| quoted.contains(sentence.text.as_str()));
        let table_of = |kind| if let SentenceKind::Row { table, .. } = kind { Some(table) } else { None };
        let indexes: BTreeSet<usize> = rows.filter_map(|sentence| table_of(sentence.kind)).collect();
        for table in indexes.into_iter().filter_map(|index| document.tables.get(index)) {
            let name = format!("{} {}", document.origin.title, table.caption).trim().to_owned();
            let mut input = Input { name, origin: document.origin.clone(), rows: Vec::new(), doubts: String::new() };
            if table.rows.len().saturating_mul(table.headers.len()) > limits::CELLS_FOR_CODE {
                input.doubts =
                    format!("It has over {} cells, too many to calculate on: use none of it.", limits::CELLS_FOR_CODE);
            } else {
                let clock = &task.context().ports.clock;
                let typed = typed_rows(table, &document.origin, &[], &|| clock.breathe()).await;
                for row in typed.objects() {
                    input.rows.push(row.to_string());
                    clock.breathe().await;
                }
                input.doubts = typed.questions().map(|guess| guess.finding.clone()).collect::<Vec<_>>().join(" ");
            }
            inputs.push(input);
        }
    }
    Ok(inputs)
}
