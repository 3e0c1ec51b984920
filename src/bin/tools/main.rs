//! The native tools behind `./x`. They run the same code as the page.

#[cfg(not(target_arch = "wasm32"))]
mod eval;

fn main() -> std::process::ExitCode {
    #[cfg(not(target_arch = "wasm32"))]
    if let Err(message) = eval::run() {
        eprintln!("error: {message}");
        return std::process::ExitCode::FAILURE;
    }
    std::process::ExitCode::SUCCESS
}
