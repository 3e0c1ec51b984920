//! Adds a file to the library, by way of the workers that read it.

use js_sys::Uint8Array;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, WorkerType};

use super::worker::{Worker, WorkerError};
use crate::sources::documents::{Addition, Entry, Format, Library, Refusal};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Reading,
    Page { number: usize, of: usize },
    Storing { done: usize, of: usize },
}

#[derive(Debug, thiserror::Error)]
pub enum AddError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Worker(#[from] WorkerError),
    #[error("The browser could not open it. If it is a folder, add the files inside it.")]
    Unopened,
}

/// Keeps its workers from one file to the next. Dropping it, or a call in progress, ends them.
#[derive(Default)]
pub struct Importer {
    pdf: Option<Worker>,
    reader: Option<Worker>,
}

impl Importer {
    pub async fn add(&mut self, library: &Library, file: &File, report: &dyn Fn(Stage)) -> Result<Addition, AddError> {
        let name = file.name();
        let format = Format::admit(&name, file.size() as u64)?;
        library.check_room().await?;
        report(Stage::Reading);
        let buffer = JsFuture::from(file.array_buffer()).await.map_err(|_| AddError::Unopened)?;
        let mut bytes = Uint8Array::new(&buffer);
        if format == Format::Pdf {
            bytes = self.positioned_text(bytes, report).await?;
        }
        let mut worker = match self.reader.take() {
            Some(worker) => worker,
            None => Worker::binary("reader").await?,
        };
        let mut records = Vec::new();
        let mut keep =
            |record: String| records.extend(record.split_once('\n').map(|(a, b)| (a.to_owned(), b.to_owned())));
        let reply = worker.call(&name, Some(bytes), &mut keep).await?;
        self.reader = Some(worker);
        let entry = Entry::parse(&reply.text).ok_or(WorkerError::Crashed)?;
        Ok(library.add(entry, records, &|done, of| report(Stage::Storing { done, of })).await?)
    }

    async fn positioned_text(&mut self, pdf: Uint8Array, report: &dyn Fn(Stage)) -> Result<Uint8Array, AddError> {
        let mut worker = match self.pdf.take() {
            Some(worker) => worker,
            None => Worker::script("pdf-worker.js", WorkerType::Module).await?,
        };
        let mut on_page = |text: String| {
            if let Some((Ok(number), Ok(of))) = text.split_once('/').map(|(a, b)| (a.parse(), b.parse())) {
                report(Stage::Page { number, of });
            }
        };
        let reply = worker.call("", Some(pdf), &mut on_page).await.map_err(|error| match error {
            WorkerError::Failed(exception) => AddError::from(Refusal::from_pdf_exception(&exception)),
            other => other.into(),
        })?;
        self.pdf = Some(worker);
        Ok(reply.bytes)
    }
}
