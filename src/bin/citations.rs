//! The worker that lists a report's sources in a citation style.

fn main() {
    #[cfg(target_arch = "wasm32")]
    footnote::browser::exporter::serve(footnote::report::export::Job::run_with_citation_styles);
}
