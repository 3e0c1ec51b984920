//! Reads the person's documents: as a worker for the page, and natively for `./x read`.

/// Takes a file's name and bytes. Reports each record as progress, "key\nvalue", and answers with the entry.
#[cfg(target_arch = "wasm32")]
fn main() {
    use footnote::sources::documents::{pack, read::read};

    footnote::browser::worker::serve(|name, bytes, progress| {
        let reading = read(name, &bytes).map_err(|refusal| refusal.to_string())?;
        drop(bytes);
        let entry = pack(reading.document, reading.remarks, &mut |(key, value)| progress(&format!("{key}\n{value}")));
        Ok((entry.to_json(), Vec::new()))
    });
}

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    native::main()
}

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use std::{
        error::Error,
        io::{BufWriter, Write, stdout},
        path::PathBuf,
        process::ExitCode,
    };

    use clap::Parser;
    use footnote::sources::documents::{
        Topic,
        read::{native::read_file, no_pause},
        typed_rows,
    };
    use futures::FutureExt;

    /// Prints what the page's reader makes of a file: its sentences under their places, then its tables as the coder
    /// gets them.
    #[derive(Parser)]
    #[command(name = "x read")]
    struct Arguments {
        /// Any file that the library takes.
        file: PathBuf,
    }

    pub fn main() -> ExitCode {
        let Arguments { file } = Arguments::parse();
        let Err(error) = print(&file) else { return ExitCode::SUCCESS };
        eprintln!("{}: {error}", file.display());
        ExitCode::FAILURE
    }

    fn print(file: &std::path::Path) -> Result<(), Box<dyn Error>> {
        let reading = read_file(file)?;
        let (document, mut out) = (&reading.document, BufWriter::new(stdout().lock()));
        let mut sentences = document.unfolded().peekable();
        for (number, section) in document.sections.iter().enumerate() {
            if !section.heading.is_empty() {
                writeln!(out, "# {}", section.heading)?;
            }
            while let Some(sentence) = sentences.next_if(|sentence| sentence.section <= number) {
                writeln!(out, "{}", sentence.text)?;
            }
        }
        for (number, table) in (1..).zip(&document.tables) {
            writeln!(out, "\n# Table {number}, for calculations")?;
            let Some(typed) = typed_rows(table, &document.origin, &[], &no_pause).now_or_never() else { continue };
            typed.objects().try_for_each(|row| writeln!(out, "{row}"))?;
            // A sure header is no news, and what is still to be asked is among the remarks.
            for guess in typed.guesses.iter().filter(|guess| guess.topic != Topic::Header) {
                if let Some(option) = guess.chosen.and_then(|chosen| guess.options.get(chosen)) {
                    writeln!(out, "Guess: {} {option}.", guess.finding)?;
                }
            }
        }
        reading.remarks.iter().try_for_each(|remark| writeln!(out, "\nRemark: {remark}"))?;
        Ok(out.flush()?)
    }
}
