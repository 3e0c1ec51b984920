//! The connection test: it tries what a run with these settings would do, on every model that is chosen.

use futures::future::try_join_all;

use super::Settings;
use crate::{
    model::{Client, ModelError, ModelFault, ModelInfo, Reached},
    report::Verdict,
    research::judge_alone,
};

/// An invented place, so that no model can judge from memory.
const PASSAGE: &str = "The Karsholm lighthouse was built in 1871, after two ships sank on the reef. Its keepers rowed \
    out from the mainland each week. A storm in 1953 destroyed the pier, but the tower was not harmed.";
/// Each with whether the passage supports it. One false sentence is merely plausible; the other
/// turns the passage's own words round.
const CLAIMS: [(&str, bool); 4] = [
    ("The Karsholm lighthouse was built in 1871, after two ships sank.", true),
    ("A storm destroyed the pier in 1953.", true),
    ("Local fishermen paid for its lamp through a harbour tax.", false),
    ("The keepers never rowed out from the mainland.", false),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub tone: Tone,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Good,
    /// A run can go ahead, but the person should know this first.
    Doubt,
    Bad,
}

/// Tells each finding as it is made. It makes a few small calls, which no cap counts.
pub async fn try_out(client: &Client, settings: &Settings, tell: &dyn Fn(Finding)) {
    let say = |tone, text| tell(Finding { tone, text });
    let name = client.endpoint().name();
    let Reached { models: listed, remaining } = match client.reach().await {
        Ok(reached) => reached,
        Err(error) => return say(Tone::Bad, error.message),
    };
    let Some(main) = settings.model_named(&settings.model, &listed) else {
        return say(Tone::Bad, format!("{name} answers, but no model is chosen.{}", examples(&listed)));
    };
    let mut working: Vec<ModelInfo> = Vec::new();
    for (role, model) in chosen(settings, &main, &listed) {
        let id = &model.id;
        match client.try_model(&model).await {
            Ok(is_in_shape) => {
                let said = if model == main {
                    format!("Connected to {name}, and {id} answers.{}", credit(remaining))
                } else {
                    format!("{role}{id} answers.")
                };
                say(Tone::Good, said);
                if !is_in_shape {
                    say(
                        Tone::Doubt,
                        format!("{id} did not reply in the shape asked for, which runs rely on. Choose another model."),
                    );
                }
                working.push(model);
            }
            Err(error) if error.kind == ModelFault::UnknownModel => {
                say(Tone::Bad, format!("{role}{error}{}", examples(&listed)));
            }
            // It would be the same for every model.
            Err(error) if model == main => return say(Tone::Bad, error.message),
            Err(error) => say(Tone::Bad, format!("{role}{error}")),
        }
    }
    let judge = settings.model_named(&settings.checker, &listed).unwrap_or(main);
    if working.contains(&judge) {
        match try_judge(client, &judge).await {
            Ok(finding) => tell(finding),
            Err(error) => say(Tone::Bad, format!("Fact checker: {error}")),
        }
    }
    if let Some(model) = working.iter().find(|model| model.prices.is_none() && !model.is_free())
        && !client.endpoint().is_local()
    {
        say(
            Tone::Doubt,
            format!("{name} lists no price for {}, so set the token cap to limit what a run spends.", model.id),
        );
    }
}

/// Each different model once, with what a message about it starts with.
fn chosen(settings: &Settings, main: &ModelInfo, listed: &[ModelInfo]) -> Vec<(&'static str, ModelInfo)> {
    let mut chosen = vec![("", main.clone())];
    for (role, id) in [
        ("Reader: ", &settings.reader),
        ("Writer: ", &settings.writer),
        ("Fact checker: ", &settings.checker),
        ("Fallback: ", &settings.fallback),
    ] {
        let model = settings.model_named(id, listed).filter(|model| chosen.iter().all(|(_, known)| known != model));
        chosen.extend(model.map(|model| (role, model)));
    }
    chosen
}

async fn try_judge(client: &Client, model: &ModelInfo) -> Result<Finding, ModelError> {
    let verdicts = try_join_all(CLAIMS.map(|(claim, _)| judge_alone(client, model, claim, PASSAGE))).await?;
    let (mut passed_false, mut doubted_true) = (0, 0);
    for (verdict, (_, is_true)) in verdicts.into_iter().zip(CLAIMS) {
        let passed = verdict == Verdict::Supported;
        passed_false += usize::from(passed && !is_true);
        doubted_true += usize::from(!passed && is_true);
    }
    let (id, advice) =
        (&model.id, "Choose a stronger model as the Fact checker, or use the judge under On this device.");
    let (tone, text) = match (passed_false, doubted_true) {
        (0, 0) => (Tone::Good, format!("As the fact checker, {id} judged {} test sentences correctly.", CLAIMS.len())),
        (0, _) => (
            Tone::Doubt,
            format!(
                "{id} cannot judge well: it did not pass a true sentence, so sound sentences will be flagged. {advice}"
            ),
        ),
        _ => (
            Tone::Bad,
            format!("{id} cannot judge: it passed a false sentence, so its ticks cannot be trusted. {advice}"),
        ),
    };
    Ok(Finding { tone, text })
}

fn examples(listed: &[ModelInfo]) -> String {
    let ids: Vec<&str> = listed.iter().take(3).map(|model| model.id.as_str()).collect();
    if ids.is_empty() { String::new() } else { format!(" It lists {}.", ids.join(", ")) }
}

fn credit(remaining: Option<f64>) -> String {
    let Some(cents) = remaining.map(|dollars| (dollars * 100.0) as u64) else { return String::new() };
    format!(" The key may spend ${}.{:02} more.", cents / 100, cents % 100)
}
