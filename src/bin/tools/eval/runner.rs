//! Takes requests through the real graph, hands-off and side by side, and saves each report to be read.

use std::{fs, path::PathBuf, rc::Rc};

use footnote::{
    device::{Device, Encoder},
    evidence::SourceKind,
    graph::{Rest, Run, Standing},
    model::ModelFault,
    native,
    ports::Ports,
    report::{Report, export::markdown, file_name},
    research::{
        Answer, Depth, Gate, Gates, Job, Ledger, Models, Options, Pause, RequestUpdate, Research, Services,
        SpendingUpdate, Team,
    },
    sources::{PageCache, Source, Wiki},
};
use futures::{StreamExt, TryStreamExt, stream};

use super::{on_device::device, provider::connect};

#[derive(clap::Args)]
pub struct Arguments {
    /// The questions. tests/questions has a file for each evaluation.
    pub file: PathBuf,
    /// An OpenAI-compatible endpoint. Its key, if it needs one, goes in FOOTNOTE_KEY.
    #[arg(long, requires = "model")]
    endpoint: Option<String>,
    #[arg(long, requires = "endpoint")]
    model: Option<String>,
    /// Use the on-device reader, and for texts the on-device judge. Each is downloaded once.
    #[arg(long)]
    on_device: bool,
    /// Any MediaWiki. Wikipedia if left out.
    #[arg(long, default_value = "")]
    wiki: String,
    /// Stop after this many rows.
    #[arg(long)]
    limit: Option<usize>,
    /// How many rows run side by side. Use 1 for a model on your own machine.
    #[arg(long, default_value = "8")]
    jobs: usize,
    /// Where each report and its run's log are saved. By default, evaluations/KIND.
    #[arg(long)]
    out: Option<PathBuf>,
}

pub fn depth(name: &str) -> Result<Depth, String> {
    let unknown = |_| format!("{name} is not a depth: they are Quick, Standard and Deep");
    serde_json::from_value(name.trim().to_lowercase().into()).map_err(unknown)
}

pub struct Request {
    pub name: String,
    pub job: Job,
    pub text: String,
    pub depth: Depth,
}

pub struct Finished {
    pub name: String,
    /// `None` if the run found nothing to write from.
    pub report: Option<Report>,
    pub ledger: Ledger,
}

pub struct Runner<'a> {
    arguments: &'a Arguments,
    folder: PathBuf,
    ports: Ports,
    /// Shared by all rows, so that they keep to the wiki's rate limit together.
    wiki: Rc<dyn Source>,
}

impl<'a> Runner<'a> {
    pub fn with_model(kind: &str, arguments: &'a Arguments) -> Result<Self, String> {
        match arguments.model {
            Some(_) => Self::new(kind, arguments),
            None if arguments.on_device && kind == "texts" => Self::new(kind, arguments),
            None => Err(format!("eval {kind} needs a model: give --endpoint and --model")),
        }
    }

    pub fn new(kind: &str, arguments: &'a Arguments) -> Result<Self, String> {
        let ports = native::ports();
        let wiki = Rc::new(Wiki::new(ports.clone(), PageCache::new(ports.clone()), &arguments.wiki)?);
        let folder = arguments.out.clone().unwrap_or_else(|| PathBuf::from("evaluations").join(kind));
        fs::create_dir_all(&folder).map_err(|error| format!("cannot make {}: {error}", folder.display()))?;
        Ok(Self { arguments, folder, ports, wiki })
    }

    /// In the order of the requests.
    pub async fn run_all(&self, requests: impl Iterator<Item = Request>) -> Result<Vec<Finished>, String> {
        let requests: Vec<Request> = requests.take(self.arguments.limit.unwrap_or(usize::MAX)).collect();
        let is_judging = requests.iter().any(|request| request.job == Job::CheckText);
        let models = if is_judging { Encoder::EACH.as_slice() } else { &[Encoder::Reader] };
        let device = if self.arguments.on_device { Some(device(&self.ports, models).await?) } else { None };
        let runs = stream::iter((1..).zip(requests)).map(|(number, request)| self.run(number, request, device.clone()));
        let finished = runs.buffered(self.arguments.jobs.max(1)).try_collect().await?;
        println!("The reports are in {}", self.folder.display());
        Ok(finished)
    }

    async fn run(
        &self,
        number: usize,
        Request { name, job, text, depth }: Request,
        device: Option<Rc<Device>>,
    ) -> Result<Finished, String> {
        let (device_reader, device_judge) = (device.is_some(), device.is_some() && job == Job::CheckText);
        let mut services = Services { client: None, sources: [(SourceKind::Wiki, self.wiki.clone())].into(), device };
        let mut options = Options { depth, gates: Gates::HANDS_OFF, device_reader, device_judge, ..Options::default() };
        if let (Some(endpoint), Some(model)) = (&self.arguments.endpoint, &self.arguments.model) {
            let (client, main) = connect(&self.ports, endpoint, model).await?;
            services.client = Some(client);
            options.models = Some(Models { main, ..Models::default() });
        }
        let run = Run::<Research>::create(&self.ports, &number.to_string());
        run.input(RequestUpdate::Configured(Box::new(options)));
        run.input(RequestUpdate::Started(job, text));
        let outcome = drive_to_the_end(&run, Rc::new(Team::new(self.ports.clone(), services))).await;

        let state = run.state();
        let report = state.drafts.report_version().and_then(|version| state.report(version));
        self.save(&name, "jsonl", &run.lines().join("\n"))?;
        self.save(&name, "md", &report.as_ref().map_or_else(|| "No answer.\n".to_owned(), markdown))?;
        outcome.map_err(|error| format!("{name}: {error}"))?;
        Ok(Finished { name, report, ledger: state.spending.ledger })
    }

    fn save(&self, name: &str, extension: &str, text: &str) -> Result<(), String> {
        let path = self.folder.join(file_name(name, extension));
        fs::write(&path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
    }
}

async fn drive_to_the_end(run: &Rc<Run<Research>>, team: Rc<Team>) -> Result<(), String> {
    loop {
        run.drive(team.clone()).await;
        let (standing, gate) = (run.log().standing(), run.log().open_gates().pop());
        match (standing, gate) {
            // Code runs only when a person has approved it.
            (Standing::Waiting, Some((opening, Gate::Code))) => {
                run.answer(&opening, Answer::Skip);
            }
            (Standing::Resting(Rest::Paused(Pause::Cap)), _) => {
                run.input(SpendingUpdate::WrapUp);
                run.resume();
            }
            (Standing::Resting(Rest::Paused(Pause::Model(error))), _) if error.kind != ModelFault::Empty => {
                return Err(error.message);
            }
            (Standing::Resting(Rest::Paused(Pause::Source(error))), _) => return Err(error.message),
            _ => return Ok(()),
        }
    }
}
