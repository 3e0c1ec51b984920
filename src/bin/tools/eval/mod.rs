//! The command line.

mod alterations;
mod answers;
mod briefs;
mod claims;
mod everyday;
mod input;
mod judge;
mod on_device;
mod provider;
mod retrieval;
mod runner;
mod scaling;
mod texts;

use std::path::PathBuf;

use clap::{Parser, Subcommand};

use footnote::native::block_on;

#[derive(Parser)]
#[command(about = "Runs Footnote's own code on files.")]
enum Command {
    /// Measures a part of Footnote. Any file may be gzipped, if its name ends in .gz.
    #[command(subcommand)]
    Eval(Eval),
}

#[derive(Subcommand)]
enum Eval {
    /// How many of the facts that an editor would expect are in a model's reports.
    Briefs(runner::Arguments),
    /// How many true sentences of a pasted text pass, and how many false ones are called contradicted.
    Texts(runner::Arguments),
    /// How often the first sentence shown answers an everyday question, with no model.
    Everyday(runner::Arguments),
    /// How often the answer lies in the passages that the ranker chooses.
    Retrieval {
        /// Questions and articles, in SQuAD's format.
        file: PathBuf,
        /// Search all of the file's paragraphs for every question.
        #[arg(long)]
        pool: bool,
    },
    /// How many unsupported claims are caught, and how many supported ones are doubted.
    Claims {
        /// JSON Lines of claim, evidence and label.
        file: PathBuf,
        /// Score a real model as the judge. A key, if the endpoint needs one, goes in FOOTNOTE_KEY.
        #[arg(long, requires = "model")]
        endpoint: Option<String>,
        #[arg(long, requires = "endpoint")]
        model: Option<String>,
        /// Ask a judge about only this many claims, from the first.
        #[arg(long)]
        limit: Option<usize>,
        /// Score the on-device judge, which is downloaded once.
        #[arg(long, conflicts_with = "model")]
        on_device: bool,
    },
    /// How many whole questions a real model answers rightly, and at what cost.
    Answers(answers::Arguments),
    /// How many altered figures and dates are caught in supported claims.
    Alterations {
        /// JSON Lines of claim, evidence and label.
        file: PathBuf,
    },
    /// How the time to read and rank a page grows when the page is ten times as long.
    Scaling {
        /// An HTML page.
        file: PathBuf,
    },
}

pub fn run() -> Result<(), String> {
    match Command::parse() {
        Command::Eval(Eval::Briefs(arguments)) => block_on(briefs::run(arguments)),
        Command::Eval(Eval::Texts(arguments)) => block_on(texts::run(arguments)),
        Command::Eval(Eval::Everyday(arguments)) => block_on(everyday::run(arguments)),
        Command::Eval(Eval::Retrieval { file, pool }) => retrieval::run(&file, pool),
        Command::Eval(Eval::Claims { file, endpoint: Some(endpoint), model: Some(model), limit, .. }) => {
            block_on(judge::run(&file, &endpoint, &model, limit))
        }
        Command::Eval(Eval::Claims { file, on_device: true, limit, .. }) => {
            block_on(judge::run_on_device(&file, limit))
        }
        Command::Eval(Eval::Claims { file, .. }) => claims::run(&file),
        Command::Eval(Eval::Answers(arguments)) => block_on(answers::run(arguments)),
        Command::Eval(Eval::Alterations { file }) => alterations::run(&file),
        Command::Eval(Eval::Scaling { file }) => scaling::run(&file),
    }
}
