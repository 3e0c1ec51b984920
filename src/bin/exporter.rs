//! The worker that makes the heavy exports and typesets formulas.

fn main() {
    #[cfg(target_arch = "wasm32")]
    footnote::browser::worker::serve(|request, _, _| {
        let job: footnote::report::export::Job = serde_json::from_str(request).map_err(|error| error.to_string())?;
        Ok((String::new(), job.run().map_err(|error| error.to_string())?))
    });
}
