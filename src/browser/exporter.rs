//! Both ends of the conversation with the export workers.

use super::worker::{self, Worker, WorkerError};
use crate::report::export::{ExportError, Format, Job};

/// The `main` of an export worker.
pub fn serve(run: fn(&Job) -> Result<Vec<u8>, ExportError>) {
    worker::serve(move |request, _, _| {
        let job = serde_json::from_str(request).map_err(|error| error.to_string())?;
        Ok((String::new(), run(&job).map_err(|error| error.to_string())?))
    });
}

/// Starts its worker on first use, and again after a failure. Dropping it ends the worker.
#[derive(Default)]
pub struct Exporter {
    /// With the name of its binary.
    worker: Option<(&'static str, Worker)>,
}

impl Exporter {
    pub async fn run(&mut self, job: &Job) -> Result<Vec<u8>, WorkerError> {
        match (self.call(job).await, job) {
            (Err(WorkerError::Crashed), Job::Report(Format::Html, report)) => {
                self.call(&Job::UntypesetPage(report.clone())).await
            }
            (result, _) => result,
        }
    }

    async fn call(&mut self, job: &Job) -> Result<Vec<u8>, WorkerError> {
        let request = serde_json::to_string(job).map_err(|error| WorkerError::Failed(error.to_string()))?;
        let binary = if job.needs_citation_styles() { "citations" } else { "exporter" };
        let mut worker = match self.worker.take() {
            Some((running, worker)) if running == binary => worker,
            _ => Worker::binary(binary).await?,
        };
        let reply = worker.call(&request, None, &mut drop).await?;
        self.worker = Some((binary, worker));
        Ok(reply.bytes.to_vec())
    }
}
