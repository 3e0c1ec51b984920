//! Formulas, typeset by the exporter's worker. Until one is ready, or if it cannot be, its TeX is shown.

use footnote::{
    browser::{exporter::Exporter, worker::WorkerError},
    report::{
        export::Job,
        markup::{Element, Setting},
    },
};
use futures::{
    StreamExt,
    channel::mpsc::{UnboundedSender, unbounded},
};
use leptos::{prelude::*, task::spawn_local};

/// TeX, and whether it stands on a line of its own.
type Formula = (String, bool);

#[derive(Clone, Copy)]
pub struct Formulas {
    known: StoredValue<Vec<(Formula, ArcRwSignal<Option<Element>>)>>,
    /// Dropped with the view, which ends the worker.
    requests: StoredValue<UnboundedSender<(Formula, ArcRwSignal<Option<Element>>)>>,
}

impl Formulas {
    pub fn new() -> Self {
        let (requests, mut queue) = unbounded::<(Formula, ArcRwSignal<Option<Element>>)>();
        spawn_local(async move {
            let mut exporter = Exporter::default();
            while let Some(((tex, display), typeset)) = queue.next().await {
                match exporter.run(&Job::Formula { tex, display }).await {
                    Ok(json) => typeset.set(serde_json::from_str(&String::from_utf8_lossy(&json)).ok().flatten()),
                    Err(WorkerError::Load) => break,
                    Err(_) => {}
                }
            }
        });
        Self { known: StoredValue::new(Vec::new()), requests: StoredValue::new(requests) }
    }

    /// Makes markup for the page, and runs again as its formulas arrive.
    pub fn set(self, markup: &dyn Fn(&Setting) -> Vec<Element>) -> Vec<Element> {
        markup(&Setting { interactive: true, formula: &|tex, display| self.typeset((tex.into(), display))?.get() })
    }

    fn typeset(self, formula: Formula) -> Option<ArcRwSignal<Option<Element>>> {
        let mut known = self.known.try_write_value()?;
        if let Some((_, typeset)) = known.iter().find(|(known, _)| *known == formula) {
            return Some(typeset.clone());
        }
        let request = (formula, ArcRwSignal::new(None));
        known.push(request.clone());
        self.requests.try_read_value()?.unbounded_send(request.clone()).ok().map(|()| request.1)
    }
}
