//! The page's end of the exporter's worker.

use super::worker::{Worker, WorkerError};
use crate::report::export::{Format, Job};

/// Starts its worker on first use, and again after a failure. Dropping it ends the worker.
#[derive(Default)]
pub struct Exporter {
    worker: Option<Worker>,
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
        let mut worker = match self.worker.take() {
            Some(worker) => worker,
            None => Worker::binary("exporter").await?,
        };
        let reply = worker.call(&request, None, &mut drop).await?;
        self.worker = Some(worker);
        Ok(reply.bytes.to_vec())
    }
}
