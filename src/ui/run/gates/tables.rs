//! The tables as the code will get them, with each guess that the person can overrule.

use footnote::{
    research::{TableChoice, TableReview},
    sources::documents::{Guess, Topic},
};
use leptos::prelude::*;
use serde_json::Value;

use crate::ui::{format::counted, widgets::unique_id};

/// Up to this many tables are shown open. Of more, only those with a question are.
const OPEN_TABLES: usize = 2;

#[component]
pub fn Tables(tables: Vec<TableReview>, choices: RwSignal<Vec<TableChoice>>) -> impl IntoView {
    let (used, unused): (Vec<_>, Vec<_>) = tables.into_iter().enumerate().partition(|(_, table)| table.is_used);
    let is_alike = |table: &TableReview| used.iter().any(|(_, other)| other.columns == table.columns);
    let alike: Vec<&str> = unused.iter().filter(|(_, table)| is_alike(table)).map(|(_, table)| &*table.name).collect();
    let warning = (!alike.is_empty()).then(|| {
        let text = format!(
            "Not used, though their columns are the same: {}. Send the code back if they count too.",
            alike.join("; ")
        );
        view! { <p class="notice warn" dir="auto">{text}</p> }
    });
    let others = (!unused.is_empty()).then(|| {
        let item = |(index, table): &(usize, TableReview)| view! { <li dir="auto">{label(*index, table)}</li> };
        view! {
            <details>
                <summary>{format!("{} that it does not use", counted(unused.len(), "table"))}</summary>
                <ul>{unused.iter().map(item).collect_view()}</ul>
            </details>
        }
    });
    let few = used.len() <= OPEN_TABLES;
    let heading = (!used.is_empty()).then(|| view! { <h3>"The tables, as the code gets them"</h3> });
    let shown = used.into_iter().map(|(index, table)| view! { <Table index table choices is_open=few /> });
    view! { <div class="stack close code-tables">{heading} {shown.collect_view()} {warning} {others}</div> }
}

fn label(index: usize, table: &TableReview) -> String {
    format!("tables[{index}]: {}", table.summary())
}

#[component]
fn Table(index: usize, table: TableReview, choices: RwSignal<Vec<TableChoice>>, is_open: bool) -> impl IntoView {
    let columns = table.columns.iter().map(|(name, kind)| {
        view! { <th scope="col"><span dir="auto">{name.clone()}</span>" "<small>{kind.name()}</small></th> }
    });
    let cell = |value: &Value| match value {
        Value::Null => view! { <td><small>"empty"</small></td> }.into_any(),
        value => {
            view! { <td dir="auto">{value.as_str().map_or_else(|| value.to_string(), str::to_owned)}</td> }.into_any()
        }
    };
    let rows = table.first_rows.iter().map(|row| view! { <tr>{row.iter().map(cell).collect_view()}</tr> });
    let remarks =
        table.origin.remarks.iter().map(|remark| view! { <p class="notice warn" dir="auto">{remark.clone()}</p> });
    let mut guesses = table.guesses.clone();
    guesses.sort_by_key(|guess| (guess.chosen.is_some(), guess.topic == Topic::Header));
    let guesses = guesses.into_iter().map(|guess| view! { <Choice table=table.id.clone() guess choices /> });
    view! {
        <details open=is_open || table.has_questions()>
            <summary dir="auto">{label(index, &table)}</summary>
            <div class="stack close">
                <div class="first-rows" tabindex="0" role="region" aria-label=format!("The first rows of {}", table.name)>
                    <table>
                        <thead><tr>{columns.collect_view()}</tr></thead>
                        <tbody>{rows.collect_view()}</tbody>
                    </table>
                </div>
                {remarks.collect_view()}
                {guesses.collect_view()}
            </div>
        </details>
    }
}

/// `choices` holds only what differs from the guesses.
#[component]
fn Choice(table: String, guess: Guess, choices: RwSignal<Vec<TableChoice>>) -> impl IntoView {
    let Guess { topic, finding, options, chosen } = guess;
    let (table, name) = (StoredValue::new(table), unique_id());
    let is_this = move |choice: &TableChoice| choice.topic == topic && choice.table == *table.read_value();
    let current = move || choices.read().iter().find(|choice| is_this(choice)).map(|choice| choice.option).or(chosen);
    let choose = move |option: usize| {
        choices.update(|choices| {
            choices.retain(|choice| !is_this(choice));
            choices.extend((Some(option) != chosen).then(|| TableChoice { table: table.get_value(), topic, option }));
        });
    };
    let radio = |(option, label): (usize, String)| {
        view! {
            <label class="check">
                <input type="radio" name=name.clone() prop:checked=move || current() == Some(option) on:change=move |_| choose(option) />
                {label}
            </label>
        }
    };
    view! {
        <fieldset class="guess">
            <legend dir="auto">
                {chosen.is_none().then(|| view! { <span class="badge warn">"Choose one"</span>" " })}
                {finding}
            </legend>
            <div class="row">{options.into_iter().enumerate().map(radio).collect_view()}</div>
        </fieldset>
    }
}
