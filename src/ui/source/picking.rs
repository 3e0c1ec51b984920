//! Taking sentences of a source as a note.

use footnote::{
    desk::OpenRun,
    evidence::{Passage, SentenceSet},
    graph::Path,
    report::markup::Marks,
    research::{Answer, Gate},
};
use leptos::{prelude::*, task::spawn_local};

use super::cursor::Cursor;
use crate::ui::format::counted;

const HOW: &str = "Select sentences to add a note: click them, or use ← → and Enter.";
const ADDED: &str = "Added as a note. The next change to the report can cite it.";

/// The run that notes go to.
#[derive(Clone, Copy)]
pub struct Notebook {
    run: StoredValue<OpenRun, LocalStorage>,
    /// Set while the run can take a note.
    gate: Memo<Option<Path>>,
}

impl Notebook {
    pub fn new(run: OpenRun, gates: Signal<Vec<(Path, Gate)>>) -> Self {
        let gate = Memo::new(move |_| {
            gates.get().into_iter().find(|(_, gate)| matches!(gate, Gate::Draft | Gate::Ready)).map(|(path, _)| path)
        });
        Self { run: StoredValue::new_local(run), gate }
    }

    pub fn run(self) -> OpenRun {
        self.run.get_value()
    }

    pub fn is_open(self) -> bool {
        self.gate.read().is_some()
    }
}

#[component]
pub fn Picking(notebook: Notebook, cursor: Cursor, marks: RwSignal<Marks>) -> impl IntoView {
    let count = Memo::new(move |_| marks.read().selected.len());
    let outcome = RwSignal::new(None::<Result<(), String>>);
    let is_sending = StoredValue::new(false);
    Effect::new(move || {
        if count.get() > 0 {
            outcome.set(None);
        }
    });
    let clear = move || {
        marks.write().selected.clear();
        // The buttons go, so the focus returns to the text.
        cursor.go_to(cursor.at(), true);
    };
    let add = move |_| {
        let Some(gate) = notebook.gate.get().filter(|_| !is_sending.get_value()) else { return };
        let (run, document) = (notebook.run(), cursor.document());
        let chosen: SentenceSet =
            marks.read().selected.iter().map(|number| (document.origin.id.clone(), *number)).collect();
        let quotes = document.passages_in(&chosen).iter().flat_map(Passage::quotes).collect();
        is_sending.set_value(true);
        spawn_local(async move {
            let answered = run.answer(&gate, Answer::Pick(quotes, Box::new(document.origin.clone()))).await;
            let is_gone = is_sending.try_set_value(false).is_some();
            if answered.is_ok() && !is_gone {
                clear();
            }
            outcome.try_set(Some(answered));
        });
    };
    let standing = move || match (outcome.get(), count.get()) {
        (Some(Err(failure)), _) => failure,
        (Some(Ok(())), _) => ADDED.to_owned(),
        (None, 0) => HOW.to_owned(),
        (None, count) => format!("{} selected", counted(count, "sentence")),
    };
    view! {
        <div class="source-foot row" hidden=move || !notebook.is_open() && outcome.read().is_none()>
            <p class="hint" class:error=move || matches!(*outcome.read(), Some(Err(_))) role="status">{standing}</p>
            <Show when=move || { count.get() > 0 }>
                <button class="quiet small" on:click=move |_| { outcome.set(None); clear() }>"Clear"</button>
                <button class="primary small" disabled=move || !notebook.is_open() on:click=add>"Add as a note"</button>
            </Show>
        </div>
    }
}
