//! The worker that typesets formulas, and makes every heavy export but the lists in a citation style.

fn main() {
    #[cfg(target_arch = "wasm32")]
    footnote::browser::exporter::serve(footnote::report::export::Job::run_without_citation_styles);
}
