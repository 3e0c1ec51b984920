//! The tables that code may calculate on: all of the person's own, and any other that a note quotes a row of.

use std::{collections::BTreeSet, rc::Rc};

use serde_json::Value;

use crate::{
    evidence::{Document, Origin, SentenceKind, SourceKind, Table},
    research::{Halt, Pause, TableReview, Task, calls::prompt::clipped},
    sources::{
        Freshness, SourceFault,
        documents::{Library, MAX_CELLS_FOR_CODE, TypedRows, cell_count, typed_rows},
    },
};

/// How many rows the coder and the person are shown.
const FIRST_ROWS: usize = 3;
const SHOWN_CELL_CHARS: usize = 60;
/// Of a table that is too large for code, only this many rows are typed, to show what it is.
const SAMPLE_ROWS: usize = 50;

pub struct Input {
    document: Rc<Document>,
    /// Its place among the document's tables.
    number: usize,
}

impl Input {
    /// The same for as long as the source's text is.
    pub fn id(&self) -> String {
        format!("{}/{}", self.document.origin.id, self.number)
    }

    pub fn cells(&self) -> usize {
        self.table().map_or(0, cell_count)
    }

    fn table(&self) -> Option<&Table> {
        self.document.tables.get(self.number)
    }

    fn name(&self, table: &Table) -> String {
        let Document { origin, sections, tables, .. } = &*self.document;
        let is_one_of_several = origin.kind == SourceKind::Documents && tables.len() > 1;
        let heading = sections.get(table.section).filter(|_| is_one_of_several).map_or("", |section| &section.heading);
        let place = if is_one_of_several { format!("table {}", self.number + 1) } else { String::new() };
        let parts = [&origin.title, heading, &table.caption, &place];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// With the person's choices so far.
    pub async fn typed(&self, task: &Task) -> Option<TypedRows<'_>> {
        Some(self.type_rows(self.table()?, task).await)
    }

    async fn type_rows<'a>(&self, table: &'a Table, task: &Task) -> TypedRows<'a> {
        let choices = task.state().calculations.choices.get(&self.id()).map(Vec::as_slice).unwrap_or_default();
        typed_rows(table, &self.document.origin, choices, &|| task.context().ports.clock.breathe()).await
    }

    async fn review(&self, task: &Task) -> Option<TableReview> {
        let table = self.table()?;
        let cells = self.cells();
        let sample = (cells > MAX_CELLS_FOR_CODE).then(|| Table {
            headers: table.headers.clone(),
            rows: table.rows.iter().take(SAMPLE_ROWS).cloned().collect(),
            ..Table::default()
        });
        let typed = self.type_rows(sample.as_ref().unwrap_or(table), task).await;
        let shown = |value: Value| value.as_str().map(|text| clipped(text, SHOWN_CELL_CHARS).into()).unwrap_or(value);
        Some(TableReview {
            id: self.id(),
            name: self.name(table),
            origin: self.document.origin.clone(),
            rows: if sample.is_some() { table.rows.len() } else { typed.count() },
            left_out: typed.left_out,
            cells,
            columns: typed.columns.iter().map(|column| (column.name.clone(), column.kind)).collect(),
            first_rows: typed.values().take(FIRST_ROWS).map(|row| row.into_iter().map(shown).collect()).collect(),
            guesses: if sample.is_some() { Vec::new() } else { typed.guesses },
            is_used: false,
        })
    }
}

pub async fn reviews(task: &Task) -> Result<Vec<TableReview>, Halt> {
    let mut reviews = Vec::new();
    for input in inputs(task).await? {
        reviews.extend(input.review(task).await);
    }
    Ok(reviews)
}

/// The quoted tables first, then the rest of the library's, best match first.
pub async fn inputs(task: &Task) -> Result<Vec<Input>, Halt> {
    let own = own_documents(task).await?;
    task.shown(own.iter().map(|document| (document.origin.id.clone(), document.origin.title.clone())));
    let state = task.state();
    let mut inputs = Vec::new();
    for origin in state.evidence.origins.values() {
        let quotes = state.evidence.kept_notes().flat_map(|(_, note)| &note.quotes);
        let quoted: BTreeSet<&str> =
            quotes.filter(|quote| quote.source == origin.id).map(|quote| &*quote.text).collect();
        let document = match origin.kind {
            _ if quoted.is_empty() => None,
            SourceKind::Documents => own.iter().find(|document| document.origin.id == origin.id).cloned(),
            _ => read_again(task, origin).await?,
        };
        if let Some(document) = document {
            let numbers = quoted_tables(task, &document, &quoted).await;
            inputs.extend(numbers.into_iter().map(|number| Input { document: document.clone(), number }));
        }
    }
    let taken: BTreeSet<String> = inputs.iter().map(Input::id).collect();
    for document in own {
        let tables = (0..document.tables.len()).map(|number| Input { document: document.clone(), number });
        inputs.extend(tables.filter(|input| !taken.contains(&input.id())));
    }
    Ok(inputs)
}

/// A document that cannot be loaded pauses the run, since a total over the others would be wrong.
async fn own_documents(task: &Task) -> Result<Vec<Rc<Document>>, Halt> {
    let state = task.state();
    let is_chosen = state.request.options.sources.contains(&SourceKind::Documents);
    let has_read = state.evidence.origins.values().any(|origin| origin.kind == SourceKind::Documents);
    if !(is_chosen || has_read) {
        return Ok(Vec::new());
    }
    let is_wanted = |origin: &Origin| is_chosen || state.evidence.origins.contains_key(&origin.id);
    let library = Library::new(task.context().ports.clone());
    library.with_tables(&state.request.question, &is_wanted).await.map_err(|error| Halt::pause(Pause::Source(error)))
}

async fn read_again(task: &Task, origin: &Origin) -> Result<Option<Rc<Document>>, Halt> {
    let Some(source) = task.context().services.source_of(origin) else { return Ok(None) };
    match source.read(&origin.locator, Freshness::Recent).await {
        Ok(document) => Ok(Some(document)),
        Err(error) if error.kind == SourceFault::Offline => Err(Halt::pause(Pause::Source(error))),
        Err(_) => Ok(None),
    }
}

async fn quoted_tables(task: &Task, document: &Document, quoted: &BTreeSet<&str>) -> BTreeSet<usize> {
    if document.origin.kind == SourceKind::Documents && document.tables.len() == 1 {
        return BTreeSet::from([0]);
    }
    let mut numbers = BTreeSet::new();
    for sentence in document.unfolded() {
        task.context().ports.clock.breathe().await;
        if let SentenceKind::Row { table, .. } = sentence.kind {
            numbers.extend(quoted.contains(sentence.text.as_str()).then_some(table));
        }
    }
    numbers
}
